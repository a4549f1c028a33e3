#include "base/buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <new>
#include <utility>

#include "base/error.h"

namespace webnn {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kPage = std::size_t{64} << 10;  // The largest base page that Linux uses.
constexpr std::align_val_t kAlignment{64};

bool has_own_pages(std::size_t size) { return size >= kHugePage; }
std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

void* map_pages(std::size_t size) {
  const std::size_t length = round_up(size, kPage);
  void* mapping =
      mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<std::uintptr_t>(mapping);
  const std::size_t lead = round_up(address, kHugePage) - address;
  std::byte* start = static_cast<std::byte*>(mapping) + lead;
  if (lead > 0) munmap(mapping, lead);
  munmap(start + length, kHugePage - lead);
  madvise(start, length, MADV_HUGEPAGE);
  return start;
}

}  // namespace

Buffer::Buffer(std::size_t size) {
  void* data = has_own_pages(size) ? map_pages(size) : operator new(size, kAlignment, std::nothrow);
  if (data == nullptr)
    fail(ErrorKind::Operation, "out of memory: cannot allocate ", size, " bytes");
  data_ = {static_cast<std::byte*>(data), Release{size, nullptr}};
}

Buffer Buffer::zeros(std::size_t size) {
  Buffer buffer(size);
  if (!has_own_pages(size)) std::memset(buffer.data(), 0, size);
  return buffer;
}

Buffer Buffer::lasting(std::size_t size) {
  constexpr std::size_t kLeastShared = std::size_t{16} << 10;
  constexpr std::size_t kSlabBytes = 8 * kHugePage;
  // Each thread fills a slab of its own, so that what one graph reads in turn lies together.
  thread_local std::weak_ptr<Buffer> latest;
  thread_local std::size_t used = 0;
  if (size < kLeastShared || has_own_pages(size)) return Buffer(size);
  std::shared_ptr<Buffer> slab = latest.lock();
  if (!slab || used + size > kSlabBytes) {
    latest = slab = std::make_shared<Buffer>(kSlabBytes);
    used = 0;
  }
  return part_of(std::move(slab), std::exchange(used, used + padded_size(size)), size);
}

Buffer Buffer::copy_of(Bytes bytes) {
  Buffer buffer(bytes.size());
  std::memcpy(buffer.data(), bytes.data(), bytes.size());
  return buffer;
}

Buffer Buffer::part_of(std::shared_ptr<Buffer> whole, std::size_t offset, std::size_t size) {
  Buffer part;
  std::byte* start = whole->data() + offset;
  part.data_ = {start, Release{size, std::move(whole)}};
  return part;
}

void Buffer::Release::operator()(std::byte* data) const {
  if (whole) {
    // The pages that are this part's alone need not wait for the other parts.
    const auto address = reinterpret_cast<std::uintptr_t>(data);
    const auto page = static_cast<std::size_t>(getpagesize());
    const std::size_t lead = round_up(address, page) - address;
    if (has_own_pages(whole->size()) && size >= lead + page)
      madvise(data + lead, (size - lead) / page * page, MADV_DONTNEED);
  } else if (has_own_pages(size)) {
    munmap(data, round_up(size, kPage));
  } else {
    operator delete(data, kAlignment);
  }
}

}  // namespace webnn
