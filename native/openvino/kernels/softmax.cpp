#include "openvino/kernels/softmax.h"

#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"

namespace webnn::kernels {
namespace {

void softmax_lanes(const float* x, float* y, std::int64_t length, std::int64_t pitch,
                   std::int64_t lanes) {
  const auto each = [=](const auto& visit) {
    for (std::int64_t row = 0; row < length * pitch; row += pitch) {
      for (std::int64_t lane = 0; lane < lanes; ++lane) visit(row + lane, lane);
    }
  };
  std::array<float, LaneBlocks::kWidth> greatest;
  std::array<float, LaneBlocks::kWidth> sums;
  std::copy_n(x, lanes, greatest.begin());
  std::fill_n(sums.begin(), lanes, 0);
  each([&](auto i, auto lane) { greatest[lane] = math::extreme<true>(greatest[lane], x[i]); });
  each([&](auto i, auto lane) { sums[lane] += y[i] = exp_below(x[i], greatest[lane]); });
  each([&](auto i, auto lane) { y[i] /= sums[lane]; });
}

}  // namespace

Kernel softmax(const Spec& spec) {
  return [blocks = LaneBlocks{around(spec.output.shape, spec.parameters[0])}](Buffers buffers) {
    constexpr std::int64_t kWork = 8;
    for_each_index(blocks.count(), kWork * blocks.work_each(), [=](std::int64_t task) {
      const auto block = blocks[task];
      const auto [outer, length, inner] = blocks.view;
      const float* x = buffers.in<float>(0) + blocks.start(block, length);
      float* y = buffers.out<float>() + blocks.start(block, length);
      if (inner > 1) return softmax_lanes(x, y, length, inner, block.lanes);
      const float share = 1 / softmax_numerators(x, y, length);
      for (std::int64_t i = 0; i < length; ++i) y[i] *= share;
    });
  };
}

}  // namespace webnn::kernels
