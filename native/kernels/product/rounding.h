#pragma once

#include <cmath>

#include "kernels/product/packing.h"

// Products at precision "high": both sides are rounded to int16, by blocks along the depth. A row
// or a panel that would lose more than that, or that holds other than ordinary numbers, stays
// float32.
namespace webnn::kernels::product {

// Whether such weights gain by it, on this CPU.
bool is_worth_rounding(const Weights& weights, std::int64_t rows);

// Where the levels and the scales lie in a rounded row or panel. A first scale of NaN means that it
// is not rounded.
struct RoundedLayout {
  // A row has a `width` of 1.
  RoundedLayout(std::int64_t depth, std::int64_t width)
      : scales_offset(round_up(2 * round_up(depth, 16) * width, 64)),
        bytes(scales_offset +
              round_up(4 * width * round_up(depth, kRoundedBlock) / kRoundedBlock, 64)) {}

  const float* scales_in(const std::byte* rounded) const {
    return reinterpret_cast<const float*>(rounded + scales_offset);
  }
  bool is_rounded(const std::byte* rounded) const { return !std::isnan(*scales_in(rounded)); }

  std::int64_t scales_offset;
  std::int64_t bytes;
};

// Of each matrix with these sizes.
std::size_t rounded_bytes(std::int64_t depth, std::int64_t columns);
// For panels of floats.
void round_panel(const Weights& weights, std::int64_t column, std::byte* rounded_matrix);
// `room` has a RoundedLayout for each.
void round_rows(const std::byte* rows, std::int64_t pitch, std::int64_t count, std::int64_t depth,
                std::byte* room);

}  // namespace webnn::kernels::product
