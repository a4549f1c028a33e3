// Finishes a matmul of 8-bit integers, which OpenVINO did on unsigned inputs and signed weights
// with no zero points: takes the zero points out, then scales and biases.
//
// Inputs: those products; the unsigned inputs and their zero point; for each column, what its
// weights were shifted by, and the sum of its true weights; the scale; the bias.
#include "openvino/kernels/fold.h"
#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"

namespace webnn::kernels {

Kernel integer_product(const Spec& spec) {
  const std::int64_t columns = spec.output.shape.back();
  return [columns, rows = spec.output.elements() / columns, depth = spec.inputs[1].shape.back(),
          scale_step = spec.inputs[5].elements() > 1 ? 1 : 0,
          bias_step = spec.inputs[6].elements() > 1 ? 1 : 0](Buffers buffers) {
    std::vector<float> by_column(2 * columns);
    float* scales = by_column.data();
    float* biases = scales + columns;
    for_each_index(columns, 1, [=](std::int64_t i) {
      scales[i] = buffers.in<float>(5)[i * scale_step];
      biases[i] = buffers.in<float>(6)[i * bias_step];
    });
    // Unsigned, since the terms may wrap where their sum does not.
    const std::uint32_t zero_point = *buffers.in<std::uint8_t>(2);
    const auto* shifts = buffers.in<std::uint32_t>(3);
    const auto* column_sums = buffers.in<std::uint32_t>(4);
    for_each_index(rows, columns, [=](std::int64_t row) {
      const std::uint8_t* a = buffers.in<std::uint8_t>(1) + row * depth;
      const std::uint32_t row_sum =
          Sum<std::uint32_t>::over(depth, [=](std::int64_t i) { return a[i]; });
      const float* products = buffers.in<float>(0) + row * columns;
      float* y = buffers.out<float>() + row * columns;
#pragma omp simd
      for (std::int64_t i = 0; i < columns; ++i) {
        const std::uint32_t sum = static_cast<std::int32_t>(products[i]) + shifts[i] * row_sum -
                                  zero_point * column_sums[i];
        y[i] = static_cast<float>(static_cast<std::int32_t>(sum)) * scales[i] + biases[i];
      }
    });
  };
}

}  // namespace webnn::kernels
