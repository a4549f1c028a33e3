#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace webnn {

// Who may help the calling thread with its work.
class Threads {
 public:
  static constexpr int kMost = 256;

  Threads() = default;
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  virtual ~Threads() = default;

  // How many may work at once just now, the caller included.
  virtual int available() const = 0;
  // Calls work(0), and meanwhile as many of work(1) to work(count - 1) as there are idle threads
  // for. Returns when all that began have ended. `work` must not throw.
  virtual void run(int count, const std::function<void(int)>& work) = 0;
};

// While one lives, share_tasks() on its thread uses `threads`. Otherwise it works alone.
class UsingThreads {
 public:
  explicit UsingThreads(Threads& threads);
  UsingThreads(const UsingThreads&) = delete;
  UsingThreads& operator=(const UsingThreads&) = delete;
  ~UsingThreads();

 private:
  Threads* outer_;
};

// The tasks that fall to one thread: first a run of neighbours, which is the same at every call, so
// that their data stays in its core's cache; then whatever the others have left.
class Tasks {
 public:
  struct alignas(64) Share {
    std::int64_t next;
    std::int64_t end;
  };

  Tasks(Share* shares, int threads, int thread)
      : shares_(shares), threads_(threads), thread_(thread) {}

  int thread() const { return thread_; }

  // Returns false once every task is taken.
  bool take(std::int64_t& task) {
    if (threads_ == 1) return (task = shares_->next++) < shares_->end;
    for (; emptied_ < threads_; ++emptied_) {
      Share& share = shares_[(thread_ + emptied_) % threads_];
      task = std::atomic_ref(share.next).fetch_add(1, std::memory_order_relaxed);
      if (task < share.end) return true;
    }
    return false;
  }

 private:
  Share* shares_;
  int threads_;
  int thread_;
  int emptied_ = 0;
};

namespace detail {
void share_among_threads(std::int64_t count, int most_threads,
                         const std::function<void(Tasks&)>& worker);
}  // namespace detail

// Calls `worker` on up to `most_threads` threads, which between them take tasks 0 to count - 1.
template <class Worker>
void share_tasks(std::int64_t count, int most_threads, const Worker& worker) {
  if (count > 1 && most_threads > 1)
    return detail::share_among_threads(count, most_threads, std::cref(worker));
  Tasks::Share all{0, count};
  Tasks tasks(&all, 1, 0);
  worker(tasks);
}

}  // namespace webnn
