#include "base/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "base/error.h"

namespace webnn {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_on(std::string_view action, int code) {
  throw Error(ErrorKind::File, text("cannot ", action, ": ", std::generic_category().message(code)),
              code);
}

bool sync(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = descriptor >= 0 && fsync(descriptor) == 0;
  if (descriptor >= 0) close(descriptor);
  return synced;
}

}  // namespace

void write_atomically(const fs::path& path, bool durable,
                      const std::function<void(std::iostream&)>& write) {
  require(!path.empty() && path.native().find('\0') == std::string::npos,
          "the path must not be empty or hold a NUL; found ", quote(path.native()));
  const std::string action = "write " + quote(path.native());
  std::error_code ignored;
  // A link keeps pointing at the file, and the file keeps its permissions.
  const fs::file_status existing = fs::status(path, ignored);
  if (fs::exists(existing) && !fs::is_regular_file(existing))
    fail_on(action, fs::is_directory(existing) ? EISDIR : EINVAL);
  const fs::path target = fs::exists(existing) ? fs::canonical(path) : path;
  std::random_device random;
  const fs::path draft =
      target.parent_path() / text(std::hex, random(), random(), kUnfinishedSuffix);
  try {
    std::fstream stream(draft, std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
    if (!stream) fail_on(action, errno);
    if (fs::exists(existing)) fs::permissions(draft, existing.permissions(), ignored);
    write(stream);
    stream.close();
    if (!stream || (durable && !sync(draft)) || rename(draft.c_str(), target.c_str()) != 0)
      fail_on(action, errno);
  } catch (...) {
    fs::remove(draft, ignored);
    throw;
  }
}

void read_at(int descriptor, std::size_t offset, std::span<std::byte> into) {
  while (!into.empty()) {
    const ssize_t count = pread(descriptor, into.data(), into.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail_on("read the file", count == 0 ? ENODATA : errno);
    offset += count;
    into = into.subspan(count);
  }
}

}  // namespace webnn
