// Gives large 3 x 3 convolutions, and what follows them, to our kernel. That works in NHWC, as
// OpenVINO's convolutions do in memory, so the transposes around it move nothing.
#include <algorithm>
#include <cmath>

#include "graph/defaults.h"
#include "passes/rules.h"

namespace webnn::rules {
namespace {

using Changes = std::vector<std::pair<std::string_view, Attribute>>;

Integers to_first() { return to_nchw(InputOperandLayout::Nhwc); }

std::optional<Operand> before_transpose(const Rewriter& graph, Operand value) {
  const auto transpose = graph.match<ops::Transpose>(value, Op::Transpose);
  if (!transpose || permutation_of(*transpose) != to_first()) return std::nullopt;
  return transpose->input.operand;
}

Operand channels_last(Rewriter& graph, Operand value) {
  const auto source = before_transpose(graph, value);
  return source ? *source : graph.add(Op::Transpose, {value, inverse(to_first())});
}

Operand by_channel(Rewriter& graph, Operand value, std::int64_t channels) {
  const Operand wide = graph.add(Op::Cast, {value, static_cast<std::int64_t>(DataType::Float32)});
  return graph.add(Op::Expand,
                   {graph.reshape(wide, {graph[value].elements()}), Integers{channels}});
}

Operand filled(Rewriter& graph, double value, std::int64_t channels) {
  return by_channel(graph, graph.constant({}, scalar_constant(value, DataType::Float32)), channels);
}

// With fewer channels the transforms cost what is saved. With fewer tiles, reading the larger
// filter does.
bool gains(const ops::Conv2d& conv, const Shape& filter, const Shape& result) {
  const std::int64_t tiles = result[0] * ((result[2] + 1) / 2) * ((result[3] + 1) / 2);
  const bool is_plain =
      conv.groups == 1 && conv.strides == Integers{1, 1} && conv.dilations == Integers{1, 1};
  return is_plain && filter[2] == 3 && filter[3] == 3 && filter[0] >= 32 && filter[1] >= 32 &&
         tiles >= 32 && std::min(result[2], result[3]) >= 4;
}

std::optional<Operand> convolution(Rewriter& graph, const ops::Conv2d& conv, const Shape& result) {
  const Integers order = to_oihw(conv.filter_layout);
  if (conv.input_layout != InputOperandLayout::Nchw || !graph.is_constant(conv.filter.operand) ||
      !gains(conv, permuted(conv.filter.shape, order), result))
    return std::nullopt;
  const Operand input = channels_last(graph, conv.input.operand);
  const Operand filter = graph.add(Op::Transpose, {conv.filter.operand, order});
  const Operand scale = filled(graph, 1, result[1]);
  const Operand shift =
      conv.bias ? by_channel(graph, conv.bias->operand, result[1]) : filled(graph, 0, result[1]);
  return graph.add(Op::Winograd, {input, filter, conv.padding, scale, shift});
}

Changes normalized(Rewriter& graph, const ops::Winograd& conv,
                   const ops::BatchNormalization& norm) {
  const std::int64_t channels = conv.scale.shape[0];
  const auto wide = [&](const Argument& x) { return by_channel(graph, x.operand, channels); };
  const auto apply = [&](Op op, Operand a, const std::optional<Argument>& b) {
    return b ? graph.add(op, {a, wide(*b)}) : a;
  };
  const Operand epsilon = filled(graph, to_double(cast(norm.epsilon, norm.input.type)), channels);
  const Operand deviation = graph.add(Op::Sqrt, {apply(Op::Add, epsilon, norm.variance)});
  const auto scaled = [&](Operand x) {
    return graph.add(Op::Div, {apply(Op::Mul, x, norm.scale), deviation});
  };
  return {
      {"scale", scaled(conv.scale.operand)},
      {"shift", apply(Op::Add, scaled(apply(Op::Sub, conv.shift.operand, norm.mean)), norm.bias)}};
}

// How the convolution must change to yield `value`, which reads its result as `source`.
std::optional<Changes> absorbing(Rewriter& graph, const ops::Winograd& conv, Operand source,
                                 Operand value) {
  if (graph.op(value) == Op::Relu) return Changes{{"minValue", Number{0.0}}};
  if (const auto clamp = graph.match<ops::Clamp>(value, Op::Clamp)) {
    const auto is_finite = [&](const std::optional<Number>& bound) {
      return bound && std::isfinite(to_double(cast(*bound, clamp->input.type)));
    };
    if (!is_finite(clamp->min_value) || !is_finite(clamp->max_value)) return std::nullopt;
    return Changes{{"minValue", clamp->min_value.value_or(0.0)},
                   {"maxValue", clamp->max_value.value_or(0.0)}};
  }
  if (conv.residual) return std::nullopt;
  const auto norm = graph.match<ops::BatchNormalization>(value, Op::BatchNormalization);
  if (norm && norm->axis == 1) return normalized(graph, conv, *norm);
  const Shape shape = graph[source].shape;
  for (const auto& [x, term] : graph.either_way(value, Op::Add)) {
    if (x != source) continue;
    if (graph[term].shape == shape) return Changes{{"residual", channels_last(graph, term)}};
    const Shape channels{1, shape[1], 1, 1};
    if (broadcast(graph[term].shape, channels) != channels) continue;
    return Changes{
        {"shift", graph.add(Op::Add, {conv.shift.operand, by_channel(graph, term, shape[1])})}};
  }
  return std::nullopt;
}

// `value` in NHWC, if it can be had from a convolution of ours before it.
std::optional<Operand> follower(Rewriter& graph, Operand value) {
  std::vector<Operand> sources;
  for_each_source(graph.graph().producer(value),
                  [&](Operand source) { sources.push_back(source); });
  for (const Operand source : sources) {
    const auto result = before_transpose(graph, source);
    const auto conv = result ? graph.match<ops::Winograd>(*result, Op::Winograd) : std::nullopt;
    if (!result || !conv || !graph.is_used_once(source) || !graph.is_used_once(*result)) continue;
    if (const auto changes =
            conv->min_value ? std::nullopt : absorbing(graph, *conv, source, value))
      return graph.repeat(*result, *changes);
    constexpr std::array kActivations{Op::LeakyRelu, Op::Sigmoid,   Op::Tanh, Op::Gelu,
                                      Op::Silu,      Op::HardSwish, Op::Elu};
    if (std::ranges::count(kActivations, graph.op(value)) > 0)
      return graph.repeat(value, {{"input", *result}});
  }
  return std::nullopt;
}

}  // namespace

std::optional<Operand> use_winograd(Rewriter& graph, Operand value) {
  const auto conv = graph.match<ops::Conv2d>(value, Op::Conv2d);
  const auto result = conv ? convolution(graph, *conv, graph[value].shape) : follower(graph, value);
  return result ? graph.add(Op::Transpose, {*result, to_first()}) : value;
}

}  // namespace webnn::rules
