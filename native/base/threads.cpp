#include "base/threads.h"

#include <algorithm>
#include <array>
#include <utility>

namespace webnn {
namespace {

thread_local Threads* current = nullptr;

}  // namespace

UsingThreads::UsingThreads(Threads& threads) : outer_(std::exchange(current, &threads)) {}
UsingThreads::~UsingThreads() { current = outer_; }

void detail::share_among_threads(std::int64_t count, int most_threads,
                                 const std::function<void(Tasks&)>& worker) {
  Threads* const threads = current;
  const auto sharers = static_cast<int>(
      threads != nullptr ? std::min<std::int64_t>({count, most_threads, threads->available()}) : 1);
  std::array<Tasks::Share, Threads::kMost> shares;
  for (int i = 0; i < sharers; ++i) shares[i] = {count * i / sharers, count * (i + 1) / sharers};
  const auto work = [&](int thread) {
    Tasks tasks(shares.data(), sharers, thread);
    worker(tasks);
  };
  if (threads == nullptr || sharers == 1) return work(0);
  threads->run(sharers, std::cref(work));
}

}  // namespace webnn
