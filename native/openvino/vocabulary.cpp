#include "openvino/vocabulary.h"

#include <algorithm>
#include <numeric>
#include <openvino/op/convert.hpp>
#include <openvino/op/reshape.hpp>
#include <openvino/op/transpose.hpp>

#include "base/error.h"
#include "graph/defaults.h"
#include "openvino/kernel_op.h"
#include "openvino/kernels/loops.h"

namespace webnn {

namespace {

using ov::op::v0::Constant;

Output share(const SharedConstant& data, const ov::element::Type& type, const Shape& shape) {
  return make<Constant>(type, ov::Shape(shape.begin(), shape.end()), data->buffer.data(),
                        std::const_pointer_cast<ConstantData>(data));
}

}  // namespace

Shape shape_of(const Output& output) {
  return {output.get_shape().begin(), output.get_shape().end()};
}

Lowered lowered(const Output& output) { return {{DataType::Float32, shape_of(output)}, output}; }

Output integers(const Integers& values) {
  return make<Constant>(ov::element::i64, ov::Shape{values.size()}, values);
}

Output reshape(const Output& output, const Shape& shape) {
  if (shape_of(output) == shape) return output;
  return make<ov::op::v1::Reshape>(output, integers(shape), false);
}

Output transpose(const Output& output, const Integers& permutation) {
  if (std::ranges::is_sorted(permutation)) return output;
  return make<ov::op::v1::Transpose>(output, integers(permutation));
}

Output plain_scalar(double value) {
  return make<Constant>(ov::element::f32, ov::Shape{}, static_cast<float>(value));
}

Output opaque_scalar(double value) { return as_floats(literal(value, DataType::Float32)); }

Output plain_constant(const Graph& graph, Operand operand, const Shape& shape) {
  using namespace ov::element;
  // In the order of DataType.
  static constexpr std::array kTypes{f32, f16, i32, u32, i64, u64, i8, u8, i4, u4};
  const Type type = kTypes.at(static_cast<std::size_t>(graph[operand].type));
  const Output constant = share(graph.constant_behind(operand), type, shape);
  return type == f32 ? constant : make<ov::op::v0::Convert>(constant, f32);
}

Lowered kernel(Family family, Op op, const LoweredList& inputs, Descriptor output,
               Integers parameters) {
  const kernels::Spec spec{
      family, op, {inputs.begin(), inputs.end()}, std::move(output), std::move(parameters)};
  ov::OutputVector sources;
  for (const Lowered& input : inputs) sources.push_back(input.output);
  return {spec.output, make<KernelOp>(sources, spec)};
}

Lowered unary(Op op, const Lowered& x, Integers parameters) {
  return kernel(Family::Unary, op, {x}, x, std::move(parameters));
}

Lowered binary(Op op, const Lowered& a, const Lowered& b) {
  const bool yields_flags = operator_of(op).signature.outputs.front().limits.types.size() == 1;
  const auto shape = broadcast(a.shape, b.shape);
  if (!shape) fail(ErrorKind::Operation, "cannot broadcast ", a.shape, " and ", b.shape);
  return kernel(Family::Binary, op, {a, b}, {yields_flags ? DataType::Uint8 : a.type, *shape});
}

Lowered literal(const Number& value, DataType type) {
  return literal(scalar_constant(value, type), {type, {}});
}

Lowered literal(const SharedConstant& data, const Descriptor& descriptor) {
  return {descriptor,
          share(data, ov::element::u8, {static_cast<std::int64_t>(descriptor.bytes())})};
}

Lowered copied(const Lowered& x) { return kernel(Family::Cast, Op::Cast, {x}, x); }

Lowered converted(const Lowered& x, DataType type) {
  if (x.type == type) return x;
  const bool has_half = x.type == DataType::Float16 || type == DataType::Float16;
  const auto step = [](const Lowered& from, DataType to) {
    return from.type == to ? from : kernel(Family::Cast, Op::Cast, {from}, {to, from.shape});
  };
  return step(has_half ? step(x, DataType::Float32) : x, type);
}

Lowered reshaped(Lowered x, Shape shape) {
  x.shape = std::move(shape);
  return x;
}

Lowered transposed(const Lowered& x, const Integers& permutation) {
  if (std::ranges::is_sorted(permutation)) return x;
  // OpenVINO is quick where rows stay whole, and between image layouts, which it often needs
  // anyway.
  const Integers nhwc = to_nchw(InputOperandLayout::Nhwc);
  const bool is_quick =
      permutation.back() + 1 == x.rank() || permutation == nhwc || permutation == inverse(nhwc);
  if (x.type == DataType::Float32 && is_quick) return lowered(transpose(as_floats(x), permutation));
  return permuted_by_kernel(x, permutation);
}

Lowered permuted_by_kernel(const Lowered& x, const Integers& permutation) {
  return strided(x, permuted(x.shape, permutation), 0,
                 permuted(kernels::dense_strides(x.shape), permutation));
}

Lowered strided(const Lowered& x, const Shape& shape, std::int64_t offset, Integers strides) {
  strides.insert(strides.begin(), offset);
  return kernel(Family::Strided, Op::Slice, {x}, {x.type, shape}, std::move(strides));
}

Lowered sliced(const Lowered& x, const Integers& starts, const Integers& steps,
               const Shape& shape) {
  Integers strides = kernels::dense_strides(x.shape);
  const std::int64_t offset =
      std::inner_product(starts.begin(), starts.end(), strides.begin(), std::int64_t{0});
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    strides[axis] *= shape[axis] > 1 ? steps[axis] : 0;
  return strided(x, shape, offset, strides);
}

Lowered padded(const Lowered& x, Integers before, const Shape& shape, const Number& value) {
  const Descriptor result{x.type, shape};
  result.validate("the padded input");
  before.insert(before.begin(), static_cast<std::int64_t>(element_bits(value, x.type)));
  return kernel(Family::Pad, Op::Pad, {x}, result, std::move(before));
}

Lowered clamped(const Lowered& x, const Number& least, const Number& greatest) {
  return unary(Op::Clamp, x,
               {static_cast<std::int64_t>(element_bits(least, x.type)),
                static_cast<std::int64_t>(element_bits(greatest, x.type))});
}

Lowered taken(const Lowered& x, std::int64_t axis, const std::vector<std::int32_t>& indices) {
  Descriptor result = x;
  result.shape[axis] = std::ssize(indices);
  const Lowered list = literal(copy_constant(std::as_bytes(std::span(indices))),
                               {DataType::Int32, {std::ssize(indices)}});
  return kernel(Family::Indexed, Op::Gather, {x, list}, result, {axis});
}

// The result keeps its dimensions.
Lowered reduced(Op op, const Lowered& x, Integers axes) {
  Descriptor result = x;
  std::erase_if(axes, [&](std::int64_t axis) { return x.shape[axis] == 1; });
  std::ranges::sort(axes);
  for (const std::int64_t axis : axes) result.shape[axis] = 1;
  const std::int64_t length = x.elements() / result.elements();
  const AxisView view = axes.empty()
                            ? AxisView{1, 1, x.elements()}
                            : around(x.shape, axes.front(), axes.back() - axes.front() + 1);
  if (view.length == length)
    return kernel(Family::Reduce, op, {x}, result, {view.outer, length, view.inner});
  // The kernel needs the axes side by side.
  Integers order = range(0, x.rank());
  std::stable_partition(order.begin(), order.begin() + axes.back() + 1,
                        [&](std::int64_t axis) { return !std::ranges::binary_search(axes, axis); });
  return kernel(Family::Reduce, op, {transposed(x, order)}, result,
                {result.elements() / view.inner, length, view.inner});
}

Output as_floats(const Lowered& x) {
  const Lowered wide = converted(x, DataType::Float32);
  if (wide.output.get_element_type() == ov::element::f32) return reshape(wide.output, wide.shape);
  return copied(wide).output;
}

}  // namespace webnn
