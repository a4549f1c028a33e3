#pragma once

#include "program/lowering.h"

// Products whose operands are dequantized read the integers themselves.
namespace webnn {

struct Quantized {
  // In the shape of the operand.
  Value levels;
  // Of one shape: one element, or as many as the operand has blocks.
  Value scale;
  Value zero_point;
};

// The 4-bit or 8-bit integers behind an operand, if they have a single scale or their scales lie
// as `blocks` would over the operand.
std::optional<Quantized> quantized(Lowering& to, Operand operand, const Shape& blocks);
// How many scales the operand has; 0 unless it is dequantized.
std::int64_t scale_count(const Graph& graph, Operand operand);

// The inputs of a product that sums exactly, if both sides are bytes: the data with one scale, and
// the weights with at most one for each column.
std::optional<Values> integer_inputs(Lowering& to, Operand data, const Quantized& weights,
                                     std::int64_t depth);

}  // namespace webnn
