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

void Ticket::cancel() const {
  if (process::is_forked()) return;
  if (const auto alive = queue.lock()) alive->cancel(serial);
}

Ticket TaskQueue::push(Task task) {
  std::unique_lock lock(mutex_);
  if (closed_) throw Error(*closed_);
  const std::size_t bytes = task.bytes;
  const std::uint64_t serial = next_serial_++;
  tasks_.emplace(serial, std::move(task));
  waiting_bytes_ += bytes;
  start_runner(lock);
  return {weak_from_this(), serial};
}

void TaskQueue::cancel(std::uint64_t serial) {
  std::unique_lock lock(mutex_);
  const auto dropped = tasks_.extract(serial);
  if (dropped) waiting_bytes_ -= dropped.mapped().bytes;
  // What the task holds is freed outside the lock.
  lock.unlock();
  drained_.notify_all();
}

void TaskQueue::start_runner(std::unique_lock<std::mutex>& lock) {
  if (!has_work_for_runner() || runners_ == width_) return;
  ++runners_;
  lock.unlock();
  // With no thread to be had, the work is still done.
  if (attempt([&] { process::post([self = shared_from_this()] { self->run_tasks(); }); }))
    run_tasks();
}

void TaskQueue::run_tasks() {
  std::unique_lock lock(mutex_);
  while (has_work_for_runner()) {
    Task task = std::move(tasks_.extract(tasks_.begin()).mapped());
    waiting_bytes_ -= task.bytes;
    lock.unlock();
    drained_.notify_all();
    std::optional<Error> error = attempt(task.work);
    lock.lock();
    if (closed_) error = closed_;
    // Whoever hears of the last task's end must find the queue idle.
    const bool is_last = !has_work_for_runner();
    if (is_last) --runners_;
    lock.unlock();
    if (is_last) drained_.notify_all();
    finish(task, error);
    if (is_last) return;
    lock.lock();
  }
  --runners_;
  drained_.notify_all();
}

bool TaskQueue::try_here(const std::function<void()>& work) {
  std::unique_lock lock(mutex_);
  if (runners_ > 0 || !tasks_.empty() || closed_) return false;
  run_as_task(lock, work);
  return true;
}

void TaskQueue::run_as_task(std::unique_lock<std::mutex>& lock, const std::function<void()>& work) {
  ++runners_;
  lock.unlock();
  const std::optional<Error> error = attempt(work);
  lock.lock();
  --runners_;
  drained_.notify_all();
  start_runner(lock);
  if (error) throw Error(*error);
}

void TaskQueue::run_here(const std::function<void()>& work) {
  std::unique_lock lock(mutex_);
  const std::uint64_t serial = next_serial_++;
  tasks_.emplace(serial, Task{});
  drained_.wait(lock,
                [&] { return closed_ || (runners_ == 0 && tasks_.begin()->first == serial); });
  if (closed_) throw Error(*closed_);
  tasks_.erase(serial);
  run_as_task(lock, work);
}

void TaskQueue::wait_for_room(std::size_t bytes) {
  std::unique_lock lock(mutex_);
  drained_.wait(lock, [&] { return waiting_bytes_ <= bytes; });
}

void TaskQueue::close(const Error& reason) {
  std::unique_lock lock(mutex_);
  closed_ = reason;
  waiting_bytes_ = 0;
  auto cancelled = std::exchange(tasks_, {});
  lock.unlock();
  drained_.notify_all();
  for (auto& [serial, task] : cancelled) finish(task, reason);
}

}  // namespace webnn
