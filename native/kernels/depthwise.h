#pragma once

#include "kernels/convolution.h"

namespace webnn::kernels {

// A filter for each channel. The tiles read the image through a table of pointers, in which the
// padding is a pixel of zeros.
class DepthwiseFilter {
 public:
  DepthwiseFilter(const Window& window, const Shape& image, const Shape& output);

  const Sweep& sweep() const { return sweep_; }
  std::size_t room_bytes() const;
  // For `count` pixels from `first` on. `x` has the rows of all images from `first_row` on.
  void apply(const float* x, std::int64_t first_row, const product::Weights& weights,
             std::int64_t first, std::int64_t count, const product::Destination& to,
             std::byte* room) const;

 private:
  Sweep sweep_;
  // Of the table, but for its place.
  product::Pixels layout_;
  std::vector<float> zeros_;
};

}  // namespace webnn::kernels
