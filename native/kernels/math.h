#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

// Elementary functions without branches or tables, so that loops over them vectorise. Each is
// within a few ULP over all of float32, subnormals included, and keeps NaN.
namespace webnn::kernels::math {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();
inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

// Coefficients from the constant term up.
template <class Real, class... Higher>
Real polynomial(Real x, Real constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return constant;
  } else {
    return constant + x * polynomial(x, higher...);
  }
}

// Unlike std::clamp and std::fmax, these let NaN through.
template <class Real>
Real at_least(Real x, Real least) {
  return x < least ? least : x;
}
template <class Real>
Real at_most(Real x, Real greatest) {
  return x > greatest ? greatest : x;
}

inline float two_to(std::int32_t power, std::uint32_t more = 0) {
  return std::bit_cast<float>((static_cast<std::uint32_t>(power) + more + 127) << 23);
}

// exp(x) as 2^power * (1 + excess).
struct Exponential {
  std::int32_t power;
  float excess;
};

// `tail` holds digits of the argument that did not fit in x. Adding -0 costs nothing.
inline Exponential split_exp(float x, float tail) {
  constexpr float kRounder = 0x1.8p23F;
  const float shifted = (x + tail) * std::numbers::log2e_v<float> + kRounder;
  const float n = shifted - kRounder;
  const float r = (x - n * 0.693359375F) + (n * 2.12194440e-4F + tail);
  const float rest =
      polynomial(r, 0.5F, 0.166665629F, 0.0416669771F, 0.00836548489F, 0.00138952164F);
  const auto power = std::bit_cast<std::uint32_t>(shifted) - std::bit_cast<std::uint32_t>(kRounder);
  return {static_cast<std::int32_t>(power), r + r * r * rest};
}

inline float exp(float x, float tail = -0.0F) {
  const auto [power, excess] = split_exp(at_most(at_least(x, -120.0F), 90.0F), tail);
  // In two steps, since 2^power alone may be out of range.
  return (1 + excess) * two_to(power >> 1) * two_to(power - (power >> 1));
}

// For x up to 20.
inline float expm1(float x) {
  const auto [power, excess] = split_exp(at_least(x, -20.0F), -0.0F);
  return two_to(power) * excess + (two_to(power) - 1);
}

// For x from -0.3 to 1.
inline float log1p(float x) {
  const float s = x / (2 + x);
  const float z = s * s;
  const float series =
      z * polynomial(z, 2 / 3.0F, 2 / 5.0F, 2 / 7.0F, 2 / 9.0F, 2 / 11.0F, 2 / 13.0F);
  return x - s * (x - series);
}

// A positive, finite x as 2^power * fraction, with the fraction between sqrt(1/2) and sqrt(2).
struct Normalised {
  std::int32_t power;
  float fraction;
};

