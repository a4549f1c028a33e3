#include "kernels/product/product.h"

#include "base/simd.h"
#include "kernels/fold.h"

namespace webnn::kernels::product {
namespace {

// Of an element of the left-hand side, as the tiles take it.
std::int64_t element_bytes(DataType type) { return is_float(type) ? 4 : 4 / tiles().integer_group; }

std::int64_t integer_pitch(std::int64_t depth) {
  return round_up(depth * element_bytes(DataType::Uint8), 64);
}

template <class Element>
void copy_unsigned(const Rows& rows, std::int64_t depth, int flip, Matrix<std::byte> into) {
  vectorised([=] {
    for (std::int64_t i = 0; i < rows.count; ++i) {
      const auto* x = reinterpret_cast<const std::uint8_t*>(rows.data + i * rows.pitch);
      auto* y = reinterpret_cast<Element*>(into.row(i));
#pragma omp simd
      for (std::int64_t k = 0; k < depth; ++k) y[k] = static_cast<std::uint8_t>(x[k] ^ flip);
    }
  });
}

}  // namespace

Product::Product(const Operands& operands, const WeightsView& view, Packs packs,
                 std::int64_t matrices, std::int64_t rows, Needs needs)
    : type_(operands.inputs[kData].type),
      depth_(view.weights.depth()),
      right_side_(operands, view, std::move(packs), rows),
      tiling_({matrices, rows, depth_, view.weights.columns.size},
              right_side_.is_rounded() && !needs.gathers_rows ? 2 : element_bytes(type_),
              operands.threads) {
  const std::int64_t most = tiling_.most_rows();
  const auto room = [](bool is_needed, std::size_t bytes) {
    return is_needed ? padded_size(bytes) : 0;
  };
  gathered_offset_ = scratch_bytes(most, depth_);
  integers_offset_ =
      gathered_offset_ + room(needs.gathers_rows, most * depth_ * webnn::bits_of(type_) / 8);
  sums_offset_ = integers_offset_ + room(!is_float(type_), most * (integer_pitch(depth_) + 4)) +
                 room(right_side_.is_rounded(), rounded_row_bytes(most, depth_));
  thread_bytes_ = sums_offset_ + room(needs.holds_sums, 4 * most * tiling_.most_columns());
}

// The tiles take unsigned rows of whole groups. Adding 128 to both an element and its zero point
// changes no difference, and the weights' padding is 0, so that of the rows may be anything.
void Product::make_integers(Rows& rows, Buffers buffers, std::byte* room) const {
  const int flip = type_ == DataType::Int8 ? 0x80 : 0;
  const Matrix<std::byte> copy{room, integer_pitch(depth_)};
  rows.zero_point = *buffers.in<std::uint8_t>(kDataZeroPoint) ^ flip;
  if (right_side_.has_zero_points()) {
    auto* sums = reinterpret_cast<std::int32_t*>(copy.row(rows.count));
    vectorised([=, depth = depth_] {
      for (std::int64_t i = 0; i < rows.count; ++i) {
        const auto* x = reinterpret_cast<const std::uint8_t*>(rows.data + i * rows.pitch);
        sums[i] = Sum<std::int32_t>::over(depth, [=](std::int64_t k) { return x[k] ^ flip; });
      }
    });
    rows.sums = sums;
  }
  const bool takes_bytes = element_bytes(type_) == 1;
  if (takes_bytes && flip == 0 && depth_ % tiles().integer_group == 0) return;
  (takes_bytes ? copy_unsigned<std::uint8_t> : copy_unsigned<std::uint16_t>)(rows, depth_, flip,
                                                                             copy);
  rows.data = copy.data;
  rows.pitch = copy.pitch;
}

}  // namespace webnn::kernels::product
