#pragma once

#include "graph/graph.h"
#include "program/options.h"
#include "program/program.h"

namespace webnn {

// Runs the passes, lowers the graph to steps, computes those that depend on no input, and fuses
// what follows each product into it. `folded` receives the constants that were computed. If it
// holds them already, from an earlier call with the same arguments, they are not computed again.
// The program has a table of symbols of its own, which begins with the graph's.
Program compile(const Graph& graph, const CompileOptions& options,
                std::vector<SharedConstant>& folded);

}  // namespace webnn
