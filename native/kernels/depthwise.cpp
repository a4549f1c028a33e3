#include "kernels/depthwise.h"

#include "kernels/loops.h"

namespace webnn::kernels {
namespace {

constexpr std::int64_t kPixelsAtOnce = 120;

// One matrix of taps by channels.
product::MatrixView channels_view(const Convolution& convolution, const Descriptor& filter) {
  product::MatrixView view = filter_view(convolution, filter);
  view.columns = std::exchange(view.matrices, {});
  return view;
}

// Where windows overlap, a line of the table has each column of the image once. Otherwise it has
// each tap's pixels in turn.
product::Pixels layout_of(const Window& window, std::int64_t width) {
  const std::int64_t pixels = std::min(width, kPixelsAtOnce);
  const auto [height, taps] = window.size;
  const std::int64_t stride = window.strides[1];
  if (window.dilations[1] == 1 && stride <= taps)
    return {nullptr, (pixels - 1) * stride + taps, 1, stride, height, taps};
  return {nullptr, (pixels + 1) * taps, pixels + 1, 1, height, taps};
}

}  // namespace

DepthwiseFilter::DepthwiseFilter(const Window& window, const Shape& image, const Shape& output)
    : sweep_{image, window, {output[1], output[2]}},
      layout_(layout_of(window, output[2])),
      zeros_(image[3]) {}

std::size_t DepthwiseFilter::room_bytes() const {
  return product::scratch_bytes(std::min(sweep_.grid[1], kPixelsAtOnce), 0) +
         padded_size(sizeof(float*) * layout_.filter_height * layout_.line);
}

void DepthwiseFilter::apply(const float* x, std::int64_t first_row, const product::Weights& weights,
                            std::int64_t first, std::int64_t count, const product::Destination& to,
                            std::byte* room) const {
  const Window& window = sweep_.window;
  const std::int64_t width = sweep_.image[2];
  const std::int64_t channels = sweep_.image[3];
  auto** table = reinterpret_cast<const float**>(
      room + product::scratch_bytes(std::min(sweep_.grid[1], kPixelsAtOnce), 0));
  product::Pixels pixels = layout_;
  pixels.places = table;
  const auto fill_table = [&](Sweep::Place at, std::int64_t length) {
    const std::int64_t left = at.column * window.strides[1] - window.padding[1];
    for (std::int64_t down = 0; down < window.size[0]; ++down) {
      const std::int64_t row =
          at.row * window.strides[0] + down * window.dilations[0] - window.padding[0];
      const bool is_inside = row >= 0 && row < sweep_.image[1];
      const std::int64_t start =
          (at.image * sweep_.image[1] + row - first_row) * (is_inside ? width : 0);
      const auto fill = [=, zeros = zeros_.data(), end = is_inside ? width : 0](
                            const float** places, auto entries, auto column, auto step) {
        for (std::int64_t i = 0; i < entries; ++i, column += step)
          places[i] = column >= 0 && column < end ? x + (start + column) * channels : zeros;
      };
      const float** line = table + down * pixels.line;
      if (pixels.tap_step == 1) {
        fill(line, (length - 1) * pixels.pixel_step + window.size[1], left, 1);
        continue;
      }
      for (std::int64_t tap = 0; tap < window.size[1]; ++tap)
        fill(line + tap * pixels.tap_step, length, left + tap * window.dilations[1],
             window.strides[1]);
    }
  };
  sweep_.in_runs(first, count, [&](std::int64_t done, Sweep::Place at, std::int64_t length) {
    for (std::int64_t i = 0; i < length; i += kPixelsAtOnce) {
      const std::int64_t part = std::min(kPixelsAtOnce, length - i);
      fill_table({at.image, at.row, at.column + i}, part);
      product::multiply_depthwise(pixels, part, weights, to.from(done + i, 0), room);
    }
  });
}

Packs pack_depthwise(const Convolution& convolution, const Operands& operands,
                     Constants constants) {
  // Its tiles read nothing but float32.
  return {product::Packed::of(
      constants[kWeights],
      {channels_view(convolution, operands.inputs[kWeights]), product::Format::Floats})};
}

Kernel prepare_depthwise(const Convolution& convolution, const Operands& operands) {
  constexpr std::int64_t kBlocksForThread = 8;
  const Shape& y = operands.output.shape;
  const DepthwiseFilter filter(convolution.window, operands.inputs[kData].shape, y);
  const product::MatrixView view = channels_view(convolution, operands.inputs[kWeights]);
  const product::RightSide weights(operands, {view}, operands.packs, kPixelsAtOnce);
  const std::int64_t work = operands.output.elements() * (view.depth() / 4 + 1);
  const int threads = work < kWorkForThreads ? 1 : operands.threads;
  // Blocks are whole rows, unless those are long.
  const std::int64_t pixels = filter.sweep().count();
  const std::int64_t unit = std::min(y[2], kPixelsAtOnce);
  const std::int64_t units = (pixels + unit - 1) / unit;
  const std::int64_t blocks = threads == 1 ? 1 : std::min(units, kBlocksForThread * threads);
  const auto run = [=, epilogue =
                           product::Epilogue(convolution.activation, operands)](Buffers buffers) {
    weights.arrange(buffers);
    const product::Destination output = epilogue.destination(buffers);
    const auto start = [&](std::int64_t block) {
      return std::min(units * block / blocks * unit, pixels);
    };
    const auto worker = [&](Tasks& tasks) {
      std::byte* room =
          buffers.workspace + weights.room_bytes() + tasks.thread() * filter.room_bytes();
      for (std::int64_t block = 0; tasks.take(block);) {
        filter.apply(buffers.in<float>(kData), 0, weights.matrix(buffers, 0), start(block),
                     start(block + 1) - start(block), output.from(start(block), 0), room);
      }
    };
    share_tasks(blocks, threads, worker);
  };
  return {run, weights.room_bytes() + threads * filter.room_bytes(), input_set(kResidual),
          product::packed_inputs(operands)};
}

}  // namespace webnn::kernels
