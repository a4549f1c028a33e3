#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

namespace webnn {

// A sum of products of symbols, with integer coefficients. Equal ones have equal members.
struct Polynomial {
  struct Term {
    // The symbols' indices, greatest first.
    std::vector<std::uint32_t> factors;
    std::int64_t coefficient = 0;
    auto operator<=>(const Term&) const = default;
  };

  // By degree and then by factors, greatest first.
  std::vector<Term> terms{};
  std::int64_t constant = 0;

  static Polynomial of_symbol(std::uint32_t index) { return {{{{index}, 1}}, 0}; }
  bool is_number() const { return terms.empty(); }
  // The index of the symbol that it is, if it is one.
  std::optional<std::uint32_t> symbol() const;
  auto operator<=>(const Polynomial&) const = default;
};

// Each gives nothing if a coefficient would overflow, or the result would be too long to be worth
// knowing. That keeps the work for one operator bounded.
std::optional<Polynomial> plus(const Polynomial& a, const Polynomial& b, std::int64_t b_factor = 1);
std::optional<Polynomial> times(const Polynomial& a, const Polynomial& b);
// Also nothing if there would be a remainder. The divisor is no number.
std::optional<Polynomial> exact_quotient(const Polynomial& dividend, const Polynomial& divisor);

// A polynomial's terms as scale * core, where the core's coefficients share no factor and its first
// is positive.
struct ScaledCore {
  std::int64_t scale;
  Polynomial core;
};
ScaledCore scaled_core(const Polynomial& polynomial);

}  // namespace webnn
