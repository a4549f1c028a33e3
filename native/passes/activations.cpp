// Activations that exporters write out in pieces.
#include <numbers>

#include "passes/rules.h"

namespace webnn::rules {
namespace {

// x, where `value` is x / divisor or x * (1 / divisor).
std::optional<Operand> dividend(const Rewriter& graph, Operand value, double divisor) {
  if (const auto div = graph.match<ops::Arithmetic>(value, Op::Div)) {
    if (graph.is_about(div->b.operand, divisor)) return div->a.operand;
  }
  for (const auto& [x, factor] : graph.either_way(value, Op::Mul)) {
    if (graph.is_about(factor, 1 / divisor)) return x;
  }
  return std::nullopt;
}

// x, where `value` is x + term.
std::optional<Operand> augend(const Rewriter& graph, Operand value, double term) {
  for (const auto& [x, other] : graph.either_way(value, Op::Add)) {
    if (graph.is_exactly(other, term)) return x;
  }
  return std::nullopt;
}

// Each x and gate for which `value` is x * gate / divisor, in any order.
std::vector<std::pair<Operand, Operand>> gated_inputs(const Rewriter& graph, Operand value,
                                                      double divisor) {
  std::vector<std::pair<Operand, Operand>> readings;
  if (const auto product = dividend(graph, value, divisor))
    readings = graph.either_way(*product, Op::Mul);
  for (const auto& [x, gate] : graph.either_way(value, Op::Mul)) {
    if (const auto whole = dividend(graph, gate, divisor)) readings.emplace_back(x, *whole);
    if (const auto whole = dividend(graph, x, divisor)) readings.emplace_back(*whole, gate);
  }
  std::erase_if(readings,
                [&](const auto& each) { return graph[each.first].shape != graph[value].shape; });
  return readings;
}

// Coefficients from the constant term up.
using Cubic = std::array<double, 4>;

// Where `value` is made of x and constants by so many levels of sums and products.
std::optional<Cubic> as_cubic(const Rewriter& graph, Operand value, Operand x, int levels = 5) {
  if (value == x) return Cubic{0, 1};
  if (const auto number = graph.graph().scalar(value)) return Cubic{*number};
  const Op op = graph.op(value);
  if (levels == 0 || (op != Op::Add && op != Op::Mul)) return std::nullopt;
  const auto [left, right] = graph.either_way(value, op).front();
  const auto a = as_cubic(graph, left, x, levels - 1);
  const auto b = a ? as_cubic(graph, right, x, levels - 1) : std::nullopt;
  if (!a || !b) return std::nullopt;
  Cubic result{};
  for (std::size_t i = 0; i < result.size(); ++i) {
    if (op == Op::Add) result[i] = (*a)[i] + (*b)[i];
    for (std::size_t j = 0; op == Op::Mul && j < result.size(); ++j) {
      const double term = (*a)[i] * (*b)[j];
      if (i + j < result.size()) {
        result[i + j] += term;
      } else if (term != 0) {
        return std::nullopt;
      }
    }
  }
  return result;
}

// x * sigmoid(gain * argument) in the place of `value`, if the argument is an odd cubic in x.
std::optional<Operand> as_cubic_silu(Rewriter& graph, Operand value, Operand x, Operand argument,
                                     double gain) {
  const auto cubic = as_cubic(graph, argument, x);
  const auto is_tame = [](double factor) { return factor > 0x1p-20 && factor < 0x1p20; };
  if (!cubic || graph[x].shape != graph[value].shape) return std::nullopt;
  const auto [constant, alpha, square, beta] = *cubic;
  if (constant != 0 || square != 0 || !is_tame(alpha) || (beta != 0 && !is_tame(beta)))
    return std::nullopt;
  return graph.add(Op::CubicSilu, {x, gain * alpha, gain * beta});
}

}  // namespace

std::optional<Operand> fuse_gelu(Rewriter& graph, Operand value) {
  for (const auto& [x, gate] : gated_inputs(graph, value, 2)) {
    const auto term = augend(graph, gate, 1);
    const auto erf = term ? graph.match<ops::FloatUnary>(*term, Op::Erf) : std::nullopt;
    if (erf && dividend(graph, erf->input.operand, std::numbers::sqrt2) == x)
      return graph.add(Op::Gelu, {x});
    // (1 + tanh(u)) / 2 is sigmoid(2u).
    const auto tanh = term ? graph.match<ops::FloatUnary>(*term, Op::Tanh) : std::nullopt;
    if (const auto fused =
            tanh ? as_cubic_silu(graph, value, x, tanh->input.operand, 2) : std::nullopt)
      return fused;
  }
  return std::nullopt;
}

std::optional<Operand> fuse_silu(Rewriter& graph, Operand value) {
  for (const auto& [x, gate] : graph.either_way(value, Op::Mul)) {
    const auto sigmoid = graph.match<ops::FloatUnary>(gate, Op::Sigmoid);
    if (!sigmoid) continue;
    if (sigmoid->input.operand == x) return graph.add(Op::Silu, {x});
    if (const auto fused = as_cubic_silu(graph, value, x, sigmoid->input.operand, 1)) return fused;
  }
  return std::nullopt;
}

std::optional<Operand> fuse_hard_swish(Rewriter& graph, Operand value) {
  for (const auto& [x, gate] : graph.either_way(value, Op::Mul)) {
    const auto ramp = graph.match<ops::HardSigmoid>(gate, Op::HardSigmoid);
    if (ramp && ramp->input.operand == x && ramp->beta == 0.5 &&
        static_cast<float>(ramp->alpha) == 1 / 6.0F) {
      return graph.add(Op::HardSwish, {x});
    }
  }
  for (const auto& [x, gate] : gated_inputs(graph, value, 6)) {
    const auto clamp = graph.match<ops::Clamp>(gate, Op::Clamp);
    if (clamp && clamp->min_value == Number{0.0} && clamp->max_value == Number{6.0} &&
        augend(graph, clamp->input.operand, 3) == x)
      return graph.add(Op::HardSwish, {x});
  }
  return std::nullopt;
}

}  // namespace webnn::rules
