// Behind a convolution or matmul an activation uses OpenVINO's operator, which fuses. Anywhere else
// it uses a formula or a kernel that is right for NaN and in the tails.
#include <cmath>
#include <openvino/op/add.hpp>
#include <openvino/op/ceiling.hpp>
#include <openvino/op/clamp.hpp>
#include <openvino/op/floor.hpp>
#include <openvino/op/gelu.hpp>
#include <openvino/op/hswish.hpp>
#include <openvino/op/less.hpp>
#include <openvino/op/multiply.hpp>
#include <openvino/op/prelu.hpp>
#include <openvino/op/relu.hpp>
#include <openvino/op/round.hpp>
#include <openvino/op/select.hpp>
#include <openvino/op/sigmoid.hpp>
#include <openvino/op/sqrt.hpp>
#include <openvino/op/swish.hpp>
#include <openvino/op/tanh.hpp>

#include "openvino/vocabulary.h"

namespace webnn {
namespace {

using namespace ov::op;

bool fuses(Lowering& to, const Argument& input) {
  const bool fused = to.is_behind_product(input.operand);
  if (fused) to.mark_as_product();
  return fused;
}

// On a small tensor fusing saves next to nothing, so the exact kernel stays.
template <class Operator>
Lowered approximated_if_fused(Lowering& to, Op op, const Argument& input) {
  constexpr std::int64_t kWorthFusing = 4096;
  if (input.elements() >= kWorthFusing && fuses(to, input))
    return lowered(make<Operator>(to.floats(input.operand)));
  return unary(op, to.widened(input.operand));
}

// A NaN bound is no bound.
Output clamp_keeping_nan(Output x, double least, double greatest) {
  if (least > -HUGE_VAL) {
    const Output bound = opaque_scalar(least);
    x = make<v1::Select>(make<v1::Less>(x, bound), bound, x);
  }
  if (greatest < HUGE_VAL) {
    const Output bound = opaque_scalar(greatest);
    x = make<v1::Select>(make<v1::Less>(bound, x), bound, x);
  }
  return x;
}

Lowered clamp(Lowering& to, const Argument& input, const Number& least, const Number& greatest) {
  if (!is_float(input.type)) return clamped(to.held(input.operand), least, greatest);
  const double low = to_double(cast(least, input.type));
  const double high = to_double(cast(greatest, input.type));
  const Output x = to.floats(input.operand);
  const bool is_relu = low == 0 && high == HUGE_VAL;
  if (!(is_relu || (std::isfinite(low) && std::isfinite(high))) || !fuses(to, input)) {
    return lowered(clamp_keeping_nan(x, low, high));
  }
  to.mark_as_bounded_below();
  return lowered(is_relu ? make<v0::Relu>(x) : make<v0::Clamp>(x, low, high));
}

Output scaled_below_zero(const Output& x, const Output& slope) {
  return make<v1::Select>(make<v1::Less>(x, opaque_scalar(0)), make<v1::Multiply>(x, slope), x);
}

template <class Affine>
Output affine(Lowering& to, const Affine& op) {
  const double alpha = option_in(op.alpha, op.input.type);
  const double beta = option_in(op.beta, op.input.type);
  const bool tame = std::isnormal(static_cast<float>(alpha)) &&
                    (beta == 0 || std::isnormal(static_cast<float>(beta)));
  const auto scalar = tame && fuses(to, op.input) ? plain_scalar : opaque_scalar;
  return make<v1::Add>(make<v1::Multiply>(to.floats(op.input.operand), scalar(alpha)),
                       scalar(beta));
}

Output hard_swish(Lowering& to, const Argument& input) {
  const Output x = to.floats(input.operand);
  if (fuses(to, input)) return make<v4::HSwish>(x);
  // Dividing first keeps the greatest inputs from overflowing.
  const Output gate = clamp_keeping_nan(make<v1::Add>(x, opaque_scalar(3)), 0, 6);
  return make<v1::Multiply>(x, make<v1::Multiply>(gate, opaque_scalar(1.0 / 6)));
}

}  // namespace

Lowered lower(Lowering& to, const ops::SignedUnary& op) {
  if (op.op == Op::Relu) return clamp(to, op.input, 0.0, HUGE_VAL);
  if (op.op == Op::Sign && !is_float(op.input.type)) return clamp(to, op.input, -1.0, 1.0);
  if (op.op == Op::Sign || !is_float(op.input.type))
    return unary(op.op, to.widened(op.input.operand));
  // OpenVINO moves its own abs into a concat before it, though others read that too.
  const Lowered x = to.held(op.input.operand);
  if (op.op == Op::Abs || x.type == DataType::Float16) return unary(op.op, x);
  return lowered(make<v1::Multiply>(to.floats(op.input.operand), opaque_scalar(-1)));
}

Lowered lower(Lowering& to, const ops::FloatUnary& op) {
  const auto x = [&] { return to.floats(op.input.operand); };
  switch (op.op) {
    case Op::Ceil:
      return lowered(make<v0::Ceiling>(x()));
    case Op::Floor:
      return lowered(make<v0::Floor>(x()));
    case Op::RoundEven:
      return lowered(make<v5::Round>(x(), v5::Round::RoundMode::HALF_TO_EVEN));
    case Op::Sqrt:
      return lowered(make<v0::Sqrt>(x()));

    case Op::HardSwish:
      return lowered(hard_swish(to, op.input));
    case Op::Tanh:
      return approximated_if_fused<v0::Tanh>(to, op.op, op.input);
    case Op::Sigmoid:
      return approximated_if_fused<v0::Sigmoid>(to, op.op, op.input);
    case Op::Gelu:
      return approximated_if_fused<v7::Gelu>(to, op.op, op.input);
    default:
      return unary(op.op, to.widened(op.input.operand));
  }
}

Lowered lower(Lowering& to, const ops::Silu& op) {
  return approximated_if_fused<v4::Swish>(to, op.op, op.input);
}

Lowered lower(Lowering& to, const ops::Clamp& op) {
  return clamp(to, op.input, op.min_value.value_or(-HUGE_VAL), op.max_value.value_or(HUGE_VAL));
}

Lowered lower(Lowering& to, const ops::Elu& op) {
  const std::uint64_t alpha = element_bits(option_in(op.alpha, op.input.type), DataType::Float32);
  return unary(op.op, to.widened(op.input.operand), {static_cast<std::int64_t>(alpha)});
}

Lowered lower(Lowering& to, const ops::HardSigmoid& op) {
  const Output line = affine(to, op);
  return lowered(to.is_behind_product(op.input.operand) ? make<v0::Clamp>(line, 0, 1)
                                                        : clamp_keeping_nan(line, 0, 1));
}

Lowered lower(Lowering& to, const ops::LeakyRelu& op) {
  const double alpha = option_in(op.alpha, op.input.type);
  const Output x = to.floats(op.input.operand);
  if (fuses(to, op.input)) return lowered(make<v0::PRelu>(x, reshape(plain_scalar(alpha), {1})));
  return lowered(scaled_below_zero(x, opaque_scalar(alpha)));
}

Lowered lower(Lowering& to, const ops::Linear& op) { return lowered(affine(to, op)); }

Lowered lower(Lowering& to, const ops::Prelu& op) {
  if (is_float(op.input.type)) {
    return lowered(scaled_below_zero(to.floats(op.input.operand), to.floats(op.slope.operand)));
  }
  const Lowered x = to.held(op.input.operand);
  return binary(Op::Add, clamped(x, 0.0, HUGE_VAL),
                binary(Op::Mul, clamped(x, -HUGE_VAL, 0.0), to.held(op.slope.operand)));
}

}  // namespace webnn
