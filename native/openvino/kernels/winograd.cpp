// A 3 x 3 convolution by Winograd's F(2 x 2, 3 x 3): 16 multiplications for a tile of four results,
// where the direct way takes 36. Larger tiles would save more, but lose digits, and let pixels
// outside a result's window into it.
//
// Inputs: the image; the transformed filter; the filter; scale; shift; perhaps the residual.
// Parameters: the padding above and on the left; whether to clamp; the bounds' bits.
#include <bit>

#include "openvino/kernels/fold.h"
#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"
#include "openvino/kernels/small_matmul.h"

namespace webnn::kernels {
namespace {

constexpr std::int64_t kPanel = kWinogradPanel;
constexpr std::int64_t kPoints = 16;
constexpr std::int64_t kBlockTiles = 60;

template <std::size_t kSize>
using Line = std::array<float, kSize>;

// Applies `transform` down each column of at(row, column), then along each row, and calls
// put(row, column, value).
template <std::size_t kFrom, class At, class Transform, class Put>
void transform_square(const At& at, const Transform& transform, const Put& put) {
  using Result = decltype(transform(Line<kFrom>{}));
  [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    const auto down = [&](std::size_t column) { return transform({at(kIndex, column)...}); };
    const std::array<Result, kFrom> columns{down(kIndex)...};
#pragma GCC unroll 4
    for (std::size_t row = 0; row < std::tuple_size_v<Result>; ++row) {
      const Result across = transform({columns[kIndex][row]...});
#pragma GCC unroll 4
      for (std::size_t column = 0; column < across.size(); ++column)
        put(row, column, across[column]);
    }
  }(std::make_index_sequence<kFrom>{});
}

constexpr auto kOfFilter = [](Line<3> g) {
  return Line<4>{g[0], (g[0] + g[2] + g[1]) / 2, (g[0] + g[2] - g[1]) / 2, g[2]};
};
constexpr auto kOfInput = [](Line<4> d) {
  return Line<4>{d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]};
};
constexpr auto kOfProducts = [](Line<4> m) {
  return Line<2>{m[0] + m[1] + m[2], m[1] - m[2] - m[3]};
};

class Winograd {
 public:
  explicit Winograd(const Spec& spec)
      : input_(spec.inputs[0].shape),
        output_(spec.output.shape),
        top_(spec.parameters[0]),
        left_(spec.parameters[1]),
        clamps_(spec.parameters[2] != 0),
        has_residual_(spec.inputs.size() > 5),
        least_(std::bit_cast<float>(static_cast<std::uint32_t>(spec.parameters[3]))),
        greatest_(std::bit_cast<float>(static_cast<std::uint32_t>(spec.parameters[4]))),
        depth_(input_[3]),
        panels_(spec.inputs[1].shape[0]),
        down_((output_[1] + 1) / 2),
        across_((output_[2] + 1) / 2),
        tiles_(output_[0] * down_ * across_),
        blocks_((tiles_ + kBlockTiles - 1) / kBlockTiles),
        zeros_(std::max(depth_, kPanel)) {}

  void operator()(Buffers buffers) const {
    in_parallel(blocks_ * panels_, kWorkForThreads, [&](std::int64_t begin, std::int64_t end) {
      // The odd line keeps the 16 matrices from sharing their places in the cache.
      const std::int64_t inputs_pitch = kBlockTiles * depth_ + 16;
      const std::int64_t products_pitch = kBlockTiles * kPanel + 16;
      auto* room = reinterpret_cast<float*>(
          thread_scratch(sizeof(float) * kPoints * (inputs_pitch + products_pitch)));
      const Matrix<float> inputs{room, inputs_pitch};
      const Matrix<float> products{inputs.row(kPoints), products_pitch};
      const auto weights = [&](std::int64_t task, std::int64_t point) {
        const std::int64_t size = depth_ * kPanel;
        return std::span(
            buffers.in<float>(1) + (task * kPoints + point) % (panels_ * kPoints) * size, size);
      };
      for (std::int64_t task = begin; task < end; ++task) {
        const std::int64_t first = task / panels_ * tiles_ / blocks_;
        const std::int64_t count = (task / panels_ + 1) * tiles_ / blocks_ - first;
        const std::int64_t channel = task % panels_ * kPanel;
        const std::int64_t width = std::min(kPanel, output_[3] - channel);
        for (std::int64_t i = 0; i < count && (task == begin || channel == 0); ++i) {
          transform_input(buffers, tile_at(first + i), inputs.from(0, i * depth_));
        }
        for (std::int64_t point = 0; point < kPoints; ++point) {
          small_matmul({inputs.row(point), depth_}, {weights(task, point).data(), kPanel},
                       {products.row(point), kPanel}, count, depth_, width,
                       weights(task, point + 1));
        }
        for (std::int64_t i = 0; i < count; ++i)
          finish(buffers, tile_at(first + i), products.from(0, i * kPanel), channel, width);
      }
    });
  }

 private:
  // A place in the output.
  struct Pixel {
    std::int64_t image, row, column;
  };

  Pixel tile_at(std::int64_t tile) const {
    return {tile / across_ / down_, tile / across_ % down_ * 2, tile % across_ * 2};
  }

