#include "graph/descriptor.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"

namespace webnn {
namespace {

void validate_from(std::int64_t least, const Descriptor& descriptor, std::string_view subject) {
  const Shape& shape = descriptor.shape;
  require(shape.size() <= kMaxRank, subject, " has rank ", shape.size(), "; the limit is ",
          kMaxRank);
  std::int64_t count = 1;
  for (const std::int64_t size : shape) {
    require(size >= least && size <= kMaxDimension, subject, " has shape ", shape,
            "; each dimension must be from ", least, " to ", kMaxDimension);
    // The other dimensions of an empty operand must not overflow either.
    count *= std::max<std::int64_t>(size, 1);
    require(count <= kMaxDimension, subject, " has shape ", shape, "; the limit is ", kMaxDimension,
            " elements");
  }
  require(descriptor.bytes() <= kMaxTensorBytes, subject, " is ", descriptor, ", ",
          descriptor.bytes(), " bytes; the limit is ", kMaxTensorBytes);
}

}  // namespace

bool is_fixed(std::span<const std::int64_t> dimensions) {
  return std::ranges::none_of(dimensions, is_symbol);
}

std::int64_t product(std::span<const std::int64_t> dimensions) {
  std::int64_t result = 1;
  for (const std::int64_t size : dimensions) {
    if (is_symbol(size)) throw std::logic_error("an open dimension was taken for a number");
    result *= size;
  }
  return result;
}

Integers range(std::int64_t first, std::int64_t last) {
  Integers result(std::max<std::int64_t>(last - first, 0));
  std::iota(result.begin(), result.end(), first);
  return result;
}

Shape permuted(const Shape& shape, const Integers& permutation) {
  Shape result;
  for (const std::int64_t axis : permutation) result.push_back(shape[axis]);
  return result;
}

Integers inverse(const Integers& permutation) {
  Integers result(permutation.size());
  for (std::int64_t i = 0; i < std::ssize(permutation); ++i) result[permutation[i]] = i;
  return result;
}

AxisView around(const Shape& shape, std::int64_t axis, std::int64_t axis_count) {
  const std::span all(shape);
  return {product(all.first(axis)), product(all.subspan(axis, axis_count)),
          product(all.subspan(axis + axis_count))};
}

bool Descriptor::is_single() const { return std::ranges::count(shape, 1) == rank(); }
bool Descriptor::is_empty() const { return std::ranges::count(shape, 0) > 0; }

void Descriptor::validate(std::string_view subject) const { validate_from(1, *this, subject); }

void Descriptor::validate_operand(std::string_view subject) const {
  validate_from(is_empty() ? 0 : 1, *this, subject);
}

std::ostream& operator<<(std::ostream& stream, DataType type) { return stream << name_of(type); }

std::ostream& operator<<(std::ostream& stream, const Descriptor& descriptor) {
  stream << descriptor.type;
  detail::write(stream, descriptor.shape);
  return stream;
}

}  // namespace webnn
