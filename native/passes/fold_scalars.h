#pragma once

#include <functional>

#include "graph/graph.h"

namespace webnn {

// Computes the outputs of a graph that has no inputs.
using Evaluate = std::function<std::vector<SharedConstant>(const Graph& graph)>;

// Replaces single numbers that depend on constants alone by their values, which the rules look for.
// Whole tensors are folded later, as steps.
Graph fold_scalars(Graph graph, const Evaluate& evaluate);

}  // namespace webnn
