#include "passes/quantized_weights.h"

#include <algorithm>

#include "graph/defaults.h"

namespace webnn {
namespace {

// Adjacent axes, along all or none of which the scale changes.
struct Run {
  std::int64_t size;
  bool varies;
  bool operator==(const Run&) const = default;
};

// The same for any two shapes that lay the same scales over the same elements.
std::vector<Run> runs_of(const Shape& values, const Shape& scales) {
  std::vector<Run> runs;
  for (std::size_t axis = 0; axis < values.size(); ++axis) {
    for (const Run run : {Run{scales[axis], true}, Run{values[axis] / scales[axis], false}}) {
      if (run.size == 1) continue;
      if (runs.empty() || runs.back().varies != run.varies) runs.push_back({1, run.varies});
      runs.back().size *= run.size;
    }
  }
  return runs;
}

bool is_of_constants(const Graph& graph, const ops::DequantizeLinear& op) {
  return graph.constant_behind(op.input.operand) && graph.constant_behind(op.scale.operand) &&
         graph.constant_behind(op.zero_point.operand);
}

}  // namespace

bool has_symmetric_filter(const Graph& graph, const ops::Conv2d& conv) {
  const Node& node = graph.producer(conv.filter.operand);
  if (node.op != Op::DequantizeLinear) return false;
  const auto op = ops::DequantizeLinear::read({graph, node});
  if (op.input.type != DataType::Int8 || !is_of_constants(graph, op)) return false;
  const std::int64_t channels = to_oihw(conv.filter_layout).front();
  const bool by_channel = op.scale.elements() == op.scale.shape[channels] &&
                          op.scale.elements() == op.input.shape[channels];
  const Bytes zero_points = graph.constant_behind(op.zero_point.operand)->buffer.bytes();
  return (by_channel || op.scale.elements() == 1) &&
         std::ranges::count(zero_points, std::byte{}) == std::ssize(zero_points);
}

bool is_integer_convolution(const Graph& graph, const Node& node) {
  return node.op == Op::Conv2d && graph.producer(first_source(node)).op == Op::Requantize &&
         has_symmetric_filter(graph, ops::Conv2d::read({graph, node}));
}

std::optional<QuantizedWeights> quantized_weights_of(const Graph& graph, const Node& product) {
  if (product.op != Op::Matmul && product.op != Op::Gemm) return std::nullopt;
  Operand operand = std::get<Operand>(product.attributes[1]);
  if (graph[operand].rank() != 2) return std::nullopt;
  bool columns_first = product.op == Op::Gemm && ops::Gemm::read({graph, product}).b_transpose;
  std::vector<const Node*> nodes{&graph.producer(operand)};
  const auto step_back = [&] {
    operand = first_source(*nodes.back());
    nodes.push_back(&graph.producer(operand));
  };
  if (nodes.back()->op == Op::Transpose) {
    columns_first ^= permutation_of(ops::Transpose::read({graph, *nodes.back()})).front() == 1;
    step_back();
  }
  const Shape matrix = graph[operand].shape;
  if (is_view(nodes.back()->op)) step_back();
  if (nodes.back()->op != Op::DequantizeLinear) return std::nullopt;

  const auto op = ops::DequantizeLinear::read({graph, *nodes.back()});
  if (!is_of_constants(graph, op)) return std::nullopt;
  const std::int64_t columns = matrix[columns_first ? 0 : 1];
  const std::int64_t depth = matrix[columns_first ? 1 : 0];
  const std::int64_t groups = op.scale.elements() / columns;
  // Smaller matrices gain nothing, and OpenVINO's kernels take whole vectors of a group.
  constexpr std::int64_t kLanes = 16;
  if (bits_of(op.input.type) > 8 || columns < kLanes ||
      depth % (kLanes * std::max<std::int64_t>(groups, 1)) != 0)
    return std::nullopt;
  const Shape scales = groups == 0     ? Shape{1, 1}
                       : columns_first ? Shape{columns, groups}
                                       : Shape{groups, columns};
  if (runs_of(op.input.shape, op.scale.shape) != runs_of(matrix, scales)) return std::nullopt;
  return QuantizedWeights{op.input.operand,
                          op.scale.operand,
                          op.zero_point.operand,
                          columns_first,
                          columns,
                          depth,
                          groups,
                          nodes};
}

}  // namespace webnn
