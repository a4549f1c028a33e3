#pragma once

#include <array>
#include <cstdint>

namespace webnn::kernels {

template <class Element>
struct Matrix {
  Element* data;
  std::int64_t pitch;

  Element* row(std::int64_t i) const { return data + i * pitch; }
  Matrix from(std::int64_t first_row, std::int64_t first_column) const {
    return {row(first_row) + first_column, pitch};
  }
};

namespace detail {

template <int kRows, int kColumns>
void multiply_tile(Matrix<const float> a, Matrix<const float> b, Matrix<float> y,
                   std::int64_t depth) {
  using Lanes[
      [ gnu::vector_size(kColumns < 16 ? 4 * kColumns : 64), gnu::aligned(4), gnu::may_alias ]] =
      float;
  constexpr int kVectors = (kColumns + 15) / 16;
  Lanes sums[kRows][kVectors] = {};  // NOLINT(modernize-avoid-c-arrays): templates drop attributes.
  for (std::int64_t k = 0; k < depth; ++k) {
    const Lanes* weights = reinterpret_cast<const Lanes*>(b.row(k));
#pragma GCC unroll 8
    for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 8
      for (int j = 0; j < kVectors; ++j) sums[i][j] += a.row(i)[k] * weights[j];
    }
  }
#pragma GCC unroll 8
  for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 8
    for (int j = 0; j < kVectors; ++j) reinterpret_cast<Lanes*>(y.row(i))[j] = sums[i][j];
  }
}

template <int kRows, int kColumns>
void multiply_band(Matrix<const float> a, Matrix<const float> b, Matrix<float> y,
                   std::int64_t depth, std::int64_t columns) {
  std::int64_t j = 0;
  for (; j + kColumns <= columns; j += kColumns)
    multiply_tile<kRows, kColumns>(a, b.from(0, j), y.from(0, j), depth);
  if constexpr (kColumns > 1) {
    multiply_band<kRows, (kColumns > 16 ? kColumns / 2 : kColumns / 4)>(
        a, b.from(0, j), y.from(0, j), depth, columns - j);
  }
}

}  // namespace detail

// y = a @ b, for matrices that stay in cache, where packing them as oneDNN does would not pay.
// Call it inside vectorised().
inline void small_matmul(Matrix<const float> a, Matrix<const float> b, Matrix<float> y,
                         std::int64_t rows, std::int64_t depth, std::int64_t columns) {
  std::int64_t i = 0;
  for (; i + 4 <= rows; i += 4)
    detail::multiply_band<4, 64>(a.from(i, 0), b, y.from(i, 0), depth, columns);
  for (; i < rows; ++i)
    detail::multiply_band<1, 128>(a.from(i, 0), b, y.from(i, 0), depth, columns);
}

}  // namespace webnn::kernels
