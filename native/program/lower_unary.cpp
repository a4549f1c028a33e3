#include <cmath>

#include "program/lowering.h"

namespace webnn {
namespace {

Value unary(Lowering& to, Op op, const Argument& input, const Number& alpha = 0.0,
            const Number& beta = 0.0) {
  return to.unary({op, cast(alpha, input.type), cast(beta, input.type)},
                  to.in_arithmetic_type(input.operand));
}

}  // namespace

Value lower(Lowering& to, const ops::SignedUnary& op) {
  if (op.op == Op::Relu) return unary(to, Op::Clamp, op.input, 0.0, HUGE_VAL);
  if (op.op != Op::Sign) return to.unary({op.op}, to.in_any_type(op.input.operand));
  return is_float(op.input.type) ? unary(to, op.op, op.input)
                                 : unary(to, Op::Clamp, op.input, -1.0, 1.0);
}

// A NaN bound of floats is no bound.
Value lower(Lowering& to, const ops::Clamp& op) {
  return unary(to, op.op, op.input, op.min_value.value_or(-HUGE_VAL),
               op.max_value.value_or(HUGE_VAL));
}

Value lower(Lowering& to, const ops::FloatUnary& op) { return unary(to, op.op, op.input); }
Value lower(Lowering& to, const ops::Silu& op) { return unary(to, op.op, op.input); }
Value lower(Lowering& to, const ops::Elu& op) { return unary(to, op.op, op.input, op.alpha); }
Value lower(Lowering& to, const ops::LeakyRelu& op) { return unary(to, op.op, op.input, op.alpha); }

Value lower(Lowering& to, const ops::CubicSilu& op) {
  return to.unary({op.op, op.alpha, op.beta}, to.in_arithmetic_type(op.input.operand));
}

Value lower(Lowering& to, const ops::HardSigmoid& op) {
  return unary(to, op.op, op.input, op.alpha, op.beta);
}

Value lower(Lowering& to, const ops::Linear& op) {
  return unary(to, op.op, op.input, op.alpha, op.beta);
}

}  // namespace webnn
