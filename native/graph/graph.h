#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "graph/constant.h"
#include "graph/descriptor.h"
#include "graph/number.h"

namespace webnn {

class Symbols;

// An index into Graph::values.
struct Operand {
  std::uint32_t index = 0;
  bool operator==(const Operand&) const = default;
};

// An argument or option as a node stores it. An enum is its index; monostate is an absent option.
using Attribute = std::variant<std::monostate, bool, std::int64_t, double, Number, Integers,
                               std::vector<double>, Operand, std::vector<Operand>>;

// Where a size that was given by name comes from.
struct Measure {
  Operand operand;
  std::uint32_t axis = 0;
  // Its place in the node: an attribute, and a position if that is a list.
  std::uint32_t attribute = 0;
  std::uint32_t position = 0;
};

struct Node {
  Op op = Op::Input;
  // One for each of the operator's parameters, in the table's order.
  std::vector<Attribute> attributes{};
  std::string label{};
  SharedConstant constant{};
  // Only in a user's graph.
  std::vector<Measure> measures{};
  // The node of the user's graph that this one stands for.
  std::uint32_t origin = 0;
  std::uint32_t first_output = 0;
  std::uint32_t output_count = 0;

  Operand output(std::uint32_t position = 0) const { return {first_output + position}; }
};

// Calls `function` with each operand that the node reads or measures, in order.
template <class AnyNode, class Function>
void for_each_source(AnyNode& node, const Function& function) {
  for (auto& attribute : node.attributes) {
    if (auto* operand = std::get_if<Operand>(&attribute)) function(*operand);
    if (auto* operands = std::get_if<std::vector<Operand>>(&attribute)) {
      for (auto& operand : *operands) function(operand);
    }
  }
  for (auto& measure : node.measures) function(measure.operand);
}

// Nodes stand after their sources, so every walk is a loop. Ports are known by position only.
struct Graph {
  struct Value {
    Descriptor descriptor;
    std::uint32_t node = 0;
  };

  std::vector<Node> nodes;
  std::vector<Value> values;
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  // Null unless an input has a named dimension. Copies of the graph share it.
  std::shared_ptr<Symbols> symbols;

  const Descriptor& operator[](Operand operand) const { return values[operand.index].descriptor; }
  const Node& producer(Operand operand) const { return nodes[values[operand.index].node]; }
  std::vector<Descriptor> results_of(const Node& node) const;
  // Returns the node's first output.
  Operand append(Node node, std::vector<Descriptor> results);

  // The bytes behind a constant or a reshape or identity of one, or null.
  SharedConstant constant_behind(Operand operand) const;
  // The value of a float constant with one element.
  std::optional<double> scalar(Operand operand) const;
  // How many times each value is read; being an output counts as once.
  std::vector<std::uint32_t> use_counts() const;
};

// `conv2d` or `conv2d [label]`: how messages name a call.
std::string call_name(std::string_view method, std::string_view label);

// Whether the operator's result is its input's bytes.
constexpr bool is_view(Op op) { return op == Op::Reshape || op == Op::Identity; }
// The operand in the node's first parameter.
inline Operand first_source(const Node& node) { return std::get<Operand>(node.attributes.front()); }

}  // namespace webnn
