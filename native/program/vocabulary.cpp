// The steps that lowerings are written in.
#include <algorithm>

#include "base/error.h"
#include "program/lowering.h"

namespace webnn {

Value Lowering::scalar(const Number& value, DataType type) {
  return add_slot({type, {}}, scalar_constant(value, type), true);
}

Value Lowering::size_list(const Shape& sizes) {
  return add_step(kernels::SizeList{sizes}, {Value::none()},
                  {DataType::Uint32, {std::ssize(sizes)}});
}

Value Lowering::unary(const kernels::Unary& kernel, const Value& x) {
  return add_step(kernel, {x}, x);
}

Value Lowering::binary(Op op, const Value& a, const Value& b) {
  const bool yields_flags = operator_of(op).signature.outputs.front().limits.types.size() == 1;
  const auto shape = broadcast(sizes(a), sizes(b));
  if (!shape) fail(ErrorKind::Operation, "cannot broadcast ", sizes(a), " and ", sizes(b));
  return add_step(kernels::Binary{op}, {a, b},
                  {yields_flags ? DataType::Uint8 : a.type, shape->shape()});
}

Value Lowering::clamped(const Value& x, const Number& least, const Number& greatest) {
  return unary({Op::Clamp, least, greatest}, x);
}

Value Lowering::converted(const Value& x, DataType type) {
  if (x.type == type) return x;
  const bool has_half = x.type == DataType::Float16 || type == DataType::Float16;
  const auto step = [&](const Value& from, DataType to) {
    return from.type == to ? from : add_step(kernels::Cast{}, {from}, {to, from.shape});
  };
  return step(has_half ? step(x, DataType::Float32) : x, type);
}

Value Lowering::transposed(const Value& x, const Integers& permutation) {
  if (std::ranges::is_sorted(permutation)) return x;
  return add_step(kernels::Transpose{permutation}, {x}, {x.type, permuted(x.shape, permutation)});
}

Value Lowering::reversed(const Value& x, const Integers& axes) {
  kernels::Slice slice{Integers(x.rank(), 0), Integers(x.rank(), 1)};
  for (const std::int64_t axis : axes) {
    slice.starts[axis] = greatest(sizes(x)[axis] - 1, 0).dimension();
    slice.steps[axis] = -1;
  }
  return add_step(slice, {x}, x);
}

Value Lowering::part(const Value& x, std::int64_t axis, const Size& first, const Size& count) {
  if (count.dimension() == x.shape[axis]) return x;
  Integers starts(x.rank(), 0);
  Descriptor output = x;
  starts[axis] = first.dimension();
  output.shape[axis] = count.dimension();
  return add_step(kernels::Slice{starts, Integers(x.rank(), 1)}, {x}, output);
}

Value Lowering::reduced(Op op, const Value& x, Integers axes) {
  Descriptor output = x;
  std::erase_if(axes, [&](std::int64_t axis) { return x.shape[axis] == 1; });
  if (axes.empty()) return add_step(kernels::Reduce{op, 0, 0}, {x}, output);
  std::ranges::sort(axes);
  for (const std::int64_t axis : axes) output.shape[axis] = 1;
  // The kernel needs the axes side by side.
  Integers order = range(0, x.rank());
  const auto first = std::stable_partition(
      order.begin(), order.begin() + axes.back() + 1,
      [&](std::int64_t axis) { return !std::ranges::binary_search(axes, axis); });
  return add_step(kernels::Reduce{op, first - order.begin(), std::ssize(axes)},
                  {transposed(x, order)}, output);
}

}  // namespace webnn
