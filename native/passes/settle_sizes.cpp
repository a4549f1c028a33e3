#include "passes/settle_sizes.h"

#include <algorithm>

#include "graph/infer.h"
#include "graph/shorthands.h"
#include "graph/symbols.h"
#include "passes/canonical.h"

namespace webnn {
namespace {

void unify(Graph& graph) {
  const Sizes replacements = graph.symbols->unify();
  Integers dimensions(replacements.size(), 0);
  const auto replace = [&](std::int64_t& dimension) {
    if (!is_symbol(dimension)) return;
    const std::size_t index = symbol_index(dimension);
    if (dimensions[index] == 0) dimensions[index] = replacements[index].dimension();
    dimension = dimensions[index];
  };
  for (Graph::Value& value : graph.values) {
    if (is_fixed(value.descriptor.shape)) continue;
    std::ranges::for_each(value.descriptor.shape, replace);
    require_possible(value.descriptor, "an operand", graph.symbols.get());
  }
  for (Node& node : graph.nodes) {
    for (std::size_t i = 0; i < node.attributes.size(); ++i) {
      if (auto* list = std::get_if<Integers>(&node.attributes[i]))
        std::ranges::for_each(*list, replace);
      auto* single = std::get_if<std::int64_t>(&node.attributes[i]);
      if (single != nullptr && operator_of(node.op).signature.parameters[i].kind == Kind::Uint)
        replace(*single);
    }
  }
}

// The operand's bytes, if they are the same at any sizes.
SharedConstant constant_of(const Graph& graph, Operand operand, ShapeValues& values) {
  const Sizes* elements = nullptr;
  try {
    elements = values.find(graph, operand);
  } catch (const Error&) {
    // Sizes must not overflow, but data may.
    return nullptr;
  }
  if (elements == nullptr || !std::ranges::all_of(*elements, &Size::is_number)) return nullptr;
  Integers numbers(elements->size());
  std::ranges::transform(*elements, numbers.begin(), &Size::number);
  return truncated_constant(numbers, graph[operand].type);
}

// What else is computed from shapes stays with the kernels, which wrap and round as for any data.
void fold_known_shapes(Graph& graph) {
  constexpr std::int64_t kMostElements = 64;
  ShapeValues values;
  // For each node: whether it reads a shape, however indirectly, and whether no input's data.
  std::vector<bool> is_from_shape;
  std::vector<bool> is_known;
  for (Node& node : graph.nodes) {
    const Descriptor& result = graph[node.output()];
    bool from_shape = node.op == Op::Dimensions;
    bool known = node.op != Op::Input && result.is_ordinary() && result.elements() <= kMostElements;
    for_each_source(node, [&](Operand source) {
      from_shape = from_shape || is_from_shape[graph.values[source.index].node];
      known = known && is_known[graph.values[source.index].node];
    });
    is_from_shape.push_back(from_shape);
    is_known.push_back(known);
    if (!known || !from_shape || node.output_count > 1) continue;
    if (SharedConstant data = constant_of(graph, node.output(), values)) {
      node.op = Op::Constant;
      node.attributes.clear();
      node.constant = std::move(data);
    }
  }
}

}  // namespace

Graph settle_sizes(Graph graph) {
  if (!graph.symbols && std::ranges::none_of(graph.nodes, is_shorthand, &Node::op)) return graph;
  ShapeValues values;
  for (Node& node : graph.nodes) {
    if (is_shorthand(node.op)) node = spelled_out(graph, node, values);
    node.measures.clear();
  }
  graph = pruned(std::move(graph));
  if (graph.symbols) unify(graph);
  fold_known_shapes(graph);
  return pruned(std::move(graph));
}

}  // namespace webnn
