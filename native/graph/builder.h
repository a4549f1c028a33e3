#pragma once

#include <span>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "graph/given.h"
#include "graph/ports.h"
#include "graph/shape_values.h"

namespace webnn {

inline constexpr std::size_t kMaxOperands = std::size_t{1} << 20;

// A finished graph with the names of its ports.
struct NamedGraph {
  Graph graph;
  Ports inputs{"input"};
  Ports outputs{"output"};
};

struct NewOperand {
  OperandId id;
  Descriptor descriptor;
  // For the names in its shape. Valid until the builder is finished.
  const Symbols* symbols;
};

// Validates calls one by one, and collects them in a graph. Not thread-safe.
class Builder {
 public:
  using NamedOperands = std::vector<std::pair<std::string, Given>>;

  Builder();

  NewOperand input(const std::string& name, const Given& type, const Given& shape);
  NewOperand constant(const Descriptor& descriptor, const SharedConstant& data);
  NewOperand scalar(const Given& type, const Given& value);
  // `values` are the operator's arguments and options, in the table's order.
  std::vector<NewOperand> add(std::string_view operator_name, std::span<const Given> values,
                              std::string label);
  // Hands over the graph, with all that was added to it. The builder is spent unless this throws.
  NamedGraph finish(const NamedOperands& outputs);

  void require_unspent() const;

 private:
  Operand own(const Given& given, std::string_view name);
  Attribute convert(const Given& given, const Parameter& parameter, Node& node);
  std::int64_t declare_dimension(const Given& given);
  std::int64_t find_dimension(const Given& given, std::string_view name, Node& node,
                              std::size_t position);
  std::vector<NewOperand> append(Node node, std::vector<Descriptor> results);

  std::uint64_t serial_;
  bool spent_ = false;
  NamedGraph named_;
  std::unordered_map<std::string, std::uint32_t> latest_inputs_;
  std::unordered_set<std::uint32_t> unused_inputs_;
  ShapeValues shape_values_;
  // For each symbol, an operand that has it as a dimension.
  std::unordered_map<std::int64_t, Operand> bearers_;
};

}  // namespace webnn
