#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "base/buffer.h"

namespace webnn {

// XXH3-128.
using Digest = std::array<unsigned char, 16>;

Digest digest_of(Bytes bytes);
std::string to_hex(const Digest& digest);

// XXH32, which graph files use because JavaScript computes it quickly.
std::uint32_t checksum_of(Bytes bytes);

}  // namespace webnn
