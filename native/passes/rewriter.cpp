#include "passes/rewriter.h"

#include <algorithm>
#include <cmath>

#include "graph/infer.h"
#include "passes/canonical.h"

namespace webnn {

Graph Rewriter::apply(Graph graph, const Rule& rule) {
  Rewriter copy;
  copy.graph_.symbols = graph.symbols;
  const std::vector<std::uint32_t> use_counts = graph.use_counts();
  std::vector<Operand> places(graph.values.size());
  bool changed = false;
  for (Node& node : graph.nodes) {
    const std::uint32_t first = node.first_output;
    const std::uint32_t count = node.output_count;
    for_each_source(node, [&](Operand& source) { source = places[source.index]; });
    copy.origin_ = node.origin;
    auto results = graph.results_of(node);
    const Operand value = copy.append(std::move(node), std::move(results));
    const Operand place = rule(copy, value).value_or(value);
    changed = changed || place != value;
    for (std::uint32_t i = 0; i < count; ++i) {
      places[first + i] = {place.index + i};
      // An older value that takes a node's place loses that node as a reader.
      copy.use_counts_[place.index + i] +=
          use_counts[first + i] - (place.index < value.index ? 1 : 0);
    }
  }
  for (const Operand input : graph.inputs) copy.graph_.inputs.push_back(places[input.index]);
  for (const Operand output : graph.outputs) copy.graph_.outputs.push_back(places[output.index]);
  return changed ? pruned(std::move(copy.graph_)) : std::move(copy.graph_);
}

std::vector<std::pair<Operand, Operand>> Rewriter::either_way(Operand operand, Op op) const {
  if (this->op(operand) != op) return {};
  const auto& attributes = graph_.producer(operand).attributes;
  const auto a = std::get<Operand>(attributes[0]);
  const auto b = std::get<Operand>(attributes[1]);
  return {{a, b}, {b, a}};
}

bool Rewriter::is_about(Operand operand, double value) const {
  const auto found = graph_.scalar(operand);
  const double unit = graph_[operand].type == DataType::Float16 ? 0x1p-10 : 0x1p-23;
  return found && std::abs(*found - value) <= unit * std::abs(value);
}

bool Rewriter::are_as_large(const Shape& a, const Shape& b) const {
  return have_equal_elements({{}, a}, {{}, b}, graph_.symbols.get());
}

Operand Rewriter::behind_views(Operand operand) const {
  while (is_view(op(operand))) operand = first_source(graph_.producer(operand));
  return operand;
}

Operand Rewriter::append(Node node, std::vector<Descriptor> results) {
  const Operand value = graph_.append(std::move(node), std::move(results));
  use_counts_.resize(graph_.values.size());
  return value;
}

Operand Rewriter::add(Op op, std::vector<Attribute> attributes) {
  const auto& parameters = operator_of(op).signature.parameters;
  while (attributes.size() < parameters.size())
    attributes.push_back(parameters[attributes.size()].fallback);
  Node node{.op = op, .attributes = std::move(attributes), .origin = origin_};
  Results results = infer(graph_, node);
  return append(std::move(node), std::move(results));
}

Operand Rewriter::repeat(Operand operand,
                         const std::vector<std::pair<std::string_view, Attribute>>& changes) {
  Node node = graph_.producer(operand);
  const auto& parameters = operator_of(node.op).signature.parameters;
  for (const auto& [name, attribute] : changes) {
    node.attributes.at(std::ranges::find(parameters, name, &Parameter::name) - parameters.begin()) =
        attribute;
  }
  Results results = infer(graph_, node);
  return append(std::move(node), std::move(results));
}

Operand Rewriter::repeat(Operand operand, const std::function<Operand(Operand)>& change) {
  Node node = graph_.producer(operand);
  for_each_source(node, [&](Operand& source) { source = change(source); });
  Results results = infer(graph_, node);
  return append(std::move(node), std::move(results));
}

Operand Rewriter::expand(Operand operand, const Shape& shape) {
  return graph_[operand].shape == shape ? operand : add(Op::Expand, {operand, shape});
}

Operand Rewriter::cast(Operand operand, DataType type) {
  return graph_[operand].type == type ? operand
                                      : add(Op::Cast, {operand, static_cast<std::int64_t>(type)});
}

Operand Rewriter::constant(const Descriptor& descriptor, SharedConstant data) {
  return append({.op = Op::Constant, .constant = std::move(data), .origin = origin_}, {descriptor});
}

Operand Rewriter::scalar(const Number& value, DataType type) {
  return constant({type, {}}, scalar_constant(value, type));
}

Operand Rewriter::reshape(Operand operand, const Shape& shape) {
  return graph_[operand].shape == shape ? operand : add(Op::Reshape, {operand, shape});
}

}  // namespace webnn
