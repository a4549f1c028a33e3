// A convolution as a product: each row of the left-hand matrix is one window of the image.
#include "kernels/convolution.h"

#include <cstring>

#include "kernels/loops.h"

namespace webnn::kernels {
namespace {

using product::Matrix;
using product::MatrixView;

// Windows are often a few vectors long, for which a call of memcpy would be most of the work.
void copy_bytes(std::byte* to, const std::byte* from, std::int64_t count) {
  const auto in_pieces = [=]<std::int64_t kPiece>(std::integral_constant<std::int64_t, kPiece>) {
    for (std::int64_t i = 0; i + kPiece < count; i += kPiece) std::memcpy(to + i, from + i, kPiece);
    std::memcpy(to + count - kPiece, from + count - kPiece, kPiece);
  };
  if (count < 8 || count > 256) {
    std::memcpy(to, from, count);
  } else if (count >= 32) {
    in_pieces(std::integral_constant<std::int64_t, 32>{});
  } else {
    in_pieces(std::integral_constant<std::int64_t, 8>{});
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
    vectorised([=, window = window, height = image[1], length = image[2]] {
      for (std::int64_t down = 0; down < window.size[0]; ++down) {
        const std::int64_t row =
            at.row * window.strides[0] + down * window.dilations[0] - window.padding[0];
        const bool is_inside = row >= 0 && row < height;
        const std::byte* line =
            x + (at.image * height + (is_inside ? row : 0)) * length * pixel_bytes;
        std::byte* y = room + done * pitch + down * line_bytes;
        std::int64_t left = at.column * window.strides[1] - window.padding[1];
        for (std::int64_t i = 0; i < count; ++i, y += pitch, left += window.strides[1]) {
          if (!is_inside) {
            std::memset(y, fill, line_bytes);
          } else if (lines_are_dense && left >= 0 && left + window.size[1] <= length) {
            copy_bytes(y, line + left * pixel_bytes, line_bytes);
          } else {
            for (std::int64_t tap = 0; tap < window.size[1]; ++tap) {
              const std::int64_t column = left + tap * window.dilations[1];
              if (column >= 0 && column < length) {
                copy_bytes(y + tap * tap_bytes, line + column * pixel_bytes, tap_bytes);
              } else {
                std::memset(y + tap * tap_bytes, fill, tap_bytes);
              }
            }
          }
        }
      }
    });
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
