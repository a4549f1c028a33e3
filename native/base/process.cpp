#include "base/process.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <list>
#include <mutex>
#include <thread>
#include <utility>

#include "base/error.h"

namespace webnn::process {
namespace {

std::atomic<bool> started{false};
std::atomic<bool> forked{false};
std::atomic<bool> exiting{false};
std::atomic<int> busy_threads{0};
thread_local int busy_depth = 0;
thread_local bool is_exiting_thread = false;

void note_fork() {
  if (!started || forked.exchange(true)) return;
  // The libraries' exit handlers would wait for threads that the child does not have. This one,
  // being the latest, runs first.
  on_exit(
      [](int status, void* /*unused*/) {
        static_cast<void>(std::fflush(nullptr));
        _exit(status);
      },
      nullptr);
}

[[maybe_unused]] const int kForkHandler = pthread_atfork(nullptr, nullptr, note_fork);

class Workers {
 public:
  void post(std::function<void()> job) {
    std::unique_lock lock(mutex_);
    if (closed_) {
      lock.unlock();
      return job();
    }
    if (idle_.empty() && workers_.size() < kMostWorkers) start_worker();
    jobs_.push_back(std::move(job));
    if (idle_.empty()) return;
    // The latest to rest has the warmest caches.
    Worker* worker = idle_.back();
    idle_.pop_back();
    worker->called = true;
    lock.unlock();
    worker->wake.notify_one();
  }

  void close() {
    {
      const std::scoped_lock lock(mutex_);
      if (std::exchange(closed_, true)) return;
    }
    for (Worker& worker : workers_) worker.wake.notify_one();
    for (Worker& worker : workers_) worker.thread.join();
  }

 private:
  static constexpr std::size_t kMostWorkers = 256;
  struct Worker {
    std::condition_variable wake;
    bool called = false;
    std::thread thread;
  };

  void start_worker() {
    Worker& worker = workers_.emplace_back();
    try {
      worker.thread = std::thread([this, &worker] { work(worker); });
    } catch (const std::system_error&) {
      workers_.pop_back();
      if (workers_.empty())
        fail(ErrorKind::Operation, "out of memory or threads: cannot start a worker thread");
    }
  }

  void work(Worker& self) {
    pthread_setname_np(pthread_self(), "webnn-worker");
    std::unique_lock lock(mutex_);
    while (!jobs_.empty() || !closed_) {
      if (jobs_.empty()) {
        self.called = false;
        idle_.push_back(&self);
        self.wake.wait(lock, [&] { return self.called || closed_; });
        continue;
      }
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      std::exchange(job, nullptr)();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::deque<std::function<void()>> jobs_;
  std::list<Worker> workers_;
  std::vector<Worker*> idle_;
  bool closed_ = false;
};

Workers& workers() {
  // Never destroyed: its threads may outlive static destructors.
  static Workers& instance = *new Workers;
  return instance;
}

void leave() {
  if (--busy_threads == 0 && exiting) busy_threads.notify_all();
}

}  // namespace

bool is_forked() { return forked; }

void require_unforked() {
  if (!forked) return;
  fail(ErrorKind::InvalidState,
       "this process was forked from one that had used WebNN, whose threads do not survive a fork; "
       "start processes with \"spawn\", as in multiprocessing.get_context(\"spawn\")");
}

Busy::Busy() {
  require_unforked();
  if (busy_depth == 0) {
    if (!started) started = true;
    ++busy_threads;
    if (exiting && !is_exiting_thread) {
      leave();
      fail(ErrorKind::InvalidState, "the process is exiting");
    }
  }
  ++busy_depth;
}

Busy::~Busy() {
  if (--busy_depth == 0) leave();
}

void post(std::function<void()> job) {
  started = true;
  workers().post(std::move(job));
}

void prepare_exit() {
  if (forked) return;
  is_exiting_thread = true;
  exiting = true;
  workers().close();
  for (int count = busy_threads; count != 0; count = busy_threads) busy_threads.wait(count);
}

}  // namespace webnn::process
