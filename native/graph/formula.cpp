// What formulas come to on numbers.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "graph/symbols.h"

namespace webnn {
namespace {

using Limits = std::numeric_limits<std::int64_t>;

float real_of(std::int64_t bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }
std::int64_t bits_of_real(float value) { return std::bit_cast<std::uint32_t>(value); }

std::int64_t truncated(float value) {
  if (std::isnan(value)) return 0;
  if (std::abs(value) >= 0x1p63F) return value > 0 ? Limits::max() : Limits::min();
  return static_cast<std::int64_t>(value);
}

float real_result(Op op, float a, float b) {
  switch (op) {
    case Op::Add:
      return a + b;
    case Op::Sub:
      return a - b;
    case Op::Mul:
      return a * b;
    case Op::Div:
      return a / b;
    case Op::Min:
      return std::isnan(b) ? b : std::min(a, b);
    case Op::Max:
      return std::isnan(b) ? b : std::max(a, b);
    case Op::Neg:
      return -a;
    case Op::Abs:
      return std::abs(a);
    case Op::Floor:
      return std::floor(a);
    case Op::Ceil:
      return std::ceil(a);
    case Op::RoundEven:
      return std::nearbyint(a);
    case Op::Sqrt:
      return std::sqrt(a);
    case Op::Reciprocal:
      return 1 / a;
    default:
      throw std::logic_error("no formula for this operator");
  }
}

std::int64_t real_value(Op op, float a, float b) {
  if (op == Op::Equal) return a == b ? 1 : 0;
  if (op == Op::Lesser) return a < b ? 1 : 0;
  if (op == Op::LesserOrEqual) return a <= b ? 1 : 0;
  return bits_of_real(real_result(op, a, b));
}

std::optional<std::int64_t> quotient(std::int64_t a, std::int64_t b, bool floors) {
  if (b == 0) return 0;
  if (a == Limits::min() && b == -1) return std::nullopt;
  return a / b - (floors && a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

}  // namespace

std::optional<std::int64_t> value_of(Formula::Kind kind, Op op,
                                     std::span<const std::int64_t> numbers) {
  using enum Formula::Kind;
  const std::int64_t a = numbers.front();
  const std::int64_t b = numbers.back();
  std::int64_t result = 0;
  switch (kind) {
    case Named:
    case Polynomial:
      return a;
    case Sum:
      return __builtin_add_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Difference:
      return __builtin_sub_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case Product:
      return __builtin_mul_overflow(a, b, &result) ? std::nullopt : std::optional(result);
    case FloorQuotient:
    case TruncatedQuotient:
      return quotient(a, b, kind == FloorQuotient);
    case Least:
      return std::min(a, b);
    case Greatest:
      return std::max(a, b);
    case Broadcast:
      return *std::find_if(numbers.begin(), numbers.end() - 1, [](auto x) { return x != 1; });
    case Choice:
      return numbers[a != 0 ? 1 : 2];
    case IsZero:
      return a == 0 ? 1 : 0;
    case IsNotNegative:
      return a >= 0 ? 1 : 0;
    case ToReal:
      return bits_of_real(static_cast<float>(a));
    case FromReal:
      return truncated(real_of(a));
    case Real:
      return real_value(op, real_of(a), real_of(b));
  }
  return std::nullopt;
}

}  // namespace webnn
