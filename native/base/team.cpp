// A model is a hundred loops of some tens of microseconds, so helpers spin between them. A loop
// never waits for a helper that has not begun.
#include "base/team.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <system_error>
#include <thread>

namespace webnn {
namespace {

constexpr auto kSpinTime = std::chrono::microseconds(500);

struct Job {
  const std::function<void(int)>* work;
  int thread;
};

// Waits a moment. Once that has not been enough for a while, it lets other threads have the core.
void pause(int round) {
  constexpr int kBriefRounds = 256;
  if (round >= kBriefRounds) return std::this_thread::yield();
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

class alignas(64) Helper {
 public:
  bool offer(const Job& job) {
    std::uintptr_t idle = 0;
    if (!mailbox_.compare_exchange_strong(idle, address(job))) return false;
    if (sleeps_ != 0 && sleeps_.exchange(0) != 0) sleeps_.notify_one();
    return true;
  }

  // Takes the offer back, or waits for the job's end.
  void settle(const Job& job) {
    std::uintptr_t state = address(job);
    if (mailbox_ == state && mailbox_.compare_exchange_strong(state, 0)) return;
    for (int round = 0; mailbox_ == address(job) + kBegun; ++round) pause(round);
  }

  [[noreturn]] void serve() {
    pthread_setname_np(pthread_self(), "webnn-helper");
    for (;;) {
      std::uintptr_t offered = wait_for_offer();
      if (!mailbox_.compare_exchange_strong(offered, offered + kBegun)) continue;
      const Job& job = *reinterpret_cast<const Job*>(offered);  // NOLINT(performance-no-int-to-ptr)
      (*job.work)(job.thread);
      mailbox_ = 0;
    }
  }

 private:
  static constexpr std::uintptr_t kBegun = 1;

  static std::uintptr_t address(const Job& job) { return reinterpret_cast<std::uintptr_t>(&job); }

  std::uintptr_t wait_for_offer() {
    for (;;) {
      const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
      for (int round = 1; round % 16 != 0 || std::chrono::steady_clock::now() < deadline; ++round) {
        if (const std::uintptr_t offered = mailbox_; offered != 0) return offered;
        pause(round);
      }
      sleeps_ = 1;
      if (mailbox_ == 0) sleeps_.wait(1);
      sleeps_ = 0;
    }
  }

  // The address of the job that is offered, plus kBegun once it runs; 0 when idle.
  std::atomic<std::uintptr_t> mailbox_{0};
  std::atomic<int> sleeps_{0};
};

// These need no destructors, so helpers may outlive the process's static objects.
std::array<Helper, Threads::kMost> helpers;
std::atomic<int> started_helpers{0};
std::atomic<int> runs_in_process{0};

// Returns how many helpers there are, which is fewer than `wanted` if the system gives no more.
int start_helpers(int wanted) {
  if (started_helpers >= wanted) return started_helpers;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  try {
    for (; started_helpers < wanted; ++started_helpers)
      std::thread(&Helper::serve, &helpers[started_helpers]).detach();
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the caller does the work.
  }
  return started_helpers;
}

}  // namespace

int usable_cores() {
  static const int kCores = [] {
    cpu_set_t allowed;
    const bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return is_known ? std::min(CPU_COUNT(&allowed), Threads::kMost) : Threads::kMost;
  }();
  return kCores;
}

Team::Run::Run(Team& team) : team_(&team), using_(team) {
  ++team.runs_;
  ++runs_in_process;
}

Team::Run::~Run() {
  --team_->runs_;
  --runs_in_process;
}

int Team::available() const {
  const int fair_share = std::max(usable_cores(), size_) / std::max(runs_in_process.load(), 1);
  return std::max(std::min(size_ / std::max(runs_.load(), 1), fair_share), 1);
}

void Team::run(int count, const std::function<void(int)>& work) {
  const int helper_count = start_helpers(std::min((count - 1) * runs_in_process, kMost));
  std::array<Job, kMost> jobs;
  std::array<Helper*, kMost> lent;
  int offers = 0;
  for (int i = 0; i < helper_count && offers + 1 < count; ++i) {
    jobs[offers] = {&work, offers + 1};
    if (helpers[i].offer(jobs[offers])) lent[offers++] = &helpers[i];
  }
  work(0);
  for (int i = 0; i < offers; ++i) lent[i]->settle(jobs[i]);
}

}  // namespace webnn
