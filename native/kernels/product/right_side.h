#pragma once

#include "kernels/product/multiply.h"
#include "kernels/product/packed.h"

namespace webnn::kernels::product {

// Where a step's weights lie, and any scales and zero points of theirs.
struct WeightsView {
  MatrixView weights;
  MatrixView blocks{};
};

// The right-hand matrices of a step, whether they were packed once or come with each call. The
// step has its data and weights first; if those are integers, all that ProductInput names.
class RightSide {
 public:
  // Nothing, if the weights vary.
  static Packs pack(const Operands& operands, Constants constants, const WeightsView& view);

  // `packs` are from pack(). So many `rows` are multiplied by each matrix.
  RightSide(const Operands& operands, const WeightsView& view, Packs packs, std::int64_t rows);

  bool has_zero_points() const { return zero_points_ || (packs_.size() > 2 && packs_[2]); }
  // If so, the rows must be rounded too.
  bool is_rounded() const { return first_.rounded != nullptr; }
  // This much at the start of the workspace is its own.
  std::size_t room_bytes() const;
  // Call this first in each run.
  void arrange(Buffers buffers) const;
  Weights matrix(Buffers buffers, std::int64_t index) const {
    return index == 0 && !packs_.empty() ? first_ : find(buffers, index);
  }

 private:
  Weights find(Buffers buffers, std::int64_t index) const;

  MatrixView view_;
  Packs packs_;
  // Streaming weights leave nothing in the cache, so each pointer to follow costs a trip to memory.
  Weights first_{};
  // For what is packed in each run.
  std::optional<Packing> weights_;
  std::optional<Packing> zero_points_;
};

// The inputs of a step that are not read again once RightSide::pack() has packed them.
inline InputSet packed_inputs(const Operands& operands) {
  constexpr InputSet kPacked =
      input_set(kWeights) | input_set(kWeightScales) | input_set(kWeightZeroPoints);
  return operands.packs.empty() ? 0 : kPacked;
}

}  // namespace webnn::kernels::product
