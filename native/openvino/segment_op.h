#pragma once

#include <atomic>
#include <exception>
#include <openvino/op/op.hpp>

#include "program/executor.h"

namespace webnn::openvino {

// How a tensor is declared to OpenVINO: float32 as it is, and anything else as a row of bytes,
// which OpenVINO can neither narrow nor convert.
ov::element::Type carrier_type(const Descriptor& descriptor);
ov::Shape carrier_shape(const Descriptor& descriptor);

// Steps in a row that OpenVINO leaves to our kernels. They hold their own constants.
struct Segment {
  Plan plan;
  // The outputs that must be ordinary numbers for OpenVINO's operators to be right.
  std::vector<std::size_t> watched;
};

// What the segments of one run share. A model's last input holds its address, so that no segment
// looks constant to OpenVINO, and an exported model holds nothing of ours but numbers.
struct RunState {
  const std::vector<Segment>* segments;
  Executor* executor;
  int threads;
  std::atomic<bool> saw_extreme_value{false};
  std::exception_ptr failure{};
};

// A segment as an OpenVINO operator. Its last input is the address of the RunState.
class SegmentOp : public ov::op::Op {
 public:
  OPENVINO_OP("Segment", "webnn");

  SegmentOp() = default;
  SegmentOp(const ov::OutputVector& inputs, std::int64_t index, const std::vector<Value>& outputs);

  void validate_and_infer_types() override;
  std::shared_ptr<ov::Node> clone_with_new_inputs(const ov::OutputVector& inputs) const override;
  bool visit_attributes(ov::AttributeVisitor& visitor) override;
  bool has_evaluate() const override { return true; }
  bool evaluate(ov::TensorVector& outputs, const ov::TensorVector& inputs) const override;

 private:
  std::int64_t index_ = 0;
  // For each output: its type, its rank and its shape.
  std::vector<std::int64_t> outputs_;
};

}  // namespace webnn::openvino
