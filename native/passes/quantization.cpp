// Finds convolutions and matmuls of 8-bit integers among quantizeLinear and dequantizeLinear.
#include <algorithm>
#include <bit>
#include <cmath>

#include "passes/quantized_weights.h"
#include "passes/rules.h"

namespace webnn::rules {
namespace {

// A smaller product gains nothing.
constexpr std::int64_t kLeastWeights = 256;

bool has_one_scale(const ops::DequantizeLinear& op) {
  return bits_of(op.input.type) == 8 && op.scale.elements() == 1 &&
         op.scale.type == DataType::Float32;
}

struct Levels {
  double scale;
  std::int64_t zero_level;
  DataType type;
  bool operator==(const Levels&) const = default;
};

template <class Quantization>
std::optional<Levels> constant_levels(const Rewriter& graph, const Quantization& op) {
  const auto scale = graph.graph().scalar(op.scale.operand);
  const SharedConstant zero_point = graph.graph().constant_behind(op.zero_point.operand);
  if (!scale || !zero_point || !(*scale > 0x1p-60 && *scale < 0x1p60)) return std::nullopt;
  if (bits_of(op.zero_point.type) != 8 || op.scale.type != DataType::Float32) return std::nullopt;
  const int bias = op.zero_point.type == DataType::Int8 ? 0x80 : 0;
  return Levels{*scale, std::to_integer<int>(*zero_point->buffer.data()) ^ bias,
                op.zero_point.type};
}

// OpenVINO rounds after it adds the zero point, so with an odd one ties go the other way. They are
// lost in a product's rounding errors, unless the scale is so simple that there are none.
bool moves_ties(const Levels& levels) {
  return levels.zero_level % 2 != 0 &&
         std::bit_cast<std::uint32_t>(static_cast<float>(levels.scale)) % 4096 == 0;
}

// Whether `value` comes from 8-bit levels, by operators that OpenVINO runs on those.
bool follows_levels(const Rewriter& graph, Operand value) {
  constexpr std::array kBetween{Op::Conv2d, Op::Add, Op::Relu, Op::Clamp, Op::MaxPool2d};
  for (int depth = 0; depth < 4 && std::ranges::count(kBetween, graph.op(value)) > 0; ++depth) {
    value = first_source(graph.graph().producer(value));
  }
  return graph.op(value) == Op::Requantize;
}

// Whether `value` has one element, or one for each column of `product`.
bool is_by_column(const Rewriter& graph, Operand value, Operand product) {
  const Descriptor found = graph[value];
  return found.rank() <= graph[product].rank() &&
         (found.elements() == 1 || (found.elements() == graph[product].shape.back() &&
                                    found.elements() == found.shape.back()));
}

bool is_all_ones(const Rewriter& graph, Operand value) {
  const SharedConstant data = graph.graph().constant_behind(value);
  if (!data || graph[value].type != DataType::Float32) return false;
  const std::span values(reinterpret_cast<const float*>(data->buffer.data()),
                         graph[value].elements());
  return std::ranges::count(values, 1.0F) == std::ssize(values);
}

Operand flat(Rewriter& graph, Operand value) {
  return graph.reshape(value, {graph[value].elements()});
}

std::optional<Operand> integer_product(Rewriter& graph, Operand value) {
  // The sums then fit 32 bits.
  constexpr std::int64_t kDeepest = 32768;
  const auto weights = quantized_weights_of(graph.graph(), graph.graph().producer(value));
  if (!weights || weights->groups > 1 || bits_of(graph[weights->values].type) != 8 ||
      weights->depth > kDeepest)
    return std::nullopt;
  const auto a = graph.match<ops::DequantizeLinear>(first_source(graph.graph().producer(value)),
                                                    Op::DequantizeLinear);
  const auto gemm = graph.match<ops::Gemm>(value, Op::Gemm);
  if (!a || !has_one_scale(*a) || graph.is_constant(a->input.operand) ||
      (gemm && (gemm->a_transpose || gemm->alpha != 1 || gemm->beta != 1)))
    return std::nullopt;
  if (gemm && gemm->c && !is_by_column(graph, gemm->c->operand, value)) return std::nullopt;
  const Operand matrix =
      weights->columns_first
          ? graph.reshape(weights->values, {weights->columns, weights->depth})
          : graph.add(Op::Transpose,
                      {graph.reshape(weights->values, {weights->depth, weights->columns})});
  Operand scale = flat(graph, weights->scale);
  if (!graph.is_exactly(a->scale.operand, 1))
    scale = graph.add(Op::Mul, {flat(graph, a->scale.operand), scale});
  return graph.add(Op::IntegerMatmul,
                   {a->input.operand, a->zero_point.operand, matrix, weights->zero_point, scale,
                    gemm && gemm->c ? Attribute(gemm->c->operand) : Attribute()});
}

// Takes in what follows the product in a dynamically quantized model.
std::optional<Operand> integer_epilogue(Rewriter& graph, Operand value) {
  const auto bare = [&](Operand product, bool unscaled) {
    const auto op = graph.match<ops::IntegerMatmul>(product, Op::IntegerMatmul);
    return op && !op->bias && graph.is_used_once(product) &&
           (!unscaled || is_all_ones(graph, op->scale.operand));
  };
  if (const auto back = graph.match<ops::Cast>(value, Op::Cast);
      back && back->data_type == DataType::Float32) {
    // Whole numbers survive a round trip through int32.
    const auto there = graph.match<ops::Cast>(back->input.operand, Op::Cast);
    if (there && there->data_type == DataType::Int32 && bare(there->input.operand, true))
      return graph.repeat(there->input.operand, {});
  }
  const bool scales = graph.op(value) == Op::Mul;
  for (const auto& [product, other] : graph.either_way(value, scales ? Op::Mul : Op::Add)) {
    if (bare(product, scales) && is_by_column(graph, other, product))
      return graph.repeat(product, {{scales ? "scale" : "bias", other}});
  }
  return std::nullopt;
}

}  // namespace

std::optional<Operand> use_integer_matmuls(Rewriter& graph, Operand value) {
  const auto product = integer_product(graph, value);
  return product ? product : integer_epilogue(graph, value);
}

std::optional<Operand> use_integer_convolutions(Rewriter& graph, Operand value) {
  if (const auto conv = graph.match<ops::Conv2d>(value, Op::Conv2d)) {
    const auto input =
        graph.match<ops::DequantizeLinear>(conv->input.operand, Op::DequantizeLinear);
    const auto levels = input ? constant_levels(graph, *input) : std::nullopt;
    if (!levels || conv->filter.elements() < kLeastWeights ||
        !has_symmetric_filter(graph.graph(), *conv))
      return std::nullopt;
    // This moves nothing, but tells OpenVINO that the input is on these levels.
    return graph.repeat(
        value, {{"input", graph.add(Op::Requantize,
                                    {conv->input.operand, levels->scale, levels->zero_level})}});
  }
  const auto back = graph.match<ops::DequantizeLinear>(value, Op::DequantizeLinear);
  const auto there = back
                         ? graph.match<ops::QuantizeLinear>(back->input.operand, Op::QuantizeLinear)
                         : std::nullopt;
  const auto levels = there ? constant_levels(graph, *there) : std::nullopt;
  if (!back || !there || !levels || levels != constant_levels(graph, *back) || moves_ties(*levels))
    return std::nullopt;
  if (!follows_levels(graph, there->input.operand)) return std::nullopt;
  return graph.add(Op::Requantize, {there->input.operand, levels->scale, levels->zero_level});
}

}  // namespace webnn::rules
