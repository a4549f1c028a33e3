#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

#include "base/buffer.h"

namespace webnn {

// Lets `write` fill a draft beside `path`, then gives it that name in one step, so that readers see
// the old file or the whole new one. With `durable`, that also holds after a power cut. Removes the
// drafts that killed processes left in the folder. Throws ErrorKind::File.
void write_atomically(const std::filesystem::path& path, bool durable,
                      const std::function<void(std::iostream&)>& write);
// Likewise, through the draft's descriptor, which `write` must leave open.
void write_atomically(const std::filesystem::path& path, bool durable,
                      const std::function<void(int)>& write);

// Fills `into` from an open file. Throws ErrorKind::File if the file ends first.
void read_at(int descriptor, std::size_t offset, std::span<std::byte> into);

}  // namespace webnn
