// Lists of sizes: shapes, as inference sees them.
#include <algorithm>
#include <numeric>

#include "graph/symbols.h"

namespace webnn {
namespace {

template <class Item, class Write>
void write_list(std::ostream& stream, const std::vector<Item>& list, const Write& write) {
  constexpr std::size_t kLongest = 16;
  stream << '[';
  for (std::size_t i = 0; i < std::min(list.size(), kLongest); ++i)
    stream << (i > 0 ? ", " : "") << write(list[i]);
  stream << (list.size() > kLongest ? ", ...]" : "]");
}

}  // namespace

Sizes Sizes::of(const Shape& shape, Symbols* symbols) {
  Sizes sizes;
  sizes.reserve(shape.size());
  for (const std::int64_t dimension : shape) sizes.push_back(Size::of(dimension, symbols));
  return sizes;
}

Shape Sizes::shape() const {
  Shape shape(size());
  std::ranges::transform(*this, shape.begin(), &Size::dimension);
  return shape;
}

Size product(const Sizes& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), Size(1),
                         [](const Size& a, const Size& b) { return a * b; });
}

Sizes permuted(const Sizes& sizes, const Integers& permutation) {
  Sizes result;
  result.reserve(permutation.size());
  for (const std::int64_t axis : permutation) result.push_back(sizes[axis]);
  return result;
}

Claim operator==(const Sizes& a, const Sizes& b) {
  Claim all(a.size() == b.size());
  for (std::size_t i = 0; i < a.size() && all.is_possible(); ++i) {
    if (!a[i].is(b[i])) all = all && a[i] == b[i];
  }
  return all;
}

Claim has_no_elements(const Sizes& sizes) {
  Claim any(false);
  for (const Size& size : sizes) any = any || size == 0;
  return any;
}

std::optional<Sizes> broadcast(const Sizes& a, const Sizes& b) {
  const Sizes& shorter = a.size() < b.size() ? a : b;
  Sizes result = a.size() < b.size() ? b : a;
  for (std::size_t i = 0; i < shorter.size(); ++i) {
    Size& size = result[result.size() - shorter.size() + i];
    if (shorter[i].is(size) || shorter[i].is(1)) continue;
    if (!demand(broadcast_together(size, shorter[i]))) return std::nullopt;
    size = broadcast_size(size, shorter[i]);
  }
  return result;
}

Claim broadcasts_to(const Sizes& from, const Sizes& to) {
  Claim all(from.size() <= to.size());
  for (std::size_t i = 0; i < from.size() && all.is_possible(); ++i)
    all = all && (from[i] == 1 || from[i] == to[to.size() - from.size() + i]);
  return all;
}

std::ostream& operator<<(std::ostream& stream, const Size& size) {
  if (size.is_number()) return stream << size.number();
  return stream << printable(size.symbols()->text_of(size.polynomial()));
}

std::ostream& operator<<(std::ostream& stream, const Sizes& sizes) {
  write_list(stream, sizes, std::identity{});
  return stream;
}

bool have_equal_elements(const Descriptor& a, const Descriptor& b, Symbols* symbols) {
  if (is_fixed(a.shape) && is_fixed(b.shape)) return a.elements() == b.elements();
  return a.shape == b.shape ||
         (product(Sizes::of(a.shape, symbols)) == product(Sizes::of(b.shape, symbols)))
             .is_certain();
}

std::string text_of(const Descriptor& descriptor, const Symbols* symbols) {
  std::ostringstream stream;
  stream << descriptor.type;
  write_list(stream, descriptor.shape, [&](std::int64_t dimension) {
    return is_symbol(dimension) ? printable(symbols->name_of(dimension)) : text(dimension);
  });
  return std::move(stream).str();
}

}  // namespace webnn
