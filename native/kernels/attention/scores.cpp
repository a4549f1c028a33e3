#include "kernels/attention/scores.h"

#include "base/simd.h"
#include "kernels/fold.h"
#include "kernels/math.h"

namespace webnn::kernels::attention {
namespace {

using Greatest = Extreme<std::int32_t, true>;

// Returns the greatest.
float scale_and_mask(float* row, float scale, const Mask& mask, Keys keys) {
  std::int32_t greatest = Greatest::kStart;
  mask.in_runs(keys, [&](Keys run, std::int64_t mask_row) {
    const auto with_step = [&](std::int64_t step) {
      return Greatest::over(
          run.count(), [=, scores = row + run.first - keys.first,
                        terms = mask.values.row(mask_row) + run.first * step](std::int64_t j) {
            return math::order_key<true>(scores[j] = scores[j] * scale + terms[j * step]);
          });
    };
    greatest = Greatest::of(greatest, mask.varies ? with_step(1) : with_step(0));
  });
  return math::from_order_key<float>(greatest);
}

}  // namespace

// Scores carry a matmul's rounding errors, so unlike the operator this need not keep what
// subtracting rounds away, nor weights below 1e-37. Each step is done on all rows before the next,
// so that the CPU can overlap them.
void weigh(Matrix<float> scores, Scaling scaling, std::span<const Mask> masks, Keys keys,
           Total* totals) {
  // Rows are filled to whole vectors with weights of 0, since a loop's remainder is slow.
  const std::int64_t padded = product::round_up(keys.count(), product::tiles().lanes);
  for (std::int64_t i = 0; scaling.tanh_scale != 0 && i < std::ssize(masks); ++i) {
    float_map(Op::Linear)(scores.row(i), scores.row(i), keys.count(), scaling.tanh_scale, 0);
    float_map(Op::Tanh)(scores.row(i), scores.row(i), keys.count(), 0, 0);
  }
  vectorised([=, rows = std::ssize(masks)] {
    for (std::int64_t i = 0; i < rows; ++i) {
      totals[i].greatest = scale_and_mask(scores.row(i), scaling.scale, masks[i], keys);
      for (std::int64_t j = keys.count(); j < padded; ++j) scores.row(i)[j] = -math::kInfinity;
    }
    for (std::int64_t i = 0; i < rows; ++i) {
      const auto weight = [greatest = totals[i].greatest, row = scores.row(i)](std::int64_t j) {
        const float difference = row[j] - greatest;
        const auto [power, excess] = math::split_exp(difference, -0.0F);
        return row[j] = difference < -85 ? 0 : (1 + excess) * math::two_to(power);
      };
      totals[i].sum = Sum<float>::over(padded, weight);
    }
    for (std::int64_t i = 0; i < rows; ++i) {
      const float share = 1 / totals[i].sum;
      for (std::int64_t j = 0; j < padded; ++j) scores.row(i)[j] *= share;
    }
  });
}

}  // namespace webnn::kernels::attention
