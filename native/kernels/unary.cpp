#include "kernels/catalog.h"
#include "kernels/loops.h"
#include "kernels/math.h"

namespace webnn::kernels {
namespace {

template <class Element, class Function>
Kernel map(const Operands& operands, Function function) {
  using Result = decltype(function(Element{}));
  const auto run = [count = operands.output.elements(), function](Buffers buffers) {
    for_each_element(count, 1,
                     [function, x = buffers.in<Element>(0),
                      y = buffers.out<Result>()](std::int64_t i) { y[i] = function(x[i]); });
  };
  return {run, 0, sizeof(Result) == sizeof(Element) ? kAllInputs : 0};
}

// `Function` takes an element, and perhaps alpha and beta.
template <class Function>
FloatMap mapping(Function /*function*/) {
  return [](const float* x, float* y, std::int64_t count, float alpha, float beta) {
    vectorised([=] {
      WEBNN_INDEPENDENT
      for (std::int64_t i = 0; i < count; ++i) {
        if constexpr (std::is_invocable_v<Function, float>) {
          y[i] = Function{}(x[i]);
        } else {
          y[i] = Function{}(x[i], alpha, beta);
        }
      }
    });
  };
}

// The C library takes over for the rare angles that are too large for `Usual`.
template <double (*kRare)(double), class Usual>
FloatMap trigonometric(Usual /*usual*/) {
  return [](const float* x, float* y, std::int64_t count, float /*alpha*/, float /*beta*/) {
    vectorised([=] {
      const auto is_large = [](float angle) { return std::abs(angle) > math::kLargestAngle; };
      const auto usual = [](float angle) { return Usual{}(math::sine_and_cosine(angle)); };
      constexpr std::int64_t kAtOnce = 1024;
      for (std::int64_t first = 0; first < count; first += kAtOnce) {
        const std::int64_t end = std::min(first + kAtOnce, count);
        int large = 0;
        for (std::int64_t i = first; i < end; ++i) large |= static_cast<int>(is_large(x[i]));
        if (large == 0) {
          WEBNN_INDEPENDENT
          for (std::int64_t i = first; i < end; ++i) y[i] = usual(x[i]);
          continue;
        }
        for (std::int64_t i = first; i < end; ++i)
          y[i] = is_large(x[i]) ? static_cast<float>(kRare(double{x[i]})) : usual(x[i]);
      }
    });
  };
}

template <class Real>
Real clamped(Real x, Real least, Real greatest) {
  return math::at_most(math::at_least(x, least), greatest);
}

// Null for any other operator.
FloatMap transcendental(Op op) {
  using Angle = math::SineAndCosine;
  switch (op) {
    case Op::Exp:
      return mapping([](float x) { return math::exp(x); });
    case Op::Log:
      return mapping([](float x) { return math::log(x); });
    case Op::Erf:
      return mapping([](float x) { return math::erf(x); });
    case Op::Tanh:
      return mapping([](float x) { return math::tanh(x); });
    case Op::Sigmoid:
      return mapping([](float x) { return math::sigmoid(x); });
    case Op::Gelu:
      return mapping([](float x) { return math::gelu(x); });
    case Op::Softplus:
      return mapping([](float x) { return math::softplus(x); });
    case Op::Silu:
      return mapping([](float x) { return x * math::sigmoid(x); });
    case Op::CubicSilu:
      return mapping([](float x, float alpha, float beta) {
        // A beta of 0 must not meet an infinite square.
        return x * math::sigmoid(x * (alpha + beta * math::at_most(x * x, 0x1p100F)));
      });
    case Op::Elu:
      return mapping([](float x, float alpha, float /*beta*/) {
        const float below = alpha * math::expm1(math::at_most(x, 0.0F));
        return x > 0 ? x : below;
      });
    case Op::Sin:
      return trigonometric<std::sin>([](Angle angle) { return angle.sine; });
    case Op::Cos:
      return trigonometric<std::cos>([](Angle angle) { return angle.cosine; });
    case Op::Tan:
      return trigonometric<std::tan>([](Angle angle) { return angle.sine / angle.cosine; });
    default:
      return nullptr;
  }
}

FloatMap algebraic(Op op) {
  switch (op) {
    case Op::Abs:
      return mapping([](float x) { return std::abs(x); });
    case Op::Neg:
      return mapping([](float x) { return -x; });
    case Op::Ceil:
      return mapping([](float x) { return std::ceil(x); });
    case Op::Floor:
      return mapping([](float x) { return std::floor(x); });
    case Op::RoundEven:
      return mapping([](float x) { return std::nearbyint(x); });
    case Op::Sqrt:
      return mapping([](float x) { return std::sqrt(x); });
    case Op::Reciprocal:
      return mapping([](float x) { return 1 / x; });
    case Op::Softsign:
      return mapping([](float x) { return x / (1 + std::abs(x)); });
    case Op::Sign:
      return mapping([](float x) { return std::abs(x) > 0 ? std::copysign(1.0F, x) : x + 0; });
    case Op::Clamp:
      return mapping([](float x, float least, float most) { return clamped(x, least, most); });
    case Op::Linear:
      return mapping([](float x, float alpha, float beta) { return x * alpha + beta; });
    case Op::LeakyRelu:
      return mapping([](float x, float alpha, float /*beta*/) { return x < 0 ? x * alpha : x; });
    case Op::HardSigmoid:
      return mapping(
          [](float x, float alpha, float beta) { return clamped(x * alpha + beta, 0.0F, 1.0F); });
    case Op::HardSwish:
      // Dividing first keeps the greatest inputs from overflowing.
      return mapping([](float x) { return x * (clamped(x + 3, 0.0F, 6.0F) * (1 / 6.0F)); });
    default:
      unsupported(op, {});
  }
}

Kernel of_floats(const Unary& unary, const Operands& operands) {
  constexpr std::int64_t kTranscendentalWork = 6;
  if (unary.op == Op::IsNaN)
    return map<float>(operands, [](float x) -> std::uint8_t { return std::isnan(x); });
  if (unary.op == Op::IsInfinite) {
    return map<float>(operands,
                      [](float x) -> std::uint8_t { return std::abs(x) == math::kInfinity; });
  }
  const auto run = [count = operands.output.elements(), function = float_map(unary.op),
                    work = transcendental(unary.op) != nullptr ? kTranscendentalWork : 1,
                    alpha = static_cast<float>(to_double(unary.alpha)),
                    beta = static_cast<float>(to_double(unary.beta))](Buffers buffers) {
    in_parallel(count, work, [&](std::int64_t begin, std::int64_t end) {
      function(buffers.in<float>(0) + begin, buffers.out<float>() + begin, end - begin, alpha,
               beta);
    });
  };
  return {run, 0, kAllInputs};
}

// abs and neg change one bit.
Kernel of_halves(const Unary& unary, const Operands& operands) {
  const int kept = unary.op == Op::Abs ? 0x7FFF : 0xFFFF;
  return map<std::uint16_t>(
      operands, [kept](std::uint16_t x) -> std::uint16_t { return (x ^ 0x8000) & kept; });
}

template <class Integer>
Kernel of_integers(const Unary& unary, const Operands& operands) {
  if (unary.op == Op::Clamp) {
    const auto bound = [&](const Number& value) {
      return static_cast<Integer>(element_bits(value, operands.output.type));
    };
    return map<Integer>(operands, [least = bound(unary.alpha), greatest = bound(unary.beta)](
                                      Integer x) { return clamped(x, least, greatest); });
  }
  if constexpr (std::is_signed_v<Integer>) {
    const auto negated = [](Integer x) {
      return static_cast<Integer>(-static_cast<Wrapping<Integer>>(x));
    };
    if (unary.op == Op::Neg) return map<Integer>(operands, negated);
    if (unary.op == Op::Abs)
      return map<Integer>(operands, [=](Integer x) { return x < 0 ? negated(x) : x; });
  }
  unsupported(unary.op, operands.output);
}

}  // namespace

FloatMap float_map(Op op) {
  const FloatMap found = transcendental(op);
  return found != nullptr ? found : algebraic(op);
}

Kernel prepare(const Unary& unary, const Operands& operands) {
  if (operands.inputs[0].type == DataType::Float16) return of_halves(unary, operands);
  return with_type(operands.inputs[0].type, [&]<class Element>(Element) {
    if constexpr (std::is_integral_v<Element>) {
      return of_integers<Element>(unary, operands);
    } else {
      return of_floats(unary, operands);
    }
  });
}

}  // namespace webnn::kernels
