#include "program/arena_layout.h"

#include "base/buffer.h"

namespace webnn {

std::size_t ArenaLayout::take(std::size_t bytes) {
  bytes = padded_size(bytes);
  if (const auto fitting = by_size_.lower_bound({bytes, 0}); fitting != by_size_.end()) {
    const auto [size, offset] = *fitting;
    remove_gap(offset, size);
    if (size > bytes) add_gap(offset + bytes, size - bytes);
    return offset;
  }
  std::size_t offset = size_;
  if (!gaps_.empty() && gaps_.rbegin()->first + gaps_.rbegin()->second == size_) {
    offset = gaps_.rbegin()->first;
    remove_gap(offset, size_ - offset);
  }
  size_ = offset + bytes;
  return offset;
}

void ArenaLayout::give_back(std::size_t offset, std::size_t bytes) {
  std::size_t end = offset + padded_size(bytes);
  if (const auto after = gaps_.find(end); after != gaps_.end()) {
    const auto [start, size] = *after;
    remove_gap(start, size);
    end += size;
  }
  if (const auto after = gaps_.lower_bound(offset); after != gaps_.begin()) {
    const auto [start, size] = *std::prev(after);
    if (start + size == offset) {
      remove_gap(start, size);
      offset = start;
    }
  }
  add_gap(offset, end - offset);
}

void ArenaLayout::add_gap(std::size_t offset, std::size_t bytes) {
  gaps_[offset] = bytes;
  by_size_.emplace(bytes, offset);
}

void ArenaLayout::remove_gap(std::size_t offset, std::size_t bytes) {
  gaps_.erase(offset);
  by_size_.erase({bytes, offset});
}

}  // namespace webnn
