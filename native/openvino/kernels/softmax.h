#pragma once

#include <array>

#include "openvino/kernels/fold.h"
#include "openvino/kernels/math.h"

namespace webnn::kernels {

// exp(x - greatest), with what the subtraction rounds away put back.
inline float exp_below(float x, float greatest) {
  const float difference = x - greatest;
  const float taken = difference - x;
  const float lost = (x - (difference - taken)) - (greatest + taken);
  // A masked score is 0 by selection: to underflow to it is slow on some CPUs.
  const bool vanishes = difference < -110;
  const float result = math::exp(vanishes ? 0 : difference, vanishes ? 0 : lost);
  return vanishes ? 0 : result;
}

inline constexpr std::int64_t kSoftmaxRows = 16;

// For up to kSoftmaxRows rows, each step on all of them before the next, so that the CPU can
// overlap them. x may be y.
inline void softmax_rows(const float* x, float* y, std::int64_t rows, std::int64_t length,
                         std::int64_t pitch) {
  std::array<float, kSoftmaxRows> of_row;
  for (std::int64_t row = 0; row < rows; ++row) {
    const auto key = [start = x + row * pitch](std::int64_t i) {
      return math::order_key<true>(start[i]);
    };
    of_row[row] = math::from_order_key<float>(Extreme<std::int32_t, true>::over(length, key));
  }
  for (std::int64_t row = 0; row < rows; ++row) {
#pragma omp simd
    for (std::int64_t i = row * pitch; i < row * pitch + length; ++i)
      y[i] = exp_below(x[i], of_row[row]);
  }
  for (std::int64_t row = 0; row < rows; ++row) {
    of_row[row] = 1 / Sum<float>::over(
                          length, [start = y + row * pitch](std::int64_t i) { return start[i]; });
  }
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t i = row * pitch; i < row * pitch + length; ++i) y[i] *= of_row[row];
  }
}

}  // namespace webnn::kernels
