#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/scope/unique_fd.hpp>
#include <cerrno>
#include <ctime>
#include <ext/stdio_filebuf.h>
#include <istream>
#include <random>
#include <system_error>

#include "base/error.h"

namespace webnn {
namespace {

namespace fs = std::filesystem;
using boost::scope::unique_fd;

constexpr std::string_view kDraftSuffix = ".webnn-unfinished";

[[noreturn]] void fail_on(std::string_view action, int code) {
  throw Error(ErrorKind::File, text("cannot ", action, ": ", std::generic_category().message(code)),
              code);
}

[[noreturn]] void fail_to_write(const fs::path& path, int code) {
  fail_on("write " + quote(path.native()), code);
}

std::string new_draft_name() {
  std::random_device random;
  return text(std::hex, random(), random(), kDraftSuffix);
}

bool is_draft_name(std::string_view name) {
  // Two 32-bit numbers, without their leading zeros.
  const std::size_t digits = name.find_first_not_of("0123456789abcdef");
  return digits >= 2 && digits <= 16 && name.substr(digits) == kDraftSuffix;
}

// A live writer holds a lock on its draft. The age is for one whose lock this machine cannot see.
void remove_if_abandoned(const fs::path& draft) {
  constexpr std::time_t kQuietSeconds = 3600;
  struct stat status{};
  if (lstat(draft.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_mtime > std::time(nullptr) - kQuietSeconds)
    return;
  const unique_fd file(open(draft.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  if (file && flock(file.get(), LOCK_SH | LOCK_NB) == 0) unlink(draft.c_str());
}

void remove_abandoned_drafts(const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; !error && file != end;
       file.increment(error)) {
    if (is_draft_name(file->path().filename().native())) remove_if_abandoned(file->path());
  }
}

// A file that is being written. Where the file system allows, it has no name until it is whole, so
// that it vanishes with a killed process. Methods that fail return false and set errno.
class Draft {
 public:
  explicit Draft(const fs::path& folder) : path_(folder / new_draft_name()) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (is_named_) unlink(path_.c_str());
  }

  int descriptor() const { return file_.get(); }

  bool create() {
    constexpr mode_t kMode = 0666;
    file_.reset(open(path_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, kMode));
    if (!file_ || access(path_in_proc().c_str(), F_OK) != 0) {
      file_.reset();
      file_.reset(open(path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, kMode));
      if (!file_) return false;
      is_named_ = true;
    }
    // Where there are no locks, nobody gets one to remove the draft either.
    flock(file_.get(), LOCK_EX | LOCK_NB);
    return true;
  }

  bool publish(const fs::path& target) {
    if (!is_named_) {
      if (link_as(target)) return true;
      // Only rename() can replace a file.
      if (errno != EEXIST || !link_as(path_)) return false;
    }
    is_named_ = rename(path_.c_str(), target.c_str()) != 0;
    return !is_named_;
  }

 private:
  std::string path_in_proc() const { return text("/proc/self/fd/", file_.get()); }
  bool link_as(const fs::path& name) const {
    return linkat(AT_FDCWD, path_in_proc().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }

  fs::path path_;
  unique_fd file_;
  bool is_named_ = false;
};

}  // namespace

void write_atomically(const fs::path& path, bool durable, const std::function<void(int)>& write) {
  require(!path.empty() && path.native().find('\0') == std::string::npos,
          "the path must not be empty or hold a NUL; found ", quote(path.native()));
  std::error_code ignored;
  // A link keeps pointing at the file, and the file keeps its permissions.
  const fs::file_status existing = fs::status(path, ignored);
  if (fs::exists(existing) && !fs::is_regular_file(existing))
    fail_to_write(path, fs::is_directory(existing) ? EISDIR : EINVAL);
  const fs::path target = fs::exists(existing) ? fs::canonical(path) : path;
  const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
  // First, since they may hold the room that this file needs.
  remove_abandoned_drafts(folder);
  Draft draft(folder);
  if (!draft.create()) fail_to_write(path, errno);
  if (fs::exists(existing)) fchmod(draft.descriptor(), static_cast<mode_t>(existing.permissions()));
  write(draft.descriptor());
  if ((durable && fsync(draft.descriptor()) != 0) || !draft.publish(target))
    fail_to_write(path, errno);
}

void write_atomically(const fs::path& path, bool durable,
                      const std::function<void(std::iostream&)>& write) {
  write_atomically(path, durable, [&](int descriptor) {
    // The buffer closes its descriptor, and the draft needs its own for longer.
    const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) fail_to_write(path, errno);
    __gnu_cxx::stdio_filebuf<char> buffer(copy, std::ios::in | std::ios::out | std::ios::binary);
    std::iostream stream(&buffer);
    write(stream);
    if (!stream || buffer.close() == nullptr) fail_to_write(path, errno);
  });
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
