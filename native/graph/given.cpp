#include "graph/given.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.h"

namespace webnn {
namespace {

struct Describe {
  std::string operator()(std::monostate /*nothing*/) const { return "nothing"; }
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(const Number& value) const { return to_string(value); }
  std::string operator()(const std::string& value) const { return quote(value); }
  std::string operator()(OperandId /*id*/) const { return "an MLOperand"; }
  std::string operator()(const Given::List& /*list*/) const { return "a list"; }
  std::string operator()(const Given::Other& other) const { return other.description; }
};

template <class Integer>
std::int64_t to_integer(const Given& given, std::string_view name) {
  constexpr auto kLeast = std::numeric_limits<Integer>::min();
  constexpr auto kGreatest = std::numeric_limits<Integer>::max();
  const auto* number = std::get_if<Number>(&given.value);
  const double value = number != nullptr ? to_double(*number) : NAN;
  if (value != std::trunc(value) || value < kLeast || value > kGreatest) {
    reject(given, name, text("an integer from ", kLeast, " to ", kGreatest));
  }
  return static_cast<std::int64_t>(value);
}

template <class Real>
double to_finite(const Given& given, std::string_view name) {
  constexpr std::string_view kExpected = "a finite number";
  const auto value = static_cast<Real>(to_double(expect<Number>(given, name, kExpected)));
  if (!std::isfinite(value)) reject(given, name, kExpected);
  return value;
}

template <class Item, class Convert>
std::vector<Item> to_list(const Given& given, std::string_view name, const Convert& convert) {
  const std::string item_name = "each of " + std::string(name);
  std::vector<Item> items;
  for (const Given& item : expect<Given::List>(given, name, "a list")) {
    items.push_back(convert(item, item_name));
  }
  return items;
}

bool to_bool(const Given& given, std::string_view name) {
  if (const auto* number = std::get_if<Number>(&given.value)) return to_double(*number) != 0;
  return expect<bool>(given, name, "true or false");
}

// 3, 3.0 and 3n are one option, with one cache key.
Number to_number(const Given& given, std::string_view name) {
  const auto& number = expect<Number>(given, name, "a number");
  const double value = to_double(number);
  if (std::isnan(value)) return std::numeric_limits<double>::quiet_NaN();
  return std::abs(value) < 0x1p53 ? Number{value} : number;
}

}  // namespace

void reject(const Given& given, std::string_view name, std::string_view expected) {
  fail(ErrorKind::Type, name, " must be ", expected, "; found ",
       std::visit(Describe{}, given.value));
}

std::int64_t to_uint(const Given& given, std::string_view name) {
  return to_integer<std::uint32_t>(given, name);
}

std::size_t to_choice(const Given& given, std::string_view name,
                      std::span<const std::string_view> choices) {
  if (const auto* word = std::get_if<std::string>(&given.value)) {
    const auto found = std::ranges::find(choices, *word);
    if (found != choices.end()) return found - choices.begin();
  }
  std::string expected;
  for (const auto choice : choices)
    expected += (expected.empty() ? "one of " : ", ") + quote(choice);
  reject(given, name, expected);
}

Descriptor to_descriptor(const Given& type, const Given& shape) {
  Descriptor descriptor{static_cast<DataType>(to_choice(type, "dataType", kDataTypeNames)),
                        to_list<std::int64_t>(shape, "shape", to_uint)};
  descriptor.validate("the tensor");
  return descriptor;
}

Attribute to_attribute(const Given& given, const Parameter& parameter) {
  const std::string_view name = parameter.name;
  const auto to_enum = [&](const Given& item, std::string_view item_name) {
    return static_cast<std::int64_t>(to_choice(item, item_name, parameter.choices));
  };
  switch (parameter.kind) {
    case Kind::Bool:
      return to_bool(given, name);
    case Kind::Int:
      return to_integer<std::int32_t>(given, name);
    case Kind::UintOrUints:
      if (std::holds_alternative<Given::List>(given.value)) {
        return to_list<std::int64_t>(given, name, to_uint);
      }
      [[fallthrough]];
    case Kind::Uint:
      return to_uint(given, name);
    case Kind::Uints:
      return to_list<std::int64_t>(given, name, to_uint);
    case Kind::Double:
      return to_finite<double>(given, name);
    case Kind::Floats:
      return to_list<double>(given, name, to_finite<float>);
    case Kind::Number:
      return to_number(given, name);
    case Kind::Enum:
      return to_enum(given, name);
    case Kind::Enums:
      return to_list<std::int64_t>(given, name, to_enum);
    case Kind::Operand:
    case Kind::Operands:
      break;
  }
  throw std::logic_error("an operand is not an attribute");
}

}  // namespace webnn
