// Everything is computed as doubles and rounded once, so a large mean costs no digits.
#include <cmath>

#include "kernels/catalog.h"
#include "kernels/fold.h"
#include "kernels/loops.h"

namespace webnn::kernels {
namespace {

constexpr std::int64_t kWork = 3;

struct Moments {
  double mean;
  double inverse_deviation;
};

Moments moments_of(const float* x, std::int64_t count, double epsilon, bool centres = true) {
  const double share = 1 / static_cast<double>(count);
  const double sum = centres ? Sum<double>::over(count, [=](std::int64_t i) { return x[i]; }) : 0;
  const double mean = sum / static_cast<double>(count);
  const double squares =
      Sum<double>::over(count, [=](std::int64_t i) { return (x[i] - mean) * (x[i] - mean); });
  return {mean, 1 / std::sqrt(squares * share + epsilon)};
}

template <class Real>
void shift_and_scale(const float* x, float* y, std::int64_t count, Real mean, Real factor,
                     Real bias) {
  WEBNN_INDEPENDENT
  for (std::int64_t i = 0; i < count; ++i) y[i] = static_cast<float>((x[i] - mean) * factor + bias);
}

// An optional scale or bias.
struct Parameter {
  const float* values;
  float otherwise;

  float operator[](std::int64_t i) const { return values != nullptr ? values[i] : otherwise; }
};
Parameter scales_of(Buffers buffers) { return {buffers.in<float>(1), 1}; }
Parameter biases_of(Buffers buffers) { return {buffers.in<float>(2), 0}; }

// For `count` channels that lie side by side.
struct Channels {
  double* means;
  double* factors;
  double* biases;

  Channels(double* room, std::int64_t count)
      : means(room), factors(room + count), biases(room + 2 * count) {}

  void apply(const float* x, float* y, std::int64_t count) const {
    WEBNN_INDEPENDENT
    for (std::int64_t i = 0; i < count; ++i)
      y[i] = static_cast<float>((x[i] - means[i]) * factors[i] + biases[i]);
  }
};

Run instances_in_planes(AxisView view, double epsilon) {
  return [view, epsilon](Buffers buffers) {
    for_each_index(view.outer * view.length, kWork * view.inner, [=](std::int64_t plane) {
      const float* x = buffers.in<float>(0) + plane * view.inner;
      const auto [mean, inverse_deviation] = moments_of(x, view.inner, epsilon);
      const std::int64_t channel = plane % view.length;
      shift_and_scale<double>(x, buffers.out<float>() + plane * view.inner, view.inner, mean,
                              inverse_deviation * scales_of(buffers)[channel],
                              biases_of(buffers)[channel]);
    });
  };
}

// The view's length is the pixels, and its lanes are the channels.
Run instances_in_lanes(AxisView view, double epsilon) {
  static constexpr std::int64_t kLanes = 32;
  return [view, epsilon, across = (view.inner + kLanes - 1) / kLanes](Buffers buffers) {
    for_each_index(view.outer * across, kWork * view.length * kLanes, [=](std::int64_t task) {
      const std::int64_t first = task % across * kLanes;
      const std::int64_t lanes = std::min(kLanes, view.inner - first);
      const std::int64_t start = task / across * view.length * view.inner + first;
      const float* x = buffers.in<float>(0) + start;
      const auto mean_of = [&](double* means, const auto& term) {
        for (std::int64_t row = 0; row < view.length * view.inner; row += view.inner) {
          for (std::int64_t i = 0; i < lanes; ++i) means[i] += term(x[row + i], i);
        }
        for (std::int64_t i = 0; i < lanes; ++i) means[i] /= static_cast<double>(view.length);
      };
      std::array<double, 3 * kLanes> room{};
      const Channels channels(room.data(), kLanes);
      mean_of(channels.means, [](double value, auto) { return value; });
      mean_of(channels.factors, [&](double value, auto i) {
        return (value - channels.means[i]) * (value - channels.means[i]);
      });
      for (std::int64_t i = 0; i < lanes; ++i) {
        channels.factors[i] =
            scales_of(buffers)[first + i] / std::sqrt(channels.factors[i] + epsilon);
        channels.biases[i] = biases_of(buffers)[first + i];
      }
      for (std::int64_t row = 0; row < view.length * view.inner; row += view.inner)
        channels.apply(x + row, buffers.out<float>() + start + row, lanes);
    });
  };
}

}  // namespace

Kernel prepare(const BatchNorm& norm, const Operands& operands) {
  const AxisView view = around(operands.output.shape, norm.axis);
  const auto run = [view, epsilon = norm.epsilon](Buffers buffers) {
    const Channels channels(buffers.room<double>(), view.length);
    for_each_index(view.length, kWork, [=](std::int64_t i) {
      channels.means[i] = buffers.in<float>(3)[i];
      channels.factors[i] = scales_of(buffers)[i] / std::sqrt(buffers.in<float>(4)[i] + epsilon);
      channels.biases[i] = biases_of(buffers)[i];
    });
    const auto* x = buffers.in<float>(0);
    auto* y = buffers.out<float>();
    if (view.inner == 1) {
      return for_each_index(view.outer, view.length, [=](std::int64_t row) {
        channels.apply(x + row * view.length, y + row * view.length, view.length);
      });
    }
    for_each_index(view.outer * view.length, view.inner, [=](std::int64_t plane) {
      const std::int64_t i = plane % view.length;
      const auto each = [&]<class Real>(Real) {
        shift_and_scale<Real>(x + plane * view.inner, y + plane * view.inner, view.inner,
                              channels.means[i], channels.factors[i], channels.biases[i]);
      };
      // The mean is a float, so floats lose no digits to it, and on an image they save time.
      constexpr std::int64_t kLargePlane = 1024;
      view.inner >= kLargePlane ? each(float{}) : each(double{});
    });
  };
  return {run, 3 * sizeof(double) * view.length, input_set(0)};
}

Kernel prepare(const InstanceNorm& norm, const Operands& operands) {
  const Shape& shape = operands.output.shape;
  return {norm.layout == InputOperandLayout::Nchw
              ? instances_in_planes(around(shape, 1), norm.epsilon)
              : instances_in_lanes(around(shape, 1, 2), norm.epsilon),
          0, input_set(0)};
}

Kernel prepare(const LayerNorm& norm, const Operands& operands) {
  const Descriptor& y = operands.output;
  const auto run = [view = around(y.shape, y.rank() - norm.axis_count, norm.axis_count),
                    norm](Buffers buffers) {
    for_each_index(view.outer, kWork * view.length, [=](std::int64_t row) {
      const float* x = buffers.in<float>(0) + row * view.length;
      float* y = buffers.out<float>() + row * view.length;
      const auto [mean, inverse_deviation] = moments_of(x, view.length, norm.epsilon, norm.centres);
      const Parameter scales = scales_of(buffers);
      const Parameter biases{buffers.in<float>(2), norm.centres ? 0 : -0.0F};
      WEBNN_INDEPENDENT
      for (std::int64_t i = 0; i < view.length; ++i)
        y[i] = static_cast<float>((x[i] - mean) * inverse_deviation * scales[i] + biases[i]);
    });
  };
  return {run, 0, input_set(0)};
}

}  // namespace webnn::kernels
