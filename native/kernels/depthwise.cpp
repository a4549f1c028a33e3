// A convolution with one filter for each channel. The tiles read the image through a table of
// pointers, in which the padding is a pixel of zeros.
#include "kernels/convolution.h"
#include "kernels/loops.h"

namespace webnn::kernels {
namespace {

using product::Matrix;

constexpr std::int64_t kBlockPixels = 48;

// One matrix of taps by channels.
product::MatrixView channels_view(const Convolution& convolution, const Descriptor& filter) {
  product::MatrixView view = filter_view(convolution, filter);
  view.columns = std::exchange(view.matrices, {});
  return view;
}

void find_taps(const Sweep& sweep, const float* x, const float* zeros, std::int64_t first,
               std::int64_t count, Matrix<const float*> taps) {
  sweep.in_runs(first, count, [&](std::int64_t done, Sweep::Place at, std::int64_t length) {
    vectorised([=, window = sweep.window, height = sweep.image[1], width = sweep.image[2],
                channels = sweep.image[3]] {
      const float** places = taps.data + done;
      for (std::int64_t down = 0; down < window.size[0]; ++down) {
        const std::int64_t row =
            at.row * window.strides[0] + down * window.dilations[0] - window.padding[0];
        const std::uint64_t columns = row >= 0 && row < height ? width : 0;
        for (std::int64_t across = 0; across < window.size[1]; ++across, places += taps.pitch) {
          std::int64_t column =
              at.column * window.strides[1] + across * window.dilations[1] - window.padding[1];
          // Unsigned, since outside the image it may overflow.
          std::uint64_t place =
              ((static_cast<std::uint64_t>(at.image) * height + row) * width + column) * channels;
          const std::uint64_t step = window.strides[1] * channels;
          for (std::int64_t i = 0; i < length; ++i, column += window.strides[1], place += step)
            places[i] = static_cast<std::uint64_t>(column) < columns ? x + place : zeros;
        }
      }
    });
  });
}

}  // namespace

Packs pack_depthwise(const Convolution& convolution, const Operands& operands,
                     Constants constants) {
  return product::RightSide::pack(operands, constants,
                                  {channels_view(convolution, operands.inputs[kWeights])});
}

Kernel prepare_depthwise(const Convolution& convolution, const Operands& operands) {
  const Shape& y = operands.output.shape;
  const Sweep sweep{operands.inputs[kData].shape, convolution.window, {y[1], y[2]}};
  const product::MatrixView view = channels_view(convolution, operands.inputs[kWeights]);
  const product::RightSide filter(operands, {view}, operands.packs, kBlockPixels);
  const std::int64_t work = operands.output.elements() * (view.depth() / 4 + 1);
  const int threads = work < kWorkForThreads ? 1 : operands.threads;
  const std::int64_t tiles = (sweep.count() + product::kTileRows - 1) / product::kTileRows;
  const std::int64_t blocks = std::min(
      tiles, product::round_up((sweep.count() + kBlockPixels - 1) / kBlockPixels, threads));
  const std::size_t scratch_bytes = product::scratch_bytes(kBlockPixels, 0);
  const std::size_t thread_bytes = scratch_bytes + sizeof(float*) * kBlockPixels * view.depth();
  const auto run = [=, epilogue = product::Epilogue(convolution.activation, operands),
                    zeros = std::vector<float>(y[3])](Buffers buffers) {
    filter.arrange(buffers);
    const product::Weights weights = filter.matrix(buffers, 0);
    const product::Destination output = epilogue.destination(buffers);
    const auto start = [&](std::int64_t block) {
      return std::min(tiles * block / blocks * product::kTileRows, sweep.count());
    };
    const auto worker = [&](Tasks& tasks) {
      const std::size_t offset = filter.room_bytes() + tasks.thread() * thread_bytes;
      const Matrix<const float*> taps{buffers.room<const float*>(offset + scratch_bytes),
                                      kBlockPixels};
      for (std::int64_t block = 0; tasks.take(block);) {
        const std::int64_t first = start(block);
        const std::int64_t count = start(block + 1) - first;
        find_taps(sweep, buffers.in<float>(kData), zeros.data(), first, count, taps);
        product::multiply_depthwise({taps.data, taps.pitch}, count, weights, output.from(first, 0),
                                    buffers.workspace + offset);
      }
    };
    share_tasks(blocks, threads, std::cref(worker));
  };
  return {run, filter.room_bytes() + threads * thread_bytes, input_set(kResidual),
          product::packed_inputs(operands)};
}

}  // namespace webnn::kernels
