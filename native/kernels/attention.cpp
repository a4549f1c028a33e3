// softmax(query @ key * scale + mask) @ value, a few rows at a time, so that the scores stay in the
// first cache and no transpose is ever made.
#include "kernels/fold.h"
#include "kernels/loops.h"
#include "kernels/math.h"
#include "kernels/product/multiply.h"

namespace webnn::kernels {
namespace {

using product::Matrix;

constexpr std::int64_t kBlockRows = 24;

// Softmax of score(row, column), in place. Scores carry a matmul's rounding errors, so unlike the
// operator this need not keep what subtracting rounds away, nor weights below 1e-37. Each step is
// done on all rows before the next, so that the CPU can overlap them.
template <class Score>
void weigh(Matrix<float> scores, std::int64_t rows, std::int64_t length, const Score& score) {
  // Rows are filled to whole vectors with weights of 0, since a loop's remainder is slow.
  const std::int64_t padded = product::round_up(length, product::tiles().lanes);
  std::array<float, kBlockRows> of_row;
  for (std::int64_t i = 0; i < rows; ++i) {
    const auto key = [=, row = scores.row(i)](std::int64_t j) {
      return math::order_key<true>(row[j] = score(i, j));
    };
    of_row[i] = math::from_order_key<float>(Extreme<std::int32_t, true>::over(length, key));
    for (std::int64_t j = length; j < padded; ++j) scores.row(i)[j] = -math::kInfinity;
  }
  for (std::int64_t i = 0; i < rows; ++i) {
    const auto weight = [greatest = of_row[i], row = scores.row(i)](std::int64_t j) {
      const float difference = row[j] - greatest;
      const auto [power, excess] = math::split_exp(difference, -0.0F);
      return row[j] = difference < -85 ? 0 : (1 + excess) * math::two_to(power);
    };
    of_row[i] = 1 / Sum<float>::over(padded, weight);
  }
  for (std::int64_t i = 0; i < rows; ++i) {
    for (std::int64_t j = 0; j < padded; ++j) scores.row(i)[j] *= of_row[i];
  }
}

// A stack of matrices, which may be broadcast.
struct Stack {
  Integers strides;

  Stack(const Shape& shape, const Integers& order, std::int64_t rank)
      : strides(permuted(broadcast_strides(shape, shape), order)) {
    strides.insert(strides.begin(), rank - std::ssize(strides), 0);
  }
  std::int64_t row() const { return strides.end()[-2]; }
  std::int64_t column() const { return strides.back(); }
};

// The keys or the values, as the right-hand side of a product.
class Side {
 public:
  Side(const Stack& stack, std::int64_t depth, std::int64_t columns, std::int64_t rows)
      : packing_({.channels = {depth, depth > 1 ? stack.row() : 1},
                  .columns = {columns, columns > 1 ? stack.column() : 1}},
                 product::Format::Floats),
        is_packed_(!packing_.view().is_read_in_place(rows)) {}

  // Panels are whole vectors wide, and quicker to multiply by as such.
  std::int64_t readable_columns() const {
    return product::round_up(packing_.view().columns.size, is_packed_ ? product::tiles().lanes : 1);
  }
  std::size_t bytes() const { return is_packed_ ? packing_.bytes() : 0; }

  product::Weights arrange(const float* data, std::byte* room) const {
    if (!is_packed_) return packing_.view().in_place(data, 0);
    for (std::int64_t panel = 0; panel < packing_.panels(); ++panel)
      packing_.pack_panel(data, 0, panel, room);
    return packing_.matrix(room, 0);
  }

 private:
  product::Packing packing_;
  bool is_packed_;
};

class Attending {
 public:
  Attending(const Attention& attention, const Operands& operands)
      : scale_(static_cast<float>(attention.scale)),
        drops_nan_(attention.drops_nan),
        batch_(permuted(operands.output.shape, inverse(attention.output_order))),
        rows_(batch_.end()[-2]),
        width_(batch_.back()),
        depth_(operands.inputs[0].shape[attention.input_orders[0].back()]),
        length_(operands.inputs[1].shape[attention.input_orders[1].back()]),
        // Rows that are a power of two apart would share their places in the cache.
        pitch_(product::round_up(length_, 32) + 16),
        query_(stack_of(attention, operands, 0)),
        key_(stack_of(attention, operands, 1)),
        value_(stack_of(attention, operands, 2)),
        mask_(stack_of(attention, operands, 3)),
        output_(operands.output.shape, inverse(attention.output_order), operands.output.rank()),
        keys_(key_, depth_, length_, rows_),
        values_(value_, length_, width_, rows_),
        blocks_((rows_ + kBlockRows - 1) / kBlockRows) {
    batch_.resize(batch_.size() - 2);
    const std::int64_t work = webnn::product(batch_) * rows_ * (4 + depth_ / 8);
    threads_ = work < kWorkForThreads / 8 / length_ ? 1 : operands.threads;
  }

