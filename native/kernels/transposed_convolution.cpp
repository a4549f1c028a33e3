// With strides, each pixel of the output is reached by only some of the taps. The pixels that the
// same taps reach are a phase, and each phase is an ordinary convolution with those taps reversed.
#include <numeric>

#include "kernels/convolution.h"
#include "kernels/loops.h"

namespace webnn::kernels {
namespace {

using product::MatrixView;

// Along one axis.
struct Phase {
  // The filter's taps, from the last back.
  std::int64_t first_tap, tap_count, tap_step;
  // Of the convolution.
  std::int64_t dilation, padding;
  // The first pixel of the output. The others follow at the stride.
  std::int64_t first_pixel;
};

std::vector<Phase> phases_along(const Window& window, std::size_t axis) {
  const std::int64_t stride = window.strides[axis];
  const std::int64_t common = std::gcd(stride, window.dilations[axis]);
  const std::int64_t period = stride / common;
  const std::int64_t dilation = window.dilations[axis] / common;
  std::vector<Phase> phases;
  for (std::int64_t tap = 0; tap < std::min(period, window.size[axis]); ++tap) {
    const std::int64_t later = (window.size[axis] - 1 - tap) / period;
    // This tap takes pixel i of the input to i * stride + shift.
    const std::int64_t shift = tap * window.dilations[axis] - window.padding[axis];
    const std::int64_t first_pixel = (shift % stride + stride) % stride;
    phases.push_back({tap + later * period, later + 1, -period, dilation,
                      later * dilation - (first_pixel - shift) / stride, first_pixel});
  }
  return phases;
}

// Calls visit(the phase down, the phase across, the view of their taps).
template <class Visit>
void for_each_phase(const Convolution& convolution, const Descriptor& filter, const Visit& visit) {
  const MatrixView whole = filter_view(convolution, filter);
  for (const Phase& down : phases_along(convolution.window, 0)) {
    for (const Phase& across : phases_along(convolution.window, 1)) {
      MatrixView view = whole;
      view.start =
          down.first_tap * whole.tap_rows.stride + across.first_tap * whole.tap_columns.stride;
      view.tap_rows = {down.tap_count, down.tap_step * whole.tap_rows.stride};
      view.tap_columns = {across.tap_count, across.tap_step * whole.tap_columns.stride};
      visit(down, across, view);
    }
  }
}

struct Part {
  Sweep sweep;
  Pair first_pixel;
  MatrixView view;
  product::Product product;
};

void run_part(const Part& part, const Shape& y, Pair strides, const product::Destination& output,
              Buffers buffers) {
  part.product.run(
      buffers,
      [&](const product::Block& block, std::byte* room) {
        return part.sweep.gather(buffers.in<std::byte>(kData), sizeof(float), 0,
                                 part.view.channels.size, block, room);
      },
      [&](const product::Product::Task& task) {
        const product::Block& block = task.block;
        task.multiply(block.matrix, product::Destination::plain(task.sums));
        part.sweep.in_runs(block.first_row, block.rows, [&](auto done, auto at, auto count) {
          const std::int64_t row = at.image * y[1] + part.first_pixel[0] + at.row * strides[0];
          product::Destination pixels =
              output.from(row * y[2] + part.first_pixel[1] + at.column * strides[1],
                          block.matrix * part.view.columns.size + block.first_column);
          pixels.finish.pitch *= count > 1 ? strides[1] : 1;
          product::deliver({task.sums.row(done), task.sums.pitch}, count,
                           block.end_column - block.first_column, pixels, task.scratch);
        });
      });
}

}  // namespace

Packs pack_transposed(const Convolution& convolution, const Operands& operands,
                      Constants constants) {
  Packs packs;
  for_each_phase(convolution, operands.inputs[kWeights], [&](auto, auto, const MatrixView& view) {
    for (const auto& pack : product::RightSide::pack(operands, constants, {view}))
      packs.push_back(pack);
  });
  return packs;
}

Kernel prepare_transposed(const Convolution& convolution, const Operands& operands) {
  constexpr std::int64_t kRowsAtOnce = 24;
  const Shape& y = operands.output.shape;
  const Pair strides = convolution.window.strides;
  std::vector<Part> parts;
  std::size_t workspace_bytes = product::scratch_bytes(kRowsAtOnce, 0);
  std::int64_t unreached = y[0] * y[1] * y[2];
  auto pack = operands.packs.begin();
  for_each_phase(convolution, operands.inputs[kWeights], [&](Phase down, Phase across, auto view) {
    const Packs packs = operands.packs.empty() ? Packs{} : Packs{*pack++};
    const Sweep sweep{operands.inputs[kData].shape,
                      {{down.tap_count, across.tap_count},
                       {1, 1},
                       {down.dilation, across.dilation},
                       {down.padding, across.padding}},
                      {(y[1] - down.first_pixel + strides[0] - 1) / strides[0],
                       (y[2] - across.first_pixel + strides[1] - 1) / strides[1]}};
    if (sweep.count() == 0) return;
    unreached -= sweep.count();
    parts.push_back({sweep,
                     {down.first_pixel, across.first_pixel},
                     view,
                     {operands, {view}, packs, convolution.groups, sweep.count(), {true, true}}});
    workspace_bytes = std::max(workspace_bytes, parts.back().product.workspace_bytes());
  });
  const auto run = [=, epilogue = product::Epilogue(convolution.activation, operands),
                    zeros = std::vector<float>(y[3] + product::kWidestPanel)](Buffers buffers) {
    const product::Destination output = epilogue.destination(buffers);
    // Where no tap reaches some pixels, all first get what a sum of 0 gives.
    const std::int64_t pixels = unreached > 0 ? y[0] * y[1] * y[2] : 0;
    for (std::int64_t first = 0; first < pixels; first += kRowsAtOnce) {
      product::deliver({zeros.data(), 0}, std::min(kRowsAtOnce, pixels - first), y[3],
                       output.from(first, 0), buffers.workspace);
    }
    for (const Part& part : parts) run_part(part, y, strides, output, buffers);
  };
  return {run, workspace_bytes, 0, product::packed_inputs(operands)};
}

}  // namespace webnn::kernels
