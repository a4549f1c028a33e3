#pragma once

#include "graph/shape_values.h"

namespace webnn {

inline bool is_shorthand(Op op) { return operator_of(op).signature.shorthand; }

// The node that a shorthand stands for, with sizes in its attributes where it had operands. Any
// other node stays as it is. Throws a TypeError.
Node spelled_out(const Graph& graph, Node node, ShapeValues& values);

}  // namespace webnn
