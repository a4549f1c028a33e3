#include "graph/symbols.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace webnn {
namespace {

using Bounds = Symbols::Bounds;
using Kind = Formula::Kind;
using Value = std::optional<std::int64_t>;

constexpr Bounds kAnyInteger{std::numeric_limits<std::int64_t>::min(),
                             std::numeric_limits<std::int64_t>::max()};

Bounds spanning(std::initializer_list<long double> values) {
  return {std::min(values), std::max(values)};
}
Bounds exactly(std::int64_t number) { return spanning({static_cast<long double>(number)}); }
Bounds operator+(Bounds a, Bounds b) { return {a.least + b.least, a.greatest + b.greatest}; }
Bounds operator*(Bounds a, Bounds b) {
  return spanning(
      {a.least * b.least, a.least * b.greatest, a.greatest * b.least, a.greatest * b.greatest});
}
Bounds either(Bounds a, Bounds b) { return spanning({a.least, a.greatest, b.least, b.greatest}); }
Bounds both(Bounds a, Bounds b) {
  return {std::max(a.least, b.least), std::min(a.greatest, b.greatest)};
}

Bounds quotient_bounds(Bounds a, Bounds b, bool floors) {
  if (b.least < 1) {
    const long double size = std::max(-a.least, a.greatest);
    return {a.least >= 0 && b.least >= 0 ? 0 : -size, size};
  }
  const Bounds exact = spanning(
      {a.least / b.least, a.least / b.greatest, a.greatest / b.least, a.greatest / b.greatest});
  return {std::floor(exact.least), floors ? std::floor(exact.greatest) : std::ceil(exact.greatest)};
}

Value evaluated(const Polynomial& polynomial, const std::vector<Value>& values) {
  std::int64_t sum = polynomial.constant;
  for (const Polynomial::Term& term : polynomial.terms) {
    std::int64_t part = term.coefficient;
    for (const std::uint32_t index : term.factors) {
      const Value& factor = values[index];
      if (!factor || __builtin_mul_overflow(part, *factor, &part)) return std::nullopt;
    }
    if (__builtin_add_overflow(sum, part, &sum)) return std::nullopt;
  }
  return sum;
}

Value evaluated(const Formula& formula, const std::vector<Value>& values, Integers& numbers) {
  if (formula.kind == Kind::Choice) {
    // The branch that is not taken may overflow.
    const Value flag = evaluated(formula.operands[0], values);
    return flag ? evaluated(formula.operands[*flag != 0 ? 1 : 2], values) : flag;
  }
  numbers.clear();
  for (const Polynomial& operand : formula.operands) {
    const Value number = evaluated(operand, values);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  return value_of(formula.kind, formula.op, numbers);
}

}  // namespace

Descriptor settled(Descriptor descriptor, const Integers& values) {
  for (std::int64_t& dimension : descriptor.shape) dimension = settled(dimension, values);
  return descriptor;
}

Size Symbols::symbol_for(Formula formula) {
  constexpr std::size_t kLongest = 1 << 16;
  const auto [place, is_new] = indices_.try_emplace(formula, entries_.size());
  if (is_new) {
    std::size_t length = 1;
    for (const Polynomial& operand : formula.operands) {
      for (const Polynomial::Term& term : operand.terms) {
        for (const std::uint32_t index : term.factors) length += entries_[index].length;
      }
    }
    const Bounds bounds = both(bounds_of(formula), kAnyInteger);
    entries_.push_back({std::move(formula), bounds, {}, {}, std::min(length, kLongest)});
  }
  const Entry& entry = entries_[place->second];
  const bool is_replaced = entry.replacement && entry.formula.kind != Kind::Polynomial;
  return {is_replaced ? *entry.replacement : Polynomial::of_symbol(place->second), this};
}

Bounds Symbols::bounds_of(const Formula& formula) const {
  const Bounds a = bounds(formula.operands.front());
  const Bounds b = bounds(formula.operands.back());
  switch (formula.kind) {
    case Kind::Named:
      return {0, kMaxDimension};
    case Kind::Polynomial:
      return a;
    case Kind::Sum:
      return a + b;
    case Kind::Difference:
      return a + b * exactly(-1);
    case Kind::Product:
      return a * b;
    case Kind::FloorQuotient:
    case Kind::TruncatedQuotient:
      return quotient_bounds(a, b, formula.kind == Kind::FloorQuotient);
    case Kind::Least:
      return {std::min(a.least, b.least), std::min(a.greatest, b.greatest)};
    case Kind::Greatest:
      return {std::max(a.least, b.least), std::max(a.greatest, b.greatest)};
    case Kind::Broadcast: {
      Bounds all = a;
      for (const Polynomial& operand : formula.operands) all = either(all, bounds(operand));
      return all;
    }
    case Kind::Choice:
      return either(bounds(formula.operands[1]), b);
    case Kind::IsZero:
    case Kind::IsNotNegative:
      return {0, 1};
    case Kind::ToReal:
    case Kind::FromReal:
    case Kind::Real:
      break;
  }
  return kAnyInteger;
}

Bounds Symbols::bounds(const Polynomial& polynomial) const {
  Bounds sum{0, 0};
  for (const Polynomial::Term& term : polynomial.terms) {
    Bounds part = exactly(term.coefficient);
    for (const std::uint32_t index : term.factors) part = part * entries_[index].bounds;
    sum = sum + part;
  }
  if (!polynomial.is_number() && !known_bounds_.empty()) {
    const auto [scale, core] = scaled_core(polynomial);
    if (const auto known = known_bounds_.find(core); known != known_bounds_.end())
      sum = both(sum, known->second * exactly(scale));
  }
  return sum + exactly(polynomial.constant);
}

void Symbols::narrow(const Polynomial& polynomial, Bounds known) {
  if (polynomial.is_number()) return;
  auto [scale, core] = scaled_core(polynomial);
  const Bounds scaled = spanning({(known.least - polynomial.constant) / scale,
                                  (known.greatest - polynomial.constant) / scale});
  const Bounds narrower =
      both(bounds(core), {std::ceil(scaled.least), std::floor(scaled.greatest)});
  // Then no call meets the conditions, which each will find out.
  if (narrower.least > narrower.greatest) return;
  const auto index = core.symbol();
  (index ? entries_[*index].bounds : known_bounds_[std::move(core)]) = narrower;
}

void Symbols::assume(const Polynomial& flag) {
  narrow(flag, {1, 1});
  const auto index = flag.symbol();
  if (!index) return;
  const Formula& claim = formula(*index);
  if (claim.kind == Kind::Least) {
    for (const Polynomial& part : claim.operands) assume(part);
  } else if (claim.kind == Kind::IsNotNegative) {
    narrow(claim.operands[0], {0, kAnyInteger.greatest});
  } else if (claim.kind == Kind::IsZero) {
    narrow(claim.operands[0], {0, 0});
    zeros_.push_back(claim.operands[0]);
  }
}

void Symbols::keep_demands() {
  for (Polynomial& flag : std::exchange(demands_, {})) {
    assume(flag);
    conditions_.push_back(std::move(flag));
  }
}

void Symbols::admit(const Descriptor& descriptor) {
  if (is_fixed(descriptor.shape) || !operands_.emplace(descriptor.type, descriptor.shape).second)
    return;
  for (const std::int64_t dimension : descriptor.shape) {
    if (!is_symbol(dimension)) continue;
    give_name(dimension);
    const Size size = Size::of(dimension, this);
    if (const Claim fits = size >= 0 && size <= kMaxDimension; !fits.is_certain()) demand(fits);
  }
  keep_demands();
}

std::optional<Integers> Symbols::evaluate(const Integers& named_sizes) const {
  std::vector<Value> values;
  values.reserve(entries_.size());
  Integers numbers;
  for (const Entry& entry : entries_) {
    values.push_back(entry.formula.kind == Kind::Named
                         ? named_sizes[entry.formula.operands[0].constant]
                         : evaluated(entry.formula, values, numbers));
  }
  const auto holds = [&](const Polynomial& flag) { return evaluated(flag, values) == 1; };
  if (!std::ranges::all_of(conditions_, holds)) return std::nullopt;
  // What overflowed is no operand's size, or a condition would have failed.
  numbers.clear();
  for (const Value& value : values) numbers.push_back(value.value_or(-1));
  try {
    for (const auto& [type, shape] : operands_)
      settled(Descriptor{type, shape}, numbers).validate_operand("an operand");
  } catch (const Error&) {
    return std::nullopt;
  }
  return numbers;
}

}  // namespace webnn
