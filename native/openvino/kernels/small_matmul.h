#pragma once

#include <cstdint>
#include <span>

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

// y = a @ b on this thread, for matrices that stay in cache, where a library's packing would not
// pay. Meanwhile it brings `next` from memory.
void small_matmul(Matrix<const float> a, Matrix<const float> b, Matrix<float> y, std::int64_t rows,
                  std::int64_t depth, std::int64_t columns, std::span<const float> next = {});

}  // namespace webnn::kernels
