#pragma once

#include "program/program.h"

namespace webnn {

// An output of a program that is fed to an input in the next call. Both are positions.
struct Feedback {
  std::size_t input;
  std::size_t output;

  auto operator<=>(const Feedback&) const = default;
};

// Where such an output is its input with rows appended, the step comes to write only those rows, as
// kernels::Append says. Returns, for each, the axis along which it then grows. The program gets one
// more input for each such axis: that pair's kernels::CacheNotes.
std::vector<std::optional<std::int64_t>> append_in_place(Program& program,
                                                         std::span<const Feedback> pairs);

}  // namespace webnn
