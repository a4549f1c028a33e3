#pragma once

#include <iosfwd>

#include "program/executor.h"

namespace webnn {

// A program as one of the engines has compiled it. Any number of threads may run it at once.
class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  virtual void run(Inputs inputs, Outputs outputs) = 0;
  // The mean over `runs` runs, after one that warms up.
  virtual std::vector<Timing> profile(Inputs inputs, Outputs outputs, int runs) = 0;
  // Writes whatever would spare another process from compiling.
  virtual void export_to(std::ostream& /*stream*/) {}
};

// The native engine.
class NativeRunner : public Runner {
 public:
  NativeRunner(Program program, int threads) : plan_(packed(std::move(program)), threads) {}
  // The runners of one program's sizes share the executor.
  NativeRunner(Plan plan, std::shared_ptr<Executor> executor)
      : plan_(std::move(plan)), executor_(std::move(executor)) {}

  void run(Inputs inputs, Outputs outputs) override { executor_->run(plan_, inputs, outputs); }
  std::vector<Timing> profile(Inputs inputs, Outputs outputs, int runs) override {
    return executor_->profile(plan_, inputs, outputs, runs);
  }

 private:
  static Program packed(Program program) {
    program.pack_weights();
    return program;
  }

  Plan plan_;
  std::shared_ptr<Executor> executor_ = std::make_shared<Executor>();
};

}  // namespace webnn
