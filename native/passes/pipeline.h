#pragma once

#include <string_view>

#include "passes/fold_scalars.h"

namespace webnn {

struct PassOptions {
  // Names, with commas between them.
  std::string_view disabled;
  Evaluate evaluate;
};

bool is_enabled(std::string_view pass, std::string_view disabled);
Graph optimise(Graph graph, const PassOptions& options);

// Whether a run is over sooner than it could be handed to another thread. `values` are those of
// the graph's symbols. Without them, whether any run can be.
bool is_trivial(const Graph& graph, const Integers& values);

}  // namespace webnn
