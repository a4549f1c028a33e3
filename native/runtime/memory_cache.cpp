#include "runtime/memory_cache.h"

#include <malloc.h>

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <set>

#include "base/process.h"

namespace webnn {
namespace {

using Entry = std::shared_ptr<const Compiled>;

constexpr int kMostWithThreads = 6;

void destroy(const Compiled* compiled) {
  constexpr std::size_t kWorthTrimming = std::size_t{16} << 20;
  const bool large = compiled->bytes >= kWorthTrimming;
  delete compiled;
  // Small weights come from malloc, which would keep their pages.
  if (large && !process::is_forked()) malloc_trim(0);
}

class MemoryCache {
 public:
  Entry find_or_compile(const Digest& key, std::size_t capacity,
                        const std::function<Compiled()>& compile) {
    // Declared before the lock, so that entries are destroyed outside it.
    std::list<Entry> evicted;
    std::unique_lock lock(mutex_);
    compiled_.wait(lock, [&] { return !compiling_.contains(key); });
    Entry entry = entries_[key].lock();
    if (!entry) {
      compiling_.insert(key);
      lock.unlock();
      std::exception_ptr failure;
      try {
        entry = {new Compiled(compile()), destroy};
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      compiling_.erase(key);
      compiled_.notify_all();
      if (failure) std::rethrow_exception(failure);
      std::erase_if(entries_, [](const auto& item) { return item.second.expired(); });
      entries_[key] = entry;
    }
    recent_.remove(entry);
    if (entry->bytes <= capacity) recent_.push_front(entry);
    std::size_t total = 0;
    int with_threads = 0;
    for (auto next = recent_.begin(); next != recent_.end();) {
      const auto kept = next++;
      total += (*kept)->bytes;
      const bool has_threads = (*kept)->executable->engine() == Engine::OpenVino;
      if (total > capacity || (has_threads && ++with_threads > kMostWithThreads))
        evicted.splice(evicted.end(), recent_, kept);
    }
    return entry;
  }

 private:
  std::mutex mutex_;
  std::condition_variable compiled_;
  std::set<Digest> compiling_;
  std::map<Digest, std::weak_ptr<const Compiled>> entries_;
  std::list<Entry> recent_;
};

}  // namespace

Entry find_or_compile(const Digest& key, std::size_t capacity,
                      const std::function<Compiled()>& compile) {
  // Never destroyed: at exit OpenVINO may be gone first.
  static MemoryCache& cache = *new MemoryCache;
  return cache.find_or_compile(key, capacity, compile);
}

}  // namespace webnn
