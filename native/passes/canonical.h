#pragma once

#include "graph/builder.h"

namespace webnn {

// The nodes that the outputs need, in an order that depends on the graph's structure alone. Inputs
// keep their positions, needed or not.
Graph pruned(Graph graph);
// Likewise, and of nodes that compute the same from the same, only the first.
Graph without_duplicates(Graph graph);

// The same graph, whatever its names and the order in which its nodes and ports were added, without
// the nodes that no output needs. Of such inputs, only Ports::unneeded() remains, and of such
// nodes no condition.
NamedGraph canonical(NamedGraph named);

// Identifies a canonical graph: every operator, option, edge, descriptor and constant byte.
// Symbols are numbered in its order, so their names do not count.
Digest structural_key(const Graph& graph, std::string_view environment);

}  // namespace webnn
