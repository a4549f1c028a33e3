// OpenVINO's operators narrow 64-bit indices, and give zeros or throw where WebNN clamps.
#include "openvino/vocabulary.h"

namespace webnn {
namespace {

template <class Indexing>
Lowered lower_indexed(Lowering& to, const Indexing& op) {
  LoweredList inputs{to.held(op.input.operand), to.held(op.indices.operand)};
  const DataType type = inputs.front().type;
  if constexpr (requires { op.updates; })
    inputs.push_back(converted(to.held(op.updates.operand), type));
  Integers parameters;
  if constexpr (requires { op.axis; }) parameters.push_back(op.axis);
  return kernel(Family::Indexed, op.op, inputs, {type, to.result().shape}, parameters);
}

}  // namespace

Lowered lower(Lowering& to, const ops::Gather& op) { return lower_indexed(to, op); }
Lowered lower(Lowering& to, const ops::GatherElements& op) { return lower_indexed(to, op); }
Lowered lower(Lowering& to, const ops::GatherND& op) { return lower_indexed(to, op); }
Lowered lower(Lowering& to, const ops::ScatterElements& op) { return lower_indexed(to, op); }
Lowered lower(Lowering& to, const ops::ScatterND& op) { return lower_indexed(to, op); }

}  // namespace webnn
