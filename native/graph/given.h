#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "graph/schema.h"

namespace webnn {

// An operand as a binding knows it: its builder's serial number above its index.
struct OperandId {
  static constexpr int kIndexBits = 24;
  std::uint64_t value = 0;

  std::uint64_t builder() const { return value >> kIndexBits; }
  Operand operand() const { return {static_cast<std::uint32_t>(value % (1U << kIndexBits))}; }
};

// A value as the caller gave it. Bindings translate values; only the core judges them.
struct Given {
  // Anything that no parameter takes.
  struct Other {
    std::string description;
  };
  using List = std::vector<Given>;

  std::variant<std::monostate, bool, Number, std::string, OperandId, List, Other> value;

  bool absent() const { return std::holds_alternative<std::monostate>(value); }
};

// Each throws a TypeError that names the parameter, what it takes and what was found.
[[noreturn]] void reject(const Given& given, std::string_view name, std::string_view expected);
std::int64_t to_uint(const Given& given, std::string_view name);
std::size_t to_choice(const Given& given, std::string_view name,
                      std::span<const std::string_view> choices);
Descriptor to_descriptor(const Given& type, const Given& shape);
// For every kind but operands, which only their builder can judge.
Attribute to_attribute(const Given& given, const Parameter& parameter);

template <class Alternative>
const Alternative& expect(const Given& given, std::string_view name, std::string_view expected) {
  const auto* held = std::get_if<Alternative>(&given.value);
  if (held == nullptr) reject(given, name, expected);
  return *held;
}

}  // namespace webnn
