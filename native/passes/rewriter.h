#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "graph/operators.gen.h"

namespace webnn {

// Copies a graph node by node, and lets a rule put something else in a node's place. A rule sees
// the copy, so it builds on what it did before.
class Rewriter {
 public:
  // `value` is the latest node's first result. Returns what replaces it, if anything does; the
  // operands after that replace any other results.
  using Rule = std::function<std::optional<Operand>(Rewriter& graph, Operand value)>;
  static Graph apply(Graph graph, const Rule& rule);

  const Graph& graph() const { return graph_; }
  Descriptor operator[](Operand operand) const { return graph_[operand]; }
  Op op(Operand operand) const { return graph_.producer(operand).op; }
  bool is_constant(Operand operand) const { return graph_.constant_behind(operand) != nullptr; }
  std::uint32_t uses(Operand operand) const { return use_counts_[operand.index]; }
  bool is_used_once(Operand operand) const { return uses(operand) <= 1; }

  // The arguments of the operator that yields `operand`, if that is `op`.
  template <class Arguments>
  std::optional<Arguments> match(Operand operand, Op op) const {
    if (this->op(operand) != op) return std::nullopt;
    return Arguments::read({graph_, graph_.producer(operand)});
  }
  // Both orders of a commutative operator's operands, or nothing for another operator.
  std::vector<std::pair<Operand, Operand>> either_way(Operand operand, Op op) const;
  // Whether `operand` is a constant with one element, which its type's `value` is or adjoins.
  bool is_about(Operand operand, double value) const;
  bool is_exactly(Operand operand, double value) const { return graph_.scalar(operand) == value; }
  // Whether they have as many elements at any sizes.
  bool are_as_large(const Shape& a, const Shape& b) const;
  // What `operand` is a reshape of, or itself.
  Operand behind_views(Operand operand) const;

  // Options that `attributes` leaves out at its end take their defaults.
  Operand add(Op op, std::vector<Attribute> attributes);
  // The node that yields `operand`, again, with some parameters set anew.
  Operand repeat(Operand operand,
                 const std::vector<std::pair<std::string_view, Attribute>>& changes);
  // Likewise, with each of its sources changed.
  Operand repeat(Operand operand, const std::function<Operand(Operand)>& change);
  Operand reshape(Operand operand, const Shape& shape);
  Operand expand(Operand operand, const Shape& shape);
  Operand cast(Operand operand, DataType type);
  Operand constant(const Descriptor& descriptor, SharedConstant data);
  Operand scalar(const Number& value, DataType type);

 private:
  Operand append(Node node, std::vector<Descriptor> results);

  Graph graph_;
  std::vector<std::uint32_t> use_counts_;
  std::uint32_t origin_ = 0;
};

}  // namespace webnn
