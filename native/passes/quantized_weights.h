#pragma once

#include "graph/operators.gen.h"

namespace webnn {

// The second operand of a matmul or gemm, where that is 4-bit or 8-bit constants in a form that
// OpenVINO multiplies by without expanding them. It takes other forms too, but gets them wrong.
struct QuantizedWeights {
  Operand values;
  Operand scale;
  Operand zero_point;
  // Whether the constants are [columns, depth] and not [depth, columns].
  bool columns_first;
  std::int64_t columns;
  std::int64_t depth;
  // How many scales each column has; 0 if all columns share one.
  std::int64_t groups;
  // From the product's operand back to the dequantizeLinear.
  std::vector<const Node*> nodes;
};

std::optional<QuantizedWeights> quantized_weights_of(const Graph& graph, const Node& product);

// Whether the filter is dequantized int8 constants, with no zero point, and a scale for all or for
// each of its output channels.
bool has_symmetric_filter(const Graph& graph, const ops::Conv2d& conv);
// Whether the node is such a convolution, and is to run on 8-bit integers.
bool is_integer_convolution(const Graph& graph, const Node& node);

}  // namespace webnn
