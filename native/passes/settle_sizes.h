#pragma once

#include "graph/graph.h"

namespace webnn {

// Brings a user's graph to the form that the other passes know: no shorthands or measures,
// constants for what shapes settle at any sizes, and one symbol for sizes that its operators need
// to be equal. It adds to the graph's table of symbols, which must be its own.
Graph settle_sizes(Graph graph);

}  // namespace webnn
