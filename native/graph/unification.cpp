// Operators that need two sizes to be equal show that one symbol can stand for both.
#include <algorithm>
#include <cstdlib>

#include "graph/symbols.h"

namespace webnn {
namespace {

// Solves `zero` = 0 for its latest symbol, so that the solution refers only to earlier ones.
std::optional<std::pair<std::uint32_t, Polynomial>> solved(const Polynomial& zero) {
  if (zero.is_number()) return std::nullopt;
  const auto first_factor = [](const Polynomial::Term& term) { return term.factors.front(); };
  const auto& latest = *std::ranges::max_element(zero.terms, {}, first_factor);
  const std::uint32_t index = latest.factors.front();
  if (latest.factors.size() > 1 || std::abs(latest.coefficient) != 1 ||
      std::ranges::count(zero.terms, index, first_factor) > 1)
    return std::nullopt;
  const auto solution = plus(Polynomial::of_symbol(index), zero, -latest.coefficient);
  return solution ? std::optional(std::pair(index, *solution)) : std::nullopt;
}

Size substituted(const Polynomial& polynomial, const Sizes& replacements, Symbols* symbols) {
  Size sum({{}, polynomial.constant}, symbols);
  for (const Polynomial::Term& term : polynomial.terms) {
    Size part({{}, term.coefficient}, symbols);
    for (const std::uint32_t index : term.factors) part = part * replacements[index];
    sum = sum + part;
  }
  return sum;
}

}  // namespace

Sizes Symbols::rewritten(const std::map<std::uint32_t, Polynomial>& solutions) {
  Sizes replacements;
  const auto count = static_cast<std::uint32_t>(entries_.size());
  for (std::uint32_t index = 0; index < count; ++index) {
    const Formula& old = formula(index);
    Size replacement(Polynomial::of_symbol(index), this);
    if (const auto solution = solutions.find(index); solution != solutions.end()) {
      replacement = substituted(solution->second, replacements, this);
    } else if (old.kind != Formula::Kind::Named) {
      Sizes operands;
      for (const Polynomial& operand : old.operands)
        operands.push_back(substituted(operand, replacements, this));
      replacement = simplified(old.kind, operands, old.op);
    }
    entries_[index].replacement = replacement.polynomial();
    replacements.push_back(std::move(replacement));
  }
  return replacements;
}

Sizes Symbols::unify() {
  // One equality may uncover another. The rounds are few so that the time stays linear.
  constexpr int kMostRounds = 6;
  Sizes total;
  for (std::uint32_t index = 0; index < entries_.size(); ++index)
    total.emplace_back(Polynomial::of_symbol(index), this);
  std::map<std::uint32_t, Polynomial> solutions;
  for (int round = 0; round < kMostRounds; ++round) {
    const std::size_t known = solutions.size();
    for (const Polynomial& zero : zeros_) {
      const Size rest = substituted(zero, total, this);
      if (const auto solution = solved(rest.polynomial())) solutions.insert(*solution);
    }
    if (round > 0 && solutions.size() == known) break;
    const Sizes replacements = rewritten(solutions);
    for (Size& size : total) size = substituted(size.polynomial(), replacements, this);
  }
  for (const Polynomial& flag : conditions_) {
    if (Claim(substituted(flag, total, this)).is_possible()) continue;
    fail(ErrorKind::Type, "no sizes suit all of the graph's operators: one needs ",
         printable(text_of(flag)), ", which the others rule out");
  }
  return total;
}

}  // namespace webnn
