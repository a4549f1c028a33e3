#include "kernels/product/right_side.h"

#include <algorithm>

namespace webnn::kernels::product {
namespace {

Format format_for(DataType data, DataType weights) {
  if (!is_float(data)) return Format::Integers;
  if (is_float(weights)) return weights == DataType::Float32 ? Format::Floats : Format::Halves;
  return is_packed(weights) ? Format::Nibbles : Format::Bytes;
}

// Whether all are 0 once they are signed.
bool are_central(const ConstantData& zero_points, const Descriptor& descriptor) {
  const DataType type = descriptor.type;
  const std::byte central{static_cast<std::uint8_t>(type == DataType::Uint4   ? 0x88
                                                    : type == DataType::Uint8 ? 0x80
                                                                              : 0)};
  const SharedBuffer buffer = zero_points.bytes();
  const Bytes bytes = buffer->bytes();
  const bool ends_in_half = is_packed(type) && descriptor.elements() % 2 != 0;
  return std::all_of(bytes.begin(), bytes.end() - 1, [=](std::byte x) { return x == central; }) &&
         ((bytes.back() ^ central) & (ends_in_half ? std::byte{15} : ~std::byte{})) == std::byte{};
}

MatrixView by_blocks(const Operands& operands, MatrixView view, ProductInput input) {
  view.type = operands.inputs[input].type;
  return view;
}

}  // namespace

Packs RightSide::pack(const Operands& operands, Constants constants, const WeightsView& view) {
  const DataType type = view.weights.type;
  if (!constants[kWeights] || (!is_float(type) && !constants[kWeightZeroPoints])) return {};
  // Smaller weights stay in the cache, where widening them would only cost time.
  constexpr std::size_t kWorthNarrowing = std::size_t{64} << 10;
  if (type == DataType::Float32 && constants[kWeights]->size() >= kWorthNarrowing)
    return {Packed::narrowed(constants[kWeights], view.weights)};
  Packs packs{Packed::of(constants[kWeights],
                         {view.weights, format_for(operands.inputs[kData].type, type)})};
  if (is_float(type)) return packs;
  packs.resize(3);
  if (operands.has(kWeightScales))
    packs[1] =
        Packed::narrowed(constants[kWeightScales], by_blocks(operands, view.blocks, kWeightScales));
  if (!are_central(*constants[kWeightZeroPoints], operands.inputs[kWeightZeroPoints])) {
    packs[2] = Packed::of(constants[kWeightZeroPoints],
                          {by_blocks(operands, view.blocks, kWeightZeroPoints), Format::Bytes});
  }
  return packs;
}

RightSide::RightSide(const Operands& operands, const WeightsView& view, Packs packs,
                     std::int64_t rows)
    : view_(view.weights), packs_(std::move(packs)) {
  if (!packs_.empty()) {
    first_ = find({}, 0);
    if (operands.may_round && is_worth_rounding(first_, rows))
      first_ = packs_[0]->rounded_matrix(0);
  } else if (!is_float(view_.type)) {
    weights_.emplace(view_, Format::Integers);
    zero_points_.emplace(by_blocks(operands, view.blocks, kWeightZeroPoints), Format::Bytes);
  } else if (!view_.is_read_in_place(rows)) {
    weights_.emplace(view_, Format::Floats);
  }
}

std::size_t RightSide::room_bytes() const {
  return (weights_ ? weights_->bytes() : 0) + (zero_points_ ? zero_points_->bytes() : 0);
}

void RightSide::arrange(Buffers buffers) const {
  if (!weights_) return;
  weights_->pack(buffers.inputs[kWeights], buffers.workspace);
  if (zero_points_)
    zero_points_->pack(buffers.inputs[kWeightZeroPoints], buffers.workspace + weights_->bytes());
}

Weights RightSide::find(Buffers buffers, std::int64_t index) const {
  if (!weights_ && packs_.empty()) return view_.in_place(buffers.in<float>(kWeights), index);
  if (is_rounded()) return packs_[0]->rounded_matrix(index);
  Weights matrix = weights_ ? weights_->matrix(buffers.workspace, index) : packs_[0]->matrix(index);
  if (is_float(view_.type)) return matrix;
  matrix.blocks.size = matrix.depth;
  const auto use_zero_points = [&](const Weights& packed) {
    matrix.blocks.zero_points = reinterpret_cast<const std::int8_t*>(packed.data);
  };
  if (weights_ && zero_points_) {
    use_zero_points(zero_points_->matrix(buffers.workspace + weights_->bytes(), index));
    return matrix;
  }
  if (packs_[1]) {
    const Weights scales = packs_[1]->matrix(index);
    matrix.blocks.scale_format = scales.format;
    matrix.blocks.scales = scales.data;
    matrix.blocks.size /= scales.depth;
  }
  if (packs_[2]) use_zero_points(packs_[2]->matrix(index));
  return matrix;
}

}  // namespace webnn::kernels::product
