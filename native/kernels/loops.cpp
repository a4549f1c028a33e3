#include "kernels/loops.h"

#include <algorithm>
#include <bit>

namespace webnn::kernels {

void share_in_pieces(std::int64_t count, std::int64_t work_each,
                     const std::function<void(std::int64_t, std::int64_t)>& part) {
  constexpr std::int64_t kMostPieces = 64;
  // Pieces of many elements start on a cache line.
  const std::int64_t unit = count >= 64 * kMostPieces ? 64 : 1;
  const auto by_work = std::bit_floor<std::uint64_t>(2 * count * work_each / kWorkForThreads);
  const std::int64_t pieces = std::min({static_cast<std::int64_t>(by_work), kMostPieces, count});
  const auto start = [=](std::int64_t piece) {
    return piece == pieces ? count : count * piece / pieces & -unit;
  };
  const auto worker = [&](Tasks& tasks) {
    for (std::int64_t piece = 0; tasks.take(piece);) part(start(piece), start(piece + 1));
  };
  share_tasks(pieces, Threads::kMost, worker);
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

Walk::Walk(const Shape& shape, const std::vector<Integers>& strides)
    : elements_(webnn::product(shape)) {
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
