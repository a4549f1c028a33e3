#include "openvino/kernels/loops.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "base/buffer.h"
#include "openvino/kernels/kernel.h"

namespace webnn::kernels {
namespace {

thread_local bool is_alone = false;

}  // namespace

OneThread::OneThread() { is_alone = true; }
OneThread::~OneThread() { is_alone = false; }

void share_among_threads(std::int64_t count,
                         const std::function<void(std::int64_t, std::int64_t)>& part) {
  if (is_alone) return part(0, count);
  // Kernels run inside the arena of OpenVINO's stream, so this honours the context's threads.
  const auto parts = std::min<std::int64_t>(tbb::this_task_arena::max_concurrency(), count);
  if (parts == 1) return part(0, count);
  tbb::parallel_for(
      std::int64_t{0}, parts,
      [&](std::int64_t i) { part(count * i / parts, count * (i + 1) / parts); },
      tbb::static_partitioner{});
}

std::byte* thread_scratch(std::size_t bytes) {
  thread_local Buffer scratch;
  if (scratch.size() < bytes) scratch = Buffer(bytes);
  return scratch.data();
}

Integers dense_strides(const Shape& shape) {
  Integers strides(shape.size(), 1);
  for (std::size_t axis = shape.size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

Integers broadcast_strides(const Shape& from, const Shape& to) {
  Integers strides = dense_strides(from);
  for (std::size_t axis = 0; axis < from.size(); ++axis) {
    if (from[axis] == 1) strides[axis] = 0;
  }
  strides.insert(strides.begin(), to.size() - from.size(), 0);
  return strides;
}

Walk::Walk(const Shape& shape, const std::vector<Integers>& strides) : elements_(product(shape)) {
  for (std::size_t i = shape.size(); i-- > 0;) {
    if (shape[i] == 1) continue;
    Axis axis{shape[i], {}};
    bool continues = !axes_.empty();
    for (std::size_t tensor = 0; tensor < strides.size(); ++tensor) {
      axis.strides[tensor] = strides[tensor][i];
      continues =
          continues && strides[tensor][i] == axes_.back().strides[tensor] * axes_.back().size;
    }
    if (continues) {
      axes_.back().size *= axis.size;
    } else {
      axes_.push_back(axis);
    }
  }
  if (axes_.empty()) axes_.push_back({1, {1, 1, 1}});
}

Walk Walk::broadcasting(const std::vector<Descriptor>& inputs, const Shape& shape) {
  std::vector<Integers> strides;
  strides.reserve(inputs.size());
  for (const Descriptor& input : inputs) strides.push_back(broadcast_strides(input.shape, shape));
  return {shape, strides};
}

void Walk::run_rows(std::int64_t work_each, const std::function<void(const Row&)>& visit) const {
  in_parallel(elements_, work_each, [&](std::int64_t begin, std::int64_t end) {
    // Tiles and blockwise scales split each axis in two.
    std::array<std::int64_t, 2 * kMaxRank> index{};
    Row row{{}, axes_.front().strides, begin, 0};
    const auto move = [&](std::size_t axis, std::int64_t distance) {
      index[axis] += distance;
      for (std::size_t i = 0; i < kMaxTensors; ++i)
        row.offsets[i] += distance * axes_[axis].strides[i];
    };
    for (std::size_t axis = 0; begin > 0; begin /= axes_[axis++].size)
      move(axis, begin % axes_[axis].size);
    for (; row.position < end; row.position += row.length) {
      row.length = std::min(axes_.front().size - index[0], end - row.position);
      visit(row);
      move(0, -index[0]);
      for (std::size_t axis = 1; axis < axes_.size(); ++axis) {
        move(axis, 1);
        if (index[axis] < axes_[axis].size) break;
        move(axis, -index[axis]);
      }
    }
  });
}

}  // namespace webnn::kernels
