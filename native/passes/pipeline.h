#pragma once

#include <string_view>

#include "passes/fold_constants.h"

namespace webnn {

struct PassOptions {
  // Names, with commas between them.
  std::string_view disabled;
  bool has_int8_kernels;
  // Whether our float32 kernels keep up with those that OpenVINO would use.
  bool has_float_kernels;
  Evaluate evaluate;
};

bool is_enabled(std::string_view pass, std::string_view disabled);
Graph optimise(Graph graph, const PassOptions& options);

// Whether a run is over sooner than it could be handed to another thread.
bool is_trivial(const Graph& graph);
// Whether its operators are so small that OpenVINO's executor would cost more than they do.
bool is_fine_grained(const Graph& graph);

}  // namespace webnn
