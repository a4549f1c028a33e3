#pragma once

#include <string_view>

#include "passes/fold_constants.h"

namespace webnn {

// Runs every pass that the comma-separated `disabled` does not name.
Graph optimise(Graph graph, std::string_view disabled, const Evaluate& evaluate);

// Whether a run is over sooner than it could be handed to another thread.
bool is_trivial(const Graph& graph);

}  // namespace webnn
