#pragma once

#include <cmath>

#include "graph/operators.gen.h"

// What options mean where that depends on the input. Inference, passes and lowering share these.
namespace webnn {

inline Integers permutation_of(const ops::Transpose& op) {
  const Integers axes = range(0, op.input.rank());
  return op.permutation.value_or(Integers(axes.rbegin(), axes.rend()));
}

inline Integers strides_of(const ops::Slice& op) {
  return op.strides.value_or(Integers(op.input.rank(), 1));
}

inline Sizes part_sizes(const ops::Split& op) {
  if (const auto* sizes = std::get_if<Sizes>(&op.splits)) return *sizes;
  const auto count = std::get<std::int64_t>(op.splits);
  Sizes sizes(count, floor_quotient(op.input.size(op.axis), count));
  return sizes;
}

// The element that gives what a reduction of no elements does.
inline double neutral_of(Op reduction) {
  if (reduction == Op::ReduceMax) return -HUGE_VAL;
  if (reduction == Op::ReduceMin) return HUGE_VAL;
  if (reduction == Op::ReduceMean) return NAN;
  return reduction == Op::ReduceProduct ? 1 : 0;
}

// For reductions and reverse.
template <class AlongAxes>
Integers axes_of(const AlongAxes& op) {
  return op.axes.value_or(range(0, op.input.rank()));
}

inline Integers axes_of(const ops::LayerNormalization& op) {
  return op.axes.value_or(range(1, op.input.rank()));
}

// Each of these permutations brings a layout to the one that it names.
inline Integers to_nchw(InputOperandLayout layout) {
  return layout == InputOperandLayout::Nchw ? Integers{0, 1, 2, 3} : Integers{0, 3, 1, 2};
}

inline Integers to_nhwc(InputOperandLayout layout) {
  return layout == InputOperandLayout::Nchw ? Integers{0, 2, 3, 1} : Integers{0, 1, 2, 3};
}

inline Integers to_oihw(Conv2dFilterOperandLayout layout) {
  const std::array<Integers, 4> permutations{
      {{0, 1, 2, 3}, {3, 2, 0, 1}, {0, 3, 1, 2}, {3, 0, 1, 2}}};
  return permutations.at(static_cast<std::size_t>(layout));
}

inline Integers to_iohw(ConvTranspose2dFilterOperandLayout layout) {
  const std::array<Integers, 3> permutations{{{0, 1, 2, 3}, {3, 2, 0, 1}, {3, 0, 1, 2}}};
  return permutations.at(static_cast<std::size_t>(layout));
}

template <class Pool>
Integers window_of(const Pool& op) {
  const Shape image = permuted(op.input.shape, to_nchw(op.layout));
  return op.window_dimensions.value_or(Integers{image[2], image[3]});
}

// How many input elements lie between a window's ends.
template <class Integer>
Integer dilated(const Integer& size, std::int64_t dilation) {
  return (size - 1) * dilation + 1;
}

constexpr std::int64_t direction_count(RecurrentNetworkDirection direction) {
  return direction == RecurrentNetworkDirection::Both ? 2 : 1;
}

}  // namespace webnn
