// Brings what surrounds a convolution or matmul to where it can be fused.
#include <algorithm>
#include <cmath>

#include "graph/defaults.h"
#include "passes/rules.h"

namespace webnn::rules {
namespace {

// Takes factors that are constant scalars off `value`, and multiplies `scale` by them.
Operand without_factors(const Rewriter& graph, Operand value, double& scale) {
  for (int depth = 0; depth < 2 && graph.is_used_once(value); ++depth) {
    const bool divides = graph.op(value) == Op::Div;
    auto orders = graph.either_way(value, divides ? Op::Div : Op::Mul);
    if (divides) orders.pop_back();
    const auto found = std::ranges::find_if(orders, [&](const auto& order) {
      const double size = std::abs(graph.graph().scalar(order.second).value_or(0));
      return size > 0x1p-16 && size < 0x1p16 && graph[order.first].shape == graph[value].shape;
    });
    if (found == orders.end()) break;
    scale *= std::pow(graph.graph().scalar(found->second).value_or(1), divides ? -1 : 1);
    value = found->first;
  }
  return value;
}

// x, where `value` is where(isNaN(x), 0, x): PyTorch's guard against rows that are wholly masked.
std::optional<Operand> without_nan_guard(const Rewriter& graph, Operand value) {
  const auto where = graph.match<ops::Where>(value, Op::Where);
  const auto test =
      where ? graph.match<ops::FloatTest>(where->condition.operand, Op::IsNaN) : std::nullopt;
  if (!where || !test || test->a.operand != where->false_value.operand ||
      test->a.shape != graph[value].shape)
    return std::nullopt;
  const bool fits = graph.is_exactly(where->true_value.operand, 0) &&
                    graph.uses(test->a.operand) == 2 &&
                    graph.is_used_once(where->condition.operand);
  return fits ? std::optional(test->a.operand) : std::nullopt;
}

// Each way to read `value` as scores with up to two terms added: a bias for positions, and a mask.
std::vector<std::pair<Operand, std::vector<Operand>>> as_masked(const Rewriter& graph,
                                                                Operand value) {
  std::vector<std::pair<Operand, std::vector<Operand>>> readings{{value, {}}};
  for (const auto& [biased, mask] : graph.either_way(value, Op::Add)) {
    readings.push_back({biased, {mask}});
    if (!graph.is_used_once(biased)) continue;
    for (const auto& [scores, bias] : graph.either_way(biased, Op::Add))
      readings.push_back({scores, {bias, mask}});
  }
  return readings;
}

// Whether a mask widens the scores only at sizes that are unusual: where an open one is 1.
bool usually_keeps(const Shape& scores, const Shape& masked) {
  const auto is_kept = [](std::int64_t size, std::int64_t wider) {
    return size == wider || is_symbol(size);
  };
  return std::ranges::equal(scores, masked, is_kept) && scores.back() == masked.back();
}

// The query with a row for each of the masked scores. At the usual sizes that is a view.
Operand widened(Rewriter& graph, Operand query, const Shape& scores, const Shape& masked) {
  if (scores == masked) return query;
  Shape shape = masked;
  shape.back() = graph[query].shape.back();
  const auto transpose = graph.match<ops::Transpose>(query, Op::Transpose);
  if (!transpose || transpose->input.rank() != std::ssize(shape))
    return graph.add(Op::Expand, {query, shape});
  // The kernel reads through a transpose that comes last.
  const Shape before = permuted(shape, inverse(permutation_of(*transpose)));
  return graph.repeat(query,
                      {{"input", graph.add(Op::Expand, {transpose->input.operand, before})}});
}

}  // namespace

std::optional<Operand> fold_padding(Rewriter& graph, Operand value) {
  const auto conv = graph.match<ops::Conv2d>(value, Op::Conv2d);
  const auto pad = conv ? graph.match<ops::Pad>(conv->input.operand, Op::Pad) : std::nullopt;
  if (!conv || !pad || pad->input.is_empty() || pad->mode != PaddingMode::Constant ||
      to_double(pad->value) != 0)
    return std::nullopt;
  const Integers before = permuted(pad->beginning_padding.shape(), to_nchw(conv->input_layout));
  const Integers after = permuted(pad->ending_padding.shape(), to_nchw(conv->input_layout));
  if (!is_fixed(before) || !is_fixed(after) || before[0] + before[1] + after[0] + after[1] != 0)
    return std::nullopt;
  const Integers& own = conv->padding;
  return graph.repeat(value, {{"input", pad->input.operand},
                              {"padding", Integers{own[0] + before[2], own[1] + after[2],
                                                   own[2] + before[3], own[3] + after[3]}}});
}

std::optional<Operand> fuse_attention(Rewriter& graph, Operand value) {
  if (const auto transpose = graph.match<ops::Transpose>(value, Op::Transpose)) {
    const auto attention = graph.match<ops::Attention>(transpose->input.operand, Op::Attention);
    const Integers order = permutation_of(*transpose);
    if (!attention || attention->permutation || !graph.is_used_once(transpose->input.operand) ||
        order.back() + 1 != std::ssize(order))
      return std::nullopt;
    return graph.repeat(transpose->input.operand, {{"permutation", order}});
  }
  const auto mixing = graph.match<ops::Matmul>(value, Op::Matmul);
  if (!mixing || graph.is_constant(mixing->b.operand) || !graph.is_used_once(mixing->a.operand))
    return std::nullopt;
  const auto guarded = without_nan_guard(graph, mixing->a.operand);
  const auto softmax = graph.match<ops::Softmax>(guarded.value_or(mixing->a.operand), Op::Softmax);
  if (!softmax || softmax->axis + 1 != softmax->input.rank() ||
      !graph.is_used_once(softmax->input.operand))
    return std::nullopt;

  for (const auto& [scores, masks] : as_masked(graph, softmax->input.operand)) {
    double outer_scale = 1;
    double inner_scale = 1;
    Operand product = without_factors(graph, scores, outer_scale);
    const bool is_capped = graph.op(product) == Op::Tanh && graph.is_used_once(product);
    double& scale = is_capped ? inner_scale : outer_scale;
    if (is_capped)
      product = without_factors(graph, first_source(graph.graph().producer(product)), scale);
    const auto scoring = graph.match<ops::Matmul>(product, Op::Matmul);
    if (!scoring || !graph.is_used_once(product) ||
        !usually_keeps(graph[product].shape, softmax->input.shape) ||
        graph.is_constant(scoring->b.operand))
      continue;
    const Operand query = widened(graph, without_factors(graph, scoring->a.operand, scale),
                                  graph[product].shape, softmax->input.shape);
    const Operand key = without_factors(graph, scoring->b.operand, scale);
    Attribute mask;
    if (!masks.empty())
      mask = masks.size() == 1 ? masks[0] : graph.add(Op::Add, {masks[0], masks[1]});
    return graph.add(Op::Attention, {query, key, mixing->b.operand, mask, outer_scale,
                                     guarded.has_value(), is_capped ? inner_scale : 0.0});
  }
  return std::nullopt;
}

}  // namespace webnn::rules