  std::size_t workspace_bytes() const { return threads_ * thread_bytes(); }

  void operator()(Buffers buffers) const {
    const auto worker = [&](Tasks& tasks) {
      std::byte* room = buffers.workspace + tasks.thread() * thread_bytes();
      product::Weights keys{};
      product::Weights values{};
      for (std::int64_t task = 0, matrix = -1; tasks.take(task);) {
        if (std::exchange(matrix, task / blocks_) != task / blocks_) {
          keys = keys_.arrange(at(buffers.in<float>(1), key_, matrix).data, room);
          values =
              values_.arrange(at(buffers.in<float>(2), value_, matrix).data, room + keys_.bytes());
        }
        const std::int64_t first = rows_ * (task % blocks_) / blocks_;
        run_block(buffers, matrix, first, rows_ * (task % blocks_ + 1) / blocks_ - first, keys,
                  values, room + keys_.bytes() + values_.bytes());
      }
    };
    share_tasks(webnn::product(batch_) * blocks_, threads_, worker);
  }

 private:
  static Stack stack_of(const Attention& attention, const Operands& operands, std::size_t input) {
    return {operands.inputs[input].shape, attention.input_orders.at(input), operands.output.rank()};
  }

  std::size_t score_bytes() const { return sizeof(float) * std::min(rows_, kBlockRows) * pitch_; }
  std::size_t thread_bytes() const {
    return keys_.bytes() + values_.bytes() + score_bytes() +
           product::scratch_bytes(kBlockRows, std::max(depth_, length_));
  }

  template <class Element>
  Matrix<Element> at(Element* data, const Stack& stack, std::int64_t matrix) const {
    return {data + offset_of(matrix, batch_, stack.strides), stack.row()};
  }

  void run_block(Buffers buffers, std::int64_t matrix, std::int64_t first, std::int64_t rows,
                 const product::Weights& keys, const product::Weights& values,
                 std::byte* room) const {
    const Matrix<float> scores{reinterpret_cast<float*>(room), pitch_};
    std::byte* scratch = room + score_bytes();
    product::multiply(
        product::Rows::of(at(buffers.in<float>(0), query_, matrix).from(first, 0), rows), keys, 0,
        keys_.readable_columns(), product::Destination::plain(scores), scratch);
    constexpr float kNoMask = 0;
    const Matrix<const float> mask = buffers.inputs[3] != nullptr
                                         ? at(buffers.in<float>(3), mask_, matrix).from(first, 0)
                                         : Matrix<const float>{&kNoMask, 0};
    vectorised([=, length = length_, scale = scale_, mask_varies = mask_.column() != 0] {
      const auto with_step = [=](std::int64_t step) {
        weigh(scores, rows, length, [=](std::int64_t i, std::int64_t j) {
          return scores.row(i)[j] * scale + mask.row(i)[j * step];
        });
      };
      mask_varies ? with_step(1) : with_step(0);
    });
    for (std::int64_t i = 0; i < rows && drops_nan_; ++i) {
      // A row is NaN throughout or nowhere.
      if (std::isnan(*scores.row(i))) std::fill_n(scores.row(i), length_, 0);
    }
    product::multiply(
        product::Rows::of({scores.data, pitch_}, rows), values, 0, width_,
        product::Destination::plain(at(buffers.out<float>(), output_, matrix).from(first, 0)),
        scratch);
  }

  float scale_;
  bool drops_nan_;
  Shape batch_;
  std::int64_t rows_, width_, depth_, length_, pitch_;
  Stack query_, key_, value_, mask_, output_;
  Side keys_, values_;
  std::int64_t blocks_;
  int threads_;
};

}  // namespace

Kernel prepare(const Attention& attention, const Operands& operands) {
  const Attending run(attention, operands);
  return {run, run.workspace_bytes()};
}

}  // namespace webnn::kernels
