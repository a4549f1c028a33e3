#pragma once

#include "base/room.h"
#include "kernels/catalog.h"

namespace webnn {

// What a state holds for one pair, and what it needs to take back the latest call.
class KeptTensor {
 public:
  // `is_in_place` says that calls append along `axis` as kernels::Append does. Otherwise they write
  // a new tensor beside the old one.
  KeptTensor(DataType type, std::optional<std::int64_t> axis, bool is_in_place)
      : descriptor_{type, {}}, axis_(axis), is_in_place_(is_in_place) {}

  const Shape& shape() const { return descriptor_.shape; }
  // The one along which it can be truncated, if any.
  std::optional<std::int64_t> axis() const { return axis_; }
  std::size_t held_bytes() const { return data_.capacity() + spare_.capacity(); }

  KeptTensor copy() const;
  void clear() { *this = {descriptor_.type, axis_, is_in_place_}; }
  void fill_with_zeros(Shape shape);
  void truncate(std::int64_t length);

  // Null unless it is in place.
  const kernels::CacheNotes* notes() const { return is_in_place_ ? &notes_ : nullptr; }

  // Returns the memory for a call's input and output. Nothing has changed until advance().
  std::pair<const void*, void*> prepare(const Descriptor& output);
  void advance(const Shape& shape);
  // Only straight after advance().
  void undo();

 private:
  Descriptor descriptor_;
  std::optional<std::int64_t> axis_;
  bool is_in_place_;
  Room data_;
  Shape earlier_shape_;
  // It has one of these.
  Room spare_;
  kernels::CacheNotes notes_;
};

}  // namespace webnn
