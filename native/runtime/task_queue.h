#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "base/error.h"

namespace webnn {

// Told once, on any thread, how a task ended. It must not throw.
using Done = std::function<void(std::optional<Error>)>;

struct Task {
  // Owns all that it touches, and is destroyed before `done` is called.
  std::function<void()> work;
  Done done{};
  // The memory that it holds while it waits.
  std::size_t bytes = 0;
};

class TaskQueue;

// Stands for a task that was queued.
struct Ticket {
  std::weak_ptr<TaskQueue> queue;
  std::uint64_t serial;

  // Drops the task, and its Done uncalled, unless it has started.
  void cancel() const;
};

// Starts tasks in order on the process's workers, up to `width` at once.
class TaskQueue : public std::enable_shared_from_this<TaskQueue> {
 public:
  explicit TaskQueue(std::size_t width) : width_(width) {}

  Ticket push(Task task);
  void cancel(std::uint64_t serial);
  // Runs `work` on this thread, as a task, if nothing is queued or running.
  bool try_here(const std::function<void()>& work);
  // Runs `work` on this thread, as a task, once those before it have ended. For a queue of width 1.
  void run_here(const std::function<void()>& work);
  // Blocks while waiting tasks hold more than `bytes`.
  void wait_for_room(std::size_t bytes);
  // Fails every task that has not ended, and all later ones.
  void close(const Error& reason);

 private:
  // Starts a runner if there is work and room for one. Call with the lock held.
  void start_runner(std::unique_lock<std::mutex>& lock);
  void run_tasks();
  void run_as_task(std::unique_lock<std::mutex>& lock, const std::function<void()>& work);
  // A task without work holds the place of a thread that waits in run_here().
  bool has_work_for_runner() const { return !tasks_.empty() && tasks_.begin()->second.work; }

  std::size_t width_;
  std::mutex mutex_;
  std::condition_variable drained_;
  // By serial number.
  std::map<std::uint64_t, Task> tasks_;
  std::uint64_t next_serial_ = 0;
  std::size_t runners_ = 0;
  std::size_t waiting_bytes_ = 0;
  std::optional<Error> closed_;
};

// Calls `function`, and returns what it threw.
template <class Function>
std::optional<Error> attempt(const Function& function) {
  try {
    function();
    return std::nullopt;
  } catch (const std::exception&) {
    return Error::from(std::current_exception());
  }
}

}  // namespace webnn
