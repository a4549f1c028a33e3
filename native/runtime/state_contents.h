#pragma once

#include <atomic>
#include <mutex>

#include "runtime/kept_tensor.h"
#include "runtime/state_call.h"
#include "runtime/task_queue.h"

namespace webnn {

// A state's tensors. But for cancel() and bytes(), each method must run as a task of `queue`.
class StateContents {
 public:
  // Stands for a call, from when it is made.
  struct Attempt {
    bool is_cancelled = false;
    // Whether anything has been done on top of it.
    bool is_final = false;
  };

  StateContents(std::shared_ptr<const Pairing> pairing, const Executable& executable);
  StateContents(const StateContents& other, std::vector<KeptTensor> tensors);

  const std::shared_ptr<TaskQueue> queue = std::make_shared<TaskQueue>(1);

  // Only a call with an attempt can be cancelled.
  void run(StateCall& call, const std::shared_ptr<Attempt>& attempt);
  // Whether the state will be as if the call had not been made. A run cannot be stopped, so the
  // next thing that is done to the state takes it back.
  bool cancel(Attempt& attempt);

  std::shared_ptr<StateContents> copy();
  void truncate(std::int64_t length);
  void reset();
  std::size_t bytes() const { return bytes_; }

 private:
  // Returns false if the attempt is cancelled already.
  bool begin(const std::shared_ptr<Attempt>& attempt = nullptr);
  void undo();
  void count_bytes();

  std::shared_ptr<const Pairing> pairing_;
  // In the order of the pairs.
  std::vector<KeptTensor> tensors_;
  // Until a call has settled their shapes, they hold nothing.
  bool is_fresh_ = true;
  bool was_fresh_ = true;
  std::atomic<std::size_t> bytes_{0};
  // For the attempts.
  std::mutex mutex_;
  // That of the latest call, if it changed the state and nothing has followed.
  std::shared_ptr<Attempt> latest_;
};

}  // namespace webnn
