#include "graph/infer.h"

#include <algorithm>
#include <utility>

#include "graph/shorthands.h"
#include "graph/symbols.h"

namespace webnn {
namespace {

void require_within(const Graph& graph, const Descriptor& found, std::string_view name,
                    const TensorLimits& limits) {
  if (std::ranges::find(limits.types, found.type) == limits.types.end()) {
    std::string allowed;
    for (const DataType type : limits.types) allowed += text(allowed.empty() ? "" : ", ", type);
    fail(ErrorKind::Type, "the data type of ", name, " must be ",
         limits.types.size() > 1 ? "one of " : "", allowed, "; found ", found.type);
  }
  if (found.rank() < limits.min_rank || found.rank() > limits.max_rank) {
    fail(ErrorKind::Type, "the rank of ", name, " must be ", limits.min_rank,
         limits.max_rank > limits.min_rank ? text(" to ", limits.max_rank) : "", "; found ",
         found.rank(), " (shape ", Sizes::of(found.shape, graph.symbols.get()), ")");
  }
}

void require_table_limits(const Graph& graph, const Node& node) {
  const auto& parameters = operator_of(node.op).signature.parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    if (const auto* operands = std::get_if<std::vector<Operand>>(&node.attributes[i])) {
      for (const Operand item : *operands)
        require_within(graph, graph[item], parameter.name, parameter.limits);
    }
    const auto* operand = std::get_if<Operand>(&node.attributes[i]);
    if (operand == nullptr) continue;
    if (const auto peer = parameter.same_type_as) {
      const DataType expected = graph[std::get<Operand>(node.attributes[*peer])].type;
      require(graph[*operand].type == expected, "the data type of ", parameter.name, " must be ",
              expected, ", like that of ", parameters[*peer].name, "; found ",
              graph[*operand].type);
    }
    require_within(graph, graph[*operand], parameter.name, parameter.limits);
  }
}

Results results_of(const Graph& graph, const Node& node) {
  Results results = ops::visit({graph, node}, [](const auto& op) { return infer(op); });
  const auto& outputs = operator_of(node.op).signature.outputs;
  for (std::size_t i = 0; i < results.size(); ++i) {
    require_possible(results[i], "the result", graph.symbols.get());
    require_within(graph, results[i], "the result",
                   outputs[std::min(i, outputs.size() - 1)].limits);
  }
  return results;
}

}  // namespace

void require_possible(const Descriptor& descriptor, std::string_view subject, Symbols* symbols) {
  if (is_fixed(descriptor.shape)) return descriptor.validate_operand(subject);
  Descriptor smallest = descriptor;
  std::ranges::replace_if(smallest.shape, is_symbol, 1);
  try {
    smallest.validate_operand(subject);
  } catch (const Error& error) {
    fail(ErrorKind::Type, "no sizes suit ", text_of(descriptor, symbols), ": at 1, ", error.what());
  }
}

Results infer(const Graph& graph, const Node& node) {
  require_table_limits(graph, node);
  return results_of(graph, node);
}

Results admit(const Graph& graph, const Node& node, ShapeValues& values) {
  Symbols* symbols = graph.symbols.get();
  if (symbols != nullptr) symbols->drop_demands();
  require_table_limits(graph, node);
  const auto spelled =
      is_shorthand(node.op) ? std::optional(spelled_out(graph, node, values)) : std::nullopt;
  Results results = results_of(graph, spelled ? *spelled : node);
  if (symbols == nullptr) return results;
  symbols->keep_demands();
  for (const Descriptor& result : results) symbols->admit(result);
  // A start or a padding is no operand's dimension, but must not overflow on the way either.
  for (const Attribute& attribute : (spelled ? *spelled : node).attributes) {
    const auto* sizes = std::get_if<Integers>(&attribute);
    if (sizes == nullptr) continue;
    for (const std::int64_t size : *sizes) symbols->admit({DataType::Uint8, {size}});
  }
  return results;
}

void require_shape(const Argument& argument, const Sizes& expected) {
  const Sizes found = argument.sizes();
  require(found == expected, "the shape of ", argument.name, " must be ", expected, "; found ",
          found);
}

void require_shape(const std::optional<Argument>& argument, const Sizes& expected) {
  if (argument) require_shape(*argument, expected);
}

void require_axis(std::int64_t axis, const Argument& input) {
  require(axis < input.rank(), "axis must be less than ", input.rank(), ", the rank of ",
          input.name, "; found ", axis);
}

void require_distinct_axes(std::string_view name, const Integers& axes, const Argument& input) {
  std::array<bool, kMaxRank> seen{};
  for (const std::int64_t axis : axes) {
    require(axis < input.rank(), "each of ", name, " must be less than ", input.rank(),
            ", the rank of ", input.name, "; found ", axes);
    require(!std::exchange(seen.at(axis), true), name, " must not repeat an axis; found ", axes);
  }
}

void require_length(std::string_view name, std::size_t found, std::size_t expected) {
  require(found == expected, "the length of ", name, " must be ", expected, "; found ", found);
}

void require_positive(std::string_view name, const Integers& list, std::size_t length) {
  require_length(name, list.size(), length);
  require(std::ranges::count(list, 0) == 0, "each of ", name, " must be at least 1; found ", list);
}

Shape require_broadcast(const Argument& a, const Argument& b) {
  // Most often one shape is the end of the other.
  const auto& [shorter, longer] = std::minmax(
      a.shape, b.shape, [](const Shape& x, const Shape& y) { return x.size() < y.size(); });
  if (std::equal(shorter.rbegin(), shorter.rend(), longer.rbegin())) return longer;
  if (const auto sizes = broadcast(a.sizes(), b.sizes())) return sizes->shape();
  fail(ErrorKind::Type, "the shapes of ", a.name, " and ", b.name,
       " must broadcast together; found ", a.sizes(), " and ", b.sizes());
}

}  // namespace webnn
