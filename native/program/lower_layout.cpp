#include "graph/defaults.h"
#include "program/lowering.h"

namespace webnn {
namespace {

Value moved(Lowering& to, kernels::Any kernel, const Argument& input) {
  const Value x = to.in_any_type(input.operand);
  return to.add_step(std::move(kernel), {x}, {x.type, to.result().shape});
}

}  // namespace

Value lower(Lowering& to, const ops::Identity& op) { return to.in_any_type(op.input.operand); }
Value lower(Lowering& to, const ops::Expand& op) { return moved(to, kernels::Expand{}, op.input); }
Value lower(Lowering& to, const ops::Tile& op) { return moved(to, kernels::Tile{}, op.input); }

Value lower(Lowering& to, const ops::Reshape& op) {
  Value x = to.in_any_type(op.input.operand);
  // A constant of open shape could not be packed once for all sizes, so it becomes data.
  if (to.is_known(x) && !to.result().is_ordinary()) return moved(to, kernels::Cast{}, op.input);
  return x;
}

Value lower(Lowering& to, const ops::Transpose& op) {
  return to.transposed(to.in_any_type(op.input.operand), permutation_of(op));
}

Value lower(Lowering& to, const ops::Concat& op) {
  const Values parts = to.in_common_type(op.inputs);
  return to.add_step(kernels::Concat{op.axis}, parts, {parts.front().type, to.result().shape});
}

Value lower(Lowering& to, const ops::Append& op) {
  Values inputs = to.in_common_type({op.past, op.rows});
  inputs.push_back(to.converted(to.in_any_type(op.starts.operand), DataType::Int64));
  return to.add_step(kernels::Append{op.axis}, inputs, {inputs.front().type, to.result().shape});
}

Values lower(Lowering& to, const ops::Split& op) {
  Values parts;
  Size first;
  for (const Size& count : part_sizes(op)) {
    parts.push_back(to.part(to.in_any_type(op.input.operand), op.axis, first, count));
    first = first + count;
  }
  return parts;
}

Value lower(Lowering& to, const ops::Slice& op) {
  return moved(to, kernels::Slice{op.starts.shape(), strides_of(op)}, op.input);
}

Value lower(Lowering& to, const ops::Reverse& op) {
  return to.reversed(to.in_any_type(op.input.operand), axes_of(op));
}

Value lower(Lowering& to, const ops::Pad& op) {
  if (op.mode == PaddingMode::Constant)
    return moved(to, kernels::Pad{op.beginning_padding.shape(), cast(op.value, op.input.type)},
                 op.input);
  using Mode = kernels::Stretch::Mode;
  const Mode mode = op.mode == PaddingMode::Edge ? Mode::Edge : Mode::Reflection;
  Value x = to.in_any_type(op.input.operand);
  for (std::int64_t axis = x.rank(); axis-- > 0;) {
    Descriptor longer = x;
    longer.shape[axis] = to.result().shape[axis];
    if (longer.shape != x.shape)
      x = to.add_step(kernels::Stretch{mode, axis, op.beginning_padding[axis].dimension()}, {x},
                      longer);
  }
  return x;
}

Value lower(Lowering& to, const ops::Triangular& op) {
  return moved(to, kernels::Triangular{op.upper, op.diagonal}, op.input);
}

Value lower(Lowering& to, const ops::Dimensions& op) { return to.size_list(op.sizes.shape()); }

Value lower(Lowering& to, const ops::Progression& op) {
  const Value deltas = moved(to, kernels::Expand{}, op.delta);
  return to.binary(Op::Add, to.add_step(kernels::RunningSum{0, true, false}, {deltas}, deltas),
                   to.in_any_type(op.start.operand));
}

}  // namespace webnn
