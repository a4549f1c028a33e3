#include "base/settings.h"

#include <charconv>
#include <cstdlib>

#include "base/error.h"

namespace webnn {

std::size_t bytes_from_environment(const char* variable, std::size_t fallback) {
  const char* setting = std::getenv(variable);
  if (setting == nullptr || *setting == '\0') return fallback;
  const std::string_view digits = setting;
  std::size_t bytes = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), bytes);
  require(error == std::errc{} && end == digits.end(), variable,
          " must be a number of bytes; found ", quote(digits));
  return bytes;
}

}  // namespace webnn
