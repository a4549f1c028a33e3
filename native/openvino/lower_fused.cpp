// The operators that only passes make.
#include <bit>
#include <cmath>
#include <openvino/op/convert.hpp>
#include <openvino/op/fake_quantize.hpp>
#include <openvino/op/matmul.hpp>
#include <openvino/op/multiply.hpp>

#include "graph/defaults.h"
#include "openvino/kernels/loops.h"
#include "openvino/vocabulary.h"

namespace webnn {
namespace {

using namespace ov::op;

Output on_levels(const Output& x, double least, double greatest) {
  return make<v0::FakeQuantize>(x, plain_scalar(least), plain_scalar(greatest), plain_scalar(least),
                                plain_scalar(greatest), 256);
}

// Adding 128 to both an input and its zero point changes no difference.
Lowered as_unsigned(Lowered x) {
  if (std::exchange(x.type, DataType::Uint8) == DataType::Uint8) return x;
  return binary(Op::Add, x, literal(128.0, x.type));
}

template <class Element>
SharedConstant constant_of(const std::vector<Element>& values) {
  return copy_constant(std::as_bytes(std::span(values)));
}

}  // namespace

Lowered lower(Lowering& to, const ops::Attention& op) {
  const Shape shape =
      op.permutation ? permuted(to.result().shape, inverse(*op.permutation)) : to.result().shape;
  Integers parameters{std::bit_cast<std::int64_t>(op.scale), op.query.shape.back(),
                      op.key.shape.back(), op.drops_nan ? 1 : 0};
  const auto append = [&](const Integers& list) {
    parameters.insert(parameters.end(), list.begin(), list.end());
  };
  append(shape);
  const Integers written = kernels::dense_strides(to.result().shape);
  append(op.permutation ? permuted(written, inverse(*op.permutation)) : written);
  LoweredList inputs;
  // The kernel reads through a transpose, as long as that leaves rows whole or is the keys'.
  const auto add_input = [&](const Argument& input, bool is_keys) {
    Operand source = input.operand;
    Integers strides = kernels::broadcast_strides(input.shape, input.shape);
    if (const Node& node = to.graph().producer(source); node.op == Op::Transpose) {
      const auto transpose = ops::Transpose::read({to.graph(), node});
      const Integers order = permutation_of(transpose);
      if (is_keys || order.back() + 1 == input.rank()) {
        source = transpose.input.operand;
        strides = permuted(kernels::broadcast_strides(transpose.input.shape, transpose.input.shape),
                           order);
      }
    }
    strides.insert(strides.begin(), shape.size() - strides.size(), 0);
    append(strides);
    inputs.push_back(to.widened(source));
  };
  add_input(op.query, false);
  add_input(op.key, true);
  add_input(op.value, false);
  if (op.mask) add_input(*op.mask, false);
  return kernel(Family::Attention, op.op, inputs, {DataType::Float32, to.result().shape},
                parameters);
}

Lowered lower(Lowering& to, const ops::IntegerMatmul& op) {
  const std::int64_t columns = op.weights.shape[0];
  const std::int64_t depth = op.weights.shape[1];
  const auto bytes = [&](const Argument& x) {
    return to.graph().constant_behind(x.operand)->buffer.bytes();
  };
  const auto as_signed = [flip = op.weights.type == DataType::Uint8 ? 0x80 : 0](std::byte x) {
    return static_cast<std::int8_t>(std::to_integer<int>(x) ^ flip);
  };
  std::vector<std::int8_t> weights(op.weights.elements());
  std::ranges::transform(bytes(op.weights), weights.begin(), as_signed);
  std::vector<std::int32_t> shifts(columns);
  std::vector<std::int32_t> sums(columns);
  const Bytes zero_points = bytes(op.weight_zero_point);
  for (std::int64_t i = 0; i < columns; ++i) {
    shifts[i] = -as_signed(zero_points[i % zero_points.size()]);
    for (std::int64_t k = 0; k < depth; ++k) sums[i] += weights[i * depth + k] + shifts[i];
  }

  // OpenVINO uses its 8-bit kernels only behind a FakeQuantize, and on weights that have a scale.
  const Lowered a = as_unsigned(to.held(op.a.operand));
  const Output levels = on_levels(
      make<v0::Convert>(reshape(a.output, {a.elements() / depth, depth}), ov::element::f32), 0,
      255);
  const Output matrix = make<v0::Convert>(
      make<v0::Constant>(ov::element::i8,
                         ov::Shape(op.weights.shape.begin(), op.weights.shape.end()),
                         weights.data()),
      ov::element::f32);
  const Output products =
      make<v0::MatMul>(levels, make<v1::Multiply>(matrix, plain_scalar(1)), false, true);
  const Descriptor by_column{DataType::Int32, {columns}};
  return kernel(Family::IntegerProduct, op.op,
                {lowered(products), a, as_unsigned(to.held(op.zero_point.operand)),
                 literal(constant_of(shifts), by_column), literal(constant_of(sums), by_column),
                 to.widened(op.scale.operand),
                 op.bias ? to.widened(op.bias->operand) : literal(0.0, DataType::Float32)},
                to.result());
}

Lowered lower(Lowering& to, const ops::Winograd& op) {
  const Lowered filter = lowered(to.weights(op.filter.operand));
  const std::int64_t panels =
      (filter.shape[0] + kernels::kWinogradPanel - 1) / kernels::kWinogradPanel;
  const Lowered transformed =
      kernel(Family::WinogradFilter, op.op, {filter},
             {DataType::Float32, {panels, 16, filter.shape[1], kernels::kWinogradPanel}});
  LoweredList inputs{to.widened(op.input.operand), transformed, filter,
                     to.widened(op.scale.operand), to.widened(op.shift.operand)};
  if (op.residual) inputs.push_back(to.widened(op.residual->operand));
  const auto bits = [&](const std::optional<Number>& bound) {
    return static_cast<std::int64_t>(
        element_bits(cast(bound.value_or(HUGE_VAL), op.input.type), DataType::Float32));
  };
  if (op.min_value) to.mark_as_bounded_below();
  return kernel(
      Family::Winograd, op.op, inputs, {DataType::Float32, to.result().shape},
      {op.padding[0], op.padding[2], op.min_value ? 1 : 0, bits(op.min_value), bits(op.max_value)});
}

Lowered lower(Lowering& to, const ops::Requantize& op) {
  to.mark_as_product();
  to.mark_as_bounded_below();
  const auto least = static_cast<double>(-op.zero_level);
  return lowered(
      on_levels(to.floats(op.input.operand), least * op.scale, (least + 255) * op.scale));
}

}  // namespace webnn
