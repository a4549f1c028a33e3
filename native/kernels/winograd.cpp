// A 3 x 3 convolution by Winograd's F(2 x 2, 3 x 3): 16 multiplications for a tile of four results,
// where the direct way takes 36. Larger tiles would save more, but lose digits, and let pixels
// outside a result's window into it.
#include <cmath>

#include "kernels/convolution.h"
#include "kernels/fold.h"
#include "kernels/loops.h"

namespace webnn::kernels {
namespace {

using product::Matrix;
using product::MatrixView;

// Output channels are worked in bands, for each of which the filter is a matrix at each point.
constexpr std::int64_t kBand = product::kWidestPanel;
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
  Winograd(const Convolution& convolution, const Operands& operands)
      : output_(operands.output.shape),
        sweep_{operands.inputs[kData].shape,
               convolution.window,
               {(output_[1] + 1) / 2, (output_[2] + 1) / 2}},
        filter_(filter_view(convolution, operands.inputs[kWeights])),
        transformed_(operands.packs.front()),
        epilogue_(convolution.activation, operands),
        depth_(sweep_.image[3]),
        bands_((output_[3] + kBand - 1) / kBand),
        row_tiles_((sweep_.count() + product::kTileRows - 1) / product::kTileRows),
        blocks_((sweep_.count() + kBlockTiles - 1) / kBlockTiles),
        threads_(operands.threads),
        zeros_(depth_) {
    product::Weights all_bands = transformed_->matrix(0);
    all_bands.columns = output_[3];
    rounds_ = operands.may_round && product::is_worth_rounding(all_bands, sweep_.count());
    if (rounds_) transformed_->rounded_matrix(0);
  }

  std::size_t workspace_bytes() const { return threads_ * thread_bytes(); }

  void operator()(Buffers buffers) const {
    const product::Destination output = epilogue_.destination(buffers);
    const auto start = [&](std::int64_t block) {
      return std::min(row_tiles_ * block / blocks_ * product::kTileRows, sweep_.count());
    };
    const auto worker = [&](Tasks& tasks) {
      const Room room = room_at(buffers.room<float>(tasks.thread() * thread_bytes()));
      std::array<product::Rows, kPoints> rows{};
      for (std::int64_t task = 0, block = -1; tasks.take(task);) {
        const bool is_new = std::exchange(block, task / bands_) != task / bands_;
        const std::int64_t first = start(block);
        const std::int64_t count = start(block + 1) - first;
        const std::int64_t band = task % bands_;
        const std::int64_t width = std::min(kBand, output_[3] - band * kBand);
        if (is_new) transform_inputs(buffers, first, count, room.inputs);
        for (std::int64_t point = 0; point < kPoints; ++point) {
          if (is_new) rows[point] = rows_of(room, point, count);
          const std::int64_t matrix = band * kPoints + point;
          product::multiply(
              rows[point],
              rounds_ ? transformed_->rounded_matrix(matrix) : transformed_->matrix(matrix), 0,
              product::round_up(width, product::tiles().lanes),
              product::Destination::plain({room.products.row(point), kBand}), room.scratch);
        }
        sweep_.in_runs(first, count, [&](std::int64_t done, Sweep::Place at, std::int64_t length) {
          const Sweep::Place pixel{at.image, 2 * at.row, 2 * at.column};
          transform_products(buffers, pixel, length, room.products.from(0, done * kBand),
                             band * kBand, width, room.sums);
          for (std::int64_t i = 0; i < std::min<std::int64_t>(2, output_[1] - pixel.row); ++i) {
            const std::int64_t row = pixel.image * output_[1] + pixel.row + i;
            product::deliver(
                {room.sums.row(i), kBand}, std::min(2 * length, output_[2] - pixel.column), width,
                output.from(row * output_[2] + pixel.column, band * kBand), room.scratch);
          }
        });
      }
    };
    share_tasks(blocks_ * bands_, threads_, worker);
  }

