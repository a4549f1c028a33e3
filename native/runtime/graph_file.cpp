#include "runtime/graph_file.h"

#include <algorithm>
#include <boost/json/src.hpp>
#include <cmath>

#include "base/error.h"
#include "graph/symbols.h"

namespace webnn {
namespace {

namespace json = boost::json;

// The earliest that has all which the graph uses, so that older releases read what they can.
std::string_view format_version(const Graph& graph) {
  const auto is_new = [](const Node& node) {
    return operator_of(node.op).signature.proposed || !node.measures.empty();
  };
  return graph.symbols || std::ranges::any_of(graph.nodes, is_new) ? "2" : "1";
}

Bytes bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

class Writer {
 public:
  explicit Writer(const NamedGraph& named)
      : graph_(&named.graph), numbers_(named.graph.values.size()) {
    // Inputs come first, in the order in which they were declared.
    for (const Port& port : named.inputs.list()) {
      add(graph_->producer(graph_->inputs[port.position]), {{"name", port.name}});
    }
    for (const std::string& name : named.inputs.unneeded()) unneeded_inputs_.emplace_back(name);
    for (const Node& node : graph_->nodes) {
      if (node.op == Op::Constant) {
        constants_.push_back(&node);
        add(node, {{"tensor", tensor_name(node)},
                   {"checksum", checksum_of(node.constant->bytes()->bytes())}});
      } else if (node.op != Op::Input) {
        add(node, call(node));
      }
    }
    for (const Port& port : named.outputs.list()) {
      outputs_.push_back(json::object{{"name", port.name},
                                      {"operand", numbers_[graph_->outputs[port.position].index]}});
    }
    // Wider elements first, so that every tensor is aligned.
    std::ranges::stable_sort(constants_, std::greater{}, [&](const Node* node) {
      return bits_of((*graph_)[node->output()].type);
    });
  }

  void write(const std::function<void(Bytes)>& sink, std::size_t most_header_bytes) const {
    std::string text = json::serialize(header());
    text.append((8 - text.size() % 8) % 8, ' ');
    const std::uint64_t length = text.size();
    require(length <= most_header_bytes,
            "the graph's operators, names and labels take a header of ", length,
            " bytes; the limit is ", most_header_bytes);
    sink(std::as_bytes(std::span(&length, 1)));
    sink(bytes_of(text));
    for (const Node* node : constants_) sink(node->constant->bytes()->bytes());
  }

 private:
  static std::string tensor_name(const Node& node) { return text("constant", node.origin); }

  void add(const Node& node, const json::object& members) {
    json::object entry{{"op", operator_of(node.op).name}};
    if (node.op == Op::Input || node.op == Op::Constant) {
      entry["dataType"] = name_of((*graph_)[node.output()].type);
      json::array& shape = entry["shape"].emplace_array();
      for (const std::int64_t size : (*graph_)[node.output()].shape)
        shape.push_back(is_symbol(size) ? json::value(graph_->symbols->name_of(size))
                                        : json::value(size));
    }
    entry.insert(members.begin(), members.end());
    nodes_.push_back(std::move(entry));
    for (std::uint32_t i = 0; i < node.output_count; ++i) numbers_[node.output(i).index] = count_++;
  }

  json::object call(const Node& node) const {
    json::array arguments;
    json::object options;
    const auto& parameters = operator_of(node.op).signature.parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (std::holds_alternative<std::monostate>(node.attributes[i])) continue;
      json::value value = std::visit([&](const auto& held) { return encode(held, parameters[i]); },
                                     node.attributes[i]);
      for (const Measure& measure : node.measures) {
        if (measure.attribute != i) continue;
        (value.is_array() ? value.get_array()[measure.position] : value) =
            json::object{{"operand", numbers_[measure.operand.index]}, {"axis", measure.axis}};
      }
      if (parameters[i].is_option) {
        options[parameters[i].name] = std::move(value);
      } else {
        arguments.push_back(std::move(value));
      }
    }
    if (!node.label.empty()) options["label"] = node.label;
    return {{"arguments", std::move(arguments)}, {"options", std::move(options)}};
  }

  template <class Held>
  json::value encode(const Held& held, const Parameter& parameter) const {
    if constexpr (std::same_as<Held, Operand>) {
      return json::object{{"operand", numbers_[held.index]}};
    } else if constexpr (std::same_as<Held, Number>) {
      if (!std::holds_alternative<double>(held)) return json::object{{"bigint", to_string(held)}};
      if (!std::isfinite(to_double(held))) return json::object{{"number", to_string(held)}};
      return to_double(held);
    } else if constexpr (std::same_as<Held, std::int64_t>) {
      return parameter.choices.empty() ? json::value(held) : json::value(parameter.choices[held]);
    } else if constexpr (std::ranges::range<Held>) {
      json::array list;
      for (const auto& item : held) list.push_back(encode(item, parameter));
      return list;
    } else {
      return json::value_from(held);
    }
  }

  json::object header() const {
    // In the order of DataType.
    static constexpr std::array kTypes{"F32", "F16", "I32", "U32", "I64",
                                       "U64", "I8",  "U8",  "U8",  "U8"};
    json::object description{{"nodes", nodes_}, {"outputs", outputs_}};
    // Not nodes, whose names could clash with the inputs of the builder that loads them.
    if (!unneeded_inputs_.empty()) description["unneededInputs"] = unneeded_inputs_;
    const std::string graph = json::serialize(description);
    json::object header;
    header["__metadata__"] = {{"format", "webnn-graph"},
                              {"version", format_version(*graph_)},
                              {"graph", graph},
                              {"checksum", std::to_string(checksum_of(bytes_of(graph)))}};
    std::size_t offset = 0;
    for (const Node* node : constants_) {
      const Descriptor& tensor = (*graph_)[node->output()];
      const Shape shape =
          is_packed(tensor.type) ? Shape{static_cast<std::int64_t>(tensor.bytes())} : tensor.shape;
      header[tensor_name(*node)] = {{"dtype", kTypes.at(static_cast<std::size_t>(tensor.type))},
                                    {"shape", json::value_from(shape)},
                                    {"data_offsets", {offset, offset + tensor.bytes()}}};
      offset += tensor.bytes();
    }
    return header;
  }

  const Graph* graph_;
  // Each value's number in the file.
  std::vector<std::uint32_t> numbers_;
  std::uint32_t count_ = 0;
  json::array nodes_;
  json::array outputs_;
  json::array unneeded_inputs_;
  std::vector<const Node*> constants_;
};

}  // namespace

void write_graph_file(const NamedGraph& named, const std::function<void(Bytes)>& sink,
                      std::size_t most_header_bytes) {
  Writer(named).write(sink, most_header_bytes);
}

}  // namespace webnn
