// Grouped attention is written by repeating each head of the keys and values. The kernel reads
// them as they are.
#include <algorithm>

#include "graph/defaults.h"
#include "passes/rules.h"

namespace webnn::rules {
namespace {

struct Repeated {
  // In any shape.
  Operand heads;
  std::int64_t times;
};

// Where `value` is a stack of matrices with this shape, in which each stands several times in a
// row.
std::optional<Repeated> repeated_matrices(const Rewriter& graph, Operand value,
                                          const Shape& matrix) {
  value = graph.behind_views(value);
  if (graph.op(value) != Op::Expand && graph.op(value) != Op::Tile) return std::nullopt;
  const Operand source = first_source(graph.graph().producer(value));
  const Shape wide = graph[value].shape;
  Shape narrow = graph[source].shape;
  narrow.insert(narrow.begin(), wide.size() - narrow.size(), 1);
  const auto [own, times] = std::ranges::mismatch(narrow, wide);
  if (own == narrow.end() || *own != 1 || *times < 2 ||
      !std::equal(own + 1, narrow.end(), times + 1) ||
      !graph.are_as_large({times + 1, wide.end()}, matrix))
    return std::nullopt;
  return Repeated{source, *times};
}

Integers swapping_last_axes(std::int64_t rank) {
  Integers order = range(0, rank);
  std::swap(order.end()[-2], order.end()[-1]);
  return order;
}

// What the keys are the transposed matrices of, in any shape. PyTorch merges the batch for that.
std::optional<Operand> untransposed(const Rewriter& graph, const Argument& keys) {
  const Operand value = graph.behind_views(keys.operand);
  const auto transpose = graph.match<ops::Transpose>(value, Op::Transpose);
  const Shape shape = graph[value].shape;
  if (!transpose || shape.size() < 2 ||
      permutation_of(*transpose) != swapping_last_axes(std::ssize(shape)) ||
      !std::equal(shape.end() - 2, shape.end(), keys.shape.end() - 2))
    return std::nullopt;
  return transpose->input.operand;
}

}  // namespace

std::optional<Operand> share_heads(Rewriter& graph, Operand value) {
  const auto attention = graph.match<ops::Attention>(value, Op::Attention);
  if (!attention || attention->key.rank() < 3 || attention->value.rank() < 3) return std::nullopt;
  const Integers swapped = swapping_last_axes(attention->key.rank());
  Shape key_shape = permuted(attention->key.shape, swapped);
  Shape value_shape = attention->value.shape;
  const auto source = untransposed(graph, attention->key);
  const auto keys = source
                        ? repeated_matrices(graph, *source, {key_shape.end() - 2, key_shape.end()})
                        : std::nullopt;
  const auto values = repeated_matrices(graph, attention->value.operand,
                                        {value_shape.end() - 2, value_shape.end()});
  const std::int64_t heads = key_shape.end()[-3];
  if (!keys || !values || keys->times != values->times || heads < 1 || heads % keys->times != 0 ||
      value_shape.end()[-3] != heads)
    return std::nullopt;
  key_shape.end()[-3] = value_shape.end()[-3] = heads / keys->times;
  const auto in_shape = [&](Operand x, const Shape& shape) {
    return graph.reshape(graph.behind_views(x), shape);
  };
  const Operand key = graph.add(Op::Transpose, {in_shape(keys->heads, key_shape), swapped});
  return graph.repeat(
      value,
      {{"key", key}, {"value", in_shape(values->heads, value_shape)}, {"group", keys->times}});
}

}  // namespace webnn::rules
