#include <algorithm>
#include <cstring>

#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"

namespace webnn::kernels {
namespace {

// Negative indices count from the end, and all are clamped.
template <class Index>
std::int64_t place(Index index, std::int64_t size) {
  const auto wide = static_cast<std::int64_t>(index);
  return std::min(std::max(wide < 0 ? wide + size : wide, std::int64_t{0}), size - 1);
}

template <class Bits>
void copy_slice(const Bits* x, Bits* y, std::int64_t length) {
  if (length == 1) {
    *y = *x;
  } else {
    std::memcpy(y, x, length * sizeof(Bits));
  }
}

template <class Bits, class Index>
Kernel gather(const Spec& spec) {
  return [view = around(spec.inputs[0].shape, spec.parameters[0]),
          count = spec.inputs[1].elements()](Buffers buffers) {
    in_parallel(view.outer * count, view.inner + 2, [&](std::int64_t begin, std::int64_t end) {
      const auto [outers, length, inner] = view;
      const auto* indices = buffers.in<Index>(1);
      for (std::int64_t outer = begin / count; outer * count < end; ++outer) {
        const Bits* x = buffers.in<Bits>(0) + outer * length * inner;
        Bits* y = buffers.out<Bits>() + outer * count * inner;
        const std::int64_t last = std::min(count, end - outer * count);
        for (auto i = std::max<std::int64_t>(begin - outer * count, 0); i < last; ++i) {
          copy_slice(x + place(indices[i], length) * inner, y + i * inner, inner);
        }
      }
    });
  };
}

// Calls move(position in indices, position in the input). Each lane is visited in order, so that
// the last of two updates to one element wins.
template <class Index, class Move>
void for_each_element(const LaneBlocks& blocks, std::int64_t size, const Index* indices,
                      const Move& move) {
  for_each_index(blocks.count(), 2 * blocks.work_each(), [=](std::int64_t task) {
    const auto block = blocks[task];
    const auto [outer, length, inner] = blocks.view;
    const std::int64_t first = blocks.start(block, length);
    const std::int64_t base = blocks.start(block, size);
    if (inner == 1) {
      for (std::int64_t i = first; i < first + length; ++i) move(i, base + place(indices[i], size));
      return;
    }
    for (std::int64_t row = first; row < first + length * inner; row += inner) {
      for (std::int64_t lane = 0; lane < block.lanes; ++lane) {
        move(row + lane, base + place(indices[row + lane], size) * inner + lane);
      }
    }
  });
}

template <class Bits, class Index>
Kernel by_elements(const Spec& spec, const Kernel& copy_input) {
  const std::int64_t axis = spec.parameters[0];
  return [blocks = LaneBlocks{around(spec.inputs[1].shape, axis)},
          size = spec.inputs[0].shape[axis], copy_input](Buffers buffers) {
    const auto* indices = buffers.in<Index>(1);
    Bits* y = buffers.out<Bits>();
    if (copy_input) {
      copy_input(buffers);
      for_each_element(blocks, size, indices,
                       [y, x = buffers.in<Bits>(2)](auto i, auto at) { y[at] = x[i]; });
    } else {
      for_each_element(blocks, size, indices,
                       [y, x = buffers.in<Bits>(0)](auto i, auto at) { y[i] = x[at]; });
    }
  };
}

template <class Bits, class Index>
Kernel by_coordinates(const Spec& spec, const Kernel& copy_input) {
  const Shape& shape = spec.inputs[0].shape;
  const std::int64_t depth = spec.inputs[1].shape.back();
  return [shape, depth, slice = around(shape, 0, depth).inner,
          count = spec.inputs[1].elements() / depth, copy_input](Buffers buffers) {
    const auto offset = [sizes = shape.data(), indices = buffers.in<Index>(1), depth,
                         slice](std::int64_t i) {
      std::int64_t flat = 0;
      for (std::int64_t axis = 0; axis < depth; ++axis) {
        flat = flat * sizes[axis] + place(indices[i * depth + axis], sizes[axis]);
      }
      return flat * slice;
    };
    Bits* y = buffers.out<Bits>();
    if (copy_input) {
      copy_input(buffers);
      for (std::int64_t i = 0; i < count; ++i)
        copy_slice(buffers.in<Bits>(2) + i * slice, y + offset(i), slice);
    } else {
      for_each_index(count, slice + 2 * depth, [=, x = buffers.in<Bits>(0)](std::int64_t i) {
        copy_slice(x + offset(i), y + i * slice, slice);
      });
    }
  };
}

template <class Bits, class Index>
Kernel typed(const Spec& spec) {
  if (spec.op == Op::Gather) return gather<Bits, Index>(spec);
  const bool scatters = spec.op == Op::ScatterElements || spec.op == Op::ScatterND;
  const Kernel copy_input = scatters ? cast(spec) : nullptr;
  if (spec.op == Op::GatherND || spec.op == Op::ScatterND)
    return by_coordinates<Bits, Index>(spec, copy_input);
  return by_elements<Bits, Index>(spec, copy_input);
}

}  // namespace

Kernel indexed(const Spec& spec) {
  return with_width(spec.output.type, [&]<class Bits>(Bits) {
    if (spec.inputs[1].type == DataType::Int32) return typed<Bits, std::int32_t>(spec);
    if (spec.inputs[1].type == DataType::Uint32) return typed<Bits, std::uint32_t>(spec);
    return typed<Bits, std::int64_t>(spec);
  });
}

}  // namespace webnn::kernels
