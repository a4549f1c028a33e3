// Layer normalisation as exporters write it out.
#include <algorithm>
#include <cmath>

#include "graph/defaults.h"
#include "passes/rules.h"

namespace webnn::rules {
namespace {

struct Mean {
  Operand of;
  Integers axes;
};

std::optional<Mean> mean_over_last_axes(const Rewriter& graph, Operand value) {
  const auto mean = graph.match<ops::FloatReduction>(value, Op::ReduceMean);
  if (!mean || !mean->keep_dimensions) return std::nullopt;
  Integers axes = axes_of(*mean);
  std::ranges::sort(axes);
  if (axes != range(mean->input.rank() - std::ssize(axes), mean->input.rank())) return std::nullopt;
  return Mean{mean->input.operand, axes};
}

// centred / sqrt(mean(centred * centred) + epsilon), where centred is x - mean(x).
std::optional<Operand> standardisation(Rewriter& graph, Operand value) {
  const auto div = graph.match<ops::Arithmetic>(value, Op::Div);
  if (!div || div->a.shape != graph[value].shape) return std::nullopt;
  const Operand centred = div->a.operand;
  const auto sub = graph.match<ops::Arithmetic>(centred, Op::Sub);
  const auto root = graph.match<ops::FloatUnary>(div->b.operand, Op::Sqrt);
  if (!sub || !root) return std::nullopt;
  const auto mean = mean_over_last_axes(graph, sub->b.operand);
  if (!mean || mean->of != sub->a.operand) return std::nullopt;
  for (const auto& [term, other] : graph.either_way(root->input.operand, Op::Add)) {
    const auto variance = mean_over_last_axes(graph, term);
    const auto epsilon = graph.graph().scalar(other);
    if (!variance || variance->axes != mean->axes || !epsilon || !std::isfinite(*epsilon)) continue;
    const auto factors = graph.either_way(variance->of, Op::Mul);
    if (factors.empty() || factors.front() != std::pair(centred, centred)) continue;
    return graph.add(Op::LayerNormalization, {mean->of, {}, {}, mean->axes, *epsilon});
  }
  return std::nullopt;
}

// A normalisation times, or plus, a constant with one element for each that it normalises over.
std::optional<Operand> absorb(Rewriter& graph, Operand value, Op op, std::string_view parameter) {
  for (const auto& [x, other] : graph.either_way(value, op)) {
    const auto norm = graph.match<ops::LayerNormalization>(x, Op::LayerNormalization);
    if (!norm || norm->bias || (op == Op::Mul && norm->scale)) continue;
    if (!graph.is_used_once(x) || !graph.is_constant(other) ||
        graph[value].shape != norm->input.shape)
      continue;
    const Integers axes = axes_of(*norm);
    const Shape shape = permuted(norm->input.shape, axes);
    Shape found = graph[other].shape;
    while (found.size() > shape.size() && found.front() == 1) found.erase(found.begin());
    if (found != shape || axes != range(norm->input.rank() - std::ssize(axes), norm->input.rank()))
      continue;
    return graph.repeat(x, {{parameter, graph.reshape(other, shape)}});
  }
  return std::nullopt;
}

}  // namespace

std::optional<Operand> fuse_layer_norm(Rewriter& graph, Operand value) {
  if (graph.op(value) == Op::Mul) return absorb(graph, value, Op::Mul, "scale");
  if (graph.op(value) == Op::Add) return absorb(graph, value, Op::Add, "bias");
  return standardisation(graph, value);
}

}  // namespace webnn::rules
