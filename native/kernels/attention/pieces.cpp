// Generating text reads a whole cache for a query or two. So the heads that share keys work as one,
// and the threads divide the keys: each piece gets a softmax of its own, and their results are
// mixed.
#include <cmath>

#include "kernels/attention/geometry.h"
#include "kernels/attention/visibility.h"
#include "kernels/math.h"

namespace webnn::kernels::attention {
namespace {

constexpr std::int64_t kLeastKeys = 128;
constexpr std::int64_t kMostPieces = 64;

// How many neighbouring matrices have the same keys and values, and fit one block.
std::int64_t heads_together(const Geometry& of) {
  const bool share =
      !of.batch.empty() && of.key.strides.end()[-3] == 0 && of.value.strides.end()[-3] == 0;
  std::int64_t heads = share ? std::min(of.batch.back(), kMostRows / of.rows) : 1;
  while (share && of.batch.back() % heads != 0) --heads;
  return heads;
}

class Pieces {
 public:
  Pieces(const Geometry& geometry, int threads)
      : of_(geometry),
        heads_(heads_together(of_)),
        teams_(webnn::product(of_.batch) / heads_),
        rows_(heads_ * of_.rows),
        piece_length_(product::round_up(std::max(kLeastKeys, of_.length / kMostPieces + 1), 64)),
        pieces_((of_.length + piece_length_ - 1) / piece_length_) {
    const std::int64_t work = teams_ * (of_.depth + of_.width) * (rows_ + 4);
    threads_ = work < 2 * kWorkForThreads / of_.length ? 1 : threads;
  }

  std::size_t workspace_bytes() const { return shared_bytes() + threads_ * thread_bytes(); }

  void operator()(Buffers buffers) const {
    for (std::int64_t team = 0; team < teams_; ++team)
      needed_by(buffers, team) = needed_keys(buffers, team);
    share_tasks(pieces_ * teams_, threads_, [&](Tasks& tasks) {
      std::byte* room = buffers.workspace + shared_bytes() + tasks.thread() * thread_bytes();
      // A state's cache has all heads of a key side by side.
      for (std::int64_t task = 0; tasks.take(task);)
        run_piece(buffers, task % teams_, task / teams_, room);
    });
    for_each_index(teams_ * rows_, pieces_ * of_.width,
                   [this, buffers](std::int64_t row) { mix(buffers, row); });
  }

 private:
  // For each row, each piece has a Total and a result. Then each team has the keys that it needs.
  std::size_t total_bytes() const { return padded_size(teams_ * rows_ * pieces_ * sizeof(Total)); }
  std::size_t result_bytes() const {
    return padded_size(teams_ * rows_ * pieces_ * of_.width * sizeof(float));
  }
  std::size_t shared_bytes() const {
    return total_bytes() + result_bytes() + padded_size(teams_ * sizeof(Keys));
  }
  Total& total_of(Buffers buffers, std::int64_t row, std::int64_t piece) const {
    return buffers.room<Total>()[row * pieces_ + piece];
  }
  float* results_of(Buffers buffers, std::int64_t row) const {
    return buffers.room<float>(total_bytes()) + row * pieces_ * of_.width;
  }
  Keys& needed_by(Buffers buffers, std::int64_t team) const {
    return buffers.room<Keys>(total_bytes() + result_bytes())[team];
  }
  std::size_t query_bytes() const { return padded_size(rows_ * of_.depth * sizeof(float)); }
  std::size_t score_bytes() const { return rows_ * pitch_of_scores(piece_length_) * sizeof(float); }
  std::size_t thread_bytes() const {
    return query_bytes() + score_bytes() +
           product::scratch_bytes(rows_, std::max(of_.depth, piece_length_));
  }

  // Only notes can tell, without reading a cache, that its hidden keys hold no NaN.
  Keys needed_keys(Buffers buffers, std::int64_t team) const {
    const Keys all{0, of_.length};
    if (!of_.has_notes || pieces_ == 1 || !is_moderate(of_.scaling.scale, of_.depth) ||
        !buffers.in<CacheNotes>(5)->is_moderate || !buffers.in<CacheNotes>(6)->is_moderate)
      return all;
    Keys needed{of_.length, 0};
    for (std::int64_t matrix = team * heads_; matrix < (team + 1) * heads_; ++matrix) {
      const Mask mask = of_.mask_of(buffers, matrix);
      std::array<Mask, product::kFewRows> rows;
      for (std::int64_t row = 0; row < of_.rows; ++row) rows[row] = mask.from(row);
      const Keys own = Visibility(mask, of_.length).of(std::span(rows).first(of_.rows));
      needed = {std::min(needed.first, own.first), std::max(needed.end, own.end)};
      if (needed.count() + piece_length_ > of_.length + 1 ||
          !are_moderate(of_.at(buffers.in<float>(0), of_.query, matrix), of_.rows, of_.depth))
        return all;
    }
    return needed;
  }

