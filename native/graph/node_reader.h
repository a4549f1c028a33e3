#pragma once

#include <optional>
#include <type_traits>

#include "graph/schema.h"
#include "graph/size.h"

namespace webnn {

// An operand as an operator's struct holds it.
struct Argument : Descriptor {
  Operand operand;
  std::string_view name;
  Symbols* symbols = nullptr;

  Size size(std::int64_t axis) const { return Size::of(shape[axis], symbols); }
  Sizes sizes() const { return Sizes::of(shape, symbols); }
};

using CountOrSizes = std::variant<std::int64_t, Sizes>;

// Hands out a node's attributes in order, as the types of its operator's struct.
class NodeReader {
 public:
  NodeReader(const Graph& graph, const Node& node) : graph_(&graph), node_(&node) {}

  Op op() const { return node_->op; }

  template <class Field>
  Field next() {
    Field field{};
    read(field);
    ++position_;
    return field;
  }

 private:
  const Attribute& attribute() const { return node_->attributes[position_]; }
  Argument argument(Operand operand) const {
    return {(*graph_)[operand], operand, operator_of(op()).signature.parameters[position_].name,
            symbols()};
  }
  Symbols* symbols() const { return graph_->symbols.get(); }

  template <class Field>
  void read(Field& field) const {
    if constexpr (std::is_enum_v<Field>) {
      field = static_cast<Field>(std::get<std::int64_t>(attribute()));
    } else {
      field = std::get<Field>(attribute());
    }
  }
  template <class Field>
  void read(std::optional<Field>& field) const {
    if (!std::holds_alternative<std::monostate>(attribute())) read(field.emplace());
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void read(std::vector<Enum>& field) const {
    for (const auto index : std::get<Integers>(attribute()))
      field.push_back(static_cast<Enum>(index));
  }
  void read(Argument& field) const { field = argument(std::get<Operand>(attribute())); }
  void read(std::vector<Argument>& field) const {
    for (const Operand operand : std::get<std::vector<Operand>>(attribute())) {
      field.push_back(argument(operand));
    }
  }
  void read(Size& field) const { field = Size::of(std::get<std::int64_t>(attribute()), symbols()); }
  void read(Sizes& field) const { field = Sizes::of(std::get<Integers>(attribute()), symbols()); }
  void read(CountOrSizes& field) const {
    if (std::holds_alternative<Integers>(attribute())) {
      read(field.emplace<Sizes>());
    } else {
      field = std::get<std::int64_t>(attribute());
    }
  }

  const Graph* graph_;
  const Node* node_;
  std::size_t position_ = 0;
};

}  // namespace webnn
