#include "base/error.h"

#include <array>
#include <iomanip>

namespace webnn {

namespace {

Error within(std::string_view call, const Error& error) {
  return {error.kind(), text(call, ": ", error.what()), error.system_code()};
}

}  // namespace

Error Error::from(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    return error;
  } catch (const std::exception& error) {
    // OpenVINO keeps only the text of what it catches.
    const std::string message = error.what();
    for (const char* sign : {"bad_alloc", "Failed to allocate"}) {
      if (message.find(sign) != std::string::npos) return {ErrorKind::Operation, "out of memory"};
    }
    return {ErrorKind::Operation, message};
  }
}

std::string_view Error::name() const {
  static constexpr std::array<std::string_view, 6> kNames{"TypeError",      "InvalidStateError",
                                                          "OperationError", "NotSupportedError",
                                                          "FileError",      "UnknownError"};
  return kNames.at(static_cast<std::size_t>(kind_));
}

void detail::write(std::ostream& stream, const std::vector<std::int64_t>& list) {
  constexpr std::size_t kLongest = 16;
  stream << '[';
  for (std::size_t i = 0; i < std::min(list.size(), kLongest); ++i) {
    stream << (i > 0 ? ", " : "") << list[i];
  }
  stream << (list.size() > kLongest ? ", ...]" : "]");
}

std::optional<Error> prefixed(std::string_view call, const std::optional<Error>& error) {
  if (!error) return std::nullopt;
  return within(call, *error);
}

void rethrow_within(std::string_view call) {
  throw within(call, Error::from(std::current_exception()));
}

std::string printable(std::string_view user_text) {
  const auto byte = [&](std::size_t i) -> unsigned {
    return i < user_text.size() ? static_cast<unsigned char>(user_text[i]) : 0;
  };
  std::string result;
  for (std::size_t i = 0; i < user_text.size(); ++i) {
    const unsigned lead = byte(i);
    const unsigned code =
        lead == 0xE2 ? 0x2000 | (byte(i + 1) & 0x3F) << 6 | (byte(i + 2) & 0x3F) : lead;
    const bool turns_text =
        (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    if (code < 0x20 || code == 0x7F || turns_text) {
      result += text("\\u", std::hex, std::setw(4), std::setfill('0'), code);
      i += turns_text ? 2 : 0;
    } else {
      result += user_text[i];
    }
  }
  return result;
}

std::string quote(std::string_view user_text) { return text('"', printable(user_text), '"'); }

}  // namespace webnn
