#include "runtime/file_constants.h"

#include <algorithm>
#include <atomic>
#include <future>

#include "base/error.h"
#include "base/files.h"
#include "graph/ports.h"

namespace webnn {
namespace {

template <class Read>
std::vector<FileConstant> read_all(const Integers& bounds, const Read& read) {
  std::vector<FileConstant> constants(bounds.size() / 2);
  const auto size = [&](std::size_t i) {
    return static_cast<std::size_t>(bounds[2 * i + 1] - bounds[2 * i]);
  };
  std::vector<std::size_t> offsets{0};
  for (std::size_t i = 0; i < constants.size(); ++i)
    offsets.push_back(offsets.back() + padded_size(size(i)));
  // One buffer can have huge pages, which fill much faster than small ones.
  const auto room = std::make_shared<Buffer>(offsets.back());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < constants.size(); i = next++) {
      Buffer part = Buffer::part_of(room, offsets[i], size(i));
      read(bounds[2 * i], std::span(part.data(), part.size()));
      constants[i].checksum = checksum_of(part.bytes());
      constants[i].data = std::make_shared<ConstantData>(std::move(part));
    }
  };
  auto helper = std::async(work);
  work();
  helper.get();
  return constants;
}

}  // namespace

const SharedConstant& FileConstant::as(const Descriptor& descriptor) const {
  require(data != nullptr, "the data has been used");
  if (data->size() != descriptor.bytes()) reject_bytes("the data", descriptor, data->size());
  return data;
}

std::vector<FileConstant> read_constants(int file, const Integers& bounds) {
  return read_all(
      bounds, [=](std::size_t offset, std::span<std::byte> into) { read_at(file, offset, into); });
}

std::vector<FileConstant> read_constants(Bytes file, const Integers& bounds) {
  return read_all(bounds, [=](std::size_t offset, std::span<std::byte> into) {
    std::ranges::copy(file.subspan(offset, into.size()), into.begin());
  });
}

}  // namespace webnn
