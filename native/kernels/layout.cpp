#include <algorithm>
#include <cstring>
#include <numeric>

#include "kernels/catalog.h"
#include "kernels/loops.h"
#include "kernels/transpose.h"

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

// For an output whose rows run across the input's: square tiles use all of each cache line.
template <class Bits>
Run tiled_transpose(const Shape& shape, std::int64_t start, const Integers& strides,
                    std::size_t dense_axis) {
  static constexpr std::int64_t kTile = 32;
  const Integers output_strides = dense_strides(shape);
  const std::int64_t rows = shape[dense_axis];
  const std::int64_t columns = shape.back();
  Shape bands = shape;
  bands.back() = 1;
  bands[dense_axis] = (rows + kTile - 1) / kTile;
  std::vector<Integers> band_strides{strides, output_strides, Integers(bands.size(), 0)};
  band_strides[2][dense_axis] = 1;
  for (Integers& tensor : band_strides) tensor[dense_axis] *= kTile;
  return [walk = Walk(bands, band_strides), rows, columns, start, step = strides.back(),
          pitch = output_strides[dense_axis]](Buffers buffers) {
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

// Copies the elements that lie so far apart from `start` on.
Kernel strided(DataType type, const Shape& whole_shape, std::int64_t start,
               const Integers& whole_strides) {
  // Axes that follow on each other in the input are one.
  Shape shape;
  Integers strides;
  for (std::size_t axis = 0; axis < whole_shape.size(); ++axis) {
    if (whole_shape[axis] == 1) continue;
    if (strides.empty() || strides.back() != whole_strides[axis] * whole_shape[axis]) {
      shape.push_back(1);
      strides.push_back(0);
    }
    shape.back() *= whole_shape[axis];
    strides.back() = whole_strides[axis];
  }
  Kernel kernel{with_width(type, [&]<class Bits>(Bits) -> Run {
    for (std::size_t axis = 0; axis + 1 < shape.size(); ++axis) {
      if (strides[axis] == 1 && strides.back() > 1)
        return tiled_transpose<Bits>(shape, start, strides, axis);
    }
    return [walk = Walk(shape, {strides}), start](Buffers buffers) {
      walk.run(1, [=](const Walk::Row& row) {
        copy_row(buffers.in<Bits>(0) + start + row.offsets[0], row.steps[0],
                 buffers.out<Bits>() + row.position, row.length);
      });
    };
  })};
  if (strides.empty() || strides == Integers{1}) kernel.view_offset = start * bits_of(type) / 8;
  return kernel;
}

}  // namespace

Kernel prepare(const SizeList& list, const Operands& /*operands*/) {
  return {[sizes = list.sizes](Buffers buffers) {
    std::ranges::copy(sizes, buffers.out<std::uint32_t>());
  }};
}

Kernel prepare(const Transpose& transpose, const Operands& operands) {
  const Descriptor& x = operands.inputs[0];
  return strided(x.type, operands.output.shape, 0,
                 permuted(dense_strides(x.shape), transpose.permutation));
}

Kernel prepare(const Slice& slice, const Operands& operands) {
  const Descriptor& x = operands.inputs[0];
  Integers strides = dense_strides(x.shape);
  std::int64_t start = 0;
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    start += slice.starts[axis] * strides[axis];
    strides[axis] *= operands.output.shape[axis] > 1 ? slice.steps[axis] : 0;
  }
  return strided(x.type, operands.output.shape, start, strides);
}

Kernel prepare(const Expand& /*expand*/, const Operands& operands) {
  const Descriptor& y = operands.output;
  return strided(y.type, y.shape, 0, broadcast_strides(operands.inputs[0].shape, y.shape));
}

Kernel prepare(const Tile& /*tile*/, const Operands& operands) {
  const Descriptor& x = operands.inputs[0];
  const Integers input_strides = dense_strides(x.shape);
  Shape shape;
  Integers strides;
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    shape.insert(shape.end(), {operands.output.shape[axis] / x.shape[axis], x.shape[axis]});
    strides.insert(strides.end(), {0, input_strides[axis]});
  }
  return strided(x.type, shape, 0, strides);
}

Kernel prepare(const Concat& concat, const Operands& operands) {
  const std::int64_t rows = around(operands.output.shape, concat.axis).outer;
  // Where each input's bytes start in a row of the output, and last where the row ends.
  Integers starts{0};
  for (const Descriptor& input : operands.inputs) {
    starts.push_back(starts.back() + static_cast<std::int64_t>(input.bytes()) / rows);
  }
  return {[rows, starts](Buffers buffers) {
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
  }};
}

Kernel prepare(const Pad& pad, const Operands& operands) {
  const Integers strides = dense_strides(operands.output.shape);
  const std::int64_t start =
      std::inner_product(strides.begin(), strides.end(), pad.before.begin(), std::int64_t{0});
  return {with_width(operands.output.type, [&]<class Bits>(Bits) -> Run {
    return [walk = Walk(operands.inputs[0].shape, {strides}), start,
            count = operands.output.elements(),
            value =
                static_cast<Bits>(element_bits(pad.value, operands.output.type))](Buffers buffers) {
      Bits* y = buffers.out<Bits>();
      for_each_index(count, 1, [y, value](std::int64_t i) { y[i] = value; });
      walk.run(1, [=](const Walk::Row& row) {
        const Bits* x = buffers.in<Bits>(0) + row.position;
        for (std::int64_t i = 0; i < row.length; ++i)
          y[start + row.offsets[0] + i * row.steps[0]] = x[i];
      });
    };
  })};
}

Kernel prepare(const Triangular& triangular, const Operands& operands) {
  const std::int64_t rows = operands.output.shape.end()[-2];
  const std::int64_t columns = operands.output.shape.back();
  return {[rows, columns, count = operands.output.elements() / columns, upper = triangular.upper,
           diagonal = triangular.diagonal,
           width = bits_of(operands.output.type) / 8](Buffers buffers) {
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
  }};
}

}  // namespace webnn::kernels
