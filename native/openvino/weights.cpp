#include "openvino/weights.h"

#include <openvino/op/convert.hpp>
#include <openvino/op/multiply.hpp>
#include <openvino/op/subtract.hpp>

#include "graph/defaults.h"
#include "openvino/vocabulary.h"
#include "passes/quantized_weights.h"

namespace webnn {
namespace {

Output constant_as_floats(const Graph& graph, Operand operand, const Shape& shape) {
  using namespace ov::element;
  // In the order of DataType.
  static constexpr std::array kTypes{f32, f16, i32, u32, i64, u64, i8, u8, i4, u4};
  const Type type = kTypes.at(static_cast<std::size_t>(graph[operand].type));
  const Output constant = share(graph.constant_behind(operand), type, shape);
  return type == f32 ? constant : make<ov::op::v0::Convert>(constant, f32);
}

Output decompressed(const Graph& graph, const ops::DequantizeLinear& op) {
  Shape values;
  Shape blocks;
  for (std::int64_t axis = 0; axis < op.input.rank(); ++axis) {
    const std::int64_t count = op.scale.shape[axis];
    const bool split = count != 1 && count != op.input.shape[axis];
    values.push_back(split ? count : op.input.shape[axis]);
    blocks.push_back(count);
    if (split) {
      values.push_back(op.input.shape[axis] / count);
      blocks.push_back(1);
    }
  }
  const Output centred =
      make<ov::op::v1::Subtract>(constant_as_floats(graph, op.input.operand, values),
                                 constant_as_floats(graph, op.zero_point.operand, blocks));
  return make<ov::op::v1::Multiply>(centred, constant_as_floats(graph, op.scale.operand, blocks));
}

}  // namespace

Output plain_weights(const Graph& graph, Operand operand) {
  if (graph.constant_behind(operand))
    return constant_as_floats(graph, operand, graph[operand].shape);
  const std::vector<const Node*> chain = quantized_weight_chain(graph, operand);
  if (chain.empty()) return {};
  Output output = decompressed(graph, ops::DequantizeLinear::read({graph, *chain.front()}));
  Shape shape = graph[chain.front()->output()].shape;
  for (const Node* node : chain) {
    if (node->op == Op::Transpose) {
      output =
          transpose(reshape(output, shape), permutation_of(ops::Transpose::read({graph, *node})));
    }
    shape = graph[node->output()].shape;
  }
  return reshape(output, shape);
}

}  // namespace webnn
