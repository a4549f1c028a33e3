#pragma once

#include <span>

#include "kernels/product/multiply.h"

namespace webnn::kernels::attention {

using product::Matrix;

// The most rows of scores that are weighed at once.
inline constexpr std::int64_t kMostRows = 24;

// Some neighbouring keys.
struct Keys {
  std::int64_t first;
  std::int64_t end;

  std::int64_t count() const { return end - first; }
};

// What is added to one matrix of scores, or to its rows from some row on.
struct Mask {
  Matrix<const float> values;
  // Otherwise a row has one value for all keys.
  bool varies;
  Matrix<const std::int64_t> edges;
  std::int64_t edge_count;

  Mask from(std::int64_t row) const {
    return {edge_count > 0 ? values : values.from(row, 0), varies, edges.from(row, 0), edge_count};
  }

  // Calls visit(keys, row of `values`) for the runs that make up the first row's mask.
  template <class Visit>
  void in_runs(Keys keys, const Visit& visit) const {
    for (Keys run{keys.first, keys.end}; run.first < keys.end; run = {run.end, keys.end}) {
      std::int64_t row = 0;
      for (std::int64_t k = 0; k < edge_count; ++k) {
        if (run.first >= edges.data[k]) continue;
        row |= std::int64_t{1} << k;
        run.end = std::min(run.end, edges.data[k]);
      }
      visit(run, row);
    }
  }
};

// As Attention has them.
struct Scaling {
  float scale;
  float tanh_scale;
};

// A row's greatest score, and the sum of exp(score - greatest): NaN if its weights would be.
struct Total {
  float greatest;
  float sum;
};

// Rows that are a power of two apart would share their places in the cache.
constexpr std::int64_t pitch_of_scores(std::int64_t keys) {
  return product::round_up(keys, 32) + 16;
}

// Softmax of scores * scale + mask, in place, with a row for each mask and a column for each key.
void weigh(Matrix<float> scores, Scaling scaling, std::span<const Mask> masks, Keys keys,
           Total* totals);

}  // namespace webnn::kernels::attention
