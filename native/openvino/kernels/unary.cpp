#include "graph/number.h"
#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"
#include "openvino/kernels/math.h"

namespace webnn::kernels {
namespace {

constexpr std::int64_t kTranscendentalWork = 6;

template <class Element, class Function>
Kernel map(const Spec& spec, std::int64_t work_each, Function function) {
  return [count = spec.output.elements(), work_each, function](Buffers buffers) {
    const auto* x = buffers.in<Element>(0);
    auto* y = buffers.out<decltype(function(*x))>();
    for_each_index(count, work_each, [=](std::int64_t i) { y[i] = function(x[i]); });
  };
}

template <float (*kFunction)(float)>
Kernel transcendental(const Spec& spec) {
  return map<float>(spec, kTranscendentalWork, [](float x) { return kFunction(x); });
}

// The C library takes over for the rare angles that are too large for `usual`.
template <class Usual>
Kernel trigonometric(const Spec& spec, double (*rare)(double), Usual usual) {
  return [count = spec.output.elements(), rare, usual](Buffers buffers) {
    const auto* x = buffers.in<float>(0);
    auto* y = buffers.out<float>();
    in_parallel(count, kTranscendentalWork, [&](std::int64_t begin, std::int64_t end) {
      vectorised([=] {
        int large = 0;
        for (std::int64_t i = begin; i < end; ++i) {
          y[i] = usual(math::sine_and_cosine(x[i]));
          large |= static_cast<int>(std::abs(x[i]) > math::kLargestAngle);
        }
        for (std::int64_t i = begin; large != 0 && i < end; ++i) {
          if (std::abs(x[i]) > math::kLargestAngle) y[i] = static_cast<float>(rare(x[i]));
        }
      });
    });
  };
}

template <class Element>
Element parameter(const Spec& spec, std::size_t position) {
  const std::int64_t bits = spec.parameters[position];
  if constexpr (std::is_integral_v<Element>) return static_cast<Element>(bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

Kernel float_unary(const Spec& spec) {
  using Angle = math::SineAndCosine;
  switch (spec.op) {
    case Op::Exp:
      return map<float>(spec, kTranscendentalWork, [](float x) { return math::exp(x); });
    case Op::Log:
      return transcendental<math::log>(spec);
    case Op::Erf:
      return transcendental<math::erf>(spec);
    case Op::Tanh:
      return transcendental<math::tanh>(spec);
    case Op::Sigmoid:
      return transcendental<math::sigmoid>(spec);
    case Op::Gelu:
      return transcendental<math::gelu>(spec);
    case Op::Softplus:
      return transcendental<math::softplus>(spec);
    case Op::Silu:
      return map<float>(spec, kTranscendentalWork, [](float x) { return x * math::sigmoid(x); });
    case Op::Elu:
      return map<float>(spec, kTranscendentalWork, [alpha = parameter<float>(spec, 0)](float x) {
        const float below = alpha * math::expm1(math::at_most(x, 0.0F));
        return x > 0 ? x : below;
      });
    case Op::Sin:
      return trigonometric(spec, std::sin, [](Angle angle) { return angle.sine; });
    case Op::Cos:
      return trigonometric(spec, std::cos, [](Angle angle) { return angle.cosine; });
    case Op::Tan:
      return trigonometric(spec, std::tan, [](Angle angle) { return angle.sine / angle.cosine; });
    case Op::Abs:
      return map<float>(spec, 1, [](float x) { return std::abs(x); });
    case Op::Ceil:
      return map<float>(spec, 1, [](float x) { return std::ceil(x); });
    case Op::Floor:
      return map<float>(spec, 1, [](float x) { return std::floor(x); });
    case Op::RoundEven:
      return map<float>(spec, 1, [](float x) { return std::nearbyint(x); });
    case Op::Sqrt:
      return map<float>(spec, 1, [](float x) { return std::sqrt(x); });
    case Op::Reciprocal:
      return map<float>(spec, 1, [](float x) { return 1 / x; });
    case Op::Softsign:
      return map<float>(spec, 1, [](float x) { return x / (1 + std::abs(x)); });
    case Op::Sign:
      return map<float>(spec, 1,
                        [](float x) { return std::abs(x) > 0 ? std::copysign(1.0F, x) : x + 0; });
    case Op::IsNaN:
      return map<float>(spec, 1, [](float x) -> std::uint8_t { return std::isnan(x); });
    case Op::IsInfinite:
      return map<float>(spec, 1,
                        [](float x) -> std::uint8_t { return std::abs(x) == math::kInfinity; });
    default:
      unsupported(spec);
  }
}

template <class Integer>
Kernel integer_unary(const Spec& spec) {
  if constexpr (std::is_signed_v<Integer>) {
    const auto negated = [](Integer x) {
      return static_cast<Integer>(-static_cast<Wrapping<Integer>>(x));
    };
    if (spec.op == Op::Neg) return map<Integer>(spec, 1, negated);
    if (spec.op == Op::Abs)
      return map<Integer>(spec, 1, [=](Integer x) { return x < 0 ? negated(x) : x; });
  }
  unsupported(spec);
}

template <class Element>
Kernel clamp(const Spec& spec) {
  return map<Element>(spec, 1,
                      [least = parameter<Element>(spec, 0), greatest = parameter<Element>(spec, 1)](
                          Element x) { return math::at_most(math::at_least(x, least), greatest); });
}

// abs and neg change one bit.
Kernel half_sign(const Spec& spec) {
  const int kept = spec.op == Op::Abs ? 0x7FFF : 0xFFFF;
  return map<std::uint16_t>(
      spec, 1, [kept](std::uint16_t x) -> std::uint16_t { return (x ^ 0x8000) & kept; });
}

}  // namespace

Kernel unary(const Spec& spec) {
  if (spec.inputs[0].type == DataType::Float16) return half_sign(spec);
  return with_type(spec.inputs[0].type, [&]<class Element>(Element) {
    if (spec.op == Op::Clamp) return clamp<Element>(spec);
    if constexpr (std::is_integral_v<Element>) {
      return integer_unary<Element>(spec);
    } else {
      return float_unary(spec);
    }
  });
}

}  // namespace webnn::kernels
