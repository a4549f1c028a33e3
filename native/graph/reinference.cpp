#include "graph/reinference.h"

#include <utility>

#include "graph/infer.h"
#include "graph/symbols.h"

namespace webnn {
namespace {

// From the descriptors that the inputs have now.
void infer_again(Graph& graph) {
  ShapeValues values;
  for (Node& node : graph.nodes) {
    if (node.op == Op::Input || node.op == Op::Constant) continue;
    for (const Measure& measure : node.measures) {
      Attribute& attribute = node.attributes[measure.attribute];
      auto* list = std::get_if<Integers>(&attribute);
      (list != nullptr ? (*list)[measure.position] : std::get<std::int64_t>(attribute)) =
          graph[measure.operand].shape[measure.axis];
    }
    try {
      Results results = admit(graph, node, values);
      for (std::uint32_t i = 0; i < node.output_count; ++i)
        graph.values[node.output(i).index].descriptor = std::move(results[i]);
    } catch (const Error&) {
      rethrow_within(call_name(operator_of(node.op).name, node.label));
    }
  }
}

}  // namespace

void renew_symbols(Graph& graph) {
  const auto old = std::exchange(graph.symbols, std::make_shared<Symbols>());
  for (const Operand input : graph.inputs) {
    for (std::int64_t& dimension : graph.values[input.index].descriptor.shape) {
      if (is_symbol(dimension)) dimension = graph.symbols->declare(old->name_of(dimension));
    }
  }
  for (const Operand input : graph.inputs) graph.symbols->admit(graph[input]);
  if (graph.symbols->named_count() == 0) graph.symbols = nullptr;
  infer_again(graph);
}

void require_valid_at(Graph graph, const std::vector<Shape>& input_shapes) {
  graph.symbols = nullptr;
  for (std::size_t i = 0; i < input_shapes.size(); ++i)
    graph.values[graph.inputs[i].index].descriptor.shape = input_shapes[i];
  infer_again(graph);
}

}  // namespace webnn
