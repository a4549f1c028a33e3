#include "graph/graph.h"

#include "base/error.h"

namespace webnn {

std::string call_name(std::string_view method, std::string_view label) {
  return label.empty() ? printable(method) : text(method, " [", printable(label), "]");
}

std::vector<Descriptor> Graph::results_of(const Node& node) const {
  std::vector<Descriptor> results;
  results.reserve(node.output_count);
  for (std::uint32_t i = 0; i < node.output_count; ++i) results.push_back((*this)[node.output(i)]);
  return results;
}

Operand Graph::append(Node node, std::vector<Descriptor> results) {
  node.first_output = static_cast<std::uint32_t>(values.size());
  node.output_count = static_cast<std::uint32_t>(results.size());
  for (Descriptor& result : results) {
    values.push_back({std::move(result), static_cast<std::uint32_t>(nodes.size())});
  }
  nodes.push_back(std::move(node));
  return nodes.back().output();
}

SharedConstant Graph::constant_behind(Operand operand) const {
  while (is_view(producer(operand).op)) operand = first_source(producer(operand));
  return producer(operand).constant;
}

std::optional<double> Graph::scalar(Operand operand) const {
  const Descriptor& descriptor = (*this)[operand];
  if (!is_float(descriptor.type) || !descriptor.is_single()) return std::nullopt;
  const SharedConstant constant = constant_behind(operand);
  if (!constant) return std::nullopt;
  const SharedBuffer bytes = constant->bytes();
  const std::byte* data = bytes->data();
  if (descriptor.type == DataType::Float32) return *reinterpret_cast<const float*>(data);
  return from_half(*reinterpret_cast<const std::uint16_t*>(data));
}

std::vector<std::uint32_t> Graph::use_counts() const {
  std::vector<std::uint32_t> counts(values.size());
  for (const Node& node : nodes)
    for_each_source(node, [&](Operand source) { ++counts[source.index]; });
  for (const Operand output : outputs) ++counts[output.index];
  return counts;
}

}  // namespace webnn
