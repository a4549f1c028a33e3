#include "program/lowering.h"

#include <algorithm>

namespace webnn {
namespace {

Values as_list(Values list) { return list; }
Values as_list(const Value& single) { return {single}; }

// Whether holding the result would cost far more memory than its sources do.
bool inflates(const Values& inputs, const Descriptor& output) {
  constexpr std::int64_t kAlwaysFine = 1 << 20;
  std::int64_t read = 0;
  for (const Value& input : inputs) read += input.elements();
  return output.elements() > std::max(kAlwaysFine, 4 * read);
}

// Given inputs that are.
bool is_same_at_any_size(kernels::Any& kernel, const Descriptor& output) {
  bool is_same = output.is_ordinary();
  for_each_size(kernel, [&](std::int64_t& size) { is_same = is_same && !is_symbol(size); });
  return is_same;
}

}  // namespace

Lowered lower(const Graph& graph, const CompileOptions& options, bool folds) {
  return Lowering(graph, options, folds).run();
}

Lowering::Lowering(const Graph& graph, const CompileOptions& options, bool folds)
    : graph_(&graph),
      options_(&options),
      folds_(folds),
      values_(graph.values.size()),
      conversions_(graph.values.size()) {
  lowered_.program.symbols = graph.symbols;
}

Lowered Lowering::run() && {
  for (const Operand input : graph().inputs) {
    values_[input.index] = add_slot(graph()[input], nullptr, false);
    lowered_.program.inputs.push_back(values_[input.index]);
  }
  for (const Node& node : graph().nodes) {
    node_ = &node;
    if (node.op == Op::Constant)
      values_[node.first_output] = add_slot(result(), node.constant, true);
    if (node.op == Op::Input || node.op == Op::Constant) continue;
    const Values results =
        ops::visit({graph(), node}, [&](const auto& op) { return as_list(lower(*this, op)); });
    for (std::uint32_t i = 0; i < node.output_count; ++i)
      values_[node.output(i).index] = reshaped(results[i], result(i).shape);
  }
  add_outputs();
  lowered_.program.prune();
  return std::move(lowered_);
}

void Lowering::add_outputs() {
  std::vector<bool> is_port(lowered_.program.slot_count());
  for (const Value& input : lowered_.program.inputs) is_port[input.slot] = true;
  for (const Operand operand : graph().outputs) {
    node_ = &graph().producer(operand);
    Value value = in_declared_type(operand);
    if (is_known(value) || (value.slot < is_port.size() && is_port[value.slot])) {
      value = add_step(kernels::Cast{}, {value}, value);
      lowered_.is_known[value.slot] = false;
    }
    is_port.resize(lowered_.program.slot_count());
    is_port[value.slot] = true;
    lowered_.program.outputs.push_back(value);
  }
}

Value Lowering::add_slot(Descriptor descriptor, SharedConstant data, bool is_known) {
  lowered_.is_known.push_back(is_known);
  return lowered_.program.add_slot(std::move(descriptor), std::move(data));
}

Value Lowering::add_step(kernels::Any kernel, Values inputs, Descriptor output) {
  const auto is_ready = [&](const Value& input) {
    return !input.exists() || (is_known(input) && input.is_ordinary());
  };
  const bool known = folds_ && std::ranges::all_of(inputs, is_ready) &&
                     is_same_at_any_size(kernel, output) && !inflates(inputs, output);
  Value value = add_slot(std::move(output), nullptr, known);
  lowered_.program.steps.push_back({std::move(kernel), std::move(inputs), value, node_->origin});
  return value;
}

Value Lowering::in_any_type(Operand operand) { return values_[operand.index]; }

Value Lowering::in_type(Operand operand, DataType type) {
  const Value& value = values_[operand.index];
  if (value.type == type) return value;
  Value& other = conversions_[operand.index];
  if (!other.exists()) other = converted(value, type);
  return other;
}

Value Lowering::in_declared_type(Operand operand) {
  return in_type(operand, graph()[operand].type);
}

Value Lowering::in_arithmetic_type(Operand operand) {
  const DataType type = graph()[operand].type;
  return in_type(operand, is_float(type) ? DataType::Float32 : unpacked(type));
}

Value Lowering::in_arithmetic_type(const std::optional<Argument>& argument) {
  return argument ? in_arithmetic_type(argument->operand) : Value::none();
}

Values Lowering::in_common_type(const std::vector<Argument>& arguments) {
  const bool are_as_declared = std::ranges::all_of(
      arguments, [&](const Argument& x) { return in_any_type(x.operand).type == x.type; });
  Values values;
  for (const Argument& x : arguments)
    values.push_back(are_as_declared ? in_any_type(x.operand) : in_arithmetic_type(x.operand));
  return values;
}

}  // namespace webnn
