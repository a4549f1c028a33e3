// Layer and RMS normalisation as exporters write it out.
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

struct Spread {
  Integers axes;
  double epsilon;
};

// If `value` is mean(x * x) + epsilon.
std::optional<Spread> spread_of(const Rewriter& graph, Operand value, Operand x) {
  for (const auto& [term, other] : graph.either_way(value, Op::Add)) {
    const auto mean = mean_over_last_axes(graph, term);
    const auto epsilon = graph.graph().scalar(other);
    if (!mean || !epsilon || !std::isfinite(*epsilon)) continue;
    const auto factors = graph.either_way(mean->of, Op::Mul);
    if (!factors.empty() && factors.front() == std::pair(x, x)) return Spread{mean->axes, *epsilon};
  }
  return std::nullopt;
}

// x, where `value` is sqrt(x).
std::optional<Operand> radicand(const Rewriter& graph, Operand value) {
  const auto root = graph.match<ops::FloatUnary>(value, Op::Sqrt);
  return root ? std::optional(root->input.operand) : std::nullopt;
}

// x, where `value` is 1 / sqrt(x).
std::optional<Operand> inverse_radicand(const Rewriter& graph, Operand value) {
  if (const auto reciprocal = graph.match<ops::FloatUnary>(value, Op::Reciprocal))
    return radicand(graph, reciprocal->input.operand);
  const auto div = graph.match<ops::Arithmetic>(value, Op::Div);
  if (div && graph.is_exactly(div->a.operand, 1)) return radicand(graph, div->b.operand);
  const auto pow = graph.match<ops::Arithmetic>(value, Op::Pow);
  return pow && graph.is_exactly(pow->b.operand, -0.5) ? std::optional(pow->a.operand)
                                                       : std::nullopt;
}

// centred / sqrt(mean(centred * centred) + epsilon), where centred is x - mean(x).
std::optional<Operand> standardisation(Rewriter& graph, Operand value) {
  const auto div = graph.match<ops::Arithmetic>(value, Op::Div);
  if (!div || div->a.shape != graph[value].shape) return std::nullopt;
  const Operand centred = div->a.operand;
  const auto sub = graph.match<ops::Arithmetic>(centred, Op::Sub);
  const auto square = radicand(graph, div->b.operand);
  if (!sub || !square) return std::nullopt;
  const auto mean = mean_over_last_axes(graph, sub->b.operand);
  const auto spread = spread_of(graph, *square, centred);
  if (!mean || mean->of != sub->a.operand || !spread || spread->axes != mean->axes)
    return std::nullopt;
  return graph.add(Op::LayerNormalization, {mean->of, {}, {}, mean->axes, spread->epsilon});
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

std::optional<Operand> fuse_rms_norm(Rewriter& graph, Operand value) {
  const bool divides = graph.op(value) == Op::Div;
  auto orders = graph.either_way(value, divides ? Op::Div : Op::Mul);
  if (divides) orders.pop_back();
  for (const auto& [x, other] : orders) {
    const Shape shape = graph[x].shape;
    if (shape != graph[value].shape) continue;
    const auto square = divides ? radicand(graph, other) : inverse_radicand(graph, other);
    const auto spread = square ? spread_of(graph, *square, x) : std::nullopt;
    if (spread && spread->axes.size() == 1)
      return graph.add(Op::RmsNormalization, {x, {}, spread->epsilon});
    const auto norm = graph.match<ops::RmsNormalization>(x, Op::RmsNormalization);
    const Shape weights = graph[other].shape;
    if (norm && !divides && !norm->scale && graph.is_used_once(x) && !weights.empty() &&
        weights.back() == shape.back() && graph.are_as_large(weights, {shape.back()}))
      return graph.repeat(x, {{"scale", other}});
  }
  return std::nullopt;
}

}  // namespace webnn::rules
