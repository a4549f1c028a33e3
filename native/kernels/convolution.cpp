// A convolution as a product: each row of the left-hand matrix is one window of the image.
#include "kernels/convolution.h"

#include <cstring>

#include "kernels/loops.h"

namespace webnn::kernels {
namespace {

using product::Matrix;
using product::MatrixView;

// Copies `count` pieces of so many bytes. They are often a few vectors long, for which a call of
// memcpy would be most of the work.
void copy_pieces(Matrix<std::byte> to, Matrix<const std::byte> from, std::int64_t count,
                 std::int64_t bytes) {
  const auto by = [=]<std::int64_t kUnit>(std::integral_constant<std::int64_t, kUnit>) {
    for (std::int64_t first = 0; first < bytes; first += kUnit) {
      const std::int64_t at = std::min(first, bytes - kUnit);
      for (std::int64_t i = 0; i < count; ++i) std::memcpy(to.row(i) + at, from.row(i) + at, kUnit);
    }
  };
  if (bytes > 128 || bytes < 4) {
    for (std::int64_t i = 0; i < count; ++i) std::memcpy(to.row(i), from.row(i), bytes);
  } else if (bytes >= 16) {
    by(std::integral_constant<std::int64_t, 16>{});
  } else {
    by(std::integral_constant<std::int64_t, 4>{});
  }
}

product::WeightsView weights_of(const Convolution& convolution, const Operands& operands) {
  const MatrixView filter = filter_view(convolution, operands.inputs[kWeights]);
  const std::int64_t step = operands.inputs[kWeightZeroPoints].elements() > 1 ? 1 : 0;
  return {filter,
          {.matrices = {convolution.groups, step * filter.columns.size},
           .columns = {filter.columns.size, step}}};
}

Kernel prepare_product(const Convolution& convolution, const Operands& operands) {
  const Descriptor& x = operands.inputs[kData];
  const Shape& y = operands.output.shape;
  const Sweep sweep{x.shape, convolution.window, {y[1], y[2]}};
  const product::WeightsView weights = weights_of(convolution, operands);
  const MatrixView view = weights.weights;
  const bool is_pointwise = sweep.window.size == Pair{1, 1} && sweep.window.strides == Pair{1, 1} &&
                            sweep.grid == Pair{x.shape[1], x.shape[2]};
  const product::Product product(operands, weights, operands.packs, convolution.groups,
                                 sweep.count(), {.gathers_rows = !is_pointwise});
  const auto run = [=, epilogue = product::Epilogue(convolution.activation, operands),
                    width = static_cast<std::int64_t>(bits_of(x.type) / 8)](Buffers buffers) {
    const product::Destination output = epilogue.destination(buffers);
    const auto* image = buffers.in<std::byte>(kData);
    const auto* zero_point = buffers.in<std::uint8_t>(kDataZeroPoint);
    product.run(
        buffers,
        [&](const product::Block& block, std::byte* room) {
          const std::int64_t channels = view.channels.size;
          if (is_pointwise) {
            return Matrix<const std::byte>{image, sweep.image[3] * width}.from(
                block.first_row, block.matrix * channels * width);
          }
          return sweep.gather(image, width, zero_point != nullptr ? *zero_point : 0, channels,
                              block, room);
        },
        [&](const product::Product::Task& task) {
          const product::Block& block = task.block;
          task.multiply(
              block.matrix,
              output.from(block.first_row, block.matrix * view.columns.size + block.first_column));
        });
  };
  return {run, product.workspace_bytes(), input_set(kResidual), product::packed_inputs(operands)};
}

}  // namespace

Matrix<const std::byte> Sweep::gather(const std::byte* x, std::int64_t width, int fill,
                                      std::int64_t channels, const product::Block& block,
                                      std::byte* room) const {
  const std::int64_t tap_bytes = channels * width;
  const std::int64_t pixel_bytes = image[3] * width;
  const std::int64_t line_bytes = window.size[1] * tap_bytes;
  const std::int64_t pitch = window.size[0] * line_bytes;
  const bool lines_are_dense = tap_bytes == pixel_bytes && window.dilations[1] == 1;
  x += block.matrix * tap_bytes;
  in_runs(block.first_row, block.rows, [&](std::int64_t done, Place at, std::int64_t count) {
    const std::int64_t left = at.column * window.strides[1] - window.padding[1];
    // These pixels take each line of their window in one piece.
    const std::int64_t whole =
        lines_are_dense ? steps_until(left, window.strides[1], 0, count) : count;
    const std::int64_t whole_end =
        std::max(whole, steps_until(left + window.size[1] - 1, window.strides[1], image[2], count));
    for (std::int64_t down = 0; down < window.size[0]; ++down) {
      const std::int64_t row =
          at.row * window.strides[0] + down * window.dilations[0] - window.padding[0];
      const Matrix<std::byte> lines{room + done * pitch + down * line_bytes, pitch};
      if (row < 0 || row >= image[1]) {
        for (std::int64_t i = 0; i < count; ++i) std::memset(lines.row(i), fill, line_bytes);
        continue;
      }
      const auto source = [&](std::int64_t column) {
        return x + ((at.image * image[1] + row) * image[2] + column) * pixel_bytes;
      };
      if (whole < whole_end) {
        copy_pieces(lines.from(whole, 0),
                    {source(left + whole * window.strides[1]), window.strides[1] * pixel_bytes},
                    whole_end - whole, line_bytes);
      }
      for (std::int64_t i = whole > 0 ? 0 : whole_end; i < count;
           i = i + 1 == whole ? whole_end : i + 1) {
        for (std::int64_t tap = 0; tap < window.size[1]; ++tap) {
          const std::int64_t column = left + i * window.strides[1] + tap * window.dilations[1];
          if (column >= 0 && column < image[2]) {
            std::memcpy(lines.row(i) + tap * tap_bytes, source(column), tap_bytes);
          } else {
            std::memset(lines.row(i) + tap * tap_bytes, fill, tap_bytes);
          }
        }
      }
    }
  });
  return {room, pitch};
}

MatrixView filter_view(const Convolution& convolution, const Descriptor& filter) {
  const Shape sizes = permuted(filter.shape, convolution.filter_order);
  const Integers strides = permuted(dense_strides(filter.shape), convolution.filter_order);
  const MatrixView::Axis in_group{sizes[0] / convolution.groups, strides[0]};
  const MatrixView::Axis other{sizes[1], strides[1]};
  const bool is_transposed = convolution.method == Convolution::Method::Transposed;
  return {.type = filter.type,
          .matrices = {convolution.groups, in_group.size * in_group.stride},
          .tap_rows = {sizes[2], strides[2]},
          .tap_columns = {sizes[3], strides[3]},
          .channels = is_transposed ? in_group : other,
          .columns = is_transposed ? other : in_group};
}

Packs pack_weights(const Convolution& convolution, const Operands& operands, Constants constants) {
  switch (convolution.method) {
    case Convolution::Method::Depthwise:
      return pack_depthwise(convolution, operands, constants);
    case Convolution::Method::Winograd:
      return pack_winograd(convolution, operands, constants);
    case Convolution::Method::Transposed:
      return pack_transposed(convolution, operands, constants);
    case Convolution::Method::Product:
      break;
  }
  return product::RightSide::pack(operands, constants, weights_of(convolution, operands));
}

Kernel prepare(const Convolution& convolution, const Operands& operands) {
  // In the order of Convolution::Method.
  static constexpr std::array kMethods{prepare_product, prepare_depthwise, prepare_winograd,
                                       prepare_transposed};
  return kMethods.at(static_cast<std::size_t>(convolution.method))(convolution, operands);
}

}  // namespace webnn::kernels
