// Inputs: x; for batchNormalization the mean and the variance; then the scale and the bias.
// Everything is computed as doubles and rounded once, so a large mean costs no digits.
#include <bit>
#include <cmath>

#include "openvino/kernels/fold.h"
#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"

namespace webnn::kernels {
namespace {

constexpr std::int64_t kWork = 3;

struct Moments {
  double mean;
  double inverse_deviation;
};

Moments moments_of(const float* x, std::int64_t count, double epsilon) {
  const double share = 1 / static_cast<double>(count);
  const double mean =
      Sum<double>::over(count, [=](std::int64_t i) { return x[i]; }) / static_cast<double>(count);
  const double squares =
      Sum<double>::over(count, [=](std::int64_t i) { return (x[i] - mean) * (x[i] - mean); });
  return {mean, 1 / std::sqrt(squares * share + epsilon)};
}

void shift_and_scale(const float* x, float* y, std::int64_t count, double mean, double factor,
                     double bias) {
  for (std::int64_t i = 0; i < count; ++i) y[i] = static_cast<float>((x[i] - mean) * factor + bias);
}

Kernel batch(AxisView view, double epsilon) {
  return [view, epsilon](Buffers buffers) {
    std::vector<double> factors(view.length);
    for_each_index(view.length, kWork, [=, factors = factors.data()](std::int64_t i) {
      factors[i] = buffers.in<float>(3)[i] / std::sqrt(buffers.in<float>(2)[i] + epsilon);
    });
    const auto* means = buffers.in<float>(1);
    const auto* biases = buffers.in<float>(4);
    for_each_index(
        view.outer, view.length * view.inner, [=, factors = factors.data()](std::int64_t outer) {
          const float* x = buffers.in<float>(0) + outer * view.length * view.inner;
          float* y = buffers.out<float>() + outer * view.length * view.inner;
          const auto sweep = [=](std::int64_t inner) {
            for (std::int64_t i = 0; i < view.length; ++i) {
              shift_and_scale(x + i * inner, y + i * inner, inner, means[i], factors[i], biases[i]);
            }
          };
          // As a constant, 1 lets the loop over channels vectorise.
          view.inner == 1 ? sweep(1) : sweep(view.inner);
        });
  };
}

Kernel instance(AxisView view, double epsilon) {
  return [view, epsilon](Buffers buffers) {
    for_each_index(view.outer * view.length, kWork * view.inner, [=](std::int64_t plane) {
      const float* x = buffers.in<float>(0) + plane * view.inner;
      const auto [mean, inverse_deviation] = moments_of(x, view.inner, epsilon);
      const std::int64_t channel = plane % view.length;
      shift_and_scale(x, buffers.out<float>() + plane * view.inner, view.inner, mean,
                      inverse_deviation * buffers.in<float>(1)[channel],
                      buffers.in<float>(2)[channel]);
    });
  };
}

Kernel layer(AxisView view, double epsilon) {
  return [view, epsilon](Buffers buffers) {
    const auto* scales = buffers.in<float>(1);
    const auto* biases = buffers.in<float>(2);
    for_each_index(view.outer, kWork * view.length, [=](std::int64_t row) {
      const float* x = buffers.in<float>(0) + row * view.length;
      float* y = buffers.out<float>() + row * view.length;
      const auto [mean, inverse_deviation] = moments_of(x, view.length, epsilon);
      for (std::int64_t i = 0; i < view.length; ++i) {
        y[i] = static_cast<float>((x[i] - mean) * inverse_deviation * scales[i] + biases[i]);
      }
    });
  };
}

}  // namespace

Kernel normalize(const Spec& spec) {
  const auto epsilon = std::bit_cast<double>(spec.parameters[0]);
  const AxisView view{spec.parameters[1], spec.parameters[2], spec.parameters[3]};
  if (spec.op == Op::BatchNormalization) return batch(view, epsilon);
  return spec.op == Op::InstanceNormalization ? instance(view, epsilon) : layer(view, epsilon);
}

}  // namespace webnn::kernels
