#pragma once

#include "program/program.h"

namespace webnn {

// Prepared kernels in their order, and a place in memory for every value.
struct Schedule {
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
    // Its place in the program.
    std::uint32_t step;
    std::uint32_t origin;
    std::string_view name;
  };

  struct Output {
    // In the arena, to be copied at the end; or the output's own area.
    Place place;
    // Whether its step adds to what the caller's memory holds.
    bool is_resumed;
  };

  // What the places rely on of one step.
  struct Fit {
    // The most bytes that it may yield.
    std::size_t room = SIZE_MAX;
    // Set if it does not run.
    std::optional<std::size_t> view_offset;
    // The inputs that it may overwrite.
    kernels::InputSet overwritten = 0;
  };

  std::vector<Call> calls;
  std::vector<Place> sources;
  std::size_t most_sources = 0;
  std::vector<Output> outputs;
  std::vector<Fit> fits;
  // The arena ends in the kernels' workspace.
  std::size_t workspace_offset = 0;
  // What the absolute places point into.
  std::vector<SharedBuffer> constants;
};

// All about running a program that depends on its sizes.
struct Plan {
  // Values get up to so many bytes to spare, where nearby sizes are to use the same schedule.
  static constexpr std::size_t kMostSlack = 16 << 10;

  // The program's weights must be packed, unless they are float32.
  Plan(const Program& program, int threads, bool leaves_slack = false);

  const kernels::Run& run_of(const Schedule::Call& call) const {
    if (revised.empty()) return call.run;
    const kernels::Run& own = revised[(*kinds)[call.step]];
    return own ? own : call.run;
  }

  std::shared_ptr<const Schedule> schedule;
  std::vector<std::size_t> input_bytes;
  std::vector<std::size_t> output_bytes;
  std::size_t workspace_bytes = 0;
  // If the schedule was made for other sizes: each step's kind, and what runs in place of the
  // kinds that differ.
  std::shared_ptr<const std::vector<std::uint32_t>> kinds;
  std::vector<kernels::Run> revised;
};

// The inputs that a step with this kernel could overwrite, being as large as its result.
kernels::InputSet overwritable_inputs(const Step& step, const kernels::Kernel& kernel);

}  // namespace webnn
