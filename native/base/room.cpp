#include "base/room.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "base/error.h"

namespace webnn {
namespace {

constexpr std::align_val_t kAlignment{64};

// A process may have only so many mappings.
bool is_mapped(std::size_t capacity) { return capacity >= std::size_t{128} << 10; }

std::byte* require_mapped(void* mapping, std::size_t bytes) {
  if (mapping == MAP_FAILED)
    fail(ErrorKind::Operation, "out of memory: cannot allocate ", bytes, " bytes");
  return static_cast<std::byte*>(mapping);
}

}  // namespace

void Room::reserve(std::size_t bytes) {
  if (data_ && bytes <= capacity()) return;
  const std::size_t wanted = std::max(bytes, 2 * capacity());
  std::byte* larger = nullptr;
  if (is_mapped(capacity())) {
    larger = require_mapped(mremap(data(), capacity(), wanted, MREMAP_MAYMOVE), wanted);
    [[maybe_unused]] const std::byte* moved = data_.release();
  } else {
    larger = is_mapped(wanted) ? require_mapped(mmap(nullptr, wanted, PROT_READ | PROT_WRITE,
                                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                                                wanted)
                               : new (kAlignment) std::byte[wanted]();
    std::copy_n(data(), capacity(), larger);
  }
  data_ = {larger, Release{wanted}};
}

void Room::Release::operator()(std::byte* data) const {
  if (is_mapped(capacity)) {
    munmap(data, capacity);
  } else {
    operator delete[](data, kAlignment);
  }
}

}  // namespace webnn
