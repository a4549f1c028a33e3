#pragma once

#include "kernels/attention/scores.h"

// Which keys may be left out, because their weights are sure to be 0.
namespace webnn::kernels::attention {

// Leaving keys out changes nothing if these hold of the scale and of all queries, keys and values.
bool is_moderate(float scale, std::int64_t depth);
bool are_moderate(Matrix<const float> numbers, std::int64_t rows, std::int64_t columns);

class Visibility {
 public:
  Visibility() = default;
  // For a matrix with this mask.
  Visibility(const Mask& mask, std::int64_t length);

  // Takes in each key that any of these rows of that matrix sees. One that sees none needs all.
  Keys of(std::span<const Mask> rows) const;

 private:
  std::int64_t length_ = 0;
  // For each row of a mask with edges.
  std::array<Keys, 1 << Attention::kMostEdges> extents_{};
};

}  // namespace webnn::kernels::attention
