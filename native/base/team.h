#pragma once

#include <atomic>

#include "base/threads.h"

namespace webnn {

// The cores that this process may run on.
int usable_cores();

// A context's threads. Its helpers are the process's, lent for one loop at a time, and runs that
// overlap divide them among themselves.
class Team : public Threads {
 public:
  // While one lives, its thread counts as running and shares its loops with the team.
  class Run {
   public:
    explicit Run(Team& team);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run();

   private:
    Team* team_;
    UsingThreads using_;
  };

  explicit Team(int size) : size_(size) {}

  int size() const { return size_; }
  int available() const override;
  void run(int count, const std::function<void(int)>& work) override;

 private:
  int size_;
  std::atomic<int> runs_{0};
};

}  // namespace webnn
