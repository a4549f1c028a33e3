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

// x, where `value` is x * gate / divisor in any order, and gated(gate) is x.
template <class Gated>
std::optional<Operand> gated_input(const Rewriter& graph, Operand value, double divisor,
                                   const Gated& gated) {
  const auto fits = [&](std::optional<Operand> x, std::optional<Operand> gate) {
    return x && gate && graph[*x].shape == graph[value].shape && gated(*gate) == x;
  };
  if (const auto product = dividend(graph, value, divisor)) {
    for (const auto& [x, gate] : graph.either_way(*product, Op::Mul)) {
      if (fits(x, gate)) return x;
    }
  }
  for (const auto& [x, gate] : graph.either_way(value, Op::Mul)) {
    if (fits(x, dividend(graph, gate, divisor))) return x;
    if (const auto whole = dividend(graph, x, divisor); fits(whole, gate)) return whole;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Operand> fuse_gelu(Rewriter& graph, Operand value) {
  const auto x = gated_input(graph, value, 2, [&](Operand gate) -> std::optional<Operand> {
    const auto term = augend(graph, gate, 1);
    const auto erf = term ? graph.match<ops::FloatUnary>(*term, Op::Erf) : std::nullopt;
    return erf ? dividend(graph, erf->input.operand, std::numbers::sqrt2) : std::nullopt;
  });
  return x ? graph.add(Op::Gelu, {*x}) : value;
}

std::optional<Operand> fuse_silu(Rewriter& graph, Operand value) {
  for (const auto& [x, gate] : graph.either_way(value, Op::Mul)) {
    const auto sigmoid = graph.match<ops::FloatUnary>(gate, Op::Sigmoid);
    if (sigmoid && sigmoid->input.operand == x) return graph.add(Op::Silu, {x});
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
  const auto x = gated_input(graph, value, 6, [&](Operand gate) -> std::optional<Operand> {
    const auto clamp = graph.match<ops::Clamp>(gate, Op::Clamp);
    if (!clamp || clamp->min_value != Number{0.0} || clamp->max_value != Number{6.0})
      return std::nullopt;
    return augend(graph, clamp->input.operand, 3);
  });
  return x ? graph.add(Op::HardSwish, {*x}) : value;
}

}  // namespace webnn::rules
