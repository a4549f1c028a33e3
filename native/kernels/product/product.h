#pragma once

#include "base/threads.h"
#include "kernels/product/right_side.h"
#include "kernels/product/tiling.h"

namespace webnn::kernels::product {

// Matrix products of a step with the inputs that ProductInput names, shared among threads. Its
// users say where the rows come from, and where the sums go.
class Product {
 public:
  struct Needs {
    // Whether rows are copied together, and not read where they lie.
    bool gathers_rows = false;
    // Whether a task needs room for its sums.
    bool holds_sums = false;
  };

  // One block's work.
  struct Task {
    Block block;
    // If Needs::holds_sums.
    Matrix<float> sums;
    std::byte* scratch;
    Rows rows;
    const RightSide* right_side;
    Buffers buffers;

    // By the right-hand matrix with this index, to a destination that starts with the block.
    void multiply(std::int64_t index, const Destination& to) const {
      product::multiply(rows, right_side->matrix(buffers, index), block.first_column,
                        block.end_column, to, scratch);
    }
  };

  // There are `matrices` left-hand matrices of so many `rows`.
  Product(const Operands& operands, const WeightsView& view, Packs packs, std::int64_t matrices,
          std::int64_t rows, Needs needs);

  std::size_t workspace_bytes() const {
    return right_side_.room_bytes() + tiling_.threads() * thread_bytes_;
  }

  // rows_of(block, room) gives a block's rows, with their pitch in bytes. work(task) multiplies.
  template <class RowsOf, class Work>
  void run(Buffers buffers, const RowsOf& rows_of, const Work& work) const {
    right_side_.arrange(buffers);
    const auto worker = [&](Tasks& tasks) {
      std::byte* room =
          buffers.workspace + right_side_.room_bytes() + tasks.thread() * thread_bytes_;
      Task task{{-1, 0, 0, 0, 0},
                {reinterpret_cast<float*>(room + sums_offset_), tiling_.most_columns()},
                room,
                {},
                &right_side_,
                buffers};
      for (std::int64_t index = 0; tasks.take(index);) {
        const Block last = std::exchange(task.block, tiling_[index]);
        if (last.matrix != task.block.matrix || last.first_row != task.block.first_row) {
          const Matrix<const std::byte> raw = rows_of(task.block, room + gathered_offset_);
          task.rows = {raw.data, raw.pitch, task.block.rows};
          if (!is_float(type_)) make_integers(task.rows, buffers, room + integers_offset_);
          if (right_side_.is_rounded())
            task.rows = rounded(task.rows, depth_, room + integers_offset_);
        }
        work(task);
      }
    };
    share_tasks(tiling_.count(), tiling_.threads(), worker);
  }

 private:
  void make_integers(Rows& rows, Buffers buffers, std::byte* room) const;

  DataType type_;
  std::int64_t depth_;
  RightSide right_side_;
  Tiling tiling_;
  // A thread's room starts with the scratch of multiply().
  std::size_t gathered_offset_;
  std::size_t integers_offset_;
  std::size_t sums_offset_;
  std::size_t thread_bytes_;
};

}  // namespace webnn::kernels::product
