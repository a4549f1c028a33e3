#include "kernels/catalog.h"
#include "kernels/loops.h"

namespace webnn::kernels {

Kernel prepare(const Rotary& rotary, const Operands& operands) {
  const Shape& shape = operands.output.shape;
  const Shape& table = operands.inputs[1].shape;
  const std::int64_t half = shape.back() / 2;
  std::vector<Integers> strides{permuted(dense_strides(operands.inputs[0].shape), rotary.order),
                                broadcast_strides(table, shape)};
  for (Integers& each : strides) each.pop_back();
  return {[walk = Walk({shape.begin(), shape.end() - 1}, strides), half,
           second = table.back() - half](Buffers buffers) {
    walk.run(4 * half, [=](const Walk::Row& row) {
      for (std::int64_t i = 0; i < row.length; ++i) {
        const float* x = buffers.in<float>(0) + row.offsets[0] + i * row.steps[0];
        const float* cos = buffers.in<float>(1) + row.offsets[1] + i * row.steps[1];
        const float* sin = buffers.in<float>(2) + row.offsets[1] + i * row.steps[1];
        float* y = buffers.out<float>() + (row.position + i) * 2 * half;
        WEBNN_INDEPENDENT
        for (std::int64_t k = 0; k < half; ++k) {
          y[k] = x[k] * cos[k] - x[half + k] * sin[k];
          y[half + k] = x[half + k] * cos[second + k] + x[k] * sin[second + k];
        }
      }
    });
  }};
}

}  // namespace webnn::kernels
