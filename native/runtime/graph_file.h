#pragma once

#include <functional>

#include "graph/builder.h"

namespace webnn {

// Passes the bytes of the graph's file to `sink`, in pieces. docs/models.md describes the format.
void write_graph_file(const NamedGraph& named, const std::function<void(Bytes)>& sink);

}  // namespace webnn
