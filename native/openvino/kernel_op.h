#pragma once

#include <openvino/op/op.hpp>

#include "openvino/kernels/kernel.h"

namespace webnn {

// How a tensor is declared to OpenVINO: float32 as it is, and anything else as a row of bytes,
// which OpenVINO can neither narrow nor flush.
ov::element::Type carrier_type(const Descriptor& descriptor);
ov::Shape carrier_shape(const Descriptor& descriptor);

// One of our kernels as an OpenVINO operator.
class KernelOp : public ov::op::Op {
 public:
  OPENVINO_OP("Kernel", "webnn");

  KernelOp() = default;
  KernelOp(const ov::OutputVector& inputs, const kernels::Spec& spec);

  kernels::Spec spec() const { return kernels::decode(encoded_spec_); }

  void validate_and_infer_types() override;
  std::shared_ptr<ov::Node> clone_with_new_inputs(const ov::OutputVector& inputs) const override;
  bool visit_attributes(ov::AttributeVisitor& visitor) override;
  bool has_evaluate() const override { return true; }
  bool evaluate(ov::TensorVector& outputs, const ov::TensorVector& inputs) const override;
  // Folding would make a Constant, whose subnormals the plugin flushes. The plugin itself runs
  // operators on constants only once.
  bool can_constant_fold(const ov::OutputVector& /*inputs*/) const override { return false; }

 private:
  struct Prepared;

  std::vector<std::int64_t> encoded_spec_;
  std::shared_ptr<const Prepared> prepared_;
};

}  // namespace webnn
