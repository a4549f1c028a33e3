#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace webnn {

// The standard's errors, and File for a path that cannot be written.
enum class ErrorKind : std::uint8_t { Type, InvalidState, Operation, NotSupported, File, Unknown };

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message, int system_code = 0)
      : std::runtime_error(message), kind_(kind), system_code_(system_code) {}

  // Any exception as one of ours.
  static Error from(const std::exception_ptr& exception);

  ErrorKind kind() const { return kind_; }
  std::string_view name() const;
  // errno, for ErrorKind::File.
  int system_code() const { return system_code_; }

 private:
  ErrorKind kind_;
  int system_code_;
};

namespace detail {
template <class Part>
void write(std::ostream& stream, const Part& part) {
  stream << part;
}
void write(std::ostream& stream, const std::vector<std::int64_t>& list);
}  // namespace detail

template <class... Parts>
[[gnu::cold, gnu::noinline]] std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (detail::write(stream, parts), ...);
  return std::move(stream).str();
}

template <class... Parts>
[[noreturn]] void fail(ErrorKind kind, const Parts&... parts) {
  throw Error(kind, text(parts...));
}

// Throws a TypeError made of `parts` unless the condition holds.
template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) fail(ErrorKind::Type, parts...);
}

// The error, with the name of the call that it came from before its message.
std::optional<Error> prefixed(std::string_view call, const std::optional<Error>& error);
// Likewise for the exception that is being handled.
[[noreturn]] void rethrow_within(std::string_view call);

// A user's text with control and direction-changing characters escaped.
std::string printable(std::string_view user_text);
std::string quote(std::string_view user_text);

}  // namespace webnn
