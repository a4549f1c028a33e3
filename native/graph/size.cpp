// Arithmetic on sizes. Each function brings its result to one form, so that sizes which are equal
// for a reason that it can see are one symbol.
#include "graph/size.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "graph/symbols.h"

namespace webnn {
namespace {

using Kind = Formula::Kind;
using Bounds = Symbols::Bounds;

Symbols* table_of(const Size& a, const Size& b) {
  return a.symbols() != nullptr ? a.symbols() : b.symbols();
}

Bounds bounds_of(const Size& size) {
  if (!size.is_number()) return size.symbols()->bounds(size.polynomial());
  const auto number = static_cast<long double>(size.number());
  return {number, number};
}

bool is_at_most(const Size& a, const Size& b) {
  if (bounds_of(a).greatest <= bounds_of(b).least) return true;
  const auto gap = plus(b.polynomial(), a.polynomial(), -1);
  return gap && bounds_of({*gap, table_of(a, b)}).least >= 0;
}

// A number if all the operands are, or else a symbol.
Size literally(Kind kind, const Sizes& operands, Op op = Op::Input) {
  Symbols* symbols = nullptr;
  Formula formula{kind, {}, op};
  Integers numbers;
  for (const Size& operand : operands) {
    if (symbols == nullptr) symbols = operand.symbols();
    if (operand.is_number()) numbers.push_back(operand.number());
    formula.operands.push_back(operand.polynomial());
  }
  if (numbers.size() == operands.size()) {
    if (const auto number = value_of(kind, op, numbers)) return {{{}, *number}, symbols};
    require(symbols != nullptr, "a size overflows 64 bits");
  }
  Size symbol = symbols->symbol_for(std::move(formula));
  const Bounds bounds = bounds_of(symbol);
  if (bounds.least != bounds.greatest) return symbol;
  return {{{}, static_cast<std::int64_t>(bounds.least)}, symbols};
}

Sizes in_order(Sizes sizes) {
  std::ranges::sort(sizes, {}, &Size::polynomial);
  return sizes;
}

// Fixed graphs take only the first branch.
template <class Combine>
Size combined(Kind kind, const Size& a, const Size& b, const Combine& combine) {
  if (a.is_number() && b.is_number()) {
    if (const auto number = value_of(kind, Op::Input, std::array{a.number(), b.number()}))
      return {{{}, *number}, table_of(a, b)};
  } else if (std::optional<Size> result = combine()) {
    return std::move(*result);
  }
  return literally(kind,
                   kind == Kind::Least || kind == Kind::Greatest ? in_order({a, b}) : Sizes{a, b});
}

std::optional<Size> as_size(std::optional<Polynomial> polynomial, const Size& a, const Size& b) {
  if (!polynomial) return std::nullopt;
  return Size(std::move(*polynomial), table_of(a, b));
}

// Whatever the divisor divides is taken out of the quotient.
Size floor_by_number(const Size& a, std::int64_t divisor) {
  // -x // n is -((x + n - 1) // n).
  if (a.polynomial().terms.front().coefficient < 0 && std::abs(a.number() / 2) <= kMaxDimension &&
      divisor <= kMaxDimension)
    return 0 - floor_quotient(divisor - 1 - a, divisor);
  Polynomial whole{{}, floor_quotient(a.number(), divisor).number()};
  Polynomial rest{{}, a.number() % divisor + (a.number() % divisor < 0 ? divisor : 0)};
  std::int64_t common = divisor;
  for (const auto& [factors, coefficient] : a.polynomial().terms) {
    const bool is_divisible = coefficient % divisor == 0;
    (is_divisible ? whole : rest)
        .terms.push_back({factors, coefficient / (is_divisible ? divisor : 1)});
    common = std::gcd(common, coefficient);
  }
  Symbols* symbols = a.symbols();
  if (rest.is_number()) return {whole, symbols};
  for (Polynomial::Term& term : rest.terms) term.coefficient /= common;
  rest.constant /= common;
  divisor /= common;
  // (x // m + c) // n is (x + c * m) // (m * n).
  const Formula* inner = formula_of({{rest.terms}, symbols}, Kind::FloorQuotient);
  const std::int64_t first =
      inner != nullptr && inner->operands[1].is_number() ? inner->operands[1].constant : 0;
  if (first > 0 && first <= kMaxDimension / divisor) {
    return Size(whole, symbols) +
           floor_quotient(Size(inner->operands[0], symbols) + rest.constant * first,
                          first * divisor);
  }
  return Size(whole, symbols) + literally(Kind::FloorQuotient, {{rest, symbols}, divisor});
}

// a / b as some size over a number, where the symbols of b cancel.
std::optional<std::pair<Size, Size>> cancelled(const Size& a, const Size& b) {
  if (b.is_number()) return std::nullopt;
  Polynomial divisor = b.polynomial();
  std::int64_t common = std::abs(scaled_core(divisor).scale);
  common = std::gcd(common, divisor.constant % common);
  for (Polynomial::Term& term : divisor.terms) term.coefficient /= common;
  divisor.constant /= common;
  const auto quotient = as_size(exact_quotient(a.polynomial(), divisor), a, b);
  if (!quotient) return std::nullopt;
  return std::pair(*quotient, Size(common));
}

// A size that is 1 exactly when `size` is: min(seq, 512) is 1 when seq is.
Size one_when(const Size& size) {
  const Formula* capped = formula_of(size, Kind::Least);
  if (capped == nullptr || !capped->operands[0].is_number() || capped->operands[0].constant < 2)
    return size;
  return {capped->operands[1], size.symbols()};
}

void append_broadcast_parts(const Size& size, Sizes& parts) {
  const Formula* formula = formula_of(size, Kind::Broadcast);
  if (formula == nullptr) return parts.push_back(size);
  for (const Polynomial& operand : formula->operands) parts.emplace_back(operand, size.symbols());
}

}  // namespace

const Formula* formula_of(const Size& size, Kind kind) {
  const auto index = size.polynomial().symbol();
  const Formula* formula = index ? &size.symbols()->formula(*index) : nullptr;
  return formula != nullptr && formula->kind == kind ? formula : nullptr;
}

Size Size::of_symbol(std::int64_t dimension, Symbols* symbols) {
  const auto index = static_cast<std::uint32_t>(symbol_index(dimension));
  const Formula& formula = symbols->formula(index);
  return {formula.kind == Kind::Polynomial ? formula.operands[0] : Polynomial::of_symbol(index),
          symbols};
}

std::int64_t Size::to_symbol() const {
  require(!is_number(), "a size must not be negative; found ", number());
  if (const auto index = polynomial_.symbol()) return ~std::int64_t{*index};
  return symbols_->symbol_for({Kind::Polynomial, {polynomial_}}).dimension();
}

Claim::Claim(const Size& flag) : flag_(flag) {
  if (flag.is_number()) return;
  const Bounds bounds = bounds_of(flag);
  if (bounds.least >= 1 || bounds.greatest <= 0) flag_ = bounds.least >= 1 ? 1 : 0;
}

bool demand(const Claim& claim) {
  if (!claim.flag().is_number()) claim.flag().symbols()->demand(claim);
  return claim.is_possible();
}

Size operator+(const Size& a, const Size& b) {
  return combined(Kind::Sum, a, b,
                  [&] { return as_size(plus(a.polynomial(), b.polynomial()), a, b); });
}

Size operator-(const Size& a, const Size& b) {
  return combined(Kind::Difference, a, b,
                  [&] { return as_size(plus(a.polynomial(), b.polynomial(), -1), a, b); });
}

Size operator*(const Size& a, const Size& b) {
  return combined(Kind::Product, a, b,
                  [&] { return as_size(times(a.polynomial(), b.polynomial()), a, b); });
}

Size floor_quotient(const Size& a, const Size& b) {
  return combined(Kind::FloorQuotient, a, b, [&]() -> std::optional<Size> {
    if (b.is(0)) return 0;
    if (b.is(-1)) return 0 - a;
    if (b.is_number() && b.number() > 0) return floor_by_number(a, b.number());
    if (const auto simpler = cancelled(a, b))
      return floor_quotient(simpler->first, simpler->second);
    return std::nullopt;
  });
}

Size truncated_quotient(const Size& a, const Size& b) {
  return combined(Kind::TruncatedQuotient, a, b, [&]() -> std::optional<Size> {
    if (const auto simpler = cancelled(a, b))
      return truncated_quotient(simpler->first, simpler->second);
    if (is_at_most(-kMaxDimension, b) && is_at_most(b, -1)) return 0 - truncated_quotient(a, 0 - b);
    if (!is_at_most(0, b)) return std::nullopt;
    if (is_at_most(a, 0)) return 0 - floor_quotient(0 - a, b);
    const bool is_exact = b.is_number() && b.number() > 0 && a.number() % b.number() == 0 &&
                          scaled_core(a.polynomial()).scale % b.number() == 0;
    if (is_exact || is_at_most(0, a)) return floor_quotient(a, b);
    return std::nullopt;
  });
}

Size least(const Size& a, const Size& b) {
  return combined(Kind::Least, a, b, [&]() -> std::optional<Size> {
    if (is_at_most(a, b)) return a;
    return is_at_most(b, a) ? std::optional(b) : std::nullopt;
  });
}

Size greatest(const Size& a, const Size& b) {
  return combined(Kind::Greatest, a, b, [&]() -> std::optional<Size> {
    if (is_at_most(b, a)) return a;
    return is_at_most(a, b) ? std::optional(b) : std::nullopt;
  });
}

Size choice(const Claim& claim, const Size& if_true, const Size& if_false) {
  if (claim.is_certain() || if_true.is(if_false)) return if_true;
  if (!claim.is_possible()) return if_false;
  // where(x == c, c, x) is x.
  const Claim are_equal = if_true == if_false;
  if (claim.flag().is(are_equal.flag())) return if_false;
  if (claim.flag().is((!are_equal).flag())) return if_true;
  return literally(Kind::Choice, {claim.flag(), if_true, if_false});
}

Size broadcast_size(const Size& a, const Size& b) {
  constexpr std::size_t kMostParts = 8;
  if (a.is(b) || b.is(1)) return a;
  if (a.is(1) || b.is_number()) return b;
  if (!(a == 1).is_possible()) return a;
  if (!(b == 1).is_possible()) return b;
  if (one_when(a).is(one_when(b))) return in_order({a, b}).front();
  Sizes parts;
  append_broadcast_parts(a, parts);
  append_broadcast_parts(b, parts);
  parts = in_order(std::move(parts));
  parts.erase(std::ranges::unique(parts, {}, &Size::polynomial).begin(), parts.end());
  return literally(Kind::Broadcast, parts.size() <= kMostParts ? parts : in_order({a, b}));
}

Claim operator==(const Size& a, const Size& b) {
  if (a.is(b) || (a.is_number() && b.is_number())) return Claim(a.is(b));
  const Size gap = a - b;
  const Bounds bounds = bounds_of(gap);
  if (bounds.least > 0 || bounds.greatest < 0) return Claim(false);
  if (bounds.least == bounds.greatest) return Claim(true);
  auto [scale, core] = scaled_core(gap.polynomial());
  const Size constant = floor_quotient({{{}, gap.number()}, gap.symbols()}, scale);
  if (constant.is_number() && gap.number() % scale != 0) return Claim(false);
  return Claim(literally(Kind::IsZero, {Size(std::move(core), gap.symbols()) + constant}));
}

Claim operator<=(const Size& a, const Size& b) {
  if (a.is_number() && b.is_number()) return Claim(a.number() <= b.number());
  if (is_at_most(a, b)) return Claim(true);
  if (bounds_of(a).least > bounds_of(b).greatest) return Claim(false);
  const Size gap = b - a;
  if (bounds_of(gap).greatest < 0) return Claim(false);
  return Claim(literally(Kind::IsNotNegative, {gap}));
}

Claim operator<(const Size& a, const Size& b) {
  const Claim opposite = b <= a;
  // The second form is the one from which a condition narrows bounds.
  return opposite.flag().is_number() ? !opposite : a + 1 <= b;
}

Claim operator!(const Claim& claim) { return Claim(1 - claim.flag()); }

Claim operator&&(const Claim& a, const Claim& b) {
  return a.is_certain() ? b : Claim(least(a.flag(), b.flag()));
}

Claim operator||(const Claim& a, const Claim& b) {
  return a.is_certain() ? a : Claim(greatest(a.flag(), b.flag()));
}

Claim divides(const Size& divisor, const Size& whole) {
  return floor_quotient(whole, divisor) * divisor == whole;
}

Claim broadcast_together(const Size& a, const Size& b) {
  if (one_when(a).is(one_when(b))) return a == b;
  return a == b || a == 1 || b == 1;
}

Size simplified(Kind kind, const Sizes& operands, Op op) {
  const Size& a = operands.front();
  const Size& b = operands.back();
  switch (kind) {
    case Kind::Polynomial:
      return a;
    case Kind::Sum:
      return a + b;
    case Kind::Difference:
      return a - b;
    case Kind::Product:
      return a * b;
    case Kind::FloorQuotient:
      return floor_quotient(a, b);
    case Kind::TruncatedQuotient:
      return truncated_quotient(a, b);
    case Kind::Least:
      return least(a, b);
    case Kind::Greatest:
      return greatest(a, b);
    case Kind::Broadcast:
      return std::accumulate(operands.begin() + 1, operands.end(), a, broadcast_size);
    case Kind::Choice:
      return choice(Claim(a), operands[1], b);
    case Kind::IsZero:
      return (a == 0).flag();
    case Kind::IsNotNegative:
      return (a >= 0).flag();
    default:
      return literally(kind, operands, op);
  }
}

}  // namespace webnn
