#include "runtime/kept_tensor.h"

#include <algorithm>
#include <cstring>

namespace webnn {

KeptTensor KeptTensor::copy() const {
  KeptTensor copy(descriptor_.type, axis_, is_in_place_);
  if (data_.data() == nullptr) return copy;
  copy.descriptor_ = descriptor_;
  copy.notes_.is_moderate = notes_.is_moderate;
  copy.data_.reserve(descriptor_.bytes());
  std::copy_n(data_.data(), descriptor_.bytes(), copy.data_.data());
  return copy;
}

void KeptTensor::fill_with_zeros(Shape shape) {
  Room zeros;
  zeros.reserve(Descriptor{descriptor_.type, shape}.bytes());
  data_ = std::move(zeros);
  descriptor_.shape = std::move(shape);
}

void KeptTensor::truncate(std::int64_t length) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the state refuses pairs that have none.
  const std::int64_t axis = axis_.value();
  const AxisView view = around(shape(), axis);
  const std::size_t row_bytes = view.inner * bits_of(descriptor_.type) / 8;
  for (std::int64_t lane = 1; lane < view.outer && !is_in_place_; ++lane) {
    std::memmove(data_.data() + lane * length * row_bytes,
                 data_.data() + lane * view.length * row_bytes, length * row_bytes);
  }
  descriptor_.shape[axis] = length;
}

std::pair<const void*, void*> KeptTensor::prepare(const Descriptor& output) {
  earlier_shape_ = shape();
  if (!is_in_place_) {
    spare_.reserve(output.bytes());
    return {data_.data(), spare_.data()};
  }
  data_.reserve(output.bytes());
  notes_.overwritten = {};
  return {data_.data(), data_.data()};
}

void KeptTensor::advance(const Shape& shape) {
  std::ranges::copy(shape, descriptor_.shape.begin());
  if (!is_in_place_) std::swap(data_, spare_);
}

void KeptTensor::undo() {
  advance(earlier_shape_);
  if (notes_.overwritten.size() > 0)
    std::ranges::copy(notes_.overwritten.bytes(), data_.data() + notes_.overwritten_offset);
}

}  // namespace webnn
