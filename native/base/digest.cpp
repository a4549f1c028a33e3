#include "base/digest.h"

#include <algorithm>
#include <boost/hash2/xxh3.hpp>
#include <boost/hash2/xxhash.hpp>

#include "base/simd.h"

namespace webnn {

Digest digest_of(Bytes bytes) {
  Digest digest{};
  vectorised([bytes, &digest] {
    boost::hash2::xxh3_128 hash;
    hash.update(bytes.data(), bytes.size());
    std::ranges::copy(hash.result(), digest.begin());
  });
  return digest;
}

std::string to_hex(const Digest& digest) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const unsigned char byte : digest) hex += {kDigits[byte >> 4], kDigits[byte & 15]};
  return hex;
}

std::uint32_t checksum_of(Bytes bytes) {
  boost::hash2::xxhash_32 hash;
  hash.update(bytes.data(), bytes.size());
  return hash.result();
}

}  // namespace webnn
