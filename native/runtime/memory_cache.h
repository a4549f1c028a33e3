#pragma once

#include <functional>

#include "runtime/executable.h"

namespace webnn {

// What all graphs of one structure share.
struct Compiled {
  // In the order of the canonical graph's constant nodes.
  std::vector<SharedConstant> constants;
  std::unique_ptr<const Executable> executable;
  // An estimate of the memory that it holds.
  std::size_t bytes = 0;
};

// Returns the process's entry for `key`, and calls `compile` if there is none. Of several threads
// that want one key, one compiles and the others wait. An entry lasts while a graph uses it, and
// afterwards while it is among the latest that fit in `capacity` bytes. OpenVINO keeps threads for
// each graph, so only a few of its entries last.
std::shared_ptr<const Compiled> find_or_compile(const Digest& key, std::size_t capacity,
                                                const std::function<Compiled()>& compile);

}  // namespace webnn
