#include "runtime/sized_graph.h"

#include <algorithm>

#include "base/error.h"
#include "base/process.h"

namespace webnn {

SizedGraph::SizedGraph(std::vector<Descriptor> inputs, std::vector<Descriptor> outputs,
                       Integers values, bool is_trivial)
    : inputs_(std::move(inputs)),
      outputs_(std::move(outputs)),
      values_(std::move(values)),
      is_trivial_(is_trivial),
      has_empty_ports_(std::ranges::any_of(inputs_, &Descriptor::is_empty) ||
                       std::ranges::any_of(outputs_, &Descriptor::is_empty)) {}

SizedGraph::~SizedGraph() {
  try {
    const process::Busy busy;
    runner_.reset();
  } catch (const Error&) {
    // In a forked child or an exiting process, OpenVINO's destructors would hang or crash.
    [[maybe_unused]] const Runner* abandoned = runner_.release();
  }
}

Runner& SizedGraph::make_runner(const std::function<std::unique_ptr<Runner>()>& make) const {
  const std::scoped_lock lock(mutex_);
  if (!runner_) runner_ = make();
  ready_.store(runner_.get(), std::memory_order_release);
  return *runner_;
}

std::size_t RecentSizes::Hash::operator()(const Integers& sizes) const {
  return checksum_of(std::as_bytes(std::span(sizes)));
}

RecentSizes::Entry RecentSizes::find(const Integers& named_sizes) {
  const std::scoped_lock lock(mutex_);
  const auto found = places_.find(named_sizes);
  if (found == places_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return entries_.front().second;
}

RecentSizes::Entry RecentSizes::add(const Integers& named_sizes, Entry entry) {
  // Declared before the lock, so that it is destroyed outside it.
  Entries evicted;
  const std::scoped_lock lock(mutex_);
  if (const auto found = places_.find(named_sizes); found != places_.end())
    return found->second->second;
  entries_.emplace_front(named_sizes, std::move(entry));
  places_.emplace(named_sizes, entries_.begin());
  if (entries_.size() > capacity_) {
    places_.erase(entries_.back().first);
    evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
  }
  return entries_.front().second;
}

}  // namespace webnn
