#include "kernels/product/rounding.h"

#include <algorithm>

#include "base/simd.h"
#include "kernels/math.h"

namespace webnn::kernels::product {
namespace {

using Columns = std::array<float, kWidestPanel>;

struct ColumnSizes {
  Columns sums{};
  Columns greatest{};
};

// `block` is [depth][width], with a row of zeros after it. Returns whether all columns fit.
bool round_block(const float* block, std::int64_t depth, std::int64_t width, std::int16_t* levels,
                 float* scales, ColumnSizes& whole) {
  const auto each = [=](const auto& visit) {
    for (std::int64_t k = 0; k < depth; ++k) {
      for (std::int64_t j = 0; j < width; ++j) visit(j, std::abs(block[k * width + j]));
    }
  };
  Columns greatest{};
  Columns factors{};
  Columns squares{};
  Columns clear{};
  Columns nonzero{};
  each([&](auto j, float size) { greatest[j] = math::extreme<true>(greatest[j], size); });
  // Dead filters are tiny, so the squares are of shares of the greatest.
  for (std::int64_t j = 0; j < width; ++j) factors[j] = greatest[j] > 0 ? 1 / greatest[j] : 0;
  each([&](auto j, float size) { squares[j] += size * factors[j] * (size * factors[j]); });
  for (std::int64_t j = 0; j < width; ++j) {
    if (!(greatest[j] == 0 || (greatest[j] > 0x1p-100F && greatest[j] < 0x1p40F))) return false;
    scales[j] = greatest[j] * std::max(std::sqrt(squares[j]) / kGreatestNorm, 1 / kGreatestLevel);
    factors[j] = greatest[j] > 0 ? 1 / scales[j] : 0;
  }
  each([&](auto j, float size) {
    clear[j] += size * factors[j] > kLeastClearLevel ? 1 : 0;
    nonzero[j] += size > 0 ? 1 : 0;
    whole.sums[j] += size;
  });
  for (std::int64_t j = 0; j < width; ++j) {
    if (clear[j] <= kMostOutliers && nonzero[j] > 2 * clear[j]) return false;
    whole.greatest[j] = std::max(whole.greatest[j], greatest[j]);
  }
  for (std::int64_t k = 0; k < depth; k += 2) {
    for (std::int64_t j = 0; j < width; ++j) {
      for (std::int64_t i = 0; i < 2; ++i) {
        levels[k * width + 2 * j + i] =
            static_cast<std::int16_t>(std::nearbyint(block[(k + i) * width + j] * factors[j]));
      }
    }
  }
  return true;
}

}  // namespace

bool is_worth_rounding(const Weights& weights, std::int64_t rows) {
  // Rounding a row costs as much as it saves on some fifty columns, and a few rows wait only for
  // memory.
  return tiles().shorts != nullptr && weights.blocks.size == 0 &&
         weights.format != Format::Integers && weights.columns >= 96 && weights.depth >= 48 &&
         weights.depth <= 1 << 16 && (rows > kFewRows || weights.format == Format::Floats);
}

std::size_t rounded_bytes(std::int64_t depth, std::int64_t columns) {
  const std::int64_t width = tiles().panel_width;
  return RoundedLayout(depth, width).bytes * (round_up(columns, width) / width);
}

void round_panel(const Weights& weights, std::int64_t column, std::byte* rounded_matrix) {
  const RoundedLayout layout(weights.depth, tiles().panel_width);
  std::byte* panel = rounded_matrix + column / tiles().panel_width * layout.bytes;
  auto* scales = reinterpret_cast<float*>(panel + layout.scales_offset);
  const std::int64_t width =
      round_up(std::min(tiles().panel_width, weights.columns - column), tiles().lanes);
  const std::int64_t pitch = width * bits_of(weights.format) / 8;
  const std::byte* source = weights.data + column * weights.depth * bits_of(weights.format) / 8;
  std::array<float, kRoundedBlock * kWidestPanel> block;
  bool fits = true;
  ColumnSizes sizes;
  for (std::int64_t first = 0; first < weights.depth && fits; first += kRoundedBlock) {
    const std::int64_t depth = std::min(kRoundedBlock, weights.depth - first);
    tiles().widen(weights.format, {nullptr, 0, 0, source, pitch, depth, width / tiles().lanes}, {},
                  first, block.data());
    std::fill_n(block.data() + depth * width, depth % 2 * width, 0);
    vectorised([&] {
      fits = round_block(block.data(), depth, width,
                         reinterpret_cast<std::int16_t*>(panel) + first * width,
                         scales + first / kRoundedBlock * width, sizes);
    });
  }
  for (std::int64_t j = 0; j < width; ++j)
    fits &= sizes.sums[j] >= kFewestTerms * sizes.greatest[j];
  if (!fits) *scales = math::kNaN;
}

void round_rows(const std::byte* rows, std::int64_t pitch, std::int64_t count, std::int64_t depth,
                std::byte* room) {
  const RoundedLayout layout(depth, 1);
  for (std::int64_t i = 0; i < count; ++i, room += layout.bytes) {
    auto* scales = reinterpret_cast<float*>(room + layout.scales_offset);
    if (!tiles().round_row(reinterpret_cast<const float*>(rows + i * pitch), depth,
                           reinterpret_cast<std::int16_t*>(room), scales))
      *scales = math::kNaN;
  }
}

}  // namespace webnn::kernels::product
