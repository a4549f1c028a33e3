// For each row of the output, the window's rows are combined into one, and then its columns.
#include <algorithm>

#include "kernels/catalog.h"
#include "kernels/loops.h"
#include "kernels/math.h"

namespace webnn::kernels {
namespace {

// Windows along an axis of `length`. Element `tap` of window `i` is at i * stride + shift(tap).
struct Windows {
  std::int64_t length, count, size, stride, dilation, padding;

  struct Range {
    std::int64_t begin, end;
  };
  // The n below `limit` for which start + n * step lies in the input.
  Range inside(std::int64_t start, std::int64_t step, std::int64_t limit) const {
    return {steps_until(start, step, 0, limit), steps_until(start, step, length, limit)};
  }
  std::int64_t shift(std::int64_t tap) const { return tap * dilation - padding; }
  Range taps_of(std::int64_t window) const {
    return inside(window * stride - padding, dilation, size);
  }
  Range windows_with(std::int64_t tap) const { return inside(shift(tap), stride, count); }
};

template <class Element>
struct Greatest {
  using Total = Element;
  using Limits = std::numeric_limits<Element>;
  static constexpr Total kStart = Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  static Total term(Element x) { return x; }
  static Total combine(Total a, Total b) { return math::extreme<true>(a, b); }
  static Element finish(Total total, float /*count*/) { return total; }
};

template <class Real, bool kOfSquares>
struct Summing {
  using Total = Real;
  static constexpr Total kStart = 0;
  static Total term(Total x) { return kOfSquares ? x * x : x; }
  static Total combine(Total a, Total b) { return a + b; }
  static float finish(Total total, float count) {
    return static_cast<float>(kOfSquares ? std::sqrt(total) : total / count);
  }
};

template <class Element, class Fold>
class Pooling {
 public:
  Pooling(const Pool& pool, const Operands& operands) {
    const std::int64_t axis = pool.layout == InputOperandLayout::Nchw ? 2 : 1;
    const auto windows = [&](std::int64_t i) {
      return Windows{operands.inputs[0].shape[axis + i],
                     operands.output.shape[axis + i],
                     pool.window.size[i],
                     pool.window.strides[i],
                     pool.window.dilations[i],
                     pool.window.padding[i]};
    };
    view_ = around(operands.inputs[0].shape, axis, 2);
    down_ = windows(0);
    across_ = windows(1);
    for (std::int64_t i = 0; i < across_.count; ++i) {
      taps_.push_back(across_.taps_of(i));
      tap_counts_.push_back(static_cast<float>(taps_.back().end - taps_.back().begin));
    }
    if (view_.inner == 1 && across_.size <= across_.length) {
      for (std::int64_t tap = 0; tap < across_.size; ++tap)
        reach_.push_back(across_.windows_with(tap));
    }
    thread_bytes_ = padded_size(sizeof(Total) * (across_.length + across_.count) * view_.inner);
    const std::int64_t row_work =
        view_.inner * (across_.length * std::min(down_.size, down_.length) +
                       across_.count * std::min(across_.size, across_.length));
    rows_at_once_ = std::max<std::int64_t>(kWorkForThreads / row_work, 1);
    threads_ = static_cast<int>(std::min<std::int64_t>(operands.threads, task_count()));
  }

  std::size_t workspace_bytes() const { return threads_ * thread_bytes_; }

  void operator()(Buffers buffers) const {
    const auto worker = [&](Tasks& tasks) {
      auto* room = buffers.room<Total>(tasks.thread() * thread_bytes_);
      for (std::int64_t task = 0; tasks.take(task);) {
        vectorised([=, this] {
          const std::int64_t end = std::min((task + 1) * rows_at_once_, view_.outer * down_.count);
          for (std::int64_t row = task * rows_at_once_; row < end; ++row)
            pool_row(buffers, row, room);
        });
      }
    };
    share_tasks(task_count(), threads_, worker);
  }

 private:
  using Total = typename Fold::Total;

  std::int64_t task_count() const {
    return (view_.outer * down_.count + rows_at_once_ - 1) / rows_at_once_;
  }

