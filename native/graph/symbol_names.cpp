// What users call symbols. A derived dimension's name is its formula, where that is short.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "graph/schema.h"
#include "graph/symbols.h"

namespace webnn {
namespace {

using Texts = std::vector<std::string>;

std::string joined(const Texts& texts, std::string_view separator) {
  std::string result;
  for (const std::string& part : texts) {
    if (&part != texts.data()) result += separator;
    result += part;
  }
  return result;
}

// A name does not depend on the order in which the symbols were made.
Texts sorted(Texts texts) {
  std::ranges::sort(texts);
  return texts;
}

std::string grouped(const std::string& formula) {
  int depth = 0;
  for (const char letter : formula) {
    depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
    if (depth == 0 && std::string_view("+-*/ ").find(letter) != std::string_view::npos)
      return "(" + formula + ")";
  }
  return formula;
}

std::string written(const Formula& formula, const Texts& operands) {
  using enum Formula::Kind;
  const auto call = [](std::string_view function, const Texts& arguments) {
    return text(function, "(", joined(arguments, ","), ")");
  };
  const auto infix = [&](std::string_view sign) {
    return text(grouped(operands.front()), sign, grouped(operands.back()));
  };
  switch (formula.kind) {
    case Named:
    case Polynomial:
      break;
    case Sum:
      return infix("+");
    case Difference:
      return infix("-");
    case Product:
      return infix("*");
    case FloorQuotient:
      return infix("//");
    case TruncatedQuotient:
      return call("div", operands);
    case Least:
      return call("min", sorted(operands));
    case Greatest:
      return call("max", sorted(operands));
    case Broadcast:
      return call("broadcast", sorted(operands));
    case Choice:
      return call("where", operands);
    case IsZero:
      return "(" + operands.front() + "==0)";
    case IsNotNegative:
      return "(" + operands.front() + ">=0)";
    case ToReal:
      return call("float", operands);
    case FromReal:
      return call("int", operands);
    case Real:
      return call(operator_of(formula.op).name, operands);
  }
  return operands.front();
}

}  // namespace

std::int64_t Symbols::declare(const std::string& name) {
  require(!name.empty(), "the name of a dimension must not be empty");
  if (const auto known = find(name)) {
    require(formula(symbol_index(*known)).kind == Formula::Kind::Named, quote(name),
            " is the name of a derived dimension; an input needs one of its own");
    return *known;
  }
  const auto position = static_cast<std::int64_t>(named_count_++);
  const std::int64_t dimension = symbol_for({Formula::Kind::Named, {{{}, position}}}).dimension();
  entries_[symbol_index(dimension)].name = name;
  return dimensions_by_name_[name] = dimension;
}

std::optional<std::int64_t> Symbols::find(const std::string& name) const {
  const auto found = dimensions_by_name_.find(name);
  return found != dimensions_by_name_.end() ? std::optional(found->second) : std::nullopt;
}

std::size_t Symbols::position_of(std::int64_t dimension) const {
  return formula(symbol_index(dimension)).operands[0].constant;
}

void Symbols::give_name(std::int64_t dimension) {
  constexpr std::size_t kLongest = 120;
  const std::size_t index = symbol_index(dimension);
  if (!entries_[index].name.empty()) return;
  std::string name = symbol_text(index);
  if (name.size() > kLongest || dimensions_by_name_.contains(name)) name = text("size#", index);
  while (!dimensions_by_name_.try_emplace(name, dimension).second) name += '\'';
  entries_[index].name = std::move(name);
}

std::string Symbols::name_of(std::int64_t dimension) const {
  return symbol_text(symbol_index(dimension));
}

std::string Symbols::symbol_text(std::size_t index) const {
  constexpr std::size_t kLongest = 16;
  const Entry& entry = entries_[index];
  if (!entry.name.empty()) return entry.name;
  if (entry.length > kLongest) return text("size#", index);
  const Formula::Kind kind = entry.formula.kind;
  Texts operands;
  for (const Polynomial& operand : entry.formula.operands) {
    const bool is_real = kind == Formula::Kind::Real && operand.is_number();
    operands.push_back(
        is_real ? text(std::bit_cast<float>(static_cast<std::uint32_t>(operand.constant)))
                : text_of(operand));
  }
  return written(entry.formula, operands);
}

std::string Symbols::text_of(const Polynomial& polynomial) const {
  if (const auto index = polynomial.symbol()) return symbol_text(*index);
  Texts terms;
  for (const auto& [indices, coefficient] : polynomial.terms) {
    Texts factors;
    for (const std::uint32_t index : indices) {
      const bool stands_alone = coefficient == 1 && indices.size() == 1;
      factors.push_back(stands_alone ? symbol_text(index) : grouped(symbol_text(index)));
    }
    terms.push_back(text(coefficient > 0 ? "+" : "-",
                         std::abs(coefficient) > 1 ? text(std::abs(coefficient), "*") : "",
                         joined(sorted(factors), "*")));
  }
  std::string result = joined(sorted(terms), "");
  if (polynomial.constant != 0 || terms.empty()) result += text(std::showpos, polynomial.constant);
  return result.substr(result.front() == '+' ? 1 : 0);
}

}  // namespace webnn
