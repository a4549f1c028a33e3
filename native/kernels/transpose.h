#pragma once

#include <cstdint>
#include <cstring>

namespace webnn::kernels {

// Transposes a square of kSide elements each way, in registers.
inline constexpr std::int64_t kSide = 8;

template <class Bits>
void transpose_square(const Bits* x, std::int64_t step, Bits* y, std::int64_t pitch) {
  using Row [[gnu::vector_size(kSide * sizeof(Bits))]] = Bits;
  Row rows[kSide];  // NOLINT(modernize-avoid-c-arrays): templates drop attributes.
  for (int i = 0; i < kSide; ++i) std::memcpy(&rows[i], x + i * step, sizeof(Row));
  // Pairs of elements, then of pairs, within each half of a row, where shuffles are cheapest.
  Row pairs[kSide];  // NOLINT(modernize-avoid-c-arrays)
  Row fours[kSide];  // NOLINT(modernize-avoid-c-arrays)
  for (int i = 0; i < kSide; i += 2) {
    pairs[i] = __builtin_shufflevector(rows[i], rows[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
    pairs[i + 1] = __builtin_shufflevector(rows[i], rows[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
  }
  for (int i = 0; i < kSide; i += 2) {
    const int from = i / 4 * 4 + i / 2 % 2;
    fours[i] = __builtin_shufflevector(pairs[from], pairs[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
    fours[i + 1] =
        __builtin_shufflevector(pairs[from], pairs[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
  }
  for (int i = 0; i < kSide / 2; ++i) {
    const Row low = __builtin_shufflevector(fours[i], fours[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
    const Row high = __builtin_shufflevector(fours[i], fours[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    std::memcpy(y + i * pitch, &low, sizeof(Row));
    std::memcpy(y + (i + 4) * pitch, &high, sizeof(Row));
  }
}

// y[i * pitch + j] = x[i + j * step].
template <class Bits>
void transpose_tile(const Bits* x, std::int64_t step, Bits* y, std::int64_t pitch,
                    std::int64_t rows, std::int64_t columns) {
  const std::int64_t whole_rows = rows / kSide * kSide;
  const std::int64_t whole_columns = columns / kSide * kSide;
  for (std::int64_t i = 0; i < whole_rows; i += kSide) {
    for (std::int64_t j = 0; j < whole_columns; j += kSide)
      transpose_square(x + i + j * step, step, y + i * pitch + j, pitch);
  }
  for (std::int64_t j = whole_columns; j < columns; ++j) {
    for (std::int64_t i = 0; i < whole_rows; ++i) y[i * pitch + j] = x[i + j * step];
  }
  for (std::int64_t i = whole_rows; i < rows; ++i) {
    for (std::int64_t j = 0; j < columns; ++j) y[i * pitch + j] = x[i + j * step];
  }
}

}  // namespace webnn::kernels