inline Normalised normalise(float x) {
  constexpr std::uint32_t kRootOfHalf = 0x3F35'04F3;
  const bool subnormal = x < std::numeric_limits<float>::min();
  const auto bits = std::bit_cast<std::uint32_t>(x * (subnormal ? 0x1p24F : 1.0F)) - kRootOfHalf;
  return {(static_cast<std::int32_t>(bits) >> 23) - (subnormal ? 24 : 0),
          std::bit_cast<float>((bits & 0x7F'FFFF) + kRootOfHalf)};
}

inline float log(float x) {
  const auto [power, fraction] = normalise(x);
  float result = static_cast<float>(power) * std::numbers::ln2_v<float> + log1p(fraction - 1);
  result = x < kInfinity ? result : x;
  result = x == 0 ? -kInfinity : result;
  return x < 0 ? kNaN : result;
}

inline float sigmoid(float x) {
  const float small = exp(-std::abs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

inline float tanh(float x) {
  const float grown = expm1(2 * at_most(std::abs(x), 10.0F));
  return std::copysign(grown / (grown + 2), x);
}

inline float softplus(float x) { return at_least(x, 0.0F) + log1p(exp(-std::abs(x))); }

// The normal distribution's weight beyond x, over exp(-x * x / 2), for x from 0 to 15.
inline float scaled_normal_tail(float x) {
  const float t = 1 / (1 + 0.3F * x);
  return t * polynomial(t, 0.119687267F, 0.119560078F, 0.110337175F, 0.0778976604F, 0.0976224542F,
                        -0.082220681F, 0.195214763F, -0.230827495F, 0.113561846F, -0.0208330601F);
}

inline float gelu(float x) {
  const float size = at_most(std::abs(x), 15.0F);
  // The square of 12 bits is exact, and the exponential magnifies any rounding in it.
  const auto head = std::bit_cast<float>(std::bit_cast<std::uint32_t>(size) & 0xFFFF'F000);
  const float density = exp(-0.5F * head * head, -0.5F * (size - head) * (size + head));
  const float tail = scaled_normal_tail(size);
  return x < 0 ? x * tail * density : x * (1 - tail * density);
}

inline float erf(float x) {
  const float size = at_most(std::abs(x), 4.0F);
  const float square = size * size;
  const float near =
      size * polynomial(square, 1.12837911F, -0.37612626F, 0.112835824F, -0.0268536918F,
                        0.00518809957F, -0.000800819311F, 7.84726217e-05F);
  const float far = 1 - 2 * scaled_normal_tail(size * std::numbers::sqrt2_v<float>) * exp(-square);
  return std::copysign(size < 1 ? near : far, x);
}

// Beyond this, sine_and_cosine loses digits.
inline constexpr float kLargestAngle = 0x1p20F;

struct SineAndCosine {
  float sine;
  float cosine;
};

inline SineAndCosine sine_and_cosine(float x) {
  constexpr float kRounder = 0x1.8p23F;
  const float shifted = x * (2 * std::numbers::inv_pi_v<float>)+kRounder;
  const auto quadrant = std::bit_cast<std::uint32_t>(shifted);
  const double n = shifted - kRounder;
  const auto r =
      static_cast<float>((x - n * 1.57079632673412561417) - n * 6.07710050650619224932e-11);
  const float z = r * r;
  const float sine = r * polynomial(z, 1.0F, -1 / 6.0F, 1 / 120.0F, -1 / 5040.0F, 1 / 362880.0F);
  const float cosine =
      polynomial(z, 1.0F, -0.5F, 1 / 24.0F, -1 / 720.0F, 1 / 40320.0F, -1 / 3628800.0F);
  const auto flipped = [](float value, std::uint32_t turns) {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) ^ (turns & 2) << 30);
  };
  const bool odd = (quadrant & 1) != 0;
  return {flipped(odd ? cosine : sine, quadrant), flipped(odd ? sine : cosine, quadrant + 1)};
}

// Right where x is finite and not zero, and y is finite.
inline float ordinary_pow(float x, float y) {
  const auto [power, fraction] = normalise(std::abs(x));
  const double s = (double{fraction} - 1) / (double{fraction} + 1);
  const double series = polynomial(s * s, 2.0, 2 / 3.0, 2 / 5.0, 2 / 7.0, 2 / 9.0, 2 / 11.0);
  const double exponent =
      at_most(at_least(y * (power * std::numbers::ln2 + s * series), -120.0), 90.0);
  const auto head = static_cast<float>(exponent);
  const float size = exp(head, static_cast<float>(exponent - head));
  const float of_negative = std::nearbyint(y * 0.5F) == y * 0.5F ? size : -size;
  const float signed_or_nan = std::nearbyint(y) == y ? of_negative : kNaN;
  return x < 0 ? signed_or_nan : size;
}

// Integers that order as the elements do, with NaN beyond all others at the end that is sought.
template <bool kGreatest, class Element>
auto order_key(Element x) {
  if constexpr (std::is_integral_v<Element>) {
    return x;
  } else {
    using Limits = std::numeric_limits<std::int32_t>;
    const auto bits = std::bit_cast<std::int32_t>(x);
    const std::int32_t key = bits ^ ((bits >> 31) & Limits::max());
    constexpr std::int32_t kOfNaN = kGreatest ? Limits::max() : Limits::min();
    // All ones for NaN. A selection here would keep compilers from vectorising a search.
    const std::int32_t is_nan = (0x7F80'0000 - (bits & Limits::max())) >> 31;
    return key ^ ((key ^ kOfNaN) & is_nan);
  }
}

template <class Element, class Key>
Element from_order_key(Key key) {
  if constexpr (std::is_integral_v<Element>) {
    return key;
  } else {
    return std::bit_cast<float>(key ^ ((key >> 31) & std::numeric_limits<std::int32_t>::max()));
  }
}

// The greater or the lesser of two, and NaN if either is.
template <bool kGreatest, class Element>
Element extreme(Element a, Element b) {
  const Element chosen = (kGreatest ? a < b : b < a) ? b : a;
  if constexpr (std::is_floating_point_v<Element>) return std::isnan(b) ? b : chosen;
  return chosen;
}

// Truncates toward zero and saturates. NaN is 0.
template <class Integer, class Real>
Integer saturate(Real x) {
  using Limits = std::numeric_limits<Integer>;
  constexpr auto kLeast = static_cast<Real>(Limits::min());
  // This may round up to a power of two, which is then the first value out of range.
  constexpr auto kGreatest = static_cast<Real>(Limits::max());
  const Real within = x < kGreatest ? at_least(x, kLeast) : 0;
  return x >= kGreatest ? Limits::max() : static_cast<Integer>(within);
}

}  // namespace webnn::kernels::math
