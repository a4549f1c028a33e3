#include <algorithm>
#include <cstring>
#include <numeric>

#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"

namespace webnn::kernels {
namespace {

template <class Bits>
void copy_row(const Bits* x, std::int64_t step, Bits* y, std::int64_t length) {
  if (step == 1) {
    std::memcpy(y, x, length * sizeof(Bits));
  } else if (step == 0) {
    std::fill_n(y, length, Bits{*x});
  } else if (step == -1) {
    for (std::int64_t i = 0; i < length; ++i) y[i] = x[-i];
  } else {
    for (std::int64_t i = 0; i < length; ++i) y[i] = x[i * step];
  }
}

// Transposes a square of kSide elements each way, in registers.
constexpr std::int64_t kSide = 8;

template <class Bits>
void transpose_square(const Bits* x, std::int64_t step, Bits* y, std::int64_t pitch) {
  using Row [[gnu::vector_size(kSide * sizeof(Bits))]] = Bits;
  Row rows[4][kSide];  // NOLINT(modernize-avoid-c-arrays): templates drop attributes.
  for (int i = 0; i < kSide; ++i) std::memcpy(&rows[0][i], x + i * step, sizeof(Row));
  for (int round = 0; round < 3; ++round) {
    for (std::int64_t i = 0; i < kSide / 2; ++i) {
      const Row& a = rows[round][i];
      const Row& b = rows[round][i + kSide / 2];
      rows[round + 1][2 * i] = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
      rows[round + 1][2 * i + 1] = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
    }
  }
  for (int i = 0; i < kSide; ++i) std::memcpy(y + i * pitch, &rows[3][i], sizeof(Row));
}

template <class Bits>
void transpose_tile(const Bits* x, std::int64_t step, Bits* y, std::int64_t pitch,
                    std::int64_t rows, std::int64_t columns) {
  const std::int64_t whole_rows = rows / kSide * kSide;
  const std::int64_t whole_columns = columns / kSide * kSide;
  for (std::int64_t i = 0; i < whole_rows; i += kSide) {
    for (std::int64_t j = 0; j < whole_columns; j += kSide)
      transpose_square(x + i + j * step, step, y + i * pitch + j, pitch);
  }
  for (std::int64_t i = columns > whole_columns ? 0 : whole_rows; i < rows; ++i) {
    for (std::int64_t j = i < whole_rows ? whole_columns : 0; j < columns; ++j)
      y[i * pitch + j] = x[i + j * step];
  }
}

// For an output whose rows run across the input's: square tiles use all of each cache line.
template <class Bits>
Kernel tiled_transpose(const Spec& spec, const Integers& strides, std::size_t dense_axis) {
  static constexpr std::int64_t kTile = 32;
  const Integers output_strides = dense_strides(spec.output.shape);
  const std::int64_t rows = spec.output.shape[dense_axis];
  const std::int64_t columns = spec.output.shape.back();
  Shape bands = spec.output.shape;
  bands.back() = 1;
  bands[dense_axis] = (rows + kTile - 1) / kTile;
  std::vector<Integers> band_strides{strides, output_strides, Integers(bands.size(), 0)};
  band_strides[2][dense_axis] = 1;
  for (Integers& tensor : band_strides) tensor[dense_axis] *= kTile;
  return [walk = Walk(bands, band_strides), rows, columns, start = spec.parameters[0],
          step = strides.back(), pitch = output_strides[dense_axis]](Buffers buffers) {
    walk.run(kTile * columns, [=](const Walk::Row& row) {
      for (std::int64_t band = 0; band < row.length; ++band) {
        const auto at = [&](std::size_t tensor) {
          return row.offsets[tensor] + band * row.steps[tensor];
        };
        const Bits* x = buffers.in<Bits>(0) + start + at(0);
        Bits* y = buffers.out<Bits>() + at(1);
        for (std::int64_t column = 0; column < columns; column += kTile) {
          transpose_tile(x + column * step, step, y + column, pitch, std::min(kTile, rows - at(2)),
                         std::min(kTile, columns - column));
        }
      }
    });
  };
}

}  // namespace

Kernel strided(const Spec& spec) {
  const Shape& shape = spec.output.shape;
  const Integers strides(spec.parameters.begin() + 1, spec.parameters.end());
  return with_width(spec.output.type, [&]<class Bits>(Bits) -> Kernel {
    for (std::size_t axis = 0; axis + 1 < shape.size(); ++axis) {
      if (strides[axis] == 1 && shape[axis] > 1 && shape.back() > 1 && strides.back() > 1) {
        return tiled_transpose<Bits>(spec, strides, axis);
      }
    }
    return [walk = Walk(shape, {strides}), start = spec.parameters[0]](Buffers buffers) {
      walk.run(1, [=](const Walk::Row& row) {
        copy_row(buffers.in<Bits>(0) + start + row.offsets[0], row.steps[0],
                 buffers.out<Bits>() + row.position, row.length);
      });
    };
  });
}

Kernel concat(const Spec& spec) {
  const std::int64_t rows = around(spec.output.shape, spec.parameters[0]).outer;
  // Where each input's bytes start in a row of the output, and last where the row ends.
  Integers starts{0};
  for (const Descriptor& input : spec.inputs) {
    starts.push_back(starts.back() + static_cast<std::int64_t>(input.bytes()) / rows);
  }
  return [rows, starts](Buffers buffers) {
    const std::int64_t pitch = starts.back();
    in_parallel(rows * pitch, 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t row = begin / pitch; row * pitch < end; ++row) {
        for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
          const std::int64_t start = row * pitch + starts[i];
          const std::int64_t width = starts[i + 1] - starts[i];
          const std::int64_t first = std::max(start, begin);
          const std::int64_t last = std::min(start + width, end);
          if (first >= last) continue;
          std::memcpy(buffers.out<std::byte>() + first,
                      buffers.in<std::byte>(i) + row * width + first - start, last - first);
        }
      }
    });
  };
}

