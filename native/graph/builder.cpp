#include "graph/builder.h"

#include <algorithm>
#include <atomic>

#include "graph/constant_pool.h"
#include "graph/infer.h"
#include "graph/symbols.h"

namespace webnn {
namespace {

std::uint64_t next_serial() {
  // Operand ids must fit a double.
  constexpr std::uint64_t kSerials = std::uint64_t{1} << (53 - OperandId::kIndexBits);
  static std::atomic<std::uint64_t> count{0};
  return count++ % kSerials;
}

const Operator& find_operator(std::string_view name) {
  const auto found = std::ranges::find(operators(), name, &Operator::name);
  require(found != operators().end() && !found->signature.internal, "no such operator");
  return *found;
}

[[noreturn]] void reject_name(const std::string& name) {
  fail(ErrorKind::Type, "the name ", quote(name), " is taken by another input");
}

void require_distinct_inputs(const NamedGraph& named, const std::vector<Operand>& outputs) {
  const Graph& graph = named.graph;
  std::vector<bool> needed(graph.nodes.size());
  const auto need = [&](Operand operand) { needed[graph.values[operand.index].node] = true; };
  std::ranges::for_each(outputs, need);
  for (std::size_t i = graph.nodes.size(); i-- > 0;) {
    if (needed[i]) for_each_source(graph.nodes[i], need);
  }
  std::unordered_set<std::string> names;
  for (const Port& port : named.inputs.list()) {
    const bool is_needed = needed[graph.values[graph.inputs[port.position].index].node];
    if (is_needed && !names.insert(port.name).second) reject_name(port.name);
  }
}

// The standard has no empty operands. They arise only from sizes that are named or computed.
void require_no_zeros(const Graph& graph, const Node& node) {
  const auto& parameters = operator_of(node.op).signature.parameters;
  const auto refuse_zeros = [&](std::size_t position) {
    const auto* sizes = std::get_if<Integers>(&node.attributes[position]);
    if (sizes == nullptr || !node.measures.empty() || !graph[first_source(node)].is_ordinary())
      return;
    if (!parameters[position].takes_names)
      return require_positive(parameters[position].name, *sizes, sizes->size());
    if (std::ranges::count(*sizes, 0) > 0) Descriptor{{}, *sizes}.validate("the result");
  };
  if (node.op == Op::Reshape || node.op == Op::Expand || node.op == Op::Tile ||
      node.op == Op::Split)
    refuse_zeros(1);
  if (node.op == Op::Slice) refuse_zeros(2);
  if (node.op == Op::Resample2d) refuse_zeros(3);
}

}  // namespace

Builder::Builder() : serial_(next_serial()) {}

void Builder::require_unspent() const {
  if (spent_) fail(ErrorKind::InvalidState, "this builder has built its graph; make a new one");
}

Operand Builder::own(const Given& given, std::string_view name) {
  const OperandId id = expect<OperandId>(given, name, "an MLOperand");
  require(id.builder() == serial_ && id.operand().index < named_.graph.values.size(), name,
          " must be an operand of this builder; found one of another");
  unused_inputs_.erase(id.operand().index);
  return id.operand();
}

std::int64_t Builder::declare_dimension(const Given& given) {
  const auto* name = std::get_if<std::string>(&given.value);
  if (name == nullptr) return to_uint(given, "each of shape");
  std::shared_ptr<Symbols>& symbols = named_.graph.symbols;
  if (!symbols) symbols = std::make_shared<Symbols>();
  return symbols->declare(*name);
}

// For the attribute that the node gets next.
std::int64_t Builder::find_dimension(const Given& given, std::string_view name, Node& node,
                                     std::size_t position) {
  const Graph& graph = named_.graph;
  const auto* word = std::get_if<std::string>(&given.value);
  if (word == nullptr || !graph.symbols) return to_uint(given, name);
  const auto bearer = bearers_.find(graph.symbols->find(*word).value_or(0));
  if (bearer == bearers_.end())
    reject(given, name, "a size, or the name of an operand's dimension");
  const std::int64_t dimension = bearer->first;
  // The node's own input is needed anyway.
  const bool is_own = std::ranges::count(graph[first_source(node)].shape, dimension) > 0;
  const Operand operand = is_own ? first_source(node) : bearer->second;
  const Shape& shape = graph[operand].shape;
  node.measures.push_back(
      {operand, static_cast<std::uint32_t>(std::ranges::find(shape, dimension) - shape.begin()),
       static_cast<std::uint32_t>(node.attributes.size()), static_cast<std::uint32_t>(position)});
  return dimension;
}

Attribute Builder::convert(const Given& given, const Parameter& parameter, Node& node) {
  if (given.absent() && parameter.is_option) return parameter.fallback;
  if (parameter.takes_names) {
    if (parameter.kind == Kind::Uint) return find_dimension(given, parameter.name, node, 0);
    const std::string item_name = "each of " + std::string(parameter.name);
    Integers sizes;
    for (const Given& item : expect<Given::List>(given, parameter.name, "a list"))
      sizes.push_back(find_dimension(item, item_name, node, sizes.size()));
    return sizes;
  }
  if (parameter.kind == Kind::Operand) return own(given, parameter.name);
  if (parameter.kind != Kind::Operands) return to_attribute(given, parameter);
  std::vector<Operand> operands;
  for (const Given& item : expect<Given::List>(given, parameter.name, "a list")) {
    operands.push_back(own(item, "each of " + std::string(parameter.name)));
  }
  return operands;
}

std::vector<NewOperand> Builder::append(Node node, std::vector<Descriptor> results) {
  Graph& graph = named_.graph;
  require(graph.values.size() + results.size() <= kMaxOperands, "a graph holds at most ",
          kMaxOperands, " operands");
  std::vector<NewOperand> added;
  added.reserve(results.size());
  for (const Descriptor& result : results) {
    const Operand operand{static_cast<std::uint32_t>(graph.values.size() + added.size())};
    added.push_back(
        {{serial_ << OperandId::kIndexBits | operand.index}, result, graph.symbols.get()});
    for (const std::int64_t dimension : result.shape) {
      if (!is_symbol(dimension)) continue;
      // Measuring an input that nothing else reads would make the graph need it.
      Operand& bearer = bearers_.try_emplace(dimension, operand).first->second;
      if (node.op != Op::Input && unused_inputs_.contains(bearer.index)) bearer = operand;
    }
  }
  graph.append(std::move(node), std::move(results));
  return added;
}

NewOperand Builder::input(const std::string& name, const Given& type, const Given& shape) {
  require(!name.empty(), "the name must not be empty");
  // Browsers let a builder go on to another trial graph with the same names. Two inputs of one name
  // that the outputs need are caught by finish().
  const auto earlier = latest_inputs_.find(name);
  if (earlier != latest_inputs_.end() && unused_inputs_.contains(earlier->second))
    reject_name(name);
  Descriptor descriptor = to_descriptor(type, {Given::List{}});
  for (const Given& item : expect<Given::List>(shape, "shape", "a list"))
    descriptor.shape.push_back(declare_dimension(item));
  if (is_fixed(descriptor.shape)) descriptor.validate("the tensor");
  require(!descriptor.is_empty(), "each dimension must be from 1 to ", kMaxDimension,
          ", or a name; found 0");
  if (Symbols* symbols = named_.graph.symbols.get()) {
    require_possible(descriptor, "the tensor", symbols);
    symbols->drop_demands();
    symbols->admit(descriptor);
  }
  const NewOperand added = append({.op = Op::Input}, {descriptor}).front();
  latest_inputs_[name] = added.id.operand().index;
  unused_inputs_.insert(added.id.operand().index);
  named_.inputs.add({name, added.descriptor, named_.graph.inputs.size()});
  named_.graph.inputs.push_back(added.id.operand());
  return added;
}

NewOperand Builder::constant(const Descriptor& descriptor, const SharedConstant& data) {
  return append({.op = Op::Constant, .constant = pooled(data)}, {descriptor}).front();
}

NewOperand Builder::scalar(const Given& type, const Given& value) {
  const Descriptor descriptor = to_descriptor(type, {Given::List{}});
  return constant(descriptor,
                  scalar_constant(expect<Number>(value, "value", "a number"), descriptor.type));
}

std::vector<NewOperand> Builder::add(std::string_view operator_name, std::span<const Given> values,
                                     std::string label) {
  const Operator& called = find_operator(operator_name);
  const auto& parameters = called.signature.parameters;
  require_length("the arguments and options", values.size(), parameters.size());
  Node node{.op = called.op, .label = std::move(label)};
  node.attributes.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    node.attributes.push_back(convert(values[i], parameters[i], node));
  }
  require_no_zeros(named_.graph, node);
  Results results = admit(named_.graph, node, shape_values_);
  return append(std::move(node), std::move(results));
}

NamedGraph Builder::finish(const NamedOperands& outputs) {
  require(!outputs.empty(), "outputs must not be empty");
  Ports ports("output");
  std::vector<Operand> operands;
  for (const auto& [name, given] : outputs) {
    require(!name.empty(), "the name of an output must not be empty");
    const std::string subject = "output " + quote(name);
    const Operand operand = own(given, subject);
    const Op op = named_.graph.producer(operand).op;
    require(op != Op::Input && op != Op::Constant, subject,
            " must be the result of an operator; found ",
            op == Op::Input ? "an input" : "a constant", ", which identity() would make one");
    ports.add({name, named_.graph[operand], operands.size()});
    operands.push_back(operand);
  }
  if (latest_inputs_.size() < named_.inputs.size()) require_distinct_inputs(named_, operands);
  spent_ = true;
  shape_values_ = {};
  named_.outputs = std::move(ports);
  named_.graph.outputs = std::move(operands);
  return std::exchange(named_, {});
}

}  // namespace webnn
