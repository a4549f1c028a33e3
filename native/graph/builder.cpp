#include "graph/builder.h"

#include <algorithm>
#include <atomic>

#include "graph/infer.h"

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

}  // namespace

std::string call_name(std::string_view method, std::string_view label) {
  return label.empty() ? printable(method) : text(method, " [", printable(label), "]");
}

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

Attribute Builder::convert(const Given& given, const Parameter& parameter) {
  if (given.absent() && parameter.is_option) return parameter.fallback;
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
    added.push_back(
        {{serial_ << OperandId::kIndexBits | (graph.values.size() + added.size())}, result});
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
  const NewOperand added = append({.op = Op::Input}, {to_descriptor(type, shape)}).front();
  latest_inputs_[name] = added.id.operand().index;
  unused_inputs_.insert(added.id.operand().index);
  named_.inputs.add({name, added.descriptor, named_.graph.inputs.size()});
  named_.graph.inputs.push_back(added.id.operand());
  return added;
}

NewOperand Builder::constant(const Descriptor& descriptor, SharedConstant data) {
  return append({.op = Op::Constant, .constant = std::move(data)}, {descriptor}).front();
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
    node.attributes.push_back(convert(values[i], parameters[i]));
  }
  Results results = infer(named_.graph, node);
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
  named_.outputs = std::move(ports);
  named_.graph.outputs = std::move(operands);
  return std::exchange(named_, {});
}

}  // namespace webnn