  void skip_piece(Buffers buffers, std::int64_t team, std::int64_t piece) const {
    for (std::int64_t row = team * rows_; row < (team + 1) * rows_; ++row) {
      total_of(buffers, row, piece) = {-math::kInfinity, 0};
      std::fill_n(results_of(buffers, row) + piece * of_.width, of_.width, 0);
    }
  }

  void run_piece(Buffers buffers, std::int64_t team, std::int64_t piece, std::byte* room) const {
    const Keys keys{piece * piece_length_, std::min((piece + 1) * piece_length_, of_.length)};
    const Keys needed = needed_by(buffers, team);
    if (keys.end <= needed.first || keys.first >= needed.end)
      return skip_piece(buffers, team, piece);
    const Matrix<float> queries{reinterpret_cast<float*>(room), of_.depth};
    const Matrix<float> scores{reinterpret_cast<float*>(room + query_bytes()),
                               pitch_of_scores(piece_length_)};
    std::byte* scratch = room + query_bytes() + score_bytes();
    std::array<Mask, kMostRows> masks;
    for (std::int64_t matrix = team * heads_, i = 0; i < rows_; ++matrix) {
      const auto own = of_.at(buffers.in<float>(0), of_.query, matrix);
      const Mask mask = of_.mask_of(buffers, matrix);
      for (std::int64_t row = 0; row < of_.rows; ++row, ++i) {
        std::copy_n(own.row(row), of_.depth, queries.row(i));
        masks[i] = mask.from(row);
      }
    }
    const float* key = of_.at(buffers.in<float>(1), of_.key, team * heads_).data;
    product::multiply(product::Rows::of({queries.data, queries.pitch}, rows_),
                      of_.key_view().in_place(key, 0), keys.first, keys.end,
                      product::Destination::plain(scores), scratch);
    std::array<Total, kMostRows> totals;
    weigh(scores, of_.scaling, std::span(masks).first(rows_), keys, totals.data());
    for (std::int64_t i = 0; i < rows_; ++i) {
      if (std::isnan(totals[i].sum)) std::fill_n(scores.row(i), keys.count(), 0);
      if (totals[i].greatest == -math::kInfinity) totals[i].sum = 0;
      total_of(buffers, team * rows_ + i, piece) = totals[i];
    }
    product::MatrixView values = of_.value_view();
    values.start = keys.first * values.channels.stride;
    values.channels.size = keys.count();
    const float* value = of_.at(buffers.in<float>(2), of_.value, team * heads_).data;
    const Matrix<float> results{results_of(buffers, team * rows_) + piece * of_.width,
                                pieces_ * of_.width};
    product::multiply(product::Rows::of({scores.data, scores.pitch}, rows_),
                      values.in_place(value, 0), 0, of_.width, product::Destination::plain(results),
                      scratch);
  }

  void mix(Buffers buffers, std::int64_t row) const {
    const std::span totals(&total_of(buffers, row, 0), pieces_);
    const float greatest = std::ranges::max(totals, {}, &Total::greatest).greatest;
    std::array<float, kMostPieces> shares;
    float sum = 0;
    for (std::int64_t i = 0; i < pieces_; ++i)
      sum += shares[i] = totals[i].sum * math::exp(totals[i].greatest - greatest);
    float* y = of_.at(buffers.out<float>(), of_.output, row / of_.rows).row(row % of_.rows);
    std::fill_n(y, of_.width, -0.0F);
    for (std::int64_t i = 0; i < pieces_; ++i) {
      const float share = of_.drops_nan && std::isnan(sum) ? 0 : shares[i] / sum;
      const float* x = results_of(buffers, row) + i * of_.width;
      for (std::int64_t j = 0, width = of_.width; j < width; ++j) y[j] += share * x[j];
    }
  }

  Geometry of_;
  // A team is some heads that work as one matrix of so many rows.
  std::int64_t heads_, teams_, rows_;
  std::int64_t piece_length_, pieces_;
  int threads_;
};

}  // namespace

std::optional<Kernel> in_pieces(const Geometry& geometry, int threads) {
  if (geometry.rows > product::kFewRows || !geometry.key_view().is_read_in_place(1) ||
      !geometry.value_view().is_read_in_place(1))
    return std::nullopt;
  Pieces run(geometry, threads);
  const std::size_t workspace_bytes = run.workspace_bytes();
  return Kernel{std::move(run), workspace_bytes};
}

}  // namespace webnn::kernels::attention
