#include "kernels/product/tiling.h"

#include <algorithm>

#include "kernels/product/packing.h"

namespace webnn::kernels::product {
namespace {

// In multiply-adds. Less is done sooner than a thread joins in.
constexpr double kWorkForThread = 1 << 17;
// So many each, so that threads which are held up leave work for the others.
constexpr std::int64_t kTasksForThread = 12;
constexpr std::int64_t kLeftBytes = 256 << 10;
constexpr std::int64_t kSmallWeightBytes = 128 << 10;
constexpr std::int64_t kLeastRows = 48;
constexpr std::int64_t kMostRows = 240;

std::int64_t divide_up(std::int64_t count, std::int64_t unit) { return (count + unit - 1) / unit; }

}  // namespace

Tiling::Tiling(const Sizes& sizes, std::int64_t element_bytes, int threads)
    : sizes_(sizes),
      row_tiles_(divide_up(sizes.rows, kTileRows)),
      panels_(divide_up(sizes.columns, tiles().panel_width)) {
  // Fetching a weight costs as much as using it for a few rows.
  const double work = static_cast<double>(sizes.matrices * std::max(sizes.rows, kFewRows)) *
                      static_cast<double>(sizes.depth + 8) * static_cast<double>(sizes.columns + 8);
  threads_ = static_cast<int>(std::clamp<double>(work / kWorkForThread, 1, threads));

  // Small weights stay in the cache, so the rows may be few enough for the first one.
  const std::int64_t row_bytes = sizes.depth * element_bytes;
  const std::int64_t rows = sizes.depth * sizes.columns <= kSmallWeightBytes / element_bytes
                                ? kLeastRows
                                : std::clamp(kLeftBytes / row_bytes, kLeastRows, kMostRows);
  row_blocks_ = divide_up(sizes.rows, rows);
  // Threads that divide the rows go on with what they wrote themselves, but each reads all weights.
  const bool has_heavy_weights =
      sizes.depth * sizes.columns / 4 > sizes.rows * (sizes.depth + sizes.columns);
  if (sizes.matrices < threads_ && (has_heavy_weights || row_tiles_ < std::int64_t{2} * threads_))
    parts_ = std::min<std::int64_t>(threads_, panels_);
  const std::int64_t sharing_rows = divide_up(threads_, sizes.matrices * parts_);
  row_blocks_ = std::max<std::int64_t>(
      std::min(round_up(row_blocks_, sharing_rows), row_tiles_ / 2), row_blocks_);
  const std::int64_t wanted = threads_ == 1 ? 1 : kTasksForThread * threads_;
  bands_ = std::clamp<std::int64_t>(wanted / (sizes.matrices * parts_ * row_blocks_), 1,
                                    panels_ / parts_);
}

std::int64_t Tiling::most_rows() const {
  return std::min(divide_up(row_tiles_, row_blocks_) * kTileRows, sizes_.rows);
}

std::int64_t Tiling::most_columns() const {
  return divide_up(panels_, parts_ * bands_) * tiles().panel_width;
}

Block Tiling::operator[](std::int64_t task) const {
  if (count() == 1) return {0, 0, sizes_.rows, 0, sizes_.columns};
  const std::int64_t block = task / bands_ % row_blocks_;
  const std::int64_t part = task / bands_ / row_blocks_;
  const std::int64_t band = part % parts_ * bands_ + task % bands_;
  const auto row = [&](std::int64_t i) {
    return std::min(row_tiles_ * i / row_blocks_ * kTileRows, sizes_.rows);
  };
  const auto column = [&](std::int64_t i) {
    return std::min(panels_ * i / (parts_ * bands_) * tiles().panel_width, sizes_.columns);
  };
  return {part / parts_, row(block), row(block + 1) - row(block), column(band), column(band + 1)};
}

}  // namespace webnn::kernels::product
