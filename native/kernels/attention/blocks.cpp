#include <cmath>

#include "kernels/attention/geometry.h"
#include "kernels/attention/visibility.h"

namespace webnn::kernels::attention {
namespace {

using product::tiles;
using product::Weights;

// The keys or the values, as the right-hand side of a product.
class Side {
 public:
  Side(const product::MatrixView& view, std::int64_t rows)
      : packing_(view, product::Format::Floats), is_packed_(!view.is_read_in_place(rows)) {}

  // Panels are whole vectors wide, and quicker to multiply by as such.
  std::int64_t readable(std::int64_t columns) const {
    return product::round_up(columns, is_packed_ ? tiles().lanes : 1);
  }
  std::size_t bytes() const { return is_packed_ ? packing_.bytes() : 0; }

  Weights arrange(const float* data, std::byte* room) const {
    if (!is_packed_) return packing_.view().in_place(data, 0);
    for (std::int64_t panel = 0; panel < packing_.panels(); ++panel)
      packing_.pack_panel(data, 0, panel, room);
    return packing_.matrix(room, 0);
  }

  bool is_moderate(const Weights& arranged) const {
    const auto* floats = reinterpret_cast<const float*>(arranged.data);
    if (is_packed_)
      return are_moderate({floats, 0}, 1, arranged.depth * readable(arranged.columns));
    return arranged.column_stride == 1 &&
           are_moderate({floats, arranged.depth_stride}, arranged.depth, arranged.columns);
  }

  // Some depths of the panel that starts at `column`, as a matrix of their own.
  Weights part(Weights arranged, std::int64_t column, Keys depths) const {
    arranged.columns = std::min(tiles().panel_width, arranged.columns - column);
    arranged.data +=
        4 * (is_packed_ ? column * arranged.depth + depths.first * readable(arranged.columns)
                        : column * arranged.column_stride + depths.first * arranged.depth_stride);
    arranged.depth = depths.count();
    return arranged;
  }

 private:
  product::Packing packing_;
  bool is_packed_;
};

class Blocks {
 public:
  Blocks(const Geometry& geometry, int threads)
      : of_(geometry),
        keys_(of_.key_view(), of_.rows),
        values_(of_.value_view(), of_.rows),
        blocks_((of_.rows + kMostRows - 1) / kMostRows) {
    const std::int64_t work = webnn::product(of_.batch) * of_.rows * (4 + of_.depth / 8);
    threads_ = work < kWorkForThreads / 8 / of_.length ? 1 : threads;
  }

  std::size_t workspace_bytes() const { return threads_ * thread_bytes(); }

  void operator()(Buffers buffers) const {
    const auto worker = [&](Tasks& tasks) {
      std::byte* room = buffers.workspace + tasks.thread() * thread_bytes();
      Head head;
      for (std::int64_t task = 0; tasks.take(task);) {
        if (head.matrix != task / blocks_) turn_to(head, task / blocks_, buffers, room);
        const std::int64_t first = of_.rows * (task % blocks_) / blocks_;
        run_block(buffers, head, first, of_.rows * (task % blocks_ + 1) / blocks_ - first,
                  room + keys_.bytes() + values_.bytes());
      }
    };
    share_tasks(webnn::product(of_.batch) * blocks_, threads_, worker);
  }

 private:
  // What a thread knows of the matrix that it works on.
  struct Head {
    std::int64_t matrix = -1;
    std::pair<const float*, const float*> sources{};
    Weights keys{};
    Weights values{};
    std::optional<bool> is_moderate;
    Mask mask{};
    Visibility visibility;
  };

  std::size_t score_bytes() const {
    return sizeof(float) * std::min(of_.rows, kMostRows) * pitch_of_scores(of_.length);
  }
  std::size_t thread_bytes() const {
    return keys_.bytes() + values_.bytes() + score_bytes() +
           product::scratch_bytes(kMostRows, std::max(of_.depth, of_.length));
  }

  void turn_to(Head& head, std::int64_t matrix, Buffers buffers, std::byte* room) const {
    head.matrix = matrix;
    head.mask = of_.mask_of(buffers, matrix);
    head.visibility = {head.mask, of_.length};
    const std::pair sources{of_.at(buffers.in<float>(1), of_.key, matrix).data,
                            of_.at(buffers.in<float>(2), of_.value, matrix).data};
    if (std::exchange(head.sources, sources) == sources) return;
    head.keys = keys_.arrange(sources.first, room);
    head.values = values_.arrange(sources.second, room + keys_.bytes());
    head.is_moderate.reset();
  }

  // They start with a panel.
  Keys needed_keys(Head& head, std::span<const Mask> masks, Matrix<const float> queries) const {
    Keys keys = head.visibility.of(masks);
    keys.first -= keys.first % tiles().panel_width;
    if (keys.count() + tiles().lanes > of_.length) return {0, of_.length};
    if (!head.is_moderate) {
      head.is_moderate = is_moderate(of_.scaling.scale, of_.depth) &&
                         keys_.is_moderate(head.keys) && values_.is_moderate(head.values);
    }
    return *head.is_moderate && are_moderate(queries, std::ssize(masks), of_.depth)
               ? keys
               : Keys{0, of_.length};
  }

  void run_block(Buffers buffers, Head& head, std::int64_t first, std::int64_t rows,
                 std::byte* room) const {
    const auto queries = of_.at(buffers.in<float>(0), of_.query, head.matrix).from(first, 0);
    std::array<Mask, kMostRows> all_masks;
    const std::span masks = std::span(all_masks).first(rows);
    for (std::int64_t i = 0; i < rows; ++i) masks[i] = head.mask.from(first + i);
    const Keys keys = needed_keys(head, masks, queries);

    const Matrix<float> scores{reinterpret_cast<float*>(room), pitch_of_scores(keys.count())};
    std::byte* scratch = room + score_bytes();
    product::multiply(product::Rows::of(queries, rows), head.keys, keys.first,
                      keys_.readable(keys.end), product::Destination::plain(scores), scratch);
    std::array<Total, kMostRows> totals;
    weigh(scores, of_.scaling, masks, keys, totals.data());
    for (std::int64_t i = 0; i < rows && of_.drops_nan; ++i) {
      if (std::isnan(totals[i].sum)) std::fill_n(scores.row(i), keys.count(), 0);
    }
    const auto output = of_.at(buffers.out<float>(), of_.output, head.matrix).from(first, 0);
    for (std::int64_t column = 0; column < of_.width; column += tiles().panel_width) {
      const Weights values = values_.part(head.values, column, keys);
      product::multiply(product::Rows::of({scores.data, scores.pitch}, rows), values, 0,
                        values.columns, product::Destination::plain(output.from(0, column)),
                        scratch);
    }
  }

  Geometry of_;
  Side keys_, values_;
  std::int64_t blocks_;
  int threads_;
};

}  // namespace

Kernel in_blocks(const Geometry& geometry, int threads) {
  Blocks run(geometry, threads);
  const std::size_t workspace_bytes = run.workspace_bytes();
  return {std::move(run), workspace_bytes};
}

}  // namespace webnn::kernels::attention
