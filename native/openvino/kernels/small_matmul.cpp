#include "openvino/kernels/small_matmul.h"

#include "base/simd.h"
#include "openvino/kernels/kernel.h"

namespace webnn::kernels {
namespace {

struct Operands {
  Matrix<const float> a;
  Matrix<const float> b;
  Matrix<float> y;
  std::int64_t depth;
  // Step k prefetches ahead.row(k).
  Matrix<const float> ahead;

  Operands from(std::int64_t row, std::int64_t column) const {
    return {a.from(row, 0), b.from(0, column), y.from(row, column), depth, ahead};
  }
};

// The tile's sums stay in registers.
template <int kRows, int kVectors, int kLanes>
void multiply_tile(const Operands& tile) {
  using Lanes [[gnu::vector_size(4 * kLanes), gnu::aligned(4), gnu::may_alias]] = float;
  Lanes sums[kRows][kVectors] = {};  // NOLINT(modernize-avoid-c-arrays): templates drop attributes.
  for (std::int64_t k = 0; k < tile.depth; ++k) {
    __builtin_prefetch(tile.ahead.row(k), 0, 2);
    const Lanes* weights =
        reinterpret_cast<const Lanes*>(tile.b.row(k));  // NOLINT(modernize-use-auto): so does auto.
#pragma GCC unroll 8
    for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 8
      for (int j = 0; j < kVectors; ++j) sums[i][j] += tile.a.row(i)[k] * weights[j];
    }
  }
#pragma GCC unroll 8
  for (int i = 0; i < kRows; ++i) {
#pragma GCC unroll 8
    for (int j = 0; j < kVectors; ++j) reinterpret_cast<Lanes*>(tile.y.row(i))[j] = sums[i][j];
  }
}

// Ever narrower tiles take the columns that are left.
template <int kRows, int kVectors, int kLanes>
void multiply_band(const Operands& band, std::int64_t columns) {
  constexpr std::int64_t kWidth = std::int64_t{kVectors} * kLanes;
  std::int64_t j = 0;
  for (; j + kWidth <= columns; j += kWidth)
    multiply_tile<kRows, kVectors, kLanes>(band.from(0, j));
  if constexpr (kVectors > 1) {
    multiply_band<kRows, kVectors / 2, kLanes>(band.from(0, j), columns - j);
  } else if constexpr (kLanes > 1) {
    multiply_band<kRows, 1, (kLanes > 4 ? kLanes / 2 : 1)>(band.from(0, j), columns - j);
  }
}

template <int kVectors, int kLanes>
void multiply(Operands whole, std::int64_t rows, std::int64_t columns) {
  constexpr int kRows = 6;
  std::int64_t i = 0;
  // Bands of six rows, then of four.
  const auto bands = [&]<int kHeight>(std::integral_constant<int, kHeight>, std::int64_t spared) {
    for (; i + kHeight + spared <= rows; i += kHeight) {
      multiply_band<kHeight, kVectors, kLanes>(whole.from(i, 0), columns);
      whole.ahead = whole.ahead.from(whole.depth, 0);
    }
  };
  bands(std::integral_constant<int, kRows>{}, rows % kRows == 2 || rows % kRows == 3 ? 4 : 0);
  bands(std::integral_constant<int, 4>{}, 0);
  for (; i < rows; ++i) multiply_band<1, 8, kLanes>(whole.from(i, 0), columns);
}

}  // namespace

void small_matmul(Matrix<const float> a, Matrix<const float> b, Matrix<float> y, std::int64_t rows,
                  std::int64_t depth, std::int64_t columns, std::span<const float> next) {
  const std::int64_t steps = (rows + 5) / 6 * depth;
  const Operands whole{
      a, b, y, depth, {next.empty() ? b.data : next.data(), std::ssize(next) / steps}};
#ifdef __x86_64__
  if (kVectorLevel == VectorLevel::Avx512)
    return detail::avx512([=] { multiply<4, 16>(whole, rows, columns); });
  if (kVectorLevel == VectorLevel::Avx2)
    return detail::avx2([=] { multiply<2, 8>(whole, rows, columns); });
#endif
  multiply<2, 4>(whole, rows, columns);
}

// b is one matrix, or as many as a.
Kernel matmul(const Spec& spec) {
  const std::int64_t depth = spec.inputs[0].shape.back();
  const std::int64_t columns = spec.output.shape.back();
  const std::int64_t count = spec.inputs[1].elements() / (depth * columns);
  return [=, rows = spec.output.elements() / columns / count](Buffers buffers) {
    for (std::int64_t i = 0; i < count; ++i) {
      small_matmul({buffers.in<float>(0) + i * rows * depth, depth},
                   {buffers.in<float>(1) + i * depth * columns, columns},
                   {buffers.out<float>() + i * rows * columns, columns}, rows, depth, columns);
    }
  };
}

}  // namespace webnn::kernels
