#pragma once

#include "graph/graph.h"

namespace webnn {

// A constant of a graph file, read straight into the memory where it stays.
struct FileConstant {
  SharedConstant data;
  std::uint32_t checksum = 0;

  // Throws a TypeError unless it has the size of `descriptor`.
  const SharedConstant& as(const Descriptor& descriptor) const;
};

// `bounds` has the start and the end of each constant in turn.
std::vector<FileConstant> read_constants(int file, const Integers& bounds);
std::vector<FileConstant> read_constants(Bytes file, const Integers& bounds);

}  // namespace webnn
