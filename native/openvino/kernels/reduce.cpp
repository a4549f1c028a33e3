#include <memory>

#include "graph/number.h"
#include "openvino/kernels/fold.h"
#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"
#include "openvino/kernels/math.h"

namespace webnn::kernels {
namespace {

// Few results of many elements each are worked in pieces, so that threads can share them. The
// pieces depend on the shape alone, and so does the result.
std::int64_t piece_count(const LaneBlocks& blocks) {
  constexpr std::int64_t kEnoughTasks = 16;
  if (blocks.count() >= kEnoughTasks) return 1;
  return std::clamp<std::int64_t>(2 * blocks.work_each() / kWorkForThreads, 1, kEnoughTasks);
}

template <class Element, class Fold, class Map, class Finish>
Kernel fold(const Spec& spec, Map map, Finish finish) {
  const LaneBlocks blocks{{spec.parameters[0], spec.parameters[1], spec.parameters[2]}};
  return [blocks, pieces = piece_count(blocks), map, finish](Buffers buffers) {
    using Value = decltype(map(Element{}));
    const std::int64_t length = blocks.view.length;
    const std::int64_t inner = blocks.view.inner;
    const std::int64_t results = blocks.view.outer * inner;
    std::vector<Value> partials(pieces * results, Fold::kStart);
    for_each_index(blocks.count() * pieces, blocks.work_each() / pieces,
                   [=, partial = partials.data(), count = blocks.count()](std::int64_t task) {
                     const std::int64_t piece = task / count;
                     const auto block = blocks[task % count];
                     const std::int64_t first = length * piece / pieces;
                     const std::int64_t steps = length * (piece + 1) / pieces - first;
                     const Element* x =
                         buffers.in<Element>(0) + blocks.start(block, length) + first * inner;
                     Value* totals = partial + piece * results + blocks.start(block, 1);
                     if (inner == 1) {
                       *totals = Fold::over(steps, [=](std::int64_t i) { return map(x[i]); });
                       return;
                     }
                     for (std::int64_t step = 0; step < steps; ++step, x += inner) {
                       for (std::int64_t i = 0; i < block.lanes; ++i)
                         totals[i] = Fold::of(totals[i], map(x[i]));
                     }
                   });
    for (std::int64_t piece = 1; piece < pieces; ++piece) {
      for (std::int64_t i = 0; i < results; ++i)
        partials[i] = Fold::of(partials[i], partials[piece * results + i]);
    }
    for_each_index(results, 1,
                   [finish, totals = partials.data(), y = buffers.out<Element>()](std::int64_t i) {
                     y[i] = static_cast<Element>(finish(totals[i]));
                   });
  };
}

template <class Element, bool kGreatest>
Kernel extreme(const Spec& spec) {
  const auto key = [](Element x) { return math::order_key<kGreatest>(x); };
  return fold<Element, Extreme<decltype(key({})), kGreatest>>(
      spec, key, [](auto best) { return math::from_order_key<Element>(best); });
}

// Floats are summed as doubles, which neither lose digits nor overflow on the way.
template <class Element>
using Total = std::conditional_t<std::is_integral_v<Element>, Wrapping<Element>, double>;

template <class Element>
Kernel summing(const Spec& spec) {
  using Value = Total<Element>;
  const auto plain = [](Element x) { return static_cast<Value>(x); };
  const auto square = [=](Element x) { return plain(x) * plain(x); };
  const auto sum = [&](auto map, auto finish) {
    return fold<Element, Sum<Value>>(spec, map, finish);
  };
  if constexpr (std::is_floating_point_v<Element>) {
    const auto length = static_cast<double>(spec.parameters[1]);
    if (spec.op == Op::ReduceMean)
      return sum(plain, [length](double total) { return total / length; });
    if (spec.op == Op::ReduceL2) return sum(square, [](double total) { return std::sqrt(total); });
    if (spec.op == Op::ReduceLogSum)
      return sum(plain, [](double total) { return std::log(total); });
  }
  if constexpr (std::is_signed_v<Element>) {
    const auto size = [=](Element x) { return x < 0 ? -plain(x) : plain(x); };
    if (spec.op == Op::ReduceL1) return sum(size, std::identity{});
  }
  if (spec.op == Op::ReduceProduct)
    return fold<Element, Product<Value>>(spec, plain, std::identity{});
  if (spec.op == Op::ReduceSumSquare) return sum(square, std::identity{});
  return sum(plain, std::identity{});
}

template <class Element, bool kGreatest>
Kernel first_extreme(const Spec& spec) {
  return [blocks = LaneBlocks{around(spec.inputs[0].shape, spec.parameters[0])}](Buffers buffers) {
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
Kernel typed_running_sum(const Spec& spec) {
  return
      [blocks = LaneBlocks{around(spec.output.shape, spec.parameters[0])},
       exclusive = spec.parameters[1] != 0, reversed = spec.parameters[2] != 0](Buffers buffers) {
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

Kernel reduce(const Spec& spec) {
  return with_type(spec.output.type, [&]<class Element>(Element) -> Kernel {
    if (spec.op == Op::ReduceMax) return extreme<Element, true>(spec);
    if (spec.op == Op::ReduceMin) return extreme<Element, false>(spec);
    if constexpr (sizeof(Element) > 1) return summing<Element>(spec);
    unsupported(spec);
  });
}

Kernel position(const Spec& spec) {
  return with_type(spec.inputs[0].type, [&]<class Element>(Element) {
    return spec.op == Op::ArgMax ? first_extreme<Element, true>(spec)
                                 : first_extreme<Element, false>(spec);
  });
}

Kernel running_sum(const Spec& spec) {
  return with_type(spec.output.type, [&]<class Element>(Element) {
    return typed_running_sum<Wrapping<Element>>(spec);
  });
}

}  // namespace webnn::kernels
