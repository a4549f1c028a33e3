#pragma once

#include "graph/constant.h"
#include "kernels/product/tiles.h"

namespace webnn::kernels::product {

inline const Tiles& tiles() {
  static const Tiles kChosen = choose_tiles();
  return kChosen;
}

// One right-hand matrix, as multiply() reads it.
struct Weights {
  Format format;
  const std::byte* data;
  std::int64_t depth;
  std::int64_t columns;
  // Both 0 for panels. Otherwise these are floats that lie so far apart, and one of the two is 1.
  std::int64_t depth_stride = 0;
  std::int64_t column_stride = 0;
  // In panels too.
  Blocks blocks{};
  const std::int32_t* column_sums = nullptr;
  // The same panels again, if they are to be multiplied as rounding.h says.
  const std::byte* rounded = nullptr;
};

// One column of panels that are multiplied as floats.
void read_column(const Weights& weights, std::int64_t column, float* into);

// Where a tensor keeps the elements of some [depth, columns] matrices. A filter's depth runs over
// its rows, its columns and its channels; a matrix has channels alone.
struct MatrixView {
  struct Axis {
    std::int64_t size = 1;
    std::int64_t stride = 0;
  };

  DataType type = DataType::Float32;
  std::int64_t start = 0;
  Axis matrices{};
  Axis tap_rows{};
  Axis tap_columns{};
  Axis channels{};
  Axis columns{};

  std::int64_t depth() const { return tap_rows.size * tap_columns.size * channels.size; }
  // Whether so many rows are best multiplied by these floats where they lie: a few rows read each
  // weight only once, a single column would leave a panel empty, and a small matrix is as good as
  // panels.
  bool is_read_in_place(std::int64_t rows) const {
    constexpr std::int64_t kSmall = 4096;
    if (depth() != channels.size || channels.stride <= 0) return false;
    if (rows <= kFewRows || columns.size == 1) return channels.stride == 1 || columns.stride == 1;
    return columns.stride == 1 && channels.stride == columns.size &&
           columns.size % tiles().lanes == 0 && channels.size * columns.size <= kSmall;
  }
  Weights in_place(const float* data, std::int64_t index) const {
    return {
        Format::Floats,  reinterpret_cast<const std::byte*>(data + start + index * matrices.stride),
        channels.size,   columns.size,
        channels.stride, columns.stride};
  }
};

// How a view's matrices are laid out as panels, one after another. The last panel is only as many
// vectors wide as it needs to be. Integers are made signed by turning over their top bit.
class Packing {
 public:
  Packing(const MatrixView& view, Format format);

  const MatrixView& view() const { return view_; }
  Format format() const { return format_; }
  std::size_t bytes() const { return matrix_bytes_ * view_.matrices.size; }
  std::int64_t panels() const { return panels_; }

  // On the current threads.
  void pack(const void* source, std::byte* packed) const;
  void pack_panel(const void* source, std::int64_t matrix, std::int64_t panel,
                  std::byte* packed) const;
  void unpack(const std::byte* packed, std::span<std::byte> source) const;
  Weights matrix(const std::byte* packed, std::int64_t index) const;

 private:
  struct Panel;
  Panel panel_at(std::int64_t matrix, std::int64_t panel) const;

  MatrixView view_;
  Format format_;
  std::int64_t panels_;
  std::size_t sums_offset_;
  std::size_t matrix_bytes_;
};

constexpr std::int64_t bits_of(Format format) { return kWeightBits[static_cast<int>(format)]; }
// How many depths lie side by side in a panel.
std::int64_t group_of(Format format);

constexpr std::int64_t round_up(std::int64_t count, std::int64_t unit) {
  return (count + unit - 1) / unit * unit;
}

}  // namespace webnn::kernels::product
