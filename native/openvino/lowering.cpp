#include "openvino/lowering.h"

#include <charconv>
#include <openvino/op/result.hpp>
#include <set>

#include "base/error.h"
#include "openvino/kernel_op.h"
#include "openvino/vocabulary.h"

namespace webnn {
namespace {

std::shared_ptr<ov::op::v0::Parameter> parameter_for(const Descriptor& descriptor) {
  return std::make_shared<ov::op::v0::Parameter>(carrier_type(descriptor),
                                                 carrier_shape(descriptor));
}

// A smaller constant is not worth a port of its own.
constexpr std::size_t kLeastBoundBytes = std::size_t{64} << 10;

LoweredList as_list(LoweredList list) { return list; }
LoweredList as_list(const Lowered& single) { return {single}; }

// Names what has no name yet after the user's node, for profiles.
void name_new_nodes(const Output& output, std::uint32_t origin) {
  std::vector<ov::Node*> pending{output.get_node()};
  while (!pending.empty()) {
    ov::Node* node = pending.back();
    pending.pop_back();
    if (node->get_friendly_name().starts_with('#')) continue;
    node->set_friendly_name(text('#', origin, '.', node->get_instance_id()));
    for (const Output& source : node->input_values()) pending.push_back(source.get_node());
  }
}

}  // namespace

std::optional<std::int64_t> origin_in(std::string_view name) {
  std::int64_t origin = 0;
  const std::size_t mark = name.find('#');
  if (mark == std::string_view::npos ||
      std::from_chars(name.begin() + mark + 1, name.end(), origin).ec != std::errc{})
    return std::nullopt;
  return origin;
}

Lowering::Lowering(const Graph& graph, std::unordered_set<const ConstantData*> bindable)
    : graph_(&graph),
      bindable_(std::move(bindable)),
      use_counts_(graph.use_counts()),
      facts_(graph.values.size()) {
  for (const Node& node : graph.nodes) {
    bool any_varies = node.op == Op::Input;
    for_each_source(node, [&](Operand source) {
      facts_[source.index].read_by_product |= is_product(node.op);
      any_varies |= varies(source);
    });
    for (std::uint32_t i = 0; i < node.output_count; ++i)
      facts_[node.output(i).index].varies = any_varies;
  }
}

std::shared_ptr<ov::Model> Lowering::run() && {
  ov::ParameterVector parameters;
  for (const Operand input : graph().inputs) {
    const Descriptor& descriptor = graph()[input];
    parameters.push_back(parameter_for(descriptor));
    parameters.back()->output(0).set_names({text("input:", parameters.size())});
    facts_[input.index].held = {descriptor, parameters.back()};
  }
  for (const Node& node : graph().nodes) {
    if (node.op != Op::Input && node.op != Op::Constant) lower_node(node);
  }
  const ov::ResultVector outputs = results();
  // This frees the nodes that no result needs, last first, so that no destructor recurses far.
  while (!facts_.empty()) facts_.pop_back();
  for (const auto& parameter : bound_constants_) {
    if (!parameter->get_output_target_inputs(0).empty()) parameters.push_back(parameter);
  }
  return std::make_shared<ov::Model>(outputs, parameters);
}

void Lowering::lower_node(const Node& node) {
  node_ = &node;
  const LoweredList outputs =
      ops::visit({graph(), node}, [&](const auto& op) { return as_list(lower(*this, op)); });
  for (std::uint32_t i = 0; i < node.output_count; ++i) {
    name_new_nodes(outputs[i].output, facts_[node.first_output].product.value_or(node.origin));
    facts_[node.output(i).index].held = reshaped(outputs[i], result(i).shape);
  }
  limit_fusing(node);
}

// OpenVINO fuses without end, and then fails past oneDNN's 32 steps. One of ours is up to three.
void Lowering::limit_fusing(const Node& node) {
  constexpr int kMostSteps = 8;
  Facts& facts = facts_[node.first_output];
  const bool fuses =
      (facts.product && !is_product(node.op)) || node.op == Op::Sqrt || node.op == Op::RoundEven;
  if (!fuses && !is_view(node.op)) return;
  for_each_source(node, [&](Operand source) {
    if (use_counts_[source.index] == 1)
      facts.fused_steps = std::max(facts.fused_steps, facts_[source.index].fused_steps);
  });
  if (!fuses || ++facts.fused_steps < kMostSteps) return;
  facts.held = copied(held(node.output()));
  facts.product.reset();
  facts.fused_steps = 0;
}

ov::ResultVector Lowering::results() {
  ov::ResultVector results;
  std::set<Output> used;
  for (const Operand operand : graph().outputs) {
    Lowered value = stored(operand);
    // OpenVINO merges ports that share a tensor, and each of ours has its own storage.
    if (value.output.get_node()->get_input_size() == 0 || !used.insert(value.output).second) {
      value = copied(value);
    }
    value.output.set_names({text("output:", results.size())});
    results.push_back(std::make_shared<ov::op::v0::Result>(value.output));
  }
  return results;
}

bool Lowering::is_bound(const SharedConstant& data) const {
  return data && data->buffer.size() >= kLeastBoundBytes && bindable_.contains(data.get());
}

// Every view of a bound constant shares our one copy, and the disk cache holds none.
Output Lowering::bound(const SharedConstant& data, const ov::element::Type& type,
                       const ov::Shape& shape) {
  Output& output = constants_[{data.get(), type}];
  if (output.get_node() != nullptr) return output;
  output = bound_constants_.emplace_back(std::make_shared<ov::op::v0::Parameter>(type, shape));
  output.set_names(
      {text(kBoundConstantPrefix, to_hex(data->digest), ':', bound_constants_.size())});
  return output;
}

Lowered Lowering::held(Operand operand) {
  auto& value = facts_[operand.index].held;
  if (value) return *value;
  const SharedConstant& data = graph().producer(operand).constant;
  if (!is_bound(data)) return value.emplace(literal(data, graph()[operand]));
  return value.emplace(Lowered{graph()[operand], bound(data, ov::element::u8, {sizeof(void*)})});
}

Lowered Lowering::in_type(Operand operand, DataType type) {
  Lowered value = held(operand);
  if (value.type == type) return value;
  auto& other = facts_[operand.index].converted;
  if (!other) other = converted(value, type);
  return *other;
}

Lowered Lowering::stored(Operand operand) { return in_type(operand, graph()[operand].type); }

Lowered Lowering::widened(Operand operand) {
  const DataType type = graph()[operand].type;
  return in_type(operand, is_float(type) ? DataType::Float32 : unpacked(type));
}

Output Lowering::floats(Operand operand) {
  // OpenVINO computes constants ahead of their turn, and may do so in memory that is yet to be
  // read, or take their transpose for that of a matmul's weights. A mask that is only added is
  // safe.
  const bool is_only_read =
      varies(node_->output()) && (node_->op == Op::Add || node_->op == Op::Mul);
  if (!varies(operand) && !graph().constant_behind(operand) && !is_only_read)
    return as_floats(copied(widened(operand)));
  Output& output = facts_[operand.index].floats;
  if (output.get_node() != nullptr) return output;
  const Descriptor& descriptor = graph()[operand];
  const SharedConstant data =
      descriptor.type == DataType::Float32 ? graph().constant_behind(operand) : nullptr;
  output = is_bound(data)
               ? reshape(bound(data, ov::element::f32, carrier_shape(descriptor)), descriptor.shape)
               : as_floats(widened(operand));
  return output;
}

Output Lowering::weights(Operand operand) {
  if (!graph().constant_behind(operand)) return floats(operand);
  Output& output = facts_[operand.index].weights;
  if (output.get_node() == nullptr)
    output = plain_constant(graph(), operand, graph()[operand].shape);
  return output;
}

bool Lowering::is_behind_product(Operand operand) const {
  return facts_[operand.index].product && use_counts_[operand.index] == 1;
}

void Lowering::mark_as_product() {
  std::uint32_t origin = node_->origin;
  for_each_source(*node_, [&](Operand source) {
    if (is_product(node_->op) || !is_behind_product(source)) return;
    origin = facts_[source.index].product.value_or(origin);
  });
  facts_[node_->first_output].product = origin;
}

void Lowering::mark_as_bounded_below() { facts_[node_->output().index].bounded_below = true; }

}  // namespace webnn
