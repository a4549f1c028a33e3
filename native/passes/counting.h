#pragma once

#include "passes/rewriter.h"

// What passes know of integers.
namespace webnn::rules {

// Whether `value` is a constant with this one element.
bool is_integer(const Rewriter& graph, Operand value, std::int64_t number);
// What `value` holds the same integers as, through reshapes and casts that lose nothing.
Operand same_integers(const Rewriter& graph, Operand value);
// Whether `value`, which broadcasts to `shape`, has an element for each index along that axis
// alone.
bool lies_along(const Rewriter& graph, Operand value, std::int64_t axis, const Shape& shape);
// And whether those are the indices.
bool counts_along(const Rewriter& graph, Operand value, std::int64_t axis, const Shape& shape);

}  // namespace webnn::rules
