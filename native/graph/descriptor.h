#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "graph/enums.gen.h"

namespace webnn {

inline constexpr std::size_t kMaxRank = 8;
inline constexpr std::int64_t kMaxDimension = 0x7FFF'FFFF;
inline constexpr std::size_t kMaxTensorBytes = 0xFFFF'FFFF;

using Integers = std::vector<std::int64_t>;
// A negative element stands for a size that each call settles: a symbol in its graph's Symbols.
// Equal elements are equal sizes, and unequal ones may be. Kernels see numbers only.
using Shape = std::vector<std::int64_t>;

constexpr bool is_symbol(std::int64_t dimension) { return dimension < 0; }
constexpr std::size_t symbol_index(std::int64_t dimension) { return ~dimension; }
// Whether all are numbers.
bool is_fixed(std::span<const std::int64_t> dimensions);

constexpr std::string_view name_of(DataType type) {
  return kDataTypeNames.at(static_cast<std::size_t>(type));
}
constexpr std::size_t bits_of(DataType type) {
  constexpr std::array<std::size_t, 10> kBits{32, 16, 32, 32, 64, 64, 8, 8, 4, 4};
  return kBits.at(static_cast<std::size_t>(type));
}
constexpr bool is_float(DataType type) {
  return type == DataType::Float32 || type == DataType::Float16;
}
constexpr bool is_packed(DataType type) { return bits_of(type) == 4; }
// The type that holds one element a byte or more: int8 for int4, uint8 for uint4.
constexpr DataType unpacked(DataType type) {
  if (!is_packed(type)) return type;
  return type == DataType::Int4 ? DataType::Int8 : DataType::Uint8;
}

// Throws for a symbol, and so do elements() and bytes().
std::int64_t product(std::span<const std::int64_t> dimensions);
// first, first + 1, ... up to but without last.
Integers range(std::int64_t first, std::int64_t last);
Shape permuted(const Shape& shape, const Integers& permutation);
Integers inverse(const Integers& permutation);

// A shape seen from some adjacent axes: what lies before them, in them and after them.
struct AxisView {
  std::int64_t outer;
  std::int64_t length;
  std::int64_t inner;
};
AxisView around(const Shape& shape, std::int64_t axis, std::int64_t axis_count = 1);

struct Descriptor {
  DataType type = DataType::Float32;
  Shape shape;

  std::int64_t rank() const { return static_cast<std::int64_t>(shape.size()); }
  std::int64_t elements() const { return product(shape); }
  std::size_t bytes() const {
    return (static_cast<std::size_t>(elements()) * bits_of(type) + 7) / 8;
  }
  // Each is true only if it is so at any sizes.
  bool is_single() const;
  bool is_empty() const;
  // Whether it has the same elements, and at least one, in every call.
  bool is_ordinary() const { return is_fixed(shape) && !is_empty(); }

  // Throws a TypeError about `subject` unless a tensor like this can exist.
  void validate(std::string_view subject) const;
  // Likewise for an operand, which may be empty.
  void validate_operand(std::string_view subject) const;

  bool operator==(const Descriptor&) const = default;
};

std::ostream& operator<<(std::ostream& stream, DataType type);
std::ostream& operator<<(std::ostream& stream, const Descriptor& descriptor);

}  // namespace webnn
