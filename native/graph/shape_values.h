#pragma once

#include <unordered_map>

#include "graph/node_reader.h"

namespace webnn {

// The elements of small operands that come from shape() and constants alone, as sizes. They are
// worked out when first asked for, so a graph that gives no sizes by operands pays nothing.
class ShapeValues {
 public:
  static constexpr std::int64_t kMostElements = 8192;

  // The graph is the same one in every call, though it may have grown. Throws a TypeError that
  // says why the elements cannot be known.
  const Sizes& of(const Graph& graph, const Argument& argument);
  // Null in that case.
  const Sizes* find(const Graph& graph, Operand operand);

 private:
  void work_out(const Graph& graph, Operand operand);
  void work_out(const Graph& graph, const Node& node);

  struct Outcome {
    std::optional<Sizes> elements;
    // Otherwise, the first operand on the way that is not known.
    Operand obstacle;
  };
  std::unordered_map<std::uint32_t, Outcome> outcomes_;
};

// Each element is the low bits of an integer.
SharedConstant truncated_constant(const Integers& integers, DataType type);

}  // namespace webnn
