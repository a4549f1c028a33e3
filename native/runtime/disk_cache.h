#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>

#include "base/digest.h"

namespace webnn {

// Exported models in a folder that many processes may share. An entry is the model, then a seal:
// the digest of its key and the model's bytes. Nothing here throws: any trouble is a miss.
class DiskCache {
 public:
  DiskCache(std::filesystem::path folder, std::size_t capacity)
      : folder_(std::move(folder)), capacity_(capacity) {}

  std::optional<Buffer> load(const Digest& key) const;
  // Whether there is an entry, sound or not. It counts as used.
  bool touch(const Digest& key) const;
  void store(const Digest& key, const std::function<void(std::ostream&)>& write) const;

 private:
  std::filesystem::path path_of(const Digest& key) const;
  void evict() const;

  std::filesystem::path folder_;
  std::size_t capacity_;
};

}  // namespace webnn
