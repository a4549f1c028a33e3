#include "graph/polynomial.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <limits>
#include <numeric>

namespace webnn {
namespace {

using Term = Polynomial::Term;
using Terms = std::vector<Term>;

constexpr std::size_t kMostTerms = 24;
constexpr std::size_t kMostFactors = 10;

// The constant is the term without factors.
Terms all_terms(const Polynomial& polynomial) {
  Terms terms = polynomial.terms;
  if (polynomial.constant != 0) terms.push_back({{}, polynomial.constant});
  return terms;
}

std::optional<Polynomial> collected(Terms terms) {
  std::ranges::sort(terms, [](const Term& a, const Term& b) {
    return a.factors.size() != b.factors.size() ? a.factors.size() > b.factors.size()
                                                : a.factors > b.factors;
  });
  Polynomial sum;
  for (Term& term : terms) {
    if (!term.factors.empty() && (sum.terms.empty() || sum.terms.back().factors != term.factors)) {
      sum.terms.push_back(std::move(term));
      continue;
    }
    std::int64_t& total = term.factors.empty() ? sum.constant : sum.terms.back().coefficient;
    if (__builtin_add_overflow(total, term.coefficient, &total)) return std::nullopt;
  }
  std::erase_if(sum.terms, [](const Term& term) { return term.coefficient == 0; });
  const auto is_unwieldy = [](const Term& term) {
    // That coefficient has no negative.
    return term.factors.size() > kMostFactors ||
           term.coefficient == std::numeric_limits<std::int64_t>::min();
  };
  if (sum.terms.size() > kMostTerms || std::ranges::any_of(sum.terms, is_unwieldy))
    return std::nullopt;
  return sum;
}

}  // namespace

std::optional<std::uint32_t> Polynomial::symbol() const {
  if (constant != 0 || terms.size() != 1 || terms[0].coefficient != 1 ||
      terms[0].factors.size() != 1)
    return std::nullopt;
  return terms[0].factors[0];
}

std::optional<Polynomial> plus(const Polynomial& a, const Polynomial& b, std::int64_t b_factor) {
  Terms terms = all_terms(a);
  for (Term& term : all_terms(b)) {
    if (__builtin_mul_overflow(term.coefficient, b_factor, &term.coefficient)) return std::nullopt;
    terms.push_back(std::move(term));
  }
  return collected(std::move(terms));
}

std::optional<Polynomial> times(const Polynomial& a, const Polynomial& b) {
  Terms terms;
  const Terms right = all_terms(b);
  for (const Term& x : all_terms(a)) {
    for (const Term& y : right) {
      Term& term = terms.emplace_back();
      if (__builtin_mul_overflow(x.coefficient, y.coefficient, &term.coefficient))
        return std::nullopt;
      std::ranges::merge(x.factors, y.factors, std::back_inserter(term.factors), std::greater{});
    }
  }
  return collected(std::move(terms));
}

std::optional<Polynomial> exact_quotient(const Polynomial& dividend, const Polynomial& divisor) {
  const Term& first = divisor.terms.front();
  Terms quotient;
  std::optional<Polynomial> rest = dividend;
  while (rest && !rest->is_number() && quotient.size() < kMostTerms) {
    const Term& next = rest->terms.front();
    if (next.coefficient % first.coefficient != 0 ||
        !std::ranges::includes(next.factors, first.factors, std::greater{}))
      return std::nullopt;
    Term& term = quotient.emplace_back(Term{{}, next.coefficient / first.coefficient});
    std::ranges::set_difference(next.factors, first.factors, std::back_inserter(term.factors),
                                std::greater{});
    const auto taken = times(
        divisor, term.factors.empty() ? Polynomial{{}, term.coefficient} : Polynomial{{term}});
    rest = taken ? plus(*rest, *taken, -1) : std::nullopt;
  }
  return rest == Polynomial{} ? collected(std::move(quotient)) : std::nullopt;
}

ScaledCore scaled_core(const Polynomial& polynomial) {
  ScaledCore result{0, {polynomial.terms}};
  for (const Term& term : polynomial.terms) result.scale = std::gcd(result.scale, term.coefficient);
  if (polynomial.terms.front().coefficient < 0) result.scale = -result.scale;
  for (Term& term : result.core.terms) term.coefficient /= result.scale;
  return result;
}

}  // namespace webnn
