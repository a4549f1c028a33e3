#pragma once

#include <cstddef>

namespace webnn {

// A number of bytes from the environment. Throws a TypeError if the variable holds anything else.
std::size_t bytes_from_environment(const char* variable, std::size_t fallback);

}  // namespace webnn
