#include "graph/shape_arithmetic.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "graph/number.h"
#include "graph/symbols.h"

namespace webnn::shape_arithmetic {
namespace {

using Kind = Formula::Kind;

constexpr std::int64_t kMostExactReal = 1 << 24;

// The integer that an element of `type` holds.
Size held(const Size& x, DataType type) {
  if (type == DataType::Int64) return x;
  return with_type(type, [&]<class Element>(Element) -> Size {
    using Limits = std::numeric_limits<Element>;
    if constexpr (sizeof(Element) == 8) {
      require(x >= 0, "sizes in ", type, " must be less than 2^63");
    } else if constexpr (std::is_integral_v<Element>) {
      const std::int64_t span = std::int64_t{1} << bits_of(type);
      // Unsigned differences wrap, and are meant to. Anything else that does is a mistake.
      const Size wrapped = Limits::is_signed || (x >= 0).is_certain() || !demand(x < span)
                               ? x
                               : x - floor_quotient(x, span) * span;
      require(wrapped >= Limits::min() && wrapped <= Limits::max(),
              "arithmetic on sizes overflows ", type, ", with ", x);
      return wrapped;
    }
    return x;
  });
}

std::optional<Size> ring_result(Op op, const Size& a, const Size& b) {
  if (op != Op::Add && op != Op::Sub && op != Op::Mul) return std::nullopt;
  if (!a.is_number() || !b.is_number())
    return op == Op::Add ? a + b : op == Op::Sub ? a - b : a * b;
  // Exporters write "to the end" as the greatest int64, and compute with it on paths not taken.
  const auto x = static_cast<std::uint64_t>(a.number());
  const auto y = static_cast<std::uint64_t>(b.number());
  return static_cast<std::int64_t>(op == Op::Add ? x + y : op == Op::Sub ? x - y : x * y);
}

std::optional<Size> power(const Size& base, const Size& exponent) {
  constexpr std::int64_t kGreatest = 64;
  if (!exponent.is_number() || exponent.number() < 0 || exponent.number() > kGreatest)
    return std::nullopt;
  std::optional<Size> result = 1;
  for (std::int64_t i = 0; result && i < exponent.number(); ++i)
    result = ring_result(Op::Mul, *result, base);
  return result;
}

std::optional<Size> integer_result(Op op, const Size& a, const Size& b) {
  switch (op) {
    case Op::Div:
      return truncated_quotient(a, b);
    case Op::ModulusFloor:
      return a - floor_quotient(a, b) * b;
    case Op::ModulusTruncate:
      return a - truncated_quotient(a, b) * b;
    case Op::Pow:
      return power(a, b);
    case Op::Min:
      return least(a, b);
    case Op::Max:
      return greatest(a, b);
    case Op::Neg:
      return ring_result(Op::Sub, 0, a);
    case Op::Abs:
      return greatest(a, 0 - a);
    case Op::Sign:
      return greatest(least(a, 1), -1);
    case Op::Relu:
      return greatest(a, 0);
    case Op::Equal:
      return (a == b).flag();
    case Op::Lesser:
      return (a < b).flag();
    case Op::LesserOrEqual:
      return (a <= b).flag();
    case Op::LogicalAnd:
      return (is_true(a) && is_true(b)).flag();
    case Op::LogicalOr:
      return (is_true(a) || is_true(b)).flag();
    case Op::LogicalXor:
      return (!(is_true(a).flag() == is_true(b).flag())).flag();
    case Op::LogicalNot:
      return (!is_true(a)).flag();
    default:
      return ring_result(op, a, b);
  }
}

Size to_real(const Size& integer) { return simplified(Kind::ToReal, {integer}); }

// The integer that a float is known to be, which lets its arithmetic cancel as that of integers.
std::optional<Size> whole(const Size& real) {
  if (const Formula* formula = formula_of(real, Kind::ToReal)) {
    Size integer(formula->operands[0], real.symbols());
    require(integer >= -kMostExactReal && integer <= kMostExactReal,
            "float32 does not hold the size ", integer, " exactly");
    return integer;
  }
  if (!real.is_number()) return std::nullopt;
  const Size integer = simplified(Kind::FromReal, {real});
  const bool is_small = integer.number() >= -kMostExactReal && integer.number() <= kMostExactReal;
  return is_small && to_real(integer).is(real) ? std::optional(integer) : std::nullopt;
}

std::optional<Size> real_result(Op op, const Size& a, const Size& b) {
  const auto is_among = [op](std::initializer_list<Op> list) {
    return std::ranges::count(list, op) > 0;
  };
  const bool rounds = is_among({Op::Floor, Op::Ceil, Op::RoundEven});
  const bool is_unary = rounds || is_among({Op::Neg, Op::Abs, Op::Sqrt, Op::Reciprocal});
  const bool compares = is_among({Op::Equal, Op::Lesser, Op::LesserOrEqual});
  const bool stays_whole = is_among({Op::Add, Op::Sub, Op::Mul, Op::Min, Op::Max});
  if (!is_unary && !compares && !stays_whole && op != Op::Div) return std::nullopt;
  if (rounds && formula_of(a, Kind::ToReal) != nullptr) return a;
  if ((compares || stays_whole) && !(a.is_number() && b.is_number())) {
    const auto x = whole(a);
    const auto y = whole(b);
    if (const auto result = x && y ? integer_result(op, *x, *y) : std::nullopt)
      return compares ? *result : to_real(*result);
  }
  return simplified(Kind::Real, is_unary ? Sizes{a} : Sizes{a, b}, op);
}

Size integer_range_length(const Size& start, const Size& limit, const Size& delta) {
  require(!(delta == 0), "delta must not be 0");
  return greatest(0 - floor_quotient(start - limit, delta), 0);
}

}  // namespace

bool has_formulas(DataType type) { return type != DataType::Float16 && !is_packed(type); }

Claim is_true(const Size& flag) {
  if ((flag >= 0 && flag <= 1).is_certain()) return Claim(flag);
  return !(held(flag, DataType::Uint8) == 0);
}

std::optional<Size> apply(Op op, DataType type, const Size& a, const Size& b) {
  if (op == Op::Greater) return apply(Op::Lesser, type, b, a);
  if (op == Op::GreaterOrEqual) return apply(Op::LesserOrEqual, type, b, a);
  if (op == Op::NotEqual) {
    const auto equal = apply(Op::Equal, type, a, b);
    return equal ? std::optional(1 - *equal) : std::nullopt;
  }
  if (is_float(type)) return real_result(op, a, b);
  if (auto result = ring_result(op, a, b)) return result;
  return integer_result(op, held(a, type), held(b, type));
}

Size converted(const Size& x, DataType from, DataType to) {
  if (from == to) return x;
  if (is_float(to)) return to_real(held(x, from));
  if (!is_float(from)) return bits_of(to) <= bits_of(from) ? x : held(x, from);
  const auto end = [&](double infinity) {
    const Number in_int64 = cast(cast(infinity, to), DataType::Int64);
    return Size(std::get<std::int64_t>(in_int64));
  };
  const auto integer = whole(x);
  return least(greatest(integer ? *integer : simplified(Kind::FromReal, {x}), end(-HUGE_VAL)),
               end(HUGE_VAL));
}

Size range_length(DataType type, const Size& start, const Size& limit, const Size& delta) {
  if (!is_float(type))
    return integer_range_length(held(start, type), held(limit, type), held(delta, type));
  const std::array wholes{whole(start), whole(limit), whole(delta)};
  const auto& [first, last, step] = wholes;
  if (first && last && step) return integer_range_length(*first, *last, *step);
  const auto real = [](Op op, const Sizes& operands) {
    return simplified(Kind::Real, operands, op);
  };
  require(real(Op::Equal, {delta, 0}) == 0, "delta must not be 0");
  const Size steps = real(Op::Ceil, {real(Op::Div, {real(Op::Sub, {limit, start}), delta})});
  return greatest(simplified(Kind::FromReal, {steps}), 0);
}

}  // namespace webnn::shape_arithmetic
