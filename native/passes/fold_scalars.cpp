#include "passes/fold_scalars.h"

#include <algorithm>

#include "passes/canonical.h"

namespace webnn {
namespace {

// Given sources that are.
bool is_same_at_any_size(const Graph& graph, const Node& node) {
  for (std::uint32_t i = 0; i < node.output_count; ++i) {
    if (!graph[node.output(i)].is_ordinary()) return false;
  }
  return std::ranges::all_of(node.attributes, [](const Attribute& attribute) {
    const auto* list = std::get_if<Integers>(&attribute);
    return list == nullptr || is_fixed(*list);
  });
}

// The computed numbers that the rest of the graph reads.
std::vector<Operand> frontier(const Graph& graph) {
  constexpr std::int64_t kMostElements = 64;
  std::vector<bool> known(graph.nodes.size());
  std::vector<bool> listed(graph.values.size());
  std::vector<Operand> found;
  const auto is_known = [&](Operand operand) { return known[graph.values[operand.index].node]; };
  const auto list = [&](Operand operand) {
    if (!is_known(operand) || !graph[operand].is_single()) return;
    while (is_view(graph.producer(operand).op)) operand = first_source(graph.producer(operand));
    const Op op = graph.producer(operand).op;
    // A constant could hold a float16 only rounded, which nothing but a cast has done yet.
    const bool is_unrounded = graph[operand].type == DataType::Float16 && op != Op::Cast;
    if (op == Op::Constant || is_unrounded || listed[operand.index]) return;
    listed[operand.index] = true;
    found.push_back(operand);
  };
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    bool foldable = node.op != Op::Input && is_same_at_any_size(graph, node) &&
                    graph[node.output()].elements() <= kMostElements;
    for_each_source(node, [&](Operand source) { foldable = foldable && is_known(source); });
    known[i] = foldable;
    if (!foldable) for_each_source(node, list);
  }
  return found;
}

}  // namespace

Graph fold_scalars(Graph graph, const Evaluate& evaluate) {
  const std::vector<Operand> folded = frontier(graph);
  if (folded.empty()) return graph;
  Graph constants = graph;
  constants.inputs.clear();
  constants.outputs = folded;
  const std::vector<SharedConstant> results = evaluate(pruned(std::move(constants)));
  std::vector<Operand> places(graph.values.size());
  for (std::uint32_t i = 0; i < places.size(); ++i) places[i] = {i};
  for (std::size_t i = 0; i < folded.size(); ++i) {
    places[folded[i].index] =
        graph.append({.op = Op::Constant, .constant = results[i]}, {graph[folded[i]]});
  }
  // The new constants stand after their readers until pruning sorts them.
  for (Node& node : graph.nodes)
    for_each_source(node, [&](Operand& source) { source = places[source.index]; });
  return pruned(std::move(graph));
}

}  // namespace webnn
