#include "graph/descriptor.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/error.h"

namespace webnn {

std::int64_t product(std::span<const std::int64_t> dimensions) {
  return std::accumulate(dimensions.begin(), dimensions.end(), std::int64_t{1}, std::multiplies{});
}

Integers range(std::int64_t first, std::int64_t last) {
  Integers result(std::max<std::int64_t>(last - first, 0));
  std::iota(result.begin(), result.end(), first);
  return result;
}

std::optional<Shape> broadcast(const Shape& a, const Shape& b) {
  const Shape& shorter = a.size() < b.size() ? a : b;
  Shape result = a.size() < b.size() ? b : a;
  for (std::size_t i = 0; i < shorter.size(); ++i) {
    std::int64_t& size = result[result.size() - shorter.size() + i];
    if (size == 1) size = shorter[i];
    if (shorter[i] != 1 && shorter[i] != size) return std::nullopt;
  }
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

void Descriptor::validate(std::string_view subject) const {
  require(shape.size() <= kMaxRank, subject, " has rank ", shape.size(), "; the limit is ",
          kMaxRank);
  std::int64_t count = 1;
  for (const std::int64_t size : shape) {
    require(size >= 1 && size <= kMaxDimension, subject, " has shape ", shape,
            "; each dimension must be from 1 to ", kMaxDimension);
    count *= size;
    require(count <= kMaxDimension, subject, " has shape ", shape, "; the limit is ", kMaxDimension,
            " elements");
  }
  require(bytes() <= kMaxTensorBytes, subject, " is ", *this, ", ", bytes(),
          " bytes; the limit is ", kMaxTensorBytes);
}

std::ostream& operator<<(std::ostream& stream, DataType type) { return stream << name_of(type); }

std::ostream& operator<<(std::ostream& stream, const Descriptor& descriptor) {
  stream << descriptor.type;
  detail::write(stream, descriptor.shape);
  return stream;
}

}  // namespace webnn
