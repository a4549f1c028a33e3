// softmax(query @ key * scale + mask) @ value, a few rows at a time, so that the scores stay in the
// first cache and no transpose is ever made.
//
// Inputs: query, key, value, and perhaps the mask.
// Parameters: the scale's bits; depth; length; whether a weight of NaN is 0; the output's shape
// before any transpose; then for the output and each input, a stride for each axis of that shape.
#include <bit>

#include "openvino/kernels/fold.h"
#include "openvino/kernels/kernel.h"
#include "openvino/kernels/loops.h"
#include "openvino/kernels/math.h"
#include "openvino/kernels/small_matmul.h"

namespace webnn::kernels {
namespace {

constexpr std::int64_t kBlockRows = 16;

// Softmax of score(row, column), in place. Scores carry a matmul's rounding errors, so unlike the
// operator this need not keep what subtracting rounds away, nor weights below 1e-37. Each step is
// done on all rows before the next, so that the CPU can overlap them.
template <class Score>
void weigh(Matrix<float> scores, std::int64_t rows, std::int64_t length, const Score& score) {
  std::array<float, kBlockRows> of_row;
  for (std::int64_t i = 0; i < rows; ++i) {
    const auto key = [=, row = scores.row(i)](std::int64_t j) {
      return math::order_key<true>(row[j] = score(i, j));
    };
    of_row[i] = math::from_order_key<float>(Extreme<std::int32_t, true>::over(length, key));
  }
  for (std::int64_t i = 0; i < rows; ++i) {
    const auto weight = [greatest = of_row[i], row = scores.row(i)](std::int64_t j) {
      const float difference = row[j] - greatest;
      const auto [power, excess] = math::split_exp(difference, -0.0F);
      return row[j] = difference < -85 ? 0 : (1 + excess) * math::two_to(power);
    };
    of_row[i] = 1 / Sum<float>::over(length, weight);
  }
  for (std::int64_t i = 0; i < rows; ++i) {
    for (std::int64_t j = 0; j < length; ++j) scores.row(i)[j] *= of_row[i];
  }
}

// A stack of matrices.
struct Strided {
  Integers strides;

  std::int64_t row() const { return strides.end()[-2]; }
  std::int64_t column() const { return strides.back(); }
  std::int64_t start(const Shape& shape, std::int64_t matrix) const {
    std::int64_t offset = 0;
    for (std::size_t axis = shape.size() - 2; axis-- > 0; matrix /= shape[axis])
      offset += matrix % shape[axis] * strides[axis];
    return offset;
  }
};

class Attention {
 public:
  explicit Attention(const Spec& spec)
      : scale_(static_cast<float>(std::bit_cast<double>(spec.parameters[0]))),
        depth_(spec.parameters[1]),
        length_(spec.parameters[2]),
        // Rows that are a power of two apart would share their places in the cache.
        pitch_((length_ + 15) / 16 * 16 + 16),
        masked_(spec.inputs.size() > 3),
        drops_nan_(spec.parameters[3] != 0) {
    auto next = spec.parameters.begin() + 4;
    for (Integers* list : {&shape_, &output_.strides, &query_.strides, &key_.strides,
                           &value_.strides, &mask_.strides}) {
      if (next == spec.parameters.end()) break;
      list->assign(next, next + spec.output.rank());
      next += spec.output.rank();
    }
  }

  void operator()(Buffers buffers) const {
    const std::int64_t rows = shape_.end()[-2];
    const std::int64_t blocks = (rows + kBlockRows - 1) / kBlockRows;
    const std::int64_t matrices = product(shape_) / rows / shape_.back();
    const std::int64_t work = std::min(rows, kBlockRows) * length_ * (4 + depth_ / 8);
    in_parallel(matrices * blocks, work, [&](std::int64_t begin, std::int64_t end) {
      std::byte* room =
          thread_scratch(sizeof(float) * pitch_ * (kBlockRows + (packs_keys() ? depth_ : 0)));
      const Matrix<float> scores{reinterpret_cast<float*>(room), pitch_};
      for (std::int64_t task = begin; task < end; ++task) {
        const std::int64_t first = task % blocks * kBlockRows;
        if (packs_keys() && (task == begin || first == 0))
          pack(buffers.in<float>(1) + key_.start(shape_, task / blocks),
               scores.from(kBlockRows, 0));
        run_block(buffers, task / blocks, first, std::min(kBlockRows, rows - first), scores);
      }
    });
  }

 private:
  // A decoder's one row reads each key once, so it reads them where they are.
  bool packs_keys() const {
    return shape_.end()[-2] >= 4 || (key_.row() != 1 && key_.column() != 1);
  }

  void pack(const float* keys, Matrix<float> packed) const {
    vectorised([=, depth = depth_, length = length_, down = key_.row(), across = key_.column()] {
      for (std::int64_t first = 0; first < length; first += 16) {
        for (std::int64_t i = 0; i < depth; ++i) {
          const auto copy = [=](std::int64_t count) {
            for (std::int64_t j = 0; j < count; ++j)
              packed.row(i)[first + j] = keys[i * down + (first + j) * across];
          };
          first + 16 <= length ? copy(16) : copy(length - first);
        }
      }
    });
  }

  void score(Matrix<const float> queries, const float* keys, Matrix<float> scores,
             std::int64_t rows) const {
    if (packs_keys())
      return small_matmul(queries, {scores.row(kBlockRows), pitch_}, scores, rows, depth_, length_);
    if (key_.column() == 1)
      return small_matmul(queries, {keys, key_.row()}, scores, rows, depth_, length_);
    vectorised([=, depth = depth_, length = length_, across = key_.column()] {
      for (std::int64_t i = 0; i < rows; ++i) {
        for (std::int64_t j = 0; j < length; ++j) {
          scores.row(i)[j] = Sum<float>::over(
              depth, [=](std::int64_t k) { return queries.row(i)[k] * keys[j * across + k]; });
        }
      }
    });
  }

  void run_block(Buffers buffers, std::int64_t matrix, std::int64_t first, std::int64_t rows,
                 Matrix<float> scores) const {
    const auto block = [&]<class Element>(Element* data, const Strided& layout) {
      return Matrix<Element>{data + layout.start(shape_, matrix), layout.row()};
    };
    score(block(buffers.in<float>(0), query_).from(first, 0),
          block(buffers.in<float>(1), key_).data, scores, rows);
    constexpr float kNoMask = 0;
    const Matrix<const float> mask = masked_ ? block(buffers.in<float>(3), mask_).from(first, 0)
                                             : Matrix<const float>{&kNoMask, 0};
    vectorised([=, length = length_, scale = scale_, mask_varies = masked_ && mask_.column() != 0] {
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
    small_matmul({scores.data, pitch_}, block(buffers.in<float>(2), value_),
                 block(buffers.out<float>(), output_).from(first, 0), rows, length_, shape_.back());
  }

  float scale_;
  std::int64_t depth_;
  std::int64_t length_;
  std::int64_t pitch_;
  bool masked_;
  bool drops_nan_;
  Shape shape_;
  Strided output_, query_, key_, value_, mask_;
};

}  // namespace

Kernel attention(const Spec& spec) { return Attention(spec); }

}  // namespace webnn::kernels
