#pragma once

#include <algorithm>

#include "kernels/kernel.h"

namespace webnn::kernels {

// Negative indices count from the end, and all are clamped.
inline std::int64_t place_of(std::int64_t index, std::int64_t size) {
  return std::min(std::max(index < 0 ? index + size : index, std::int64_t{0}), size - 1);
}

// Calls `function` with a zero of the indices' type.
template <class Function>
Run with_index_type(DataType type, const Function& function) {
  if (type == DataType::Int32) return function(std::int32_t{});
  if (type == DataType::Uint32) return function(std::uint32_t{});
  return function(std::int64_t{});
}

}  // namespace webnn::kernels
