#pragma once

#include "openvino/kernels/fold.h"
#include "openvino/kernels/math.h"

namespace webnn::kernels {

// exp(x - greatest), with what the subtraction rounds away put back.
inline float exp_below(float x, float greatest) {
  const float difference = x - greatest;
  const float taken = difference - x;
  const float lost = (x - (difference - taken)) - (greatest + taken);
  return math::exp(difference, difference > -110 ? lost : 0);
}

// Writes softmax's numerators for one row, and returns their sum. x may be y.
inline float softmax_numerators(const float* x, float* y, std::int64_t length) {
  const auto greatest = math::from_order_key<float>(Extreme<std::int32_t, true>::over(
      length, [=](std::int64_t i) { return math::order_key<true>(x[i]); }));
  return Sum<float>::over(length, [=](std::int64_t i) { return y[i] = exp_below(x[i], greatest); });
}

}  // namespace webnn::kernels
