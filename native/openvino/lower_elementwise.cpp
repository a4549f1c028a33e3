#include <algorithm>
#include <cmath>
#include <openvino/op/add.hpp>
#include <openvino/op/divide.hpp>
#include <openvino/op/multiply.hpp>
#include <openvino/op/subtract.hpp>

#include "openvino/vocabulary.h"

namespace webnn {
namespace {

using namespace ov::op;

// Whether OpenVINO may see this operand, so as to fuse it into a convolution or matmul: a scalar or
// a vector, with values that survive being flushed and inverted.
bool is_tame_constant(const Graph& graph, const Argument& argument) {
  const SharedConstant data = graph.constant_behind(argument.operand);
  if (!data || std::ranges::count(argument.shape, 1) + 1 < argument.rank()) return false;
  if (argument.type == DataType::Float16) return true;
  const std::span values(reinterpret_cast<const float*>(data->buffer.data()), argument.elements());
  return std::ranges::all_of(values, [](float x) {
    return x == 0 || (std::abs(x) > 0x1p-100F && std::abs(x) < 0x1p100F);
  });
}

Lowered float_arithmetic(Lowering& to, const ops::Arithmetic& op) {
  const auto leads = [&](const Argument& x) {
    return to.is_behind_product(x.operand) && x.shape == to.result().shape;
  };
  const bool fused = leads(op.a) || leads(op.b);
  // OpenVINO multiplies by the reciprocal, which overflows or underflows where the quotient does
  // not.
  if (op.op == Op::Div && !(fused && is_tame_constant(to.graph(), op.b))) {
    return binary(op.op, to.widened(op.a.operand), to.widened(op.b.operand));
  }
  if (fused) to.mark_as_product();
  const auto source = [&](const Argument& x) {
    return fused && is_tame_constant(to.graph(), x) ? to.weights(x.operand) : to.floats(x.operand);
  };
  const Output a = source(op.a);
  const Output b = source(op.b);
  if (op.op == Op::Add) return lowered(make<v1::Add>(a, b));
  if (op.op == Op::Sub) return lowered(make<v1::Subtract>(a, b));
  if (op.op == Op::Mul) return lowered(make<v1::Multiply>(a, b));
  return lowered(make<v1::Divide>(a, b));
}

}  // namespace

Lowered lower(Lowering& to, const ops::Arithmetic& op) {
  const bool drops_nan = op.op == Op::Max || op.op == Op::Min || op.op == Op::Pow;
  if (is_float(op.a.type) && !drops_nan) return float_arithmetic(to, op);
  return binary(op.op, to.widened(op.a.operand), to.widened(op.b.operand));
}

Lowered lower(Lowering& to, const ops::Comparison& op) {
  const Lowered left = to.widened(op.a.operand);
  const Lowered right = to.widened(op.b.operand);
  if (op.op == Op::Greater) return binary(Op::Lesser, right, left);
  if (op.op == Op::GreaterOrEqual) return binary(Op::LesserOrEqual, right, left);
  return binary(op.op, left, right);
}

Lowered lower(Lowering& to, const ops::Logical& op) {
  return binary(op.op, to.held(op.a.operand), to.held(op.b.operand));
}

Lowered lower(Lowering& to, const ops::LogicalNot& op) {
  return binary(Op::Equal, to.held(op.a.operand), literal(0.0, DataType::Uint8));
}

Lowered lower(Lowering& to, const ops::FloatTest& op) {
  // Rounding first makes a float16 that overflowed infinite.
  const Lowered x = converted(to.stored(op.a.operand), DataType::Float32);
  return kernel(Family::Unary, op.op, {x}, to.result());
}

Lowered lower(Lowering& to, const ops::Where& op) {
  const Lowered a = to.widened(op.true_value.operand);
  return kernel(Family::Where, op.op,
                {a, to.widened(op.false_value.operand), to.held(op.condition.operand)},
                {a.type, to.result().shape});
}

Lowered lower(Lowering& to, const ops::Cast& op) {
  return converted(to.stored(op.input.operand), op.data_type);
}

Lowered lower(Lowering& to, const ops::QuantizeLinear& op) {
  const Lowered zero_point = to.widened(op.zero_point.operand);
  Lowered levels = kernel(Family::Quantize, op.op,
                          {to.widened(op.input.operand), to.widened(op.scale.operand), zero_point},
                          {zero_point.type, op.input.shape});
  if (!is_packed(op.zero_point.type)) return levels;
  return clamped(levels, cast(-HUGE_VAL, op.zero_point.type), cast(HUGE_VAL, op.zero_point.type));
}

Lowered lower(Lowering& to, const ops::DequantizeLinear& op) {
  return kernel(Family::Quantize, op.op,
                {to.widened(op.input.operand), to.widened(op.scale.operand),
                 to.widened(op.zero_point.operand)},
                {DataType::Float32, op.input.shape});
}

}  // namespace webnn