Kernel pad(const Spec& spec) {
  const Integers strides = dense_strides(spec.output.shape);
  const std::int64_t start = std::inner_product(strides.begin(), strides.end(),
                                                spec.parameters.begin() + 1, std::int64_t{0});
  return with_width(spec.output.type, [&]<class Bits>(Bits) -> Kernel {
    return [walk = Walk(spec.inputs[0].shape, {strides}), start, count = spec.output.elements(),
            value = static_cast<Bits>(spec.parameters[0])](Buffers buffers) {
      Bits* y = buffers.out<Bits>();
      for_each_index(count, 1, [y, value](std::int64_t i) { y[i] = value; });
      walk.run(1, [=](const Walk::Row& row) {
        const Bits* x = buffers.in<Bits>(0) + row.position;
        for (std::int64_t i = 0; i < row.length; ++i)
          y[start + row.offsets[0] + i * row.steps[0]] = x[i];
      });
    };
  });
}

Kernel triangular(const Spec& spec) {
  const std::int64_t rows = spec.output.shape.end()[-2];
  const std::int64_t columns = spec.output.shape.back();
  return [rows, columns, count = spec.output.elements() / columns, upper = spec.parameters[0] != 0,
          diagonal = spec.parameters[1], width = bits_of(spec.output.type) / 8](Buffers buffers) {
    for_each_index(count, columns, [=](std::int64_t row) {
      const auto edge =
          std::clamp<std::int64_t>(row % rows + diagonal + (upper ? 0 : 1), 0, columns);
      const auto offset = [&](std::int64_t column) { return (row * columns + column) * width; };
      const std::size_t kept = offset(upper ? edge : 0);
      std::memset(buffers.out<std::byte>() + offset(upper ? 0 : edge), 0,
                  (upper ? edge : columns - edge) * width);
      std::memcpy(buffers.out<std::byte>() + kept, buffers.in<std::byte>(0) + kept,
                  (upper ? columns - edge : edge) * width);
    });
  };
}

}  // namespace webnn::kernels
