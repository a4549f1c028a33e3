#include "runtime/task_queue.h"

#include <utility>

#include "base/process.h"

namespace webnn {
namespace {

void finish(Task& task, const std::optional<Error>& error) {
  task.work = nullptr;
  if (task.done) std::exchange(task.done, nullptr)(error);
}

}  // namespace

void TaskQueue::push(Task task) {
  std::unique_lock lock(mutex_);
  if (closed_) throw Error(*closed_);
  const std::size_t bytes = task.bytes;
  tasks_.push_back(std::move(task));
  waiting_bytes_ += bytes;
  start_runner(lock);
}

void TaskQueue::start_runner(std::unique_lock<std::mutex>& lock) {
  if (tasks_.empty() || runners_ == width_) return;
  ++runners_;
  lock.unlock();
  // With no thread to be had, the work is still done.
  if (attempt([&] { process::post([self = shared_from_this()] { self->run_tasks(); }); }))
    run_tasks();
}

void TaskQueue::run_tasks() {
  std::unique_lock lock(mutex_);
  while (!tasks_.empty()) {
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    waiting_bytes_ -= task.bytes;
    lock.unlock();
    drained_.notify_all();
    std::optional<Error> error = attempt(task.work);
    lock.lock();
    if (closed_) error = closed_;
    // Whoever hears of the last task's end must find the queue idle.
    const bool is_last = tasks_.empty();
    if (is_last) --runners_;
    lock.unlock();
    finish(task, error);
    if (is_last) return;
    lock.lock();
  }
  --runners_;
}

bool TaskQueue::try_here(const std::function<void()>& work) {
  std::unique_lock lock(mutex_);
  if (runners_ > 0 || closed_) return false;
  ++runners_;
  lock.unlock();
  const std::optional<Error> error = attempt(work);
  lock.lock();
  --runners_;
  start_runner(lock);
  if (error) throw Error(*error);
  return true;
}

void TaskQueue::wait_for_room(std::size_t bytes) {
  std::unique_lock lock(mutex_);
  drained_.wait(lock, [&] { return waiting_bytes_ <= bytes; });
}

void TaskQueue::close(const Error& reason) {
  std::unique_lock lock(mutex_);
  closed_ = reason;
  waiting_bytes_ = 0;
  std::deque<Task> cancelled = std::exchange(tasks_, {});
  lock.unlock();
  drained_.notify_all();
  for (Task& task : cancelled) finish(task, reason);
}

}  // namespace webnn
