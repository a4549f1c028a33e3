#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>

#include "base/buffer.h"

namespace webnn {

inline constexpr std::string_view kUnfinishedSuffix = ".webnn-unfinished";

// Lets `write` fill a file beside `path`, then gives it that name in one step, so that readers see
// the old file or the whole new one. With `durable`, that also holds after a power cut. Throws
// ErrorKind::File.
void write_atomically(const std::filesystem::path& path, bool durable,
                      const std::function<void(std::iostream&)>& write);

// Fills `into` from an open file. Throws ErrorKind::File if the file ends first.
void read_at(int descriptor, std::size_t offset, std::span<std::byte> into);

}  // namespace webnn
