#pragma once

#include "graph/size.h"

// The element-wise operators on one element of an operand that gives sizes. A float32 is held as
// its bits. An integer is held without wrapping until that would make a difference.
namespace webnn::shape_arithmetic {

bool has_formulas(DataType type);
// Nothing for an operator that has no formula. A unary one ignores `b`.
std::optional<Size> apply(Op op, DataType type, const Size& a, const Size& b);
Size converted(const Size& x, DataType from, DataType to);
Claim is_true(const Size& flag);
// How many elements range() yields.
Size range_length(DataType type, const Size& start, const Size& limit, const Size& delta);

}  // namespace webnn::shape_arithmetic
