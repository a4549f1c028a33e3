#pragma once

#include "program/program.h"

namespace webnn {

// All about running a program that depends on its sizes: prepared kernels, and a place in memory
// for every value.
struct Plan {
  // The areas are these, then the inputs, then the outputs.
  enum Area : std::uint8_t { kAbsolute, kArena, kFirstPort };
  struct Place {
    std::uint32_t area = kAbsolute;
    std::uintptr_t offset = 0;
  };

  struct Call {
    kernels::Run run;
    // How many of `sources` are its own.
    std::uint32_t source_count;
    Place target;
    std::uint32_t origin;
    std::string_view name;
  };

  struct Output {
    std::size_t bytes;
    // In the arena, to be copied at the end; or the output's own area.
    Place place;
  };

  // The program's weights must be packed, unless they are float32.
  Plan(const Program& program, int threads);

  std::vector<Call> calls;
  std::vector<Place> sources;
  std::size_t most_sources = 0;
  std::vector<std::size_t> input_bytes;
  std::vector<Output> outputs;
  // The arena ends in the kernels' workspace.
  std::size_t workspace_offset = 0;
  std::size_t arena_bytes = 0;
  // What the absolute places point into.
  std::vector<SharedBuffer> constants;
};

}  // namespace webnn
