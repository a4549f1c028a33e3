#include "kernels/attention/visibility.h"

#include <cmath>

#include "base/simd.h"
#include "kernels/fold.h"

namespace webnn::kernels::attention {
namespace {

// Floats are 2^76 apart here, and moderate scores are under 2^72, so none can make up for it.
constexpr float kHidden = -0x1p100F;

bool are_hidden(const float* mask, std::int64_t count) {
  int visible = 0;
  for (std::int64_t j = 0; j < count; ++j) visible |= mask[j] < kHidden ? 0 : 1;
  return visible == 0;
}

// Without the hidden keys at both ends.
Keys trimmed(const float* mask, Keys keys) {
  vectorised([&keys, mask] {
    constexpr std::int64_t kAtOnce = 32;
    auto [first, end] = keys;
    while (end - first >= kAtOnce && are_hidden(mask + first, kAtOnce)) first += kAtOnce;
    while (first < end && mask[first] < kHidden) ++first;
    while (end - first >= kAtOnce && are_hidden(mask + end - kAtOnce, kAtOnce)) end -= kAtOnce;
    while (first < end && mask[end - 1] < kHidden) --end;
    keys = {first, end};
  });
  return keys;
}

}  // namespace

bool is_moderate(float scale, std::int64_t depth) {
  return std::abs(scale) * static_cast<float>(depth) < 0x1p24F;
}

bool are_moderate(Matrix<const float> numbers, std::int64_t rows, std::int64_t columns) {
  bool holds = true;
  vectorised([=, &holds] {
    int others = 0;
    for (std::int64_t i = 0; i < rows; ++i) {
      for (std::int64_t j = 0; j < columns; ++j)
        others |= std::abs(numbers.row(i)[j]) < 0x1p24F ? 0 : 1;
    }
    holds = others == 0;
  });
  return holds;
}

Visibility::Visibility(const Mask& mask, std::int64_t length) : length_(length) {
  extents_[0] = {0, length};
  for (std::int64_t row = 0; mask.varies && mask.edge_count > 0 && row < 1 << mask.edge_count;
       ++row)
    extents_.at(row) = trimmed(mask.values.row(row), {0, length});
}

Keys Visibility::of(std::span<const Mask> rows) const {
  const Keys all{0, length_};
  if (!rows.front().varies) return all;
  Keys seen{length_, 0};
  for (const Mask& mask : rows) {
    bool sees_any = false;
    mask.in_runs(all, [&](Keys run, std::int64_t row) {
      const auto [first, end] = extents_.at(row);
      run = trimmed(mask.values.row(row), {std::max(run.first, first), std::min(run.end, end)});
      if (run.count() <= 0) return;
      sees_any = true;
      seen = {std::min(seen.first, run.first), std::max(seen.end, run.end)};
    });
    if (!sees_any || seen.count() == length_) return all;
  }
  return seen;
}

}  // namespace webnn::kernels::attention
