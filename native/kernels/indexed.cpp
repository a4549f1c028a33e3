#include <algorithm>
#include <cstring>

#include "kernels/catalog.h"
#include "kernels/indices.h"
#include "kernels/loops.h"

namespace webnn::kernels {
namespace {

template <class Bits>
void copy_slice(const Bits* x, Bits* y, std::int64_t length) {
  if (length == 1) {
    *y = *x;
  } else {
    std::memcpy(y, x, length * sizeof(Bits));
  }
}

template <class Bits, class Index>
Run gather(std::int64_t axis, const Operands& operands) {
  return [view = around(operands.inputs[0].shape, axis),
          count = operands.inputs[1].elements()](Buffers buffers) {
    in_parallel(view.outer * count, view.inner + 2, [&](std::int64_t begin, std::int64_t end) {
      const auto [outers, length, inner] = view;
      const auto* indices = buffers.in<Index>(1);
      for (std::int64_t outer = begin / count; outer * count < end; ++outer) {
        const Bits* x = buffers.in<Bits>(0) + outer * length * inner;
        Bits* y = buffers.out<Bits>() + outer * count * inner;
        const std::int64_t last = std::min(count, end - outer * count);
        for (auto i = std::max<std::int64_t>(begin - outer * count, 0); i < last; ++i) {
          copy_slice(x + place_of(indices[i], length) * inner, y + i * inner, inner);
        }
      }
    });
  };
}

// Calls move(position in indices, position in the input). Each lane is visited in order, so that
// the last of two updates to one element wins.
template <class Index, class Move>
void for_each_lane_element(const LaneBlocks& blocks, std::int64_t size, const Index* indices,
                           const Move& move) {
  for_each_index(blocks.count(), 2 * blocks.work_each(), [=](std::int64_t task) {
    const auto block = blocks[task];
    const auto [outer, length, inner] = blocks.view;
    const std::int64_t first = blocks.start(block, length);
    const std::int64_t base = blocks.start(block, size);
    if (inner == 1) {
      for (std::int64_t i = first; i < first + length; ++i)
        move(i, base + place_of(indices[i], size));
      return;
    }
    for (std::int64_t row = first; row < first + length * inner; row += inner) {
      for (std::int64_t lane = 0; lane < block.lanes; ++lane) {
        move(row + lane, base + place_of(indices[row + lane], size) * inner + lane);
      }
    }
  });
}

template <class Bits, class Index>
Run by_elements(std::int64_t axis, const Operands& operands, const Run& copy_input) {
  return [blocks = LaneBlocks{around(operands.inputs[1].shape, axis)},
          size = operands.inputs[0].shape[axis], copy_input](Buffers buffers) {
    const auto* indices = buffers.in<Index>(1);
    Bits* y = buffers.out<Bits>();
    if (copy_input) {
      if (buffers.output != buffers.inputs[0]) copy_input(buffers);
      for_each_lane_element(blocks, size, indices,
                            [y, x = buffers.in<Bits>(2)](auto i, auto at) { y[at] = x[i]; });
    } else {
      for_each_lane_element(blocks, size, indices,
                            [y, x = buffers.in<Bits>(0)](auto i, auto at) { y[i] = x[at]; });
    }
  };
}

template <class Bits, class Index>
Run by_coordinates(const Operands& operands, const Run& copy_input) {
  const Shape& shape = operands.inputs[0].shape;
  const std::int64_t depth = operands.inputs[1].shape.back();
  return [shape, depth, slice = around(shape, 0, depth).inner,
          count = operands.inputs[1].elements() / depth, copy_input](Buffers buffers) {
    const auto offset = [sizes = shape.data(), indices = buffers.in<Index>(1), depth,
                         slice](std::int64_t i) {
      std::int64_t flat = 0;
      for (std::int64_t axis = 0; axis < depth; ++axis) {
        flat = flat * sizes[axis] + place_of(indices[i * depth + axis], sizes[axis]);
      }
      return flat * slice;
    };
    Bits* y = buffers.out<Bits>();
    if (copy_input) {
      if (buffers.output != buffers.inputs[0]) copy_input(buffers);
      for (std::int64_t i = 0; i < count; ++i)
        copy_slice(buffers.in<Bits>(2) + i * slice, y + offset(i), slice);
    } else {
      for_each_index(count, slice + 2 * depth, [=, x = buffers.in<Bits>(0)](std::int64_t i) {
        copy_slice(x + offset(i), y + i * slice, slice);
      });
    }
  };
}

bool scatters(Op op) { return op == Op::ScatterElements || op == Op::ScatterND; }

template <class Bits, class Index>
Run typed(const Indexed& indexed, const Operands& operands) {
  if (indexed.op == Op::Gather) return gather<Bits, Index>(indexed.axis, operands);
  const Run copy_input = scatters(indexed.op) ? prepare(Cast{}, operands).run : nullptr;
  if (indexed.op == Op::GatherND || indexed.op == Op::ScatterND)
    return by_coordinates<Bits, Index>(operands, copy_input);
  return by_elements<Bits, Index>(indexed.axis, operands, copy_input);
}

// The element of the input that element `i` of `count` is.
std::int64_t source_of(const Stretch& stretch, std::int64_t i, std::int64_t size,
                       std::int64_t count) {
  // ceil((i + 0.5) * size / count - 1), in whole numbers, so that ties fall exactly.
  if (stretch.mode == Stretch::Mode::Nearest) return ((2 * i + 1) * size - 1) / (2 * count);
  const std::int64_t edge = std::clamp<std::int64_t>(i - stretch.before, 0, size - 1);
  return stretch.mode == Stretch::Mode::Edge ? edge : 2 * edge - (i - stretch.before);
}

}  // namespace

Kernel prepare(const Indexed& indexed, const Operands& operands) {
  const Run run = with_width(operands.output.type, [&]<class Bits>(Bits) {
    return with_index_type(operands.inputs[1].type, [&]<class Index>(Index) {
      return typed<Bits, Index>(indexed, operands);
    });
  });
  return {run, 0, scatters(indexed.op) ? input_set(0) : 0};
}

Kernel prepare(const Stretch& stretch, const Operands& operands) {
  const Descriptor& x = operands.inputs[0];
  const std::int64_t count = operands.output.shape[stretch.axis];
  std::vector<std::int32_t> indices(count);
  for (std::int64_t i = 0; i < count; ++i)
    indices[i] = static_cast<std::int32_t>(source_of(stretch, i, x.shape[stretch.axis], count));
  const Operands gathering{{x, {DataType::Int32, {count}}}, operands.output};
  return {[gather = prepare(Indexed{Op::Gather, stretch.axis}, gathering).run,
           indices = std::move(indices)](Buffers buffers) {
    const std::array<const void*, 2> inputs{buffers.inputs[0], indices.data()};
    gather({inputs.data(), buffers.output, nullptr});
  }};
}

}  // namespace webnn::kernels
