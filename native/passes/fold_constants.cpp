#include "passes/fold_constants.h"

#include "passes/canonical.h"
#include "passes/quantized_weights.h"

namespace webnn {
namespace {

// Whether holding the result would cost far more memory than its sources do.
bool inflates(const Graph& graph, const Node& node) {
  constexpr std::int64_t kAlwaysFine = 1 << 20;
  std::int64_t read = 0;
  for_each_source(node, [&](Operand source) { read += graph[source].elements(); });
  return graph[node.output()].elements() > std::max(kAlwaysFine, 4 * read);
}

std::vector<bool> find_quantized_weights(const Graph& graph) {
  std::vector<bool> found(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    if (is_integer_convolution(graph, node))
      found[graph.values[std::get<Operand>(node.attributes[1]).index].node] = true;
    if (const auto weights = quantized_weights_of(graph, node)) {
      for (const Node* link : weights->nodes) found[link - graph.nodes.data()] = true;
    }
  }
  return found;
}

// The computed constants that the rest of the graph reads.
std::vector<Operand> frontier(const Graph& graph) {
  const std::vector<bool> stays_packed = find_quantized_weights(graph);
  std::vector<bool> known(graph.nodes.size());
  std::vector<bool> listed(graph.values.size());
  std::vector<Operand> found;
  const auto is_known = [&](Operand operand) { return known[graph.values[operand.index].node]; };
  const auto list = [&](Operand operand) {
    if (!is_known(operand)) return;
    while (is_view(graph.producer(operand).op)) operand = first_source(graph.producer(operand));
    if (graph.producer(operand).op == Op::Constant || listed[operand.index]) return;
    listed[operand.index] = true;
    found.push_back(operand);
  };
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const Node& node = graph.nodes[i];
    bool foldable = node.op != Op::Input && !stays_packed[i] && !inflates(graph, node);
    for_each_source(node, [&](Operand source) { foldable = foldable && is_known(source); });
    known[i] = foldable || node.op == Op::Constant;
    if (!foldable) for_each_source(node, list);
  }
  for (const Operand output : graph.outputs) list(output);
  return found;
}

std::vector<Buffer> compute(Graph graph, const std::vector<Operand>& wanted,
                            const Evaluate& evaluate) {
  graph.inputs.clear();
  graph.outputs = wanted;
  graph = pruned(std::move(graph));
  std::vector<const void*> inputs;
  for (Node& node : graph.nodes) {
    if (node.op != Op::Constant) continue;
    // The caller's graph keeps the bytes alive.
    inputs.push_back(std::exchange(node.constant, nullptr)->buffer.data());
    node.op = Op::Input;
    graph.inputs.push_back(node.output());
  }
  std::vector<Buffer> results;
  std::vector<void*> outputs;
  outputs.reserve(graph.outputs.size());
  for (const Operand output : graph.outputs)
    outputs.push_back(results.emplace_back(graph[output].bytes()).data());
  evaluate(graph, inputs, outputs);
  return results;
}

}  // namespace

Graph fold_constants(Graph graph, const Evaluate& evaluate) {
  const std::vector<Operand> folded = frontier(graph);
  if (folded.empty()) return graph;
  std::vector<Buffer> results = compute(graph, folded, evaluate);
  std::vector<Operand> places(graph.values.size());
  for (std::uint32_t i = 0; i < places.size(); ++i) places[i] = {i};
  for (std::size_t i = 0; i < folded.size(); ++i) {
    const auto data = std::make_shared<ConstantData>(std::move(results[i]));
    places[folded[i].index] =
        graph.append({.op = Op::Constant, .constant = data}, {graph[folded[i]]});
  }
  // The new constants stand after their readers until pruning sorts them.
  for (Node& node : graph.nodes)
    for_each_source(node, [&](Operand& source) { source = places[source.index]; });
  for (Operand& output : graph.outputs) output = places[output.index];
  return pruned(std::move(graph));
}

}  // namespace webnn
