#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "program/plan.h"

namespace webnn {

// A program's ports, in its order. Memory may be unaligned, and an output may overlap an input.
using Inputs = std::span<const void* const>;
using Outputs = std::span<void* const>;

// How long one kernel took.
struct Timing {
  // The node of the user's graph that it runs, or the first of several; -1 if OpenVINO added it.
  std::int64_t origin;
  std::string kernel;
  double seconds;
};

// Runs plans, any number at once, and keeps their memory from run to run.
class Executor {
 public:
  Executor();
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  // With the threads that the caller is using.
  void run(const Plan& plan, Inputs inputs, Outputs outputs);
  // The mean over `runs` runs, after one that warms up.
  std::vector<Timing> profile(const Plan& plan, Inputs inputs, Outputs outputs, int runs);

 private:
  class Arena;

  template <class Invoke>
  void run_with(const Plan& plan, Inputs inputs, Outputs outputs, const Invoke& invoke);

  std::mutex mutex_;
  std::vector<std::unique_ptr<Arena>> idle_;
};

}  // namespace webnn
