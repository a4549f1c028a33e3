#include "openvino/segment_op.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <boost/container/small_vector.hpp>

#include "base/threads.h"
#include "openvino/workarounds.h"

namespace webnn::openvino {
namespace {

// Segments run inside the arena of OpenVINO's stream, whose threads would spin against ours.
class StreamThreads : public Threads {
 public:
  explicit StreamThreads(int most) : most_(most) {}

  int available() const override {
    return std::min(tbb::this_task_arena::max_concurrency(), most_);
  }
  void run(int count, const std::function<void(int)>& work) override {
    tbb::parallel_for(0, count, std::cref(work), tbb::static_partitioner{});
  }

 private:
  int most_;
};

}  // namespace

ov::element::Type carrier_type(const Descriptor& descriptor) {
  return descriptor.type == DataType::Float32 ? ov::element::f32 : ov::element::u8;
}

ov::Shape carrier_shape(const Descriptor& descriptor) {
  if (descriptor.type != DataType::Float32) return {descriptor.bytes()};
  return {descriptor.shape.begin(), descriptor.shape.end()};
}

SegmentOp::SegmentOp(const ov::OutputVector& inputs, std::int64_t index,
                     const std::vector<Value>& outputs)
    : Op(inputs), index_(index) {
  for (const Value& output : outputs) {
    outputs_.insert(outputs_.end(), {static_cast<std::int64_t>(output.type), output.rank()});
    outputs_.insert(outputs_.end(), output.shape.begin(), output.shape.end());
  }
  constructor_validate_and_infer_types();
}

void SegmentOp::validate_and_infer_types() {
  std::size_t count = 0;
  for (auto next = outputs_.begin(); next != outputs_.end(); next += 2 + next[1]) {
    const Descriptor output{static_cast<DataType>(next[0]), {next + 2, next + 2 + next[1]}};
    set_output_type(count++, carrier_type(output), carrier_shape(output));
  }
}

std::shared_ptr<ov::Node> SegmentOp::clone_with_new_inputs(const ov::OutputVector& inputs) const {
  auto clone = std::make_shared<SegmentOp>();
  clone->index_ = index_;
  clone->outputs_ = outputs_;
  clone->set_arguments(inputs);
  clone->validate_and_infer_types();
  return clone;
}

bool SegmentOp::visit_attributes(ov::AttributeVisitor& visitor) {
  visitor.on_attribute("index", index_);
  visitor.on_attribute("results", outputs_);
  return true;
}

bool SegmentOp::evaluate(ov::TensorVector& outputs, const ov::TensorVector& inputs) const {
  RunState& state = **static_cast<RunState* const*>(inputs.back().data());
  if (state.failure) return true;
  const Segment& segment = (*state.segments)[index_];
  // OpenVINO would keep only the text of an exception.
  try {
    boost::container::small_vector<const void*, 8> sources;
    boost::container::small_vector<void*, 8> targets;
    for (const ov::Tensor& input : inputs) sources.push_back(input.data());
    for (ov::Tensor& output : outputs) targets.push_back(output.data());
    StreamThreads threads(state.threads);
    const UsingThreads using_stream(threads);
    state.executor->run(segment.plan, {sources.data(), sources.size() - 1},
                        {targets.data(), targets.size()});
    for (const std::size_t i : segment.watched) {
      if (!are_ordinary({static_cast<const float*>(targets[i]), outputs[i].get_size()}))
        state.saw_extreme_value = true;
    }
  } catch (const std::exception&) {
    state.failure = std::current_exception();
  }
  return true;
}

}  // namespace webnn::openvino
