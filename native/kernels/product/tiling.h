#pragma once

#include <cstdint>

namespace webnn::kernels::product {

struct Sizes {
  std::int64_t matrices;
  std::int64_t rows;
  std::int64_t depth;
  std::int64_t columns;
};

struct Block {
  std::int64_t matrix;
  std::int64_t first_row;
  std::int64_t rows;
  std::int64_t first_column;
  std::int64_t end_column;
};

// Cuts products into tasks whose rows stay in a core's cache while the weights stream past. No sum
// is cut, so no result depends on this.
class Tiling {
 public:
  // An element of the left-hand side has `element_bytes`.
  Tiling(const Sizes& sizes, std::int64_t element_bytes, int threads);

  int threads() const { return threads_; }
  std::int64_t count() const { return sizes_.matrices * parts_ * row_blocks_ * bands_; }
  std::int64_t most_rows() const;
  std::int64_t most_columns() const;
  Block operator[](std::int64_t task) const;

 private:
  Sizes sizes_;
  int threads_;
  std::int64_t row_tiles_;
  std::int64_t panels_;
  // From the slowest to change: parts of the columns, blocks of rows, and bands of a part.
  std::int64_t parts_ = 1;
  std::int64_t row_blocks_;
  std::int64_t bands_;
};

}  // namespace webnn::kernels::product
