#pragma once

#include <functional>

#include "graph/builder.h"

namespace webnn {

// The safetensors library refuses a longer header.
inline constexpr std::size_t kMostSavedHeaderBytes = 100'000'000;
// Our loaders go on to the longest string that JavaScript holds.
inline constexpr std::size_t kMostLoadedHeaderBytes = 500'000'000;

// Passes the bytes of the graph's file to `sink`, in pieces. docs/models.md describes the format.
void write_graph_file(const NamedGraph& named, const std::function<void(Bytes)>& sink,
                      std::size_t most_header_bytes = kMostSavedHeaderBytes);

}  // namespace webnn
