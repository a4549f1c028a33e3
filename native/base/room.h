#pragma once

#include <cstddef>
#include <memory>

namespace webnn {

// Memory that grows by doubling, aligned for vector code. A large room grows without a copy, and
// takes pages only as they are written.
class Room {
 public:
  // Null until the first reserve().
  std::byte* data() const { return data_.get(); }
  std::size_t capacity() const { return data_.get_deleter().capacity; }
  // Keeps what it holds. The rest is zeros.
  void reserve(std::size_t bytes);

 private:
  struct Release {
    std::size_t capacity;
    void operator()(std::byte* data) const;
  };
  std::unique_ptr<std::byte, Release> data_{nullptr, Release{0}};
};

}  // namespace webnn
