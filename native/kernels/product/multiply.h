#pragma once

#include <utility>

#include "kernels/catalog.h"
#include "kernels/product/rounding.h"

// Products of one block of rows, on the calling thread.
namespace webnn::kernels::product {

template <class Element>
struct Matrix {
  Element* data;
  std::int64_t pitch;

  Element* row(std::int64_t i) const { return data + i * pitch; }
  Matrix from(std::int64_t first_row, std::int64_t first_column) const {
    return {row(first_row) + first_column, pitch};
  }
};

// The left-hand side: floats, or integers as the tiles take them.
struct Rows {
  const std::byte* data;
  // In bytes.
  std::int64_t pitch;
  std::int64_t count;
  std::int32_t zero_point = 0;
  // Of each row, if the weights have zero points.
  const std::int32_t* sums = nullptr;
  // The same rows again, if the weights are rounded.
  const std::byte* rounded = nullptr;

  static Rows of(Matrix<const float> floats, std::int64_t count) {
    return {reinterpret_cast<const std::byte*>(floats.data), 4 * floats.pitch, count};
  }
};

// For weights that are rounded.
inline std::size_t rounded_row_bytes(std::int64_t rows, std::int64_t depth) {
  return rows * RoundedLayout(depth, 1).bytes;
}
inline Rows rounded(Rows rows, std::int64_t depth, std::byte* room) {
  round_rows(rows.data, rows.pitch, rows.count, depth, room);
  rows.rounded = room;
  return rows;
}

// Where sums go, and what is done to them on the way.
struct Destination {
  Finish finish;
  // Any activation but a clamp.
  FloatMap activation = nullptr;
  float alpha = 0;
  float beta = 0;

  // The sums as they are.
  static Destination plain(Matrix<float> sums);
  Destination from(std::int64_t row, std::int64_t column) const;
};

// What each of these may need as `scratch`, for so many rows.
std::size_t scratch_bytes(std::int64_t rows, std::int64_t depth);

// Columns `first` to `end` of a @ b, to a destination that starts with them. `first` starts a
// panel.
void multiply(const Rows& a, const Weights& b, std::int64_t first, std::int64_t end,
              const Destination& to, std::byte* scratch);
// `filter` is a matrix of taps by channels, and `rows` counts the pixels.
void multiply_depthwise(Pixels pixels, std::int64_t rows, const Weights& filter,
                        const Destination& to, std::byte* scratch);
// Delivers sums that are made already. Their rows are padded to whole vectors.
void deliver(Matrix<const float> sums, std::int64_t rows, std::int64_t columns,
             const Destination& to, std::byte* scratch);

}  // namespace webnn::kernels::product
