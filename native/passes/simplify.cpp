#include <algorithm>

#include "graph/defaults.h"
#include "passes/rules.h"
#include "passes/transposes.h"

namespace webnn::rules {
namespace {

// Whether the node yields its input's bytes as they are.
bool only_reshapes(const Rewriter& graph, Operand value) {
  if (is_view(graph.op(value))) return true;
  if (const auto transpose = graph.match<ops::Transpose>(value, Op::Transpose)) {
    Integers order = permutation_of(*transpose);
    std::erase_if(order, [&](std::int64_t axis) { return transpose->input.shape[axis] == 1; });
    return std::ranges::is_sorted(order);
  }
  if (const auto cast = graph.match<ops::Cast>(value, Op::Cast)) {
    // From float16 to float16 is no view: it rounds what was computed in float32.
    return cast->input.type == cast->data_type && cast->data_type != DataType::Float16;
  }
  constexpr std::array kResizing{Op::Expand, Op::Slice, Op::Tile, Op::Pad};
  return std::ranges::count(kResizing, graph.op(value)) > 0 &&
         have_equal_elements(graph[first_source(graph.graph().producer(value))], graph[value],
                             graph.graph().symbols.get());
}

}  // namespace

std::optional<Operand> merge_views(Rewriter& graph, Operand value) {
  if (const auto outer = graph.match<ops::Transpose>(value, Op::Transpose)) {
    if (const auto back = transposed_back(graph, outer->input.operand, permutation_of(*outer)))
      return back;
    const auto inner = graph.match<ops::Transpose>(outer->input.operand, Op::Transpose);
    if (inner && graph.is_used_once(outer->input.operand)) {
      value = graph.add(Op::Transpose, {inner->input.operand,
                                        permuted(permutation_of(*inner), permutation_of(*outer))});
    }
  }
  if (!only_reshapes(graph, value)) return value;
  Operand source = first_source(graph.graph().producer(value));
  if (graph.op(source) == Op::Reshape) source = first_source(graph.graph().producer(source));
  return graph.reshape(source, graph[value].shape);
}

std::optional<Operand> expand_powers(Rewriter& graph, Operand value) {
  const auto pow = graph.match<ops::Arithmetic>(value, Op::Pow);
  if (!pow || pow->a.shape != graph[value].shape) return std::nullopt;
  const Operand x = pow->a.operand;
  if (graph.is_exactly(pow->b.operand, 2)) return graph.add(Op::Mul, {x, x});
  if (graph.is_exactly(pow->b.operand, 3))
    return graph.add(Op::Mul, {graph.add(Op::Mul, {x, x}), x});
  return std::nullopt;
}

}  // namespace webnn::rules