  // Combines `count` rows that lie `pitch` apart.
  template <class From, class Term>
  static void fold_rows(const From* x, std::int64_t pitch, std::int64_t count, Total* totals,
                        std::int64_t width, const Term& term) {
    WEBNN_INDEPENDENT
    for (std::int64_t i = 0; i < width; ++i) totals[i] = term(x[i]);
    for (std::int64_t row = 1; row < count; ++row) {
      WEBNN_INDEPENDENT
      for (std::int64_t i = 0; i < width; ++i)
        totals[i] = Fold::combine(totals[i], term(x[row * pitch + i]));
    }
  }

  // A window that holds only padding yields 0.
  void pool_row(Buffers buffers, std::int64_t row, Total* line) const {
    const std::int64_t inner = view_.inner;
    const std::int64_t width = across_.length * inner;
    Element* y = buffers.out<Element>() + row * across_.count * inner;
    const auto [first, last] = down_.taps_of(row % down_.count);
    if (first >= last) return static_cast<void>(std::fill_n(y, across_.count * inner, 0));
    const std::int64_t top = row / down_.count * down_.length + row % down_.count * down_.stride;
    fold_rows(buffers.in<Element>(0) + (top + down_.shift(first)) * width, down_.dilation * width,
              last - first, line, width, [](Element x) { return Fold::term(x); });
    const auto height = static_cast<float>(last - first);
    Total* totals = line + width;
    if (!reach_.empty()) return pool_lone_line(line, totals, y, height);
    for (std::int64_t i = 0; i < across_.count; ++i, y += inner) {
      const auto [begin, end] = taps_[i];
      if (begin >= end) {
        std::fill_n(y, inner, 0);
        continue;
      }
      fold_rows(line + (i * across_.stride + across_.shift(begin)) * inner,
                across_.dilation * inner, end - begin, totals, inner, std::identity{});
      const float count = height * tap_counts_[i];
      for (std::int64_t lane = 0; lane < inner; ++lane) y[lane] = Fold::finish(totals[lane], count);
    }
  }

  // With one channel, vectors run along the line.
  void pool_lone_line(const Total* line, Total* totals, Element* y, float height) const {
    const std::int64_t count = across_.count;
    std::fill_n(totals, count, Fold::kStart);
    for (std::int64_t tap = 0; tap < across_.size; ++tap) {
      const auto sweep = [=, range = reach_[tap], shift = across_.shift(tap)](std::int64_t stride) {
        WEBNN_INDEPENDENT
        for (std::int64_t i = range.begin; i < range.end; ++i)
          totals[i] = Fold::combine(totals[i], line[i * stride + shift]);
      };
      // The usual strides, as constants, vectorise.
      across_.stride == 1 ? sweep(1) : across_.stride == 2 ? sweep(2) : sweep(across_.stride);
    }
    const float* widths = tap_counts_.data();
    for (std::int64_t i = 0; i < count; ++i) {
      const Element result = Fold::finish(totals[i], height * widths[i]);
      y[i] = widths[i] > 0 ? result : 0;
    }
  }

  AxisView view_{};
  Windows down_{}, across_{};
  // Of each window across; and for a single channel, the windows that have each tap.
  std::vector<Windows::Range> taps_;
  std::vector<float> tap_counts_;
  std::vector<Windows::Range> reach_;
  std::size_t thread_bytes_;
  std::int64_t rows_at_once_;
  int threads_;
};

template <class Element, class Fold>
Kernel pooling(const Pool& pool, const Operands& operands) {
  const Pooling<Element, Fold> run(pool, operands);
  return {run, run.workspace_bytes()};
}

template <bool kOfSquares>
Kernel summing(const Pool& pool, const Operands& operands) {
  // So few floats add up without losing a digit.
  constexpr std::int64_t kMostTerms = 16;
  return pool.window.size[0] + pool.window.size[1] <= kMostTerms
             ? pooling<float, Summing<float, kOfSquares>>(pool, operands)
             : pooling<float, Summing<double, kOfSquares>>(pool, operands);
}

}  // namespace

Kernel prepare(const Pool& pool, const Operands& operands) {
  if (pool.op == Op::AveragePool2d) return summing<false>(pool, operands);
  if (pool.op == Op::L2Pool2d) return summing<true>(pool, operands);
  return with_type(operands.output.type, [&]<class Element>(Element) {
    return pooling<Element, Greatest<Element>>(pool, operands);
  });
}

}  // namespace webnn::kernels
