#include "runtime/disk_cache.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <boost/scope/unique_fd.hpp>
#include <future>
#include <iostream>

#include "base/files.h"
#include "runtime/task_queue.h"

namespace webnn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSuffix = ".webnn-cache";
// Small enough to be hashed while it is still in the cache that reading it warmed.
constexpr std::size_t kChunk = std::size_t{512} << 10;

// The key, then each chunk's digest.
class Seal {
 public:
  Seal(const Digest& key, std::size_t size)
      : size_(size), digests_(1 + (size + kChunk - 1) / kChunk, key) {}

  std::size_t chunks() const { return digests_.size() - 1; }
  std::size_t length(std::size_t chunk) const { return std::min(kChunk, size_ - chunk * kChunk); }
  void add(std::size_t chunk, Bytes bytes) { digests_[1 + chunk] = digest_of(bytes); }
  Digest finish() const { return digest_of(std::as_bytes(std::span(digests_))); }

 private:
  std::size_t size_;
  std::vector<Digest> digests_;
};

}  // namespace

fs::path DiskCache::path_of(const Digest& key) const {
  return folder_ / text(to_hex(key), kSuffix);
}

bool DiskCache::touch(const Digest& key) const {
  std::error_code ignored;
  fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), ignored);
  return fs::exists(path_of(key), ignored);
}

std::optional<Buffer> DiskCache::load(const Digest& key) const {
  std::optional<Buffer> found;
  attempt([&] {
    const std::size_t file_size = fs::file_size(path_of(key));
    if (file_size <= sizeof(Digest) || file_size > capacity_) return;
    // Read, not mapped: a file that is changed later must not reach a model that is running.
    const boost::scope::unique_fd file(open(path_of(key).c_str(), O_RDONLY | O_CLOEXEC));
    Buffer model(file_size - sizeof(Digest));
    Seal seal(key, model.size());
    const auto read_chunks = [&](std::size_t first, std::size_t last) {
      for (std::size_t chunk = first; chunk < last; ++chunk) {
        const std::span bytes(model.data() + chunk * kChunk, seal.length(chunk));
        read_at(file.get(), chunk * kChunk, bytes);
        seal.add(chunk, bytes);
      }
    };
    auto first_half = std::async(std::launch::async, read_chunks, 0, seal.chunks() / 2);
    read_chunks(seal.chunks() / 2, seal.chunks());
    first_half.get();
    Digest stored{};
    read_at(file.get(), model.size(), std::as_writable_bytes(std::span(stored)));
    if (stored == seal.finish() && touch(key)) found = std::move(model);
  });
  return found;
}

void DiskCache::store(const Digest& key, const std::function<void(std::ostream&)>& write) const {
  attempt([&] {
    fs::create_directories(folder_);
    // An entry that is a link must be replaced, not followed.
    fs::remove(path_of(key));
    write_atomically(path_of(key), false, [&](std::iostream& stream) {
      write(stream);
      const std::streamoff size = stream.seekp(0, std::ios::end).tellp();
      require(stream && size + sizeof(Digest) <= capacity_, "no room");
      Seal seal(key, size);
      const Buffer bytes(kChunk);
      stream.seekg(0);
      for (std::size_t chunk = 0; chunk < seal.chunks(); ++chunk) {
        stream.read(reinterpret_cast<char*>(bytes.data()),
                    static_cast<std::streamsize>(seal.length(chunk)));
        seal.add(chunk, bytes.bytes().first(seal.length(chunk)));
      }
      stream.seekp(size).write(reinterpret_cast<const char*>(seal.finish().data()), sizeof(Digest));
    });
  });
  attempt([&] { evict(); });
}

// Only files of ours are removed: the least recently used entries.
void DiskCache::evict() const {
  std::vector<std::tuple<fs::file_time_type, std::size_t, fs::path>> entries;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
    // Another process may remove a file at any moment.
    attempt([&] {
      if (file.path().extension() == kSuffix)
        entries.emplace_back(file.last_write_time(), file.file_size(), file.path());
    });
  }
  std::ranges::sort(entries, std::greater{});
  std::size_t total = 0;
  for (const auto& [time, size, path] : entries) {
    total += size;
    if (total > capacity_) fs::remove(path);
  }
}

}  // namespace webnn