 private:
  struct Room {
    // A row for each point, of all tiles.
    Matrix<float> inputs;
    Matrix<float> products;
    // Two rows of pixels.
    Matrix<float> sums;
    std::byte* rounded_inputs;
    std::byte* scratch;
  };

  // For each point.
  std::size_t rounded_bytes() const {
    return rounds_ ? product::rounded_row_bytes(kBlockTiles, depth_) : 0;
  }

  product::Rows rows_of(const Room& room, std::int64_t point, std::int64_t count) const {
    const auto rows = product::Rows::of({room.inputs.row(point), depth_}, count);
    return rounds_ ? product::rounded(rows, depth_, room.rounded_inputs + point * rounded_bytes())
                   : rows;
  }

  // The odd line keeps the 16 matrices from sharing their places in the cache.
  static std::int64_t pitch_for(std::int64_t channels) {
    return product::round_up(kBlockTiles * channels, 32) + 16;
  }

  Room room_at(float* start) const {
    const Matrix<float> inputs{start, pitch_for(depth_)};
    const Matrix<float> products{inputs.row(kPoints), pitch_for(kBand)};
    const Matrix<float> sums{products.row(kPoints), 2 * kBlockTiles * kBand};
    auto* rest = reinterpret_cast<std::byte*>(sums.row(2));
    return {inputs, products, sums, rest, rest + kPoints * rounded_bytes()};
  }

  std::size_t thread_bytes() const {
    return sizeof(float) *
               (kPoints * (pitch_for(depth_) + pitch_for(kBand)) + 4 * kBlockTiles * kBand) +
           kPoints * rounded_bytes() + product::scratch_bytes(2 * kBlockTiles, depth_);
  }

  // The channels of one element of the window that starts at `pixel` of the output.
  const float* tap(Buffers buffers, Sweep::Place pixel, std::int64_t down,
                   std::int64_t across) const {
    const Shape& image = sweep_.image;
    const std::int64_t row = pixel.row + down - sweep_.window.padding[0];
    const std::int64_t column = pixel.column + across - sweep_.window.padding[1];
    if (row < 0 || row >= image[1] || column < 0 || column >= image[2]) return zeros_.data();
    return buffers.in<float>(kData) + ((pixel.image * image[1] + row) * image[2] + column) * depth_;
  }

  void transform_inputs(Buffers buffers, std::int64_t first, std::int64_t count,
                        Matrix<float> inputs) const {
    sweep_.in_runs(first, count, [&](std::int64_t done, Sweep::Place at, std::int64_t length) {
      for (std::int64_t tile = 0; tile < length; ++tile) {
        std::array<const float*, kPoints> taps{};
        for (std::int64_t i = 0; i < kPoints; ++i)
          taps[i] = tap(buffers, {at.image, 2 * at.row, 2 * (at.column + tile)}, i / 4, i % 4);
        vectorised([=, depth = depth_, into = inputs.from(0, (done + tile) * depth_)] {
          WEBNN_INDEPENDENT
          for (std::int64_t c = 0; c < depth; ++c) {
            transform_square<4>(
                [&](auto row, auto column) { return taps[4 * row + column][c]; }, kOfInput,
                [&](auto row, auto column, float value) { into.row(4 * row + column)[c] = value; });
          }
        });
      }
    });
  }

  // For `count` tiles in a row, from `pixel` on.
  void transform_products(Buffers buffers, Sweep::Place pixel, std::int64_t count,
                          Matrix<float> products, std::int64_t channel, std::int64_t width,
                          Matrix<float> sums) const {
    vectorised([=, this] {
      for (std::int64_t tile = 0; tile < count; ++tile) {
        const Matrix<float> from = products.from(0, tile * kBand);
        const Matrix<float> to = sums.from(0, 2 * tile * kBand);
        int is_odd = 0;
        WEBNN_INDEPENDENT
        for (std::int64_t k = 0; k < width; ++k) {
          float total = 0;
          transform_square<4>([&](auto row, auto column) { return from.row(4 * row + column)[k]; },
                              kOfProducts,
                              [&](auto row, auto column, float value) {
                                total += to.row(row)[column * kBand + k] = value;
                              });
          is_odd |= static_cast<int>(total * 0 != 0);
        }
        for (std::int64_t i = 0; is_odd != 0 && i < 4; ++i) {
          convolve_directly(
              buffers, {pixel.image, pixel.row + i / 2, pixel.column + 2 * tile + i % 2}, channel,
              {to.row(i / 2) + i % 2 * kBand, static_cast<std::size_t>(width)});
        }
      }
    });
  }

