#pragma once

#include "graph/graph.h"

namespace webnn {

// If `operand` is 4-bit or 8-bit constants that are dequantized, and then at most reshaped and
// transposed: those nodes, first to last. Otherwise none.
std::vector<const Node*> quantized_weight_chain(const Graph& graph, Operand operand);

// For each node, whether it is in such a chain that ends as a convolution's or matmul's weights.
std::vector<bool> find_quantized_weights(const Graph& graph);

}  // namespace webnn
