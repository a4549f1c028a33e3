#include "program/quantized.h"

namespace webnn {
namespace {

// Adjacent axes, along all or none of which the scale changes.
struct Run {
  std::int64_t size;
  bool varies;
  bool operator==(const Run&) const = default;
};

// The same for any two shapes that lay the same scales over the same elements.
std::vector<Run> runs_of(const Shape& values, const Shape& scales) {
  std::vector<Run> runs;
  for (std::size_t axis = 0; axis < values.size(); ++axis) {
    for (const Run run : {Run{scales[axis], true}, Run{values[axis] / scales[axis], false}}) {
      if (run.size == 1) continue;
      if (runs.empty() || runs.back().varies != run.varies) runs.push_back({1, run.varies});
      runs.back().size *= run.size;
    }
  }
  return runs;
}

std::optional<ops::DequantizeLinear> dequantizing(const Graph& graph, Operand operand) {
  while (is_view(graph.producer(operand).op)) operand = first_source(graph.producer(operand));
  if (graph.producer(operand).op != Op::DequantizeLinear) return std::nullopt;
  return ops::DequantizeLinear::read({graph, graph.producer(operand)});
}

}  // namespace

std::int64_t scale_count(const Graph& graph, Operand operand) {
  const auto op = dequantizing(graph, operand);
  return op && op->scale.is_ordinary() ? op->scale.elements() : 0;
}

std::optional<Quantized> quantized(Lowering& to, Operand operand, const Shape& blocks) {
  const auto op = dequantizing(to.graph(), operand);
  if (!op || bits_of(op->input.type) > 8) return std::nullopt;
  const Shape& shape = to.graph()[operand].shape;
  if (!is_fixed(shape) && to.is_known(to.in_any_type(op->input.operand))) return std::nullopt;
  const bool has_one = op->scale.is_single();
  if (!has_one &&
      !(op->input.is_ordinary() && op->scale.is_ordinary() && is_fixed(shape) && is_fixed(blocks)))
    return std::nullopt;
  if (!has_one && runs_of(op->input.shape, op->scale.shape) != runs_of(shape, blocks))
    return std::nullopt;
  const Shape scales = has_one ? Shape{1, 1} : blocks;
  return Quantized{reshaped(to.in_declared_type(op->input.operand), shape),
                   reshaped(to.in_arithmetic_type(op->scale.operand), scales),
                   reshaped(to.in_declared_type(op->zero_point.operand), scales)};
}

std::optional<Values> integer_inputs(Lowering& to, Operand data, const Quantized& weights,
                                     std::int64_t depth) {
  // The sums then fit 32 bits. An open depth might be greater.
  constexpr std::int64_t kDeepest = 32768;
  // Other devices would have to hand each such product to the CPU.
  if (to.options().device != DeviceType::Cpu || scale_count(to.graph(), data) != 1 || depth < 1 ||
      depth > kDeepest)
    return std::nullopt;
  const auto rows = quantized(to, data, {});
  if (!rows || is_packed(rows->levels.type) || is_packed(weights.levels.type)) return std::nullopt;
  Values inputs = product_inputs(rows->levels, weights.levels);
  inputs[kernels::kScale] = to.binary(Op::Mul, rows->scale, weights.scale);
  inputs[kernels::kWeightZeroPoints] = weights.zero_point;
  inputs[kernels::kDataZeroPoint] = rows->zero_point;
  return inputs;
}

}  // namespace webnn
