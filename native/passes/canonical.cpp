#include "passes/canonical.h"

#include <algorithm>
#include <limits>
#include <map>

#include "graph/reinference.h"

namespace webnn {
namespace {

constexpr std::uint32_t kAbsent = std::numeric_limits<std::uint32_t>::max();

// Writes values so that different sequences of them never give the same bytes.
class Encoder {
 public:
  template <class Plain>
    requires std::is_scalar_v<Plain> || std::same_as<Plain, Digest>
  void add(const Plain& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void add(std::monostate /*absent*/) {}
  // Sources are for the caller to add, in whatever way it tells them apart.
  void add(Operand /*source*/) {}
  template <class Item>
  void add(const std::vector<Item>& list) {
    add(list.size());
    for (const Item& item : list) add(item);
  }
  template <class... Alternatives>
  void add(const std::variant<Alternatives...>& choice) {
    add(choice.index());
    std::visit([this](const auto& held) { this->add(held); }, choice);
  }
  void add(const Graph& graph, const Node& node) {
    add(node.op);
    add(node.attributes);
    add(node.measures.size());
    if (node.constant) add(node.constant->digest());
    if (node.op == Op::Input || node.op == Op::Constant) {
      add(graph[node.output()].type);
      add(graph[node.output()].shape);
    }
  }
  void add_text(std::string_view text) { bytes_ += text; }

  Digest finish() {
    const Digest digest = digest_of(std::as_bytes(std::span(bytes_)));
    bytes_.clear();
    return digest;
  }

 private:
  std::string bytes_;
};

// Depth first from the outputs, each node after its sources.
std::vector<std::uint32_t> needed_nodes(const Graph& graph) {
  // Following edges through the nodes themselves would wait for memory at every step.
  std::vector<std::uint32_t> sources;
  std::vector<std::size_t> starts{0};
  const auto add_source = [&](Operand source) {
    sources.push_back(graph.values[source.index].node);
  };
  for (const Node& node : graph.nodes) {
    for_each_source(node, add_source);
    starts.push_back(sources.size());
  }
  // The outputs are the sources of one more node, where the walk begins.
  std::ranges::for_each(graph.outputs, add_source);
  starts.push_back(sources.size());

  std::vector<std::uint32_t> order;
  std::vector<std::size_t> next = starts;
  std::vector<bool> entered(graph.nodes.size());
  for (std::vector path{static_cast<std::uint32_t>(graph.nodes.size())}; !path.empty();) {
    const std::uint32_t node = path.back();
    if (next[node] == starts[node + 1]) {
      path.pop_back();
      if (!path.empty()) order.push_back(node);
    } else if (const std::uint32_t source = sources[next[node]++]; !entered[source]) {
      entered[source] = true;
      path.push_back(source);
    }
  }
  return order;
}

// Moves the nodes in `order` to a new graph. `places` receives where each old value went.
Graph reordered(Graph& graph, const std::vector<std::uint32_t>& order,
                std::vector<Operand>& places) {
  Graph result;
  result.symbols = graph.symbols;
  result.nodes.reserve(order.size());
  result.values.reserve(graph.values.size());
  places.assign(graph.values.size(), {kAbsent});
  for (const std::uint32_t index : order) {
    Node& node = graph.nodes[index];
    if (places[node.first_output].index != kAbsent) continue;
    for_each_source(node, [&](Operand& source) { source = places[source.index]; });
    const auto first = static_cast<std::uint32_t>(result.values.size());
    for (std::uint32_t i = 0; i < node.output_count; ++i) {
      places[node.output(i).index] = {first + i};
      result.values.push_back({std::move(graph.values[node.output(i).index].descriptor),
                               static_cast<std::uint32_t>(result.nodes.size())});
    }
    result.nodes.emplace_back(std::move(node)).first_output = first;
  }
  for (const Operand output : graph.outputs) result.outputs.push_back(places[output.index]);
  return result;
}

// The positions of the outputs, ordered by what each computes.
std::vector<std::size_t> output_order(const Graph& graph) {
  std::vector<std::size_t> order(graph.outputs.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
  if (order.size() == 1) return order;
  std::vector<Digest> formulas;
  formulas.reserve(graph.nodes.size());
  const auto formula = [&](Operand operand) {
    return std::pair(formulas[graph.values[operand.index].node],
                     operand.index - graph.producer(operand).first_output);
  };
  Encoder encoder;
  for (const Node& node : graph.nodes) {
    encoder.add(graph, node);
    for_each_source(node, [&](Operand source) {
      encoder.add(formula(source).first);
      encoder.add(formula(source).second);
    });
    formulas.push_back(encoder.finish());
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return formula(graph.outputs[i]); });
  return order;
}

}  // namespace

Graph pruned(Graph graph) {
  std::vector<std::uint32_t> order = needed_nodes(graph);
  for (const Operand input : graph.inputs) order.push_back(graph.values[input.index].node);
  std::vector<Operand> places;
  Graph result = reordered(graph, order, places);
  for (const Operand input : graph.inputs) result.inputs.push_back(places[input.index]);
  return result;
}

Graph without_duplicates(Graph graph) {
  std::vector<Operand> places(graph.values.size());
  const auto follow = [&](Operand& source) { source = places[source.index]; };
  std::map<Digest, std::uint32_t> firsts;
  Encoder encoder;
  for (Node& node : graph.nodes) {
    for_each_source(node, follow);
    encoder.add(graph, node);
    for_each_source(node, [&](Operand source) { encoder.add(source.index); });
    if (node.op == Op::Input) encoder.add(node.first_output);
    const std::uint32_t first =
        firsts.try_emplace(encoder.finish(), node.first_output).first->second;
    for (std::uint32_t i = 0; i < node.output_count; ++i)
      places[node.output(i).index] = {first + i};
  }
  std::ranges::for_each(graph.outputs, follow);
  return firsts.size() < graph.nodes.size() ? pruned(std::move(graph)) : std::move(graph);
}

NamedGraph canonical(NamedGraph named) {
  Graph& graph = named.graph;
  std::vector<std::size_t> positions(graph.outputs.size());
  std::vector<Operand> outputs;
  for (const std::size_t old_position : output_order(graph)) {
    positions[old_position] = outputs.size();
    outputs.push_back(graph.outputs[old_position]);
  }
  graph.outputs = std::move(outputs);

  std::vector<Operand> places;
  Graph sorted = reordered(graph, needed_nodes(graph), places);
  std::vector<std::size_t> input_positions(sorted.values.size());
  for (std::uint32_t index = 0; Node& node : sorted.nodes) {
    node.origin = index++;
    if (node.op != Op::Input) continue;
    input_positions[node.first_output] = sorted.inputs.size();
    sorted.inputs.push_back(node.output());
  }
  if (sorted.symbols) renew_symbols(sorted);

  NamedGraph result{{}, Ports("input", sorted.symbols), Ports("output", sorted.symbols)};
  for (const Port& port : named.outputs.list()) {
    const std::size_t position = positions[port.position];
    result.outputs.add({port.name, sorted[sorted.outputs[position]], position});
  }
  for (const Port& port : named.inputs.list()) {
    const Operand place = places[graph.inputs[port.position].index];
    if (place.index != kAbsent)
      result.inputs.add({port.name, sorted[place], input_positions[place.index]});
  }
  result.graph = std::move(sorted);
  for (const Port& port : named.inputs.list()) result.inputs.add_unneeded(port.name);
  return result;
}

Digest structural_key(const Graph& graph, std::string_view environment) {
  Encoder encoder;
  const auto add_source = [&](Operand source) { encoder.add(source.index); };
  encoder.add(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    encoder.add(graph, node);
    for_each_source(node, add_source);
  }
  encoder.add(graph.outputs.size());
  std::ranges::for_each(graph.outputs, add_source);
  encoder.add_text(environment);
  return encoder.finish();
}

}  // namespace webnn
