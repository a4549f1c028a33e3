#include "passes/quantized_weights.h"

#include <algorithm>

namespace webnn {

std::vector<const Node*> quantized_weight_chain(const Graph& graph, Operand operand) {
  constexpr std::size_t kLongest = 4;
  std::vector<const Node*> chain{&graph.producer(operand)};
  while (chain.size() < kLongest &&
         (is_view(chain.back()->op) || chain.back()->op == Op::Transpose)) {
    chain.push_back(&graph.producer(first_source(*chain.back())));
  }
  const Node& first = *chain.back();
  if (first.op != Op::DequantizeLinear || bits_of(graph[first_source(first)].type) > 8) return {};
  bool constant = true;
  for_each_source(first,
                  [&](Operand source) { constant = constant && graph.constant_behind(source); });
  if (!constant) return {};
  std::ranges::reverse(chain);
  return chain;
}

std::vector<bool> find_quantized_weights(const Graph& graph) {
  std::vector<bool> found(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    if (node.op != Op::Matmul && node.op != Op::Gemm && node.op != Op::Conv2d) continue;
    for (const Node* link : quantized_weight_chain(graph, std::get<Operand>(node.attributes[1]))) {
      found[link - graph.nodes.data()] = true;
    }
  }
  return found;
}

}  // namespace webnn
