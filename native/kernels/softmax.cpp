#include "kernels/catalog.h"
#include "kernels/fold.h"
#include "kernels/loops.h"
#include "kernels/math.h"

namespace webnn::kernels {
namespace {

// exp(x - greatest), with what the subtraction rounds away put back. It is scaled by 2^64, which
// keeps it normal, and cancels when it is divided by the sum.
float exp_below(float x, float greatest) {
  const float difference = x - greatest;
  const float taken = difference - x;
  const float lost = (x - (difference - taken)) - (greatest + taken);
  const auto [power, excess] = math::split_exp(difference, lost);
  return difference < -110 ? 0 : (1 + excess) * math::two_to(power, 64);
}

constexpr std::int64_t kSoftmaxRows = 16;

// For up to kSoftmaxRows rows, each step on all of them before the next, so that the CPU can
// overlap them.
void softmax_rows(const float* x, float* y, std::int64_t rows, std::int64_t length) {
  std::array<float, kSoftmaxRows> of_row;
  for (std::int64_t row = 0; row < rows; ++row) {
    const auto key = [start = x + row * length](std::int64_t i) {
      return math::order_key<true>(start[i]);
    };
    of_row[row] = math::from_order_key<float>(Extreme<std::int32_t, true>::over(length, key));
  }
  for (std::int64_t row = 0; row < rows; ++row) {
    const auto weight = [=, start = row * length, greatest = of_row[row]](std::int64_t i) {
      return y[start + i] = exp_below(x[start + i], greatest);
    };
    of_row[row] = 1 / Sum<float>::over(length, weight);
  }
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t i = row * length; i < (row + 1) * length; ++i) y[i] *= of_row[row];
  }
}

void softmax_lanes(const float* x, float* y, std::int64_t length, std::int64_t pitch,
                   std::int64_t lanes) {
  const auto each = [=](const auto& visit) {
    for (std::int64_t row = 0; row < length * pitch; row += pitch) {
      for (std::int64_t lane = 0; lane < lanes; ++lane) visit(row + lane, lane);
    }
  };
  std::array<float, LaneBlocks::kWidth> greatest;
  std::array<double, LaneBlocks::kWidth> sums;
  std::copy_n(x, lanes, greatest.begin());
  std::fill_n(sums.begin(), lanes, 0);
  each([&](auto i, auto lane) { greatest[lane] = math::extreme<true>(greatest[lane], x[i]); });
  each([&](auto i, auto lane) { sums[lane] += y[i] = exp_below(x[i], greatest[lane]); });
  std::array<float, LaneBlocks::kWidth> shares;
  for (std::int64_t lane = 0; lane < lanes; ++lane)
    shares[lane] = static_cast<float>(1 / sums[lane]);
  each([&](auto i, auto lane) { y[i] *= shares[lane]; });
}

Run softmax_over(const AxisView& view) {
  constexpr std::int64_t kWork = 8;
  if (view.inner > 1) {
    return [blocks = LaneBlocks{view}](Buffers buffers) {
      for_each_index(blocks.count(), kWork * blocks.work_each(), [=](std::int64_t task) {
        const auto block = blocks[task];
        const std::int64_t start = blocks.start(block, blocks.view.length);
        softmax_lanes(buffers.in<float>(0) + start, buffers.out<float>() + start,
                      blocks.view.length, blocks.view.inner, block.lanes);
      });
    };
  }
  // As many rows at once as the first cache holds.
  const std::int64_t rows = std::clamp<std::int64_t>(4096 / view.length, 1, kSoftmaxRows);
  return [view, rows](Buffers buffers) {
    for_each_index((view.outer + rows - 1) / rows, kWork * rows * view.length,
                   [=](std::int64_t task) {
                     const std::int64_t start = task * rows * view.length;
                     softmax_rows(buffers.in<float>(0) + start, buffers.out<float>() + start,
                                  std::min(rows, view.outer - task * rows), view.length);
                   });
  };
}

}  // namespace

Kernel prepare(const Softmax& softmax, const Operands& operands) {
  return {softmax_over(around(operands.output.shape, softmax.axis))};
}

}  // namespace webnn::kernels
