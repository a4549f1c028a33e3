// Where OpenVINO can fuse a movement of float32, or do it in place, it gets to. Our kernels move
// every other type, which it would narrow or convert.
#include <algorithm>
#include <openvino/op/concat.hpp>
#include <openvino/op/variadic_split.hpp>

#include "graph/defaults.h"
#include "openvino/kernels/loops.h"
#include "openvino/vocabulary.h"

namespace webnn {
namespace {

std::vector<std::int32_t> padded_indices(PaddingMode mode, std::int64_t size, std::int64_t before,
                                         std::int64_t after) {
  std::vector<std::int32_t> indices;
  for (std::int64_t i = -before; i < size + after; ++i) {
    const std::int64_t edge = std::clamp<std::int64_t>(i, 0, size - 1);
    indices.push_back(static_cast<std::int32_t>(mode == PaddingMode::Edge ? edge : 2 * edge - i));
  }
  return indices;
}

void inherit_bound(Lowering& to, const std::vector<Argument>& sources) {
  if (std::ranges::all_of(sources,
                          [&](const Argument& x) { return to.is_bounded_below(x.operand); })) {
    to.mark_as_bounded_below();
  }
}

}  // namespace

Lowered lower(Lowering& to, const ops::Identity& op) { return to.held(op.input.operand); }

Lowered lower(Lowering& to, const ops::Reshape& op) { return to.held(op.input.operand); }

Lowered lower(Lowering& to, const ops::Expand& op) {
  return strided(to.held(op.input.operand), op.new_shape, 0,
                 kernels::broadcast_strides(op.input.shape, op.new_shape));
}

Lowered lower(Lowering& to, const ops::Transpose& op) {
  inherit_bound(to, {op.input});
  const Lowered x = to.held(op.input.operand);
  const Integers order = permutation_of(op);
  // A matmul reads through a transpose.
  if (x.type == DataType::Float32 && to.is_read_by_product(to.node().output()))
    return lowered(transpose(as_floats(x), order));
  return transposed(x, order);
}

Lowered lower(Lowering& to, const ops::Concat& op) {
  inherit_bound(to, op.inputs);
  // The largest input, such as a key-value cache, is the one to leave unconverted.
  const Argument& largest = *std::ranges::max_element(op.inputs, {}, &Descriptor::elements);
  const DataType type = to.held(largest.operand).type;
  // OpenVINO's concat is quadratic in its inputs.
  constexpr std::size_t kMostInPlace = 64;
  if (type == DataType::Float32 && op.inputs.size() <= kMostInPlace) {
    ov::OutputVector parts;
    for (const Argument& input : op.inputs) parts.push_back(to.floats(input.operand));
    return lowered(make<ov::op::v0::Concat>(parts, op.axis));
  }
  LoweredList parts;
  for (const Argument& input : op.inputs) parts.push_back(converted(to.held(input.operand), type));
  return kernel(Family::Concat, op.op, parts, {type, to.result().shape}, {op.axis});
}

LoweredList lower(Lowering& to, const ops::Split& op) {
  const auto* given = std::get_if<Integers>(&op.splits);
  const Integers sizes =
      given != nullptr ? *given
                       : Integers(std::get<std::int64_t>(op.splits), to.result().shape[op.axis]);
  const Lowered x = to.held(op.input.operand);
  LoweredList parts;
  if (x.type == DataType::Float32) {
    const auto split = std::make_shared<ov::op::v1::VariadicSplit>(
        to.floats(op.input.operand), integers({op.axis}), integers(sizes));
    for (const Output& part : split->outputs()) parts.push_back(lowered(part));
    return parts;
  }
  Integers starts(x.rank(), 0);
  for (std::uint32_t i = 0; i < sizes.size(); starts[op.axis] += sizes[i++]) {
    parts.push_back(sliced(x, starts, Integers(x.rank(), 1), to.result(i).shape));
  }
  return parts;
}

Lowered lower(Lowering& to, const ops::Slice& op) {
  return sliced(to.held(op.input.operand), op.starts, strides_of(op), to.result().shape);
}

Lowered lower(Lowering& to, const ops::Pad& op) {
  Lowered x = to.held(op.input.operand);
  if (to.result().shape == x.shape) return x;
  if (op.mode != PaddingMode::Constant) {
    for (std::int64_t axis = x.rank(); axis-- > 0;) {
      if (to.result().shape[axis] == x.shape[axis]) continue;
      x = taken(x, axis,
                padded_indices(op.mode, x.shape[axis], op.beginning_padding[axis],
                               op.ending_padding[axis]));
    }
    return x;
  }
  return padded(x, op.beginning_padding, to.result().shape, cast(op.value, op.input.type));
}

Lowered lower(Lowering& to, const ops::Reverse& op) {
  Integers starts(op.input.rank(), 0);
  Integers steps(op.input.rank(), 1);
  for (const std::int64_t axis : axes_of(op)) {
    starts[axis] = op.input.shape[axis] - 1;
    steps[axis] = -1;
  }
  return sliced(to.held(op.input.operand), starts, steps, op.input.shape);
}

Lowered lower(Lowering& to, const ops::Tile& op) {
  const Integers input_strides = kernels::dense_strides(op.input.shape);
  Shape shape;
  Integers strides;
  for (std::int64_t axis = 0; axis < op.input.rank(); ++axis) {
    shape.insert(shape.end(), {op.repetitions[axis], op.input.shape[axis]});
    strides.insert(strides.end(), {0, input_strides[axis]});
  }
  return strided(to.held(op.input.operand), shape, 0, strides);
}

Lowered lower(Lowering& to, const ops::Triangular& op) {
  const Lowered x = to.held(op.input.operand);
  return kernel(Family::Triangular, op.op, {x}, x, {op.upper ? 1 : 0, op.diagonal});
}

}  // namespace webnn
