#pragma once

#include <functional>

// What the whole process shares: its worker threads, and whether it has forked or is exiting.
namespace webnn::process {

// Whether this is a child, forked after the parent had started threads or OpenVINO. Neither
// survives a fork, and any lock may have been held, so nothing inherited may be used.
bool is_forked();
// Throws an InvalidStateError that names the remedy.
void require_unforked();

// Holds back exit while OpenVINO is in use. Throws in a forked child, and on every thread but the
// exiting one once exit has begun.
class Busy {
 public:
  Busy();
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy();
};

// Runs `job`, which must not throw, on a worker thread.
void post(std::function<void()> job);

// Waits for the work that is running and ends the worker threads; what is queued fails. Bindings
// call this before static destructors run.
void prepare_exit();

}  // namespace webnn::process
