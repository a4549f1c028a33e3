// Pooling and linear resampling are separable, so each kernel works along one axis.
#include <algorithm>

#include "graph/number.h"
#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"
#include "openvino/kernels/math.h"

namespace webnn::kernels {
namespace {

// Windows along an axis of `length`. Element `tap` of window `i` is at i * stride + shift(tap).
struct Windows {
  std::int64_t length, count, size, stride, dilation, padding;

  struct Range {
    std::int64_t begin, end;
  };
  // The n below `limit` for which start + n * step lies in the input.
  Range inside(std::int64_t start, std::int64_t step, std::int64_t limit) const {
    const auto steps_to = [&](std::int64_t edge) {
      return std::min(edge > start ? (edge - start + step - 1) / step : 0, limit);
    };
    return {steps_to(0), steps_to(length)};
  }
  std::int64_t shift(std::int64_t tap) const { return tap * dilation - padding; }
  Range taps_of(std::int64_t window) const {
    return inside(window * stride - padding, dilation, size);
  }
  Range windows_with(std::int64_t tap) const { return inside(shift(tap), stride, count); }
};

// A window that holds only padding yields 0.
template <class Element, class Combine, class Finish>
Kernel pool(const Spec& spec, Element start, Combine combine, Finish finish) {
  const std::int64_t axis = spec.parameters[0];
  const AxisView view = around(spec.inputs[0].shape, axis);
  const Windows windows{view.length,        spec.output.shape[axis], spec.parameters[1],
                        spec.parameters[2], spec.parameters[3],      spec.parameters[4]};
  std::vector<Windows::Range> taps;
  std::vector<float> tap_counts;
  for (std::int64_t i = 0; i < windows.count; ++i) {
    taps.push_back(windows.taps_of(i));
    tap_counts.push_back(static_cast<float>(taps.back().end - taps.back().begin));
  }
  const auto finished = [finish](Element total, float count) {
    return count > 0 ? finish(total, count) : 0;
  };
  if (view.inner > 1 || windows.size > view.length) {
    return [=](Buffers buffers) {
      for_each_index(view.outer * windows.count, view.inner * std::min(windows.size, view.length),
                     [=, taps = taps.data()](std::int64_t task) {
                       const std::int64_t window = task % windows.count;
                       const auto [first, last] = taps[window];
                       Element* y = buffers.out<Element>() + task * view.inner;
                       std::fill_n(y, view.inner, start);
                       for (std::int64_t tap = first; tap < last; ++tap) {
                         const std::int64_t row = task / windows.count * view.length +
                                                  window * windows.stride + windows.shift(tap);
                         const Element* x = buffers.in<Element>(0) + row * view.inner;
                         for (std::int64_t i = 0; i < view.inner; ++i) y[i] = combine(y[i], x[i]);
                       }
                       const auto count = static_cast<float>(last - first);
                       for (std::int64_t i = 0; i < view.inner; ++i) y[i] = finished(y[i], count);
                     });
    };
  }
  std::vector<Windows::Range> reach(windows.size);
  for (std::int64_t tap = 0; tap < windows.size; ++tap) reach[tap] = windows.windows_with(tap);
  return [=](Buffers buffers) {
    for_each_index(view.outer, windows.count * windows.size,
                   [=, reach = reach.data(), counts = tap_counts.data()](std::int64_t outer) {
                     const Element* x = buffers.in<Element>(0) + outer * view.length;
                     Element* y = buffers.out<Element>() + outer * windows.count;
                     std::fill_n(y, windows.count, start);
                     for (std::int64_t tap = 0; tap < windows.size; ++tap) {
                       const auto sweep = [=, range = reach[tap],
                                           shift = windows.shift(tap)](std::int64_t stride) {
                         for (std::int64_t i = range.begin; i < range.end; ++i)
                           y[i] = combine(y[i], x[i * stride + shift]);
                       };
                       // The usual strides, as constants, vectorise.
                       if (windows.stride == 1) {
                         sweep(1);
                       } else if (windows.stride == 2) {
                         sweep(2);
                       } else {
                         sweep(windows.stride);
                       }
                     }
                     for (std::int64_t i = 0; i < windows.count; ++i)
                       y[i] = finished(y[i], counts[i]);
                   });
  };
}

}  // namespace

Kernel window(const Spec& spec) {
  if (spec.op == Op::AveragePool2d) {
    return pool(spec, 0.0F, std::plus{}, [](float sum, float count) { return sum / count; });
  }
  if (spec.op == Op::L2Pool2d) {
    return pool(
        spec, 0.0F, [](float sum, float x) { return sum + x * x; },
        [](float sum, float /*count*/) { return std::sqrt(sum); });
  }
  return with_type(spec.output.type, [&]<class Element>(Element) {
    using Limits = std::numeric_limits<Element>;
    return pool<Element>(
        spec, Limits::has_infinity ? -Limits::infinity() : Limits::lowest(),
        [](Element a, Element b) { return math::extreme<true>(a, b); },
        [](Element greatest, float /*count*/) { return greatest; });
  });
}

Kernel interpolate(const Spec& spec) {
  const AxisView view = around(spec.inputs[0].shape, spec.parameters[0]);
  const std::int64_t count = spec.output.shape[spec.parameters[0]];
  std::vector<std::int32_t> before(count);
  std::vector<float> fractions(count);
  for (std::int64_t i = 0; i < count; ++i) {
    // The coordinate times 2 * count, which is a whole number.
    const auto scaled = std::clamp<std::int64_t>((2 * i + 1) * view.length - count, 0,
                                                 2 * count * (view.length - 1));
    before[i] = static_cast<std::int32_t>(scaled / (2 * count));
    fractions[i] = static_cast<float>(static_cast<double>(scaled % (2 * count)) /
                                      static_cast<double>(2 * count));
  }
  return [view, count, before, fractions](Buffers buffers) {
    const auto blend = [](float a, float b, float fraction) {
      return fraction > 0 ? a * (1 - fraction) + b * fraction : a;
    };
    const auto last = static_cast<std::int32_t>(view.length - 1);
    for_each_index(view.outer, 2 * count * view.inner,
                   [=, before = before.data(), fractions = fractions.data()](std::int64_t outer) {
                     const float* x = buffers.in<float>(0) + outer * view.length * view.inner;
                     float* y = buffers.out<float>() + outer * count * view.inner;
                     if (view.inner == 1) {
#pragma omp simd
                       for (std::int64_t i = 0; i < count; ++i)
                         y[i] = blend(x[before[i]], x[std::min(before[i] + 1, last)], fractions[i]);
                       return;
                     }
                     for (std::int64_t i = 0; i < count; ++i, y += view.inner) {
                       const float* a = x + before[i] * view.inner;
                       const float* b = x + std::min(before[i] + 1, last) * view.inner;
                       const float fraction = fractions[i];
                       for (std::int64_t lane = 0; lane < view.inner; ++lane)
                         y[lane] = blend(a[lane], b[lane], fraction);
                     }
                   });
  };
}

}  // namespace webnn::kernels
