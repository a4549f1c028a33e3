#pragma once

#include "graph/graph.h"

namespace webnn {

// Infers a user's graph anew, with a table of symbols that holds only what its nodes need.
void renew_symbols(Graph& graph);

// Throws the TypeError of the first operator that cannot take inputs of these shapes, if one
// cannot.
void require_valid_at(Graph graph, const std::vector<Shape>& input_shapes);

}  // namespace webnn
