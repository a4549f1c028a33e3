#pragma once

#include <algorithm>
#include <array>
#include <functional>

#include "base/simd.h"
#include "base/threads.h"
#include "graph/descriptor.h"

namespace webnn::kernels {

// Work is counted in elements copied. Less than this is done sooner than a thread joins in.
inline constexpr std::int64_t kWorkForThreads = 1 << 15;

void share_in_pieces(std::int64_t count, std::int64_t work_each,
                     const std::function<void(std::int64_t, std::int64_t)>& part);

// Calls part(begin, end) over [0, count), on several threads if that pays. The pieces are the same
// for any number of threads.
template <class Part>
void in_parallel(std::int64_t count, std::int64_t work_each, const Part& part) {
  if (count == 1 || count * work_each < kWorkForThreads) return part(0, count);
  share_in_pieces(count, work_each, std::cref(part));
}

// Calls task(i) for each i below count, in parallel and compiled for this CPU's vectors.
template <class Task>
void for_each_index(std::int64_t count, std::int64_t work_each, const Task& task) {
  in_parallel(count, work_each, [&task](std::int64_t begin, std::int64_t end) {
    vectorised([task, begin, end] {
      for (std::int64_t i = begin; i < end; ++i) task(i);
    });
  });
}

// Likewise, for a task that is one element of a tensor which it may overwrite.
template <class Task>
void for_each_element(std::int64_t count, std::int64_t work_each, const Task& task) {
  in_parallel(count, work_each, [&task](std::int64_t begin, std::int64_t end) {
    vectorised([task, begin, end] {
      WEBNN_INDEPENDENT
      for (std::int64_t i = begin; i < end; ++i) task(i);
    });
  });
}

// Cuts the lanes of an AxisView into blocks whose state fits the stack and the first cache.
struct LaneBlocks {
  static constexpr std::int64_t kWidth = 512;
  struct Block {
    std::int64_t outer;
    std::int64_t first_lane;
    std::int64_t lanes;
  };

  AxisView view;

  std::int64_t across() const { return (view.inner + kWidth - 1) / kWidth; }
  std::int64_t count() const { return view.outer * across(); }
  std::int64_t work_each() const { return view.length * std::min(view.inner, kWidth); }
  Block operator[](std::int64_t i) const {
    if (view.inner <= kWidth) return {i, 0, view.inner};
    const std::int64_t first = i % across() * kWidth;
    return {i / across(), first, std::min(kWidth, view.inner - first)};
  }
  // The block's first element, in a tensor whose axis has `length`.
  std::int64_t start(const Block& block, std::int64_t length) const {
    return block.outer * length * view.inner + block.first_lane;
  }
};

Integers dense_strides(const Shape& shape);
// The strides with which `from` is read when it is broadcast to `to`.
Integers broadcast_strides(const Shape& from, const Shape& to);

// How many of start, start + step, ... lie below `edge`, up to `most`.
inline std::int64_t steps_until(std::int64_t start, std::int64_t step, std::int64_t edge,
                                std::int64_t most) {
  return std::min(edge > start ? (edge - start + step - 1) / step : 0, most);
}

// Where the element with this index in `shape` lies in a tensor with these strides.
inline std::int64_t offset_of(std::int64_t index, const Shape& shape, const Integers& strides) {
  std::int64_t offset = 0;
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
    offset += index % shape[axis] * strides[axis];
  return offset;
}

// Visits a shape in rows, with the place of each row in up to three strided tensors.
class Walk {
 public:
  static constexpr std::size_t kMaxTensors = 3;
  using Offsets = std::array<std::int64_t, kMaxTensors>;
  struct Row {
    Offsets offsets;
    // The distance between the row's elements, in each tensor.
    Offsets steps;
    // The row's place in the shape itself.
    std::int64_t position;
    std::int64_t length;
  };

  Walk(const Shape& shape, const std::vector<Integers>& strides);
  static Walk broadcasting(const std::vector<Descriptor>& inputs, const Shape& shape);

  template <class Visit>
  void run(std::int64_t work_each, const Visit& visit) const {
    const auto compiled = [&visit](const Row& row) { vectorised([visit, row] { visit(row); }); };
    run_rows(work_each, std::cref(compiled));
  }

 private:
  struct Axis {
    std::int64_t size;
    Offsets strides;
  };

  void run_rows(std::int64_t work_each, const std::function<void(const Row&)>& visit) const;

  // Innermost first, merged wherever every tensor allows.
  std::vector<Axis> axes_;
  std::int64_t elements_;
};

}  // namespace webnn::kernels