  // The channels of one element of the window that starts at `pixel`.
  const float* tap(Buffers buffers, Pixel pixel, std::int64_t down, std::int64_t across) const {
    const std::int64_t row = pixel.row + down - top_;
    const std::int64_t column = pixel.column + across - left_;
    if (row < 0 || row >= input_[1] || column < 0 || column >= input_[2]) return zeros_.data();
    return buffers.in<float>(0) + ((pixel.image * input_[1] + row) * input_[2] + column) * depth_;
  }

  void transform_input(Buffers buffers, Pixel tile, Matrix<float> into) const {
    std::array<const float*, kPoints> taps{};
    for (std::int64_t i = 0; i < kPoints; ++i) taps[i] = tap(buffers, tile, i / 4, i % 4);
    vectorised([=, depth = depth_] {
#pragma GCC ivdep
      for (std::int64_t c = 0; c < depth; ++c) {
        transform_square<4>(
            [&](auto row, auto column) { return taps[4 * row + column][c]; }, kOfInput,
            [&](auto row, auto column, float value) { into.row(4 * row + column)[c] = value; });
      }
    });
  }

  void finish(Buffers buffers, Pixel tile, Matrix<float> products, std::int64_t channel,
              std::int64_t width) const {
    vectorised([=, this] {
      std::array<Line<kPanel>, 4> sums;
      int is_odd = 0;
      for (std::int64_t k = 0; k < width; ++k) {
        transform_square<4>(
            [&](auto row, auto column) { return products.row(4 * row + column)[k]; }, kOfProducts,
            [&](auto row, auto column, float value) { sums[2 * row + column][k] = value; });
        is_odd |= static_cast<int>((sums[0][k] + sums[1][k] + sums[2][k] + sums[3][k]) * 0 != 0);
      }
      for (std::int64_t i = 0; i < 4; ++i) {
        const Pixel pixel{tile.image, tile.row + i / 2, tile.column + i % 2};
        if (pixel.row == output_[1] || pixel.column == output_[2]) continue;
        if (is_odd != 0)
          convolve_directly(buffers, pixel, channel, std::span(sums[i]).first(width));
        write(buffers, pixel, channel, std::span(sums[i]).first(width));
      }
    });
  }

  // The transforms make NaN of an infinity, and may overflow where the result does not.
  void convolve_directly(Buffers buffers, Pixel pixel, std::int64_t channel,
                         std::span<float> sums) const {
    std::vector<float> window(9 * depth_);
    for (std::int64_t i = 0; i < 9; ++i) {
      const float* x = tap(buffers, pixel, i / 3, i % 3);
      for (std::int64_t c = 0; c < depth_; ++c) window[9 * c + i] = x[c];
    }
    for (const float* filter = buffers.in<float>(2) + channel * window.size(); float& sum : sums) {
      sum = Sum<float>::over(std::ssize(window),
                             [&](std::int64_t i) { return window[i] * filter[i]; });
      filter += window.size();
    }
  }

  void write(Buffers buffers, Pixel pixel, std::int64_t channel,
             std::span<const float> sums) const {
    const std::int64_t start =
        ((pixel.image * output_[1] + pixel.row) * output_[2] + pixel.column) * output_[3] + channel;
    const float* scales = buffers.in<float>(3) + channel;
    const float* shifts = buffers.in<float>(4) + channel;
    const float* residual = has_residual_ ? buffers.in<float>(5) + start : zeros_.data();
    float* y = buffers.out<float>() + start;
    const auto each = [=](const auto& activate) {
#pragma omp simd
      for (std::size_t k = 0; k < sums.size(); ++k)
        y[k] = activate(sums[k] * scales[k] + shifts[k] + residual[k]);
    };
    if (!clamps_) return each(std::identity{});
    // NaN becomes the lower bound, as it does in OpenVINO's fused activations.
    each([least = least_, greatest = greatest_](float x) {
      return std::min(x > least ? x : least, greatest);
    });
  }

  Shape input_, output_;
  std::int64_t top_, left_;
  bool clamps_, has_residual_;
  float least_, greatest_;
  std::int64_t depth_, panels_;
  // Counts of tiles, and of the blocks that they are worked in.
  std::int64_t down_, across_, tiles_, blocks_;
  std::vector<float> zeros_;
};

}  // namespace

Kernel winograd_filter(const Spec& spec) {
  return [channels = spec.inputs[0].shape[0], depth = spec.inputs[0].shape[1],
          panels = spec.output.shape[0]](Buffers buffers) {
    for_each_index(panels * depth, kPoints * kPanel, [=](std::int64_t task) {
      const std::int64_t panel = task / depth;
      std::array<Line<kPanel>, 9> taps{};
      for (std::int64_t k = 0; k < std::min(kPanel, channels - panel * kPanel); ++k) {
        const float* filter =
            buffers.in<float>(0) + ((panel * kPanel + k) * depth + task % depth) * 9;
        for (std::size_t i = 0; i < taps.size(); ++i) taps[i][k] = filter[i];
      }
      const Matrix<float> points{
          buffers.out<float>() + (panel * kPoints * depth + task % depth) * kPanel, depth * kPanel};
#pragma GCC ivdep
      for (std::int64_t k = 0; k < kPanel; ++k) {
        transform_square<3>(
            [&](auto row, auto column) { return taps[3 * row + column][k]; }, kOfFilter,
            [&](auto row, auto column, float value) { points.row(4 * row + column)[k] = value; });
      }
    });
  };
}

Kernel winograd(const Spec& spec) { return Winograd(spec); }

}  // namespace webnn::kernels