  // The transforms make NaN of an infinity, and may overflow where the result does not.
  [[gnu::noinline]] void convolve_directly(Buffers buffers, Sweep::Place pixel,
                                           std::int64_t channel, std::span<float> sums) const {
    for (float& sum : sums) {
      sum = 0;
      for (std::int64_t i = 0; i < 9 && !std::isnan(sum); ++i) {
        const float* x = tap(buffers, pixel, i / 3, i % 3);
        const float* weights = buffers.in<float>(kWeights) + channel * filter_.columns.stride +
                               i / 3 * filter_.tap_rows.stride + i % 3 * filter_.tap_columns.stride;
        sum += Sum<float>::over(depth_, [=, step = filter_.channels.stride](std::int64_t c) {
          return x[c] * weights[c * step];
        });
      }
      ++channel;
    }
  }

  Shape output_;
  // Over the tiles.
  Sweep sweep_;
  MatrixView filter_;
  product::Packed::Shared transformed_;
  product::Epilogue epilogue_;
  std::int64_t depth_, bands_, row_tiles_, blocks_;
  int threads_;
  std::vector<float> zeros_;
  bool rounds_;
};

void transform_filter(const MatrixView& view, const float* filter, std::int64_t bands,
                      float* transformed) {
  const std::int64_t depth = view.channels.size;
  const std::int64_t width = product::tiles().panel_width;
  for_each_index(bands * depth, kPoints * kBand, [=](std::int64_t task) {
    const std::int64_t band = task / depth;
    std::array<Line<kBand>, 9> taps{};
    for (std::int64_t k = 0; k < std::min(kBand, view.columns.size - band * kBand); ++k) {
      const float* weights =
          filter + (band * kBand + k) * view.columns.stride + task % depth * view.channels.stride;
      for (std::int64_t i = 0; i < 9; ++i)
        taps[i][k] = weights[i / 3 * view.tap_rows.stride + i % 3 * view.tap_columns.stride];
    }
    for (std::int64_t first = 0; first < kBand; first += width) {
      const Matrix<float> points{
          transformed + (band * kPoints * kBand + first) * depth + task % depth * width,
          depth * kBand};
      WEBNN_INDEPENDENT
      for (std::int64_t k = 0; k < width; ++k) {
        transform_square<3>(
            [&](auto row, auto column) { return taps[3 * row + column][first + k]; }, kOfFilter,
            [&](auto row, auto column, float value) { points.row(4 * row + column)[k] = value; });
      }
    }
  });
}

}  // namespace

Packs pack_winograd(const Convolution& convolution, const Operands& operands, Constants constants) {
  const MatrixView view = filter_view(convolution, operands.inputs[kWeights]);
  const std::int64_t bands = (view.columns.size + kBand - 1) / kBand;
  const product::Packing packing(
      {.matrices = {bands * kPoints}, .channels = {view.channels.size}, .columns = {kBand}},
      product::Format::Floats);
  return {product::Packed::derived(constants[kWeights], packing, convolution.filter_order,
                                   [&](const std::byte* filter, std::byte* packed) {
                                     transform_filter(view, reinterpret_cast<const float*>(filter),
                                                      bands, reinterpret_cast<float*>(packed));
                                   })};
}

Kernel prepare_winograd(const Convolution& convolution, const Operands& operands) {
  const Winograd winograd(convolution, operands);
  return {winograd, winograd.workspace_bytes(), input_set(kResidual)};
}

}  // namespace webnn::kernels
