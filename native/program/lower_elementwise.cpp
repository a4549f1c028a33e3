#include <cmath>

#include "program/lowering.h"

namespace webnn {
namespace {

Value binary(Lowering& to, Op op, const Argument& a, const Argument& b) {
  const Value left = to.in_arithmetic_type(a.operand);
  return to.binary(op, left, to.in_arithmetic_type(b.operand));
}

}  // namespace

Value lower(Lowering& to, const ops::Arithmetic& op) { return binary(to, op.op, op.a, op.b); }
Value lower(Lowering& to, const ops::Logical& op) { return binary(to, op.op, op.a, op.b); }
Value lower(Lowering& to, const ops::Prelu& op) { return binary(to, op.op, op.input, op.slope); }

Value lower(Lowering& to, const ops::Modulus& op) {
  const Values inputs{to.in_arithmetic_type(op.a.operand), to.in_arithmetic_type(op.b.operand)};
  return to.add_step(kernels::Modulus{op.op}, inputs, {inputs.front().type, to.result().shape});
}

Value lower(Lowering& to, const ops::Comparison& op) {
  if (op.op == Op::Greater) return binary(to, Op::Lesser, op.b, op.a);
  if (op.op == Op::GreaterOrEqual) return binary(to, Op::LesserOrEqual, op.b, op.a);
  return binary(to, op.op, op.a, op.b);
}

Value lower(Lowering& to, const ops::LogicalNot& op) {
  return to.binary(Op::Equal, to.in_any_type(op.a.operand), to.scalar(0.0, DataType::Uint8));
}

Value lower(Lowering& to, const ops::FloatTest& op) {
  // Rounding first makes a float16 that overflowed infinite.
  const Value x = to.converted(to.in_declared_type(op.a.operand), DataType::Float32);
  return to.add_step(kernels::Unary{op.op}, {x}, to.result());
}

Value lower(Lowering& to, const ops::Where& op) {
  Values inputs = to.in_common_type({op.true_value, op.false_value});
  inputs.push_back(to.in_any_type(op.condition.operand));
  return to.add_step(kernels::Where{}, inputs, {inputs.front().type, to.result().shape});
}

Value lower(Lowering& to, const ops::Cast& op) {
  return to.converted(to.in_declared_type(op.input.operand), op.data_type);
}

Value lower(Lowering& to, const ops::QuantizeLinear& op) {
  const DataType type = op.zero_point.type;
  Value levels =
      to.add_step(kernels::Quantize{},
                  {to.in_arithmetic_type(op.input.operand), to.in_arithmetic_type(op.scale.operand),
                   to.in_arithmetic_type(op.zero_point.operand)},
                  {unpacked(type), op.input.shape});
  return is_packed(type) ? to.clamped(levels, cast(-HUGE_VAL, type), cast(HUGE_VAL, type)) : levels;
}

Value lower(Lowering& to, const ops::DequantizeLinear& op) {
  return to.add_step(
      kernels::Dequantize{},
      {to.in_arithmetic_type(op.input.operand), to.in_arithmetic_type(op.scale.operand),
       to.in_arithmetic_type(op.zero_point.operand)},
      {DataType::Float32, op.input.shape});
}

}  // namespace webnn
