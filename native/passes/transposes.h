#pragma once

#include "passes/rewriter.h"

namespace webnn::rules {

// `value` transposed by `order`, if that only undoes a transpose of which `value` is a reshape.
std::optional<Operand> transposed_back(Rewriter& graph, Operand value, const Integers& order);

}  // namespace webnn::rules
