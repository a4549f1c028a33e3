#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <variant>

#include "graph/descriptor.h"

namespace webnn {

// The standard's MLNumber: a double, or an integer that a double might not hold.
using Number = std::variant<double, std::int64_t, std::uint64_t>;

double to_double(const Number& number);
// The nearest number that `type` holds, as the standard casts options: ties to even, and integers
// saturate.
Number cast(const Number& number, DataType type);
// The element's bytes, in the low end.
std::uint64_t element_bits(const Number& number, DataType type);
// As JavaScript writes it, in a form that reads back exactly.
std::string to_string(const Number& number);

std::uint16_t to_half(double value);
float from_half(std::uint16_t bits);

// Calls `function` with a zero of the C++ type of `type`, which is neither float16 nor 4-bit.
template <class Function>
auto with_type(DataType type, const Function& function) {
  switch (type) {
    case DataType::Float32:
      return function(float{});
    case DataType::Int32:
      return function(std::int32_t{});
    case DataType::Uint32:
      return function(std::uint32_t{});
    case DataType::Int64:
      return function(std::int64_t{});
    case DataType::Uint64:
      return function(std::uint64_t{});
    case DataType::Int8:
      return function(std::int8_t{});
    case DataType::Uint8:
      return function(std::uint8_t{});
    default:
      throw std::logic_error("no arithmetic on " + std::string(name_of(type)));
  }
}

}  // namespace webnn
