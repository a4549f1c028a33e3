#include "graph/number.h"
#include "kernels/catalog.h"
#include "kernels/fold.h"
#include "kernels/loops.h"
#include "kernels/math.h"

namespace webnn::kernels {
namespace {

// Few results of many elements each are worked in pieces, so that threads can share them. The
// pieces depend on the shape alone, and so does the result.
std::int64_t piece_count(const LaneBlocks& blocks) {
  constexpr std::int64_t kEnoughTasks = 16;
  if (blocks.count() >= kEnoughTasks) return 1;
  return std::clamp<std::int64_t>(2 * blocks.work_each() / kWorkForThreads, 1, kEnoughTasks);
}

// Adds `steps` rows of a few lanes to their totals, several rows at a time so that vectors are
// full.
template <class Fold, class Element, class Value, class Map>
void fold_narrow_rows(const Element* x, std::int64_t steps, std::int64_t lanes, Value* totals,
                      const Map& map) {
  std::array<Value, 256> wide;
  const std::int64_t width = std::min<std::int64_t>(wide.size() / lanes, steps) * lanes;
  std::fill_n(wide.begin(), width, Fold::kStart);
  for (std::int64_t first = 0; first < steps * lanes; first += width) {
    const std::int64_t count = std::min(width, steps * lanes - first);
    for (std::int64_t i = 0; i < count; ++i) wide[i] = Fold::of(wide[i], map(x[first + i]));
  }
  for (std::int64_t first = 0; first < width; first += lanes) {
    for (std::int64_t i = 0; i < lanes; ++i) totals[i] = Fold::of(totals[i], wide[first + i]);
  }
}

template <class Element, class Fold, class Map, class Finish>
Kernel fold(const AxisView& view, Map map, Finish finish) {
  using Value = decltype(map(Element{}));
  const LaneBlocks blocks{view};
  const std::int64_t pieces = piece_count(blocks);
  const std::int64_t results = view.outer * view.inner;
  const auto run = [=](Buffers buffers) {
    auto* partials = buffers.room<Value>();
    const auto fold_piece = [=](std::int64_t task) {
      const std::int64_t piece = task % pieces;
      const auto block = blocks[task / pieces];
      const std::int64_t first = view.length * piece / pieces;
      const std::int64_t steps = view.length * (piece + 1) / pieces - first;
      const Element* x =
          buffers.in<Element>(0) + blocks.start(block, view.length) + first * view.inner;
      Value* totals = partials + piece * results + blocks.start(block, 1);
      if (view.inner == 1) {
        *totals = Fold::over(steps, [=](std::int64_t i) { return map(x[i]); });
        return;
      }
      std::fill_n(totals, block.lanes, Fold::kStart);
      if (view.inner <= 16 && steps >= 256)
        return fold_narrow_rows<Fold>(x, steps, view.inner, totals, map);
      for (std::int64_t step = 0; step < steps; ++step, x += view.inner) {
        for (std::int64_t i = 0; i < block.lanes; ++i) totals[i] = Fold::of(totals[i], map(x[i]));
      }
    };
    for_each_index(blocks.count() * pieces, blocks.work_each() / pieces, fold_piece);
    for (std::int64_t piece = 1; piece < pieces; ++piece) {
      for (std::int64_t i = 0; i < results; ++i)
        partials[i] = Fold::of(partials[i], partials[piece * results + i]);
    }
    for_each_index(results, 1, [finish, partials, y = buffers.out<Element>()](std::int64_t i) {
      y[i] = static_cast<Element>(finish(partials[i]));
    });
  };
  return {run, sizeof(Value) * pieces * results};
}

template <class Element, bool kGreatest>
Kernel extreme(const AxisView& view) {
  const auto key = [](Element x) { return math::order_key<kGreatest>(x); };
  return fold<Element, Extreme<decltype(key({})), kGreatest>>(
      view, key, [](auto best) { return math::from_order_key<Element>(best); });
}

// Floats are summed as doubles, which neither lose digits nor overflow on the way.
template <class Element>
using Total = std::conditional_t<std::is_integral_v<Element>, Wrapping<Element>, double>;

template <class Element>
Kernel summing(Op op, const AxisView& view) {
  using Value = Total<Element>;
  const auto plain = [](Element x) { return static_cast<Value>(x); };
  const auto square = [=](Element x) { return plain(x) * plain(x); };
  const auto sum = [&](auto map, auto finish) {
    return fold<Element, Sum<Value>>(view, map, finish);
  };
  if constexpr (std::is_floating_point_v<Element>) {
    const auto length = static_cast<double>(view.length);
    if (op == Op::ReduceMean) return sum(plain, [length](double total) { return total / length; });
    if (op == Op::ReduceL2) return sum(square, [](double total) { return std::sqrt(total); });
    if (op == Op::ReduceLogSum) return sum(plain, [](double total) { return std::log(total); });
  }
  if constexpr (std::is_signed_v<Element>) {
    const auto size = [=](Element x) { return x < 0 ? -plain(x) : plain(x); };
    if (op == Op::ReduceL1) return sum(size, std::identity{});
  }
  if (op == Op::ReduceProduct) return fold<Element, Product<Value>>(view, plain, std::identity{});
  if (op == Op::ReduceSumSquare) return sum(square, std::identity{});
  return sum(plain, std::identity{});
}

template <class Element, bool kGreatest>
Run first_extreme(const AxisView& view) {
  return [blocks = LaneBlocks{view}](Buffers buffers) {
    for_each_index(blocks.count(), 2 * blocks.work_each(), [=](std::int64_t task) {
      // Adding zero makes -0 equal to 0.
      const auto key = [](Element x) {
        return math::order_key<kGreatest>(static_cast<Element>(x + 0));
      };
      using Key = decltype(key({}));
      const auto block = blocks[task];
      const auto length = static_cast<std::int32_t>(blocks.view.length);
      const Element* x = buffers.in<Element>(0) + blocks.start(block, length);
      std::int32_t* y = buffers.out<std::int32_t>() + blocks.start(block, 1);
      if (blocks.view.inner == 1) {
        const Key best =
            Extreme<Key, kGreatest>::over(length, [=](std::int64_t i) { return key(x[i]); });
        auto first = ~std::uint32_t{0};
        // Each other element's position becomes all ones.
        for (std::int32_t i = 0; i < length; ++i) {
          first = std::min<std::uint32_t>(first, i | -static_cast<int>(key(x[i]) != best));
        }
        *y = static_cast<std::int32_t>(first);
        return;
      }
      std::array<Key, LaneBlocks::kWidth> best;
      std::fill_n(best.begin(), block.lanes, Extreme<Key, kGreatest>::kStart);
      std::fill_n(y, block.lanes, 0);
      for (std::int32_t step = 0; step < length; ++step, x += blocks.view.inner) {
        for (std::int64_t i = 0; i < block.lanes; ++i) {
          const Key next = Extreme<Key, kGreatest>::of(best[i], key(x[i]));
          y[i] = std::max(y[i], next != best[i] ? step : 0);
          best[i] = next;
        }
      }
    });
  };
}

template <class Element>
Run typed_running_sum(const RunningSum& sum, const Shape& shape) {
  return [blocks = LaneBlocks{around(shape, sum.axis)}, exclusive = sum.exclusive,
          reversed = sum.reversed](Buffers buffers) {
    for_each_index(blocks.count(), 2 * blocks.work_each(), [=](std::int64_t task) {
      const auto block = blocks[task];
      const auto [outer, length, inner] = blocks.view;
      const std::int64_t stride = reversed ? -inner : inner;
      const std::int64_t start =
          blocks.start(block, length) + (reversed ? (length - 1) * inner : 0);
      const Element* x = buffers.in<Element>(0) + start;
      Element* y = buffers.out<Element>() + start;
      const auto advance = [=](Total<Element>& total, std::int64_t at) {
        const Total<Element> before = total;
        total += x[at];
        y[at] = static_cast<Element>(exclusive ? before : total);
      };
      if (inner == 1) {
        Total<Element> total = 0;
        for (std::int64_t step = 0; step < length; ++step) advance(total, step * stride);
        return;
      }
      std::array<Total<Element>, LaneBlocks::kWidth> totals;
      std::fill_n(totals.begin(), block.lanes, 0);
      for (std::int64_t step = 0; step < length; ++step) {
        for (std::int64_t i = 0; i < block.lanes; ++i) advance(totals[i], step * stride + i);
      }
    });
  };
}

}  // namespace

Kernel prepare(const Reduce& reduce, const Operands& operands) {
  const AxisView view = around(operands.inputs[0].shape, reduce.first_axis, reduce.axis_count);
  return with_type(operands.output.type, [&]<class Element>(Element) -> Kernel {
    if (reduce.op == Op::ReduceMax) return extreme<Element, true>(view);
    if (reduce.op == Op::ReduceMin) return extreme<Element, false>(view);
    if constexpr (sizeof(Element) > 1) return summing<Element>(reduce.op, view);
    unsupported(reduce.op, operands.output);
  });
}

Kernel prepare(const Position& position, const Operands& operands) {
  const AxisView view = around(operands.inputs[0].shape, position.axis);
  return {with_type(operands.inputs[0].type, [&]<class Element>(Element) {
    return position.op == Op::ArgMax ? first_extreme<Element, true>(view)
                                     : first_extreme<Element, false>(view);
  })};
}

Kernel prepare(const RunningSum& sum, const Operands& operands) {
  return {with_type(operands.output.type, [&]<class Element>(Element) {
    return typed_running_sum<Wrapping<Element>>(sum, operands.output.shape);
  })};
}

}  // namespace webnn::kernels
