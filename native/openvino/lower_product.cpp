#include <algorithm>
#include <openvino/op/add.hpp>
#include <openvino/op/matmul.hpp>
#include <openvino/op/multiply.hpp>
#include <openvino/op/subtract.hpp>

#include "openvino/vocabulary.h"
#include "passes/quantized_weights.h"

namespace webnn {
namespace {

using namespace ov::op;

// Equal zero points are passed as one, which the kernel then need not load.
Output zero_points(const Graph& graph, Operand operand, const Shape& shape) {
  const Bytes bytes = graph.constant_behind(operand)->buffer.bytes();
  const bool nibbles_differ =
      is_packed(graph[operand].type) && (bytes[0] >> 4) != (bytes[0] & std::byte{15});
  const bool are_equal =
      !nibbles_differ && std::ranges::count(bytes, bytes[0]) == std::ssize(bytes);
  return plain_constant(graph, operand, are_equal ? Shape(shape.size(), 1) : shape);
}

// The pattern that OpenVINO turns into a kernel on packed weights.
Output decompressed(const Graph& graph, const QuantizedWeights& weights) {
  const auto shape = [&](std::int64_t columns, Shape depth) {
    depth.insert(weights.columns_first ? depth.begin() : depth.end(), columns);
    return depth;
  };
  const std::int64_t groups = weights.groups;
  const Shape values = shape(
      weights.columns, groups > 1 ? Shape{groups, weights.depth / groups} : Shape{weights.depth});
  const Shape scales =
      shape(groups > 0 ? weights.columns : 1, groups > 1 ? Shape{groups, 1} : Shape{1});
  const Output centred = make<v1::Subtract>(plain_constant(graph, weights.values, values),
                                            zero_points(graph, weights.zero_point, scales));
  return reshape(make<v1::Multiply>(centred, plain_constant(graph, weights.scale, scales)),
                 shape(weights.columns, {weights.depth}));
}

Output multiply(Lowering& to, Operand a, Operand b, bool transpose_a, bool transpose_b) {
  to.mark_as_product();
  // OpenVINO would take the transpose of a constant for the weights', and drop it.
  const Output left = transpose_a && !to.varies(a)
                          ? as_floats(permuted_by_kernel(to.widened(a), {1, 0}))
                          : to.floats(a);
  transpose_a = transpose_a && to.varies(a);
  if (const auto weights = quantized_weights_of(to.graph(), to.node())) {
    return make<v0::MatMul>(left, decompressed(to.graph(), *weights), transpose_a,
                            weights->columns_first);
  }
  // It cannot compile a sequence of matmuls in which it sees a single weight.
  const Output right = to.graph()[b].elements() == 1 ? to.floats(b) : to.weights(b);
  return make<v0::MatMul>(left, right, transpose_a, transpose_b);
}

}  // namespace

Lowered lower(Lowering& to, const ops::Matmul& op) {
  return lowered(multiply(to, op.a.operand, op.b.operand, false, false));
}

Lowered lower(Lowering& to, const ops::Gemm& op) {
  const auto times = [&](const Output& x, double option) {
    const double factor = option_in(option, op.a.type);
    return factor == 1 ? x : make<v1::Multiply>(x, plain_scalar(factor));
  };
  const Output y =
      times(multiply(to, op.a.operand, op.b.operand, op.a_transpose, op.b_transpose), op.alpha);
  return lowered(op.c ? make<v1::Add>(y, times(to.weights(op.c->operand), op.beta)) : y);
}

}  // namespace webnn
