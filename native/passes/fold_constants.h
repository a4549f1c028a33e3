#pragma once

#include <functional>
#include <span>

#include "graph/graph.h"

namespace webnn {

// Computes a graph once, from and into memory by position.
using Evaluate = std::function<void(const Graph& graph, std::span<const void* const> inputs,
                                    std::span<void* const> outputs)>;

// Replaces what depends on constants alone by its value. The constants become inputs of a graph
// that runs like any other, so folding cannot change a result.
Graph fold_constants(Graph graph, const Evaluate& evaluate);

}  // namespace webnn
