#pragma once

#include "program/program.h"

namespace webnn {

// How many of the first steps gain from running as one kernels::Separable at their sizes; 1 if
// none do.
std::size_t separable_length(std::span<const Step> steps,
                             const std::vector<std::uint32_t>& use_counts);
Step joined(std::span<const Step> steps);

}  // namespace webnn
