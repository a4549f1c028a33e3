#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace webnn {

using Bytes = std::span<const std::byte>;

// Whether `data` is aligned for the widest element that a tensor of this size can have.
inline bool is_aligned(const void* data, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(data) % (std::size_t{1} << std::countr_zero(bytes | 8)) ==
         0;
}

// The room that keeps what follows `bytes` aligned.
constexpr std::size_t padded_size(std::size_t bytes) { return (bytes + 63) / 64 * 64; }

// Owned memory, aligned for vector code. Large buffers have pages of their own, huge where the
// system gives them, so that they fill quickly and go back to the system when freed.
class Buffer {
 public:
  Buffer() = default;
  // The contents are undefined.
  explicit Buffer(std::size_t size);
  static Buffer zeros(std::size_t size);
  // For weights, which are read again and again: those that are not large share huge pages.
  static Buffer lasting(std::size_t size);
  static Buffer copy_of(Bytes bytes);
  // Some of `whole`, which lives as long as any of its parts. A part is the only use of its bytes.
  static Buffer part_of(std::shared_ptr<Buffer> whole, std::size_t offset, std::size_t size);

  std::byte* data() const { return data_.get(); }
  std::size_t size() const { return data_.get_deleter().size; }
  Bytes bytes() const { return {data(), size()}; }
  template <class Element>
  std::span<Element> as() const {
    return {reinterpret_cast<Element*>(data()), size() / sizeof(Element)};
  }

 private:
  struct Release {
    std::size_t size;
    std::shared_ptr<Buffer> whole;
    void operator()(std::byte* data) const;
  };
  std::unique_ptr<std::byte, Release> data_{nullptr, Release{0, nullptr}};
};

}  // namespace webnn
