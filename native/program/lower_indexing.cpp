#include "program/lowering.h"

namespace webnn {
namespace {

template <class Indexing>
Value lower_indexed(Lowering& to, const Indexing& op) {
  std::vector<Argument> elements{op.input};
  if constexpr (requires { op.updates; }) elements.push_back(op.updates);
  Values inputs = to.in_common_type(elements);
  inputs.insert(inputs.begin() + 1, to.in_any_type(op.indices.operand));
  kernels::Indexed kernel{op.op};
  if constexpr (requires { op.axis; }) kernel.axis = op.axis;
  return to.add_step(kernel, inputs, {inputs.front().type, to.result().shape});
}

}  // namespace

Value lower(Lowering& to, const ops::Gather& op) {
  const auto rows = op.axis == 0 && op.input.rank() == 2
                        ? looked_up_rows(to, op.input.operand, to.in_any_type(op.indices.operand))
                        : std::nullopt;
  return rows ? *rows : lower_indexed(to, op);
}

Value lower(Lowering& to, const ops::GatherElements& op) { return lower_indexed(to, op); }
Value lower(Lowering& to, const ops::GatherND& op) { return lower_indexed(to, op); }
Value lower(Lowering& to, const ops::ScatterElements& op) { return lower_indexed(to, op); }
Value lower(Lowering& to, const ops::ScatterND& op) { return lower_indexed(to, op); }

}  // namespace webnn
