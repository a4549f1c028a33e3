#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "graph/size.h"

namespace webnn {

// What a symbol stands for.
struct Formula {
  enum class Kind : std::uint8_t {
    // An input's dimension. The operand numbers it among those.
    Named,
    // Its operand, so that a Shape can hold that.
    Polynomial,
    // For results that would be too long as polynomials.
    Sum,
    Difference,
    Product,
    FloorQuotient,
    TruncatedQuotient,
    Least,
    Greatest,
    // The first operand that is not 1.
    Broadcast,
    Choice,
    IsZero,
    IsNotNegative,
    // A float32 is held as its bits. Real applies `op` to such operands.
    ToReal,
    FromReal,
    Real,
  };

  Kind kind;
  std::vector<Polynomial> operands;
  Op op = Op::Input;

  auto operator<=>(const Formula&) const = default;
};

// The formula on numbers; nothing if it overflows.
std::optional<std::int64_t> value_of(Formula::Kind kind, Op op,
                                     std::span<const std::int64_t> numbers);
// The formula on sizes, as simply as can be shown to be right.
Size simplified(Formula::Kind kind, const Sizes& operands, Op op = Op::Input);
// The formula of the symbol that `size` is, if it is one of this kind.
const Formula* formula_of(const Size& size, Formula::Kind kind);

// The sizes of one graph that only a call settles, and the conditions that a call must meet. A
// formula is held once and refers only to earlier ones, so a call evaluates all in one pass.
class Symbols {
 public:
  // Wide enough that no arithmetic on bounds overflows.
  struct Bounds {
    long double least;
    long double greatest;
  };

  const Formula& formula(std::size_t index) const { return entries_[index].formula; }
  Size symbol_for(Formula formula);
  // They hold in every call that meets the conditions.
  Bounds bounds(const Polynomial& polynomial) const;

  // What an operator demands is kept only if the operator is.
  void demand(const Claim& claim) { demands_.push_back(claim.flag().polynomial()); }
  void drop_demands() { demands_.clear(); }
  void keep_demands();
  // Each call is to check an operand like this against the limits. Its dimensions get names.
  void admit(const Descriptor& descriptor);

  // Each symbol's value, given those of the named dimensions in their order. Nothing if they break
  // a condition or a limit.
  std::optional<Integers> evaluate(const Integers& named_sizes) const;

  // symbol_names.cpp
  // The dimension that inputs know by this name. Throws a TypeError if the name cannot be that.
  std::int64_t declare(const std::string& name);
  std::optional<std::int64_t> find(const std::string& name) const;
  std::string name_of(std::int64_t dimension) const;
  std::string text_of(const Polynomial& polynomial) const;
  std::size_t named_count() const { return named_count_; }
  // Of a named dimension, among those.
  std::size_t position_of(std::int64_t dimension) const;

  // unification.cpp
  // Uses the equalities among the conditions to write each symbol in terms of fewer. Returns what
  // takes the place of each. Throws a TypeError if the conditions contradict each other.
  Sizes unify();

 private:
  struct Entry {
    Formula formula;
    Bounds bounds;
    std::string name{};
    // What unify() found it equal to.
    std::optional<Polynomial> replacement{};
    // Roughly how long its formula is when written out.
    std::size_t length = 0;
  };

  Bounds bounds_of(const Formula& formula) const;
  void assume(const Polynomial& flag);
  void narrow(const Polynomial& polynomial, Bounds known);
  void give_name(std::int64_t dimension);
  std::string symbol_text(std::size_t index) const;
  Sizes rewritten(const std::map<std::uint32_t, Polynomial>& solutions);

  std::deque<Entry> entries_;
  std::map<Formula, std::uint32_t> indices_;
  // By core, for those that are more than one symbol.
  std::map<Polynomial, Bounds> known_bounds_;
  std::vector<Polynomial> demands_;
  // Each must be 1.
  std::vector<Polynomial> conditions_;
  // Those that the conditions make 0.
  std::vector<Polynomial> zeros_;
  std::set<std::pair<DataType, Shape>> operands_;
  std::map<std::string, std::int64_t> dimensions_by_name_;
  std::size_t named_count_ = 0;
};

// An element of a Shape as a number, given what Symbols::evaluate() returned.
inline std::int64_t settled(std::int64_t dimension, const Integers& values) {
  return is_symbol(dimension) ? values[symbol_index(dimension)] : dimension;
}
Descriptor settled(Descriptor descriptor, const Integers& values);

}  // namespace webnn
