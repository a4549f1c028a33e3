#pragma once

#include <cstddef>
#include <map>
#include <set>

namespace webnn {

// Hands out offsets in one block of memory, and takes them back for later values.
class ArenaLayout {
 public:
  std::size_t take(std::size_t bytes);
  void give_back(std::size_t offset, std::size_t bytes);
  std::size_t size() const { return size_; }

 private:
  void add_gap(std::size_t offset, std::size_t bytes);
  void remove_gap(std::size_t offset, std::size_t bytes);

  // The free gaps: their sizes by offset, and as (size, offset).
  std::map<std::size_t, std::size_t> gaps_;
  std::set<std::pair<std::size_t, std::size_t>> by_size_;
  std::size_t size_ = 0;
};

}  // namespace webnn
