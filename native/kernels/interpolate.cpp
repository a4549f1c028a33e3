// Linear resampling is separable, so this works along one axis.
#include <algorithm>

#include "kernels/catalog.h"
#include "kernels/loops.h"

namespace webnn::kernels {

Kernel prepare(const Interpolate& interpolate, const Operands& operands) {
  const AxisView view = around(operands.inputs[0].shape, interpolate.axis);
  const std::int64_t count = operands.output.shape[interpolate.axis];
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
  return {[view, count, before, fractions](Buffers buffers) {
    const auto blend = [](float a, float b, float fraction) {
      return fraction > 0 ? a * (1 - fraction) + b * fraction : a;
    };
    const auto last = static_cast<std::int32_t>(view.length - 1);
    const auto line = [=](std::int64_t outer, std::int64_t i) {
      return buffers.in<float>(0) + (outer * view.length + i) * view.inner;
    };
    if (view.inner == 1) {
      return for_each_index(
          view.outer, 2 * count,
          [=, before = before.data(), fractions = fractions.data()](std::int64_t outer) {
            const float* x = line(outer, 0);
            float* y = buffers.out<float>() + outer * count;
#pragma omp simd
            for (std::int64_t i = 0; i < count; ++i)
              y[i] = blend(x[before[i]], x[std::min(before[i] + 1, last)], fractions[i]);
          });
    }
    in_parallel(view.outer * count, 2 * view.inner, [&](std::int64_t begin, std::int64_t end) {
      vectorised([=, before = before.data(), fractions = fractions.data()] {
        float* y = buffers.out<float>() + begin * view.inner;
        for (std::int64_t outer = begin / count, i = begin % count; outer * count + i < end;) {
          const float* a = line(outer, before[i]);
          const float* b = line(outer, std::min(before[i] + 1, last));
          const float fraction = fractions[i];
          for (std::int64_t lane = 0; lane < view.inner; ++lane)
            y[lane] = blend(a[lane], b[lane], fraction);
          y += view.inner;
          if (++i < count) continue;
          i = 0;
          ++outer;
        }
      });
    });
  }};
}

}  // namespace webnn::kernels
