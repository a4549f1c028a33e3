// A language model's last product is its largest, and usually only one position of it is wanted.
#include <algorithm>

#include "graph/defaults.h"
#include "passes/rules.h"

namespace webnn::rules {
namespace {

// How far back the product is looked for: past a bias, a cast and a soft cap.
constexpr int kMostSteps = 5;

// The operand from whose rows this node makes its own, one by one, with constants alone.
std::optional<Operand> rows_behind(const Rewriter& graph, Operand value) {
  constexpr std::array kByRows{Op::Matmul, Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Tanh, Op::Cast};
  if (std::ranges::count(kByRows, graph.op(value)) == 0 || !graph.is_used_once(value))
    return std::nullopt;
  const Node& node = graph.graph().producer(value);
  const Shape from = graph[first_source(node)].shape;
  const Shape to = graph[value].shape;
  if (from.size() != to.size() || !std::equal(from.begin(), from.end() - 1, to.begin()))
    return std::nullopt;
  const auto* other = node.op == Op::Tanh ? nullptr : std::get_if<Operand>(&node.attributes[1]);
  const bool is_same_for_all =
      other == nullptr ||
      (node.op == Op::Matmul ? graph[*other].rank() == 2 : graph[*other].rank() < 2 && from == to);
  return is_same_for_all ? std::optional(first_source(node)) : std::nullopt;
}

// Whether the node takes whole rows, and surely no more than there are.
bool takes_rows(const Rewriter& graph, Operand value) {
  if (const auto slice = graph.match<ops::Slice>(value, Op::Slice))
    return slice->input.rank() > 1 && graph[value].shape.back() == slice->input.shape.back();
  const auto gather = graph.match<ops::Gather>(value, Op::Gather);
  return gather && gather->axis + 1 < gather->input.rank() && gather->indices.is_single() &&
         graph[value].rank() > 1;
}

}  // namespace

std::optional<Operand> slice_early(Rewriter& graph, Operand value) {
  if (!takes_rows(graph, value)) return std::nullopt;
  std::vector<Operand> path;
  Operand rows = first_source(graph.graph().producer(value));
  while (path.empty() || graph.op(path.back()) != Op::Matmul) {
    const auto behind = rows_behind(graph, rows);
    if (!behind || std::ssize(path) > kMostSteps) return std::nullopt;
    path.push_back(std::exchange(rows, *behind));
  }
  // Integers stay next to their product, which then sums them exactly.
  if (graph.op(graph.behind_views(rows)) == Op::DequantizeLinear) return std::nullopt;
  std::vector<std::pair<std::string_view, Attribute>> changes{{"input", rows}};
  if (const auto slice = graph.match<ops::Slice>(value, Op::Slice)) {
    Shape sizes = slice->sizes.shape();
    Integers strides = strides_of(*slice);
    sizes.back() = graph[rows].shape.back();
    strides.back() = 1;
    changes.insert(changes.end(), {{"sizes", sizes}, {"strides", strides}});
  }
  Operand result = graph.repeat(value, changes);
  for (; !path.empty(); path.pop_back()) {
    const Op op = graph.op(path.back());
    result =
        graph.repeat(path.back(), {{op == Op::Tanh || op == Op::Cast ? "input" : "a", result}});
  }
  return result;
}

}  // namespace webnn::rules
