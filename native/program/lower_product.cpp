#include <algorithm>

#include "graph/defaults.h"
#include "passes/pipeline.h"
#include "program/quantized.h"

namespace webnn {
namespace {

struct Transposed {
  Operand operand;
  Integers order;
};

// The operand as some order of another's axes.
Transposed through_transpose(const Graph& graph, Operand operand) {
  const Node& node = graph.producer(operand);
  if (node.op != Op::Transpose) return {operand, range(0, graph[operand].rank())};
  const auto transpose = ops::Transpose::read({graph, node});
  return {transpose.input.operand, permutation_of(transpose)};
}

// Likewise, as long as that leaves its rows whole.
Transposed with_whole_rows(const Graph& graph, Operand operand) {
  Transposed source = through_transpose(graph, operand);
  const std::int64_t rank = graph[operand].rank();
  return rank == 0 || source.order.back() + 1 == rank ? source
                                                      : Transposed{operand, range(0, rank)};
}

// For weights that are dequantized, where the kernel can use their integers.
std::optional<Values> quantized_inputs(Lowering& to, std::optional<Operand> a, const Value& rows,
                                       Operand b, bool columns_first) {
  const Shape& shape = to.graph()[b].shape;
  const std::int64_t depth = shape.end()[columns_first ? -1 : -2];
  const std::int64_t columns = shape.end()[columns_first ? -2 : -1];
  const std::int64_t scales = scale_count(to.graph(), b);
  if (depth < 1 || (scales != 1 && columns < 1)) return std::nullopt;
  const std::int64_t groups = scales > 1 ? std::max<std::int64_t>(scales / columns, 1) : 1;
  if (scales > 1 && (shape.size() != 2 || depth % groups != 0)) return std::nullopt;
  const auto weights =
      quantized(to, b, columns_first ? Shape{columns, groups} : Shape{groups, columns});
  if (!weights) return std::nullopt;
  if (a && groups == 1 && is_enabled("integer-matmuls", to.options().disabled_passes)) {
    if (auto inputs = integer_inputs(to, *a, *weights, depth)) return inputs;
  }
  // The kernel takes eight weights of a block at a time.
  if (to.is_known(rows) || !to.is_known(weights->levels) || !to.is_known(weights->scale) ||
      !to.is_known(weights->zero_point) || depth / groups % 8 != 0)
    return std::nullopt;
  Values inputs = product_inputs(rows, weights->levels);
  inputs[kernels::kWeightScales] = weights->scale;
  inputs[kernels::kWeightZeroPoints] = weights->zero_point;
  return inputs;
}

Value multiply(Lowering& to, Operand a, Operand b, bool transposes_a, bool columns_first) {
  Value rows = to.in_arithmetic_type(a);
  if (transposes_a) rows = to.transposed(rows, {1, 0});
  // The kernel reads the weights either way round.
  Integers swapped = range(0, to.graph()[b].rank());
  std::swap(swapped.end()[-2], swapped.end()[-1]);
  if (const Transposed source = through_transpose(to.graph(), b); source.order == swapped) {
    b = source.operand;
    columns_first = !columns_first;
  }
  auto inputs =
      quantized_inputs(to, transposes_a ? std::nullopt : std::optional(a), rows, b, columns_first);
  if (!inputs) inputs = product_inputs(rows, float_weights(to, rows, b));
  return to.add_step(kernels::Matmul{columns_first}, *inputs,
                     {DataType::Float32, to.result().shape});
}

}  // namespace

Values product_inputs(const Value& data, const Value& weights) {
  Values inputs(kernels::kProductInputs, Value::none());
  inputs[kernels::kData] = data;
  inputs[kernels::kWeights] = weights;
  return inputs;
}

Value float_weights(Lowering& to, const Value& data, Operand weights) {
  const Node& node = to.graph().producer(weights);
  const bool is_widened = node.op == Op::Cast && to.graph()[weights].type == DataType::Float32;
  Value narrow = to.in_any_type(is_widened ? first_source(node) : weights);
  if (narrow.type == DataType::Float16 && to.is_known(narrow) && !to.is_known(data)) return narrow;
  return to.in_arithmetic_type(weights);
}

std::optional<Value> looked_up_rows(Lowering& to, Operand table, const Value& indices) {
  const Transposed source = through_transpose(to.graph(), table);
  const bool columns_first = source.order.front() == 0;
  auto inputs = quantized_inputs(to, std::nullopt, indices, source.operand, columns_first);
  const Value floats = to.in_any_type(source.operand);
  if (!inputs && !columns_first && is_float(floats.type) && to.is_known(floats) &&
      floats.is_ordinary() && !to.is_known(indices))
    inputs = product_inputs(indices, floats);
  if (!inputs) return std::nullopt;
  return to.add_step(kernels::Lookup{{columns_first}}, *inputs,
                     {DataType::Float32, to.result().shape});
}

Value lower(Lowering& to, const ops::Matmul& op) {
  return multiply(to, op.a.operand, op.b.operand, false, false);
}

Value lower(Lowering& to, const ops::Gemm& op) {
  const auto times = [&](const Value& x, double option) {
    const double factor = option_in(option, op.a.type);
    return factor == 1 ? x : to.binary(Op::Mul, x, to.scalar(factor, x.type));
  };
  Value y =
      times(multiply(to, op.a.operand, op.b.operand, op.a_transpose, op.b_transpose), op.alpha);
  return op.c ? to.binary(Op::Add, y, times(to.in_arithmetic_type(op.c), op.beta)) : y;
}

Value lower(Lowering& to, const ops::Rotary& op) {
  const Transposed x = with_whole_rows(to.graph(), op.input.operand);
  return to.add_step(kernels::Rotary{x.order},
                     {to.in_arithmetic_type(x.operand), to.in_arithmetic_type(op.cos.operand),
                      to.in_arithmetic_type(op.sin.operand)},
                     {DataType::Float32, to.result().shape});
}

Value lower(Lowering& to, const ops::Attention& op) {
  kernels::Attention kernel{op.scale,     op.tanh_scale,
                            op.drops_nan, op.group,
                            {},           op.permutation.value_or(range(0, to.result().rank()))};
  Values inputs(kernel.input_orders.size(), Value::none());
  const auto set_input = [&](std::size_t position, const Transposed& source) {
    inputs[position] = to.in_arithmetic_type(source.operand);
    kernel.input_orders.at(position) = source.order;
  };
  set_input(0, with_whole_rows(to.graph(), op.query.operand));
  set_input(1, through_transpose(to.graph(), op.key.operand));
  set_input(2, with_whole_rows(to.graph(), op.value.operand));
  if (op.mask) set_input(3, with_whole_rows(to.graph(), op.mask->operand));
  if (op.edges) set_input(4, with_whole_rows(to.graph(), op.edges->operand));
  return to.add_step(kernel, inputs, {DataType::Float32, to.result().shape});
}

}  // namespace webnn
