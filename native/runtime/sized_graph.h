#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <unordered_map>

#include "program/runner.h"

namespace webnn {

// A graph at the sizes of a call.
class SizedGraph {
 public:
  // The ports are by position. `values` are those of the graph's symbols.
  SizedGraph(std::vector<Descriptor> inputs, std::vector<Descriptor> outputs, Integers values,
             bool is_trivial);
  SizedGraph(const SizedGraph&) = delete;
  SizedGraph& operator=(const SizedGraph&) = delete;
  ~SizedGraph();

  const std::vector<Descriptor>& inputs() const { return inputs_; }
  const std::vector<Descriptor>& outputs() const { return outputs_; }
  const Integers& values() const { return values_; }
  // Whether a run is over sooner than it could be handed to another thread.
  bool is_trivial() const { return is_trivial_; }
  bool has_empty_ports() const { return has_empty_ports_; }

  // Null until it is made.
  Runner* runner() const { return ready_.load(std::memory_order_acquire); }
  // Unless another thread has.
  Runner& make_runner(const std::function<std::unique_ptr<Runner>()>& make) const;

 private:
  std::vector<Descriptor> inputs_;
  std::vector<Descriptor> outputs_;
  Integers values_;
  bool is_trivial_;
  bool has_empty_ports_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Runner> runner_;
  mutable std::atomic<Runner*> ready_{nullptr};
};

// Those that were used last, by the sizes of the named dimensions.
class RecentSizes {
 public:
  using Entry = std::shared_ptr<const SizedGraph>;

  explicit RecentSizes(std::size_t capacity) : capacity_(capacity) {}

  Entry find(const Integers& named_sizes);
  // Returns the one to use, which is another if a thread was quicker.
  Entry add(const Integers& named_sizes, Entry entry);

 private:
  struct Hash {
    std::size_t operator()(const Integers& sizes) const;
  };
  using Entries = std::list<std::pair<Integers, Entry>>;

  std::size_t capacity_;
  std::mutex mutex_;
  // The latest first.
  Entries entries_;
  std::unordered_map<Integers, Entries::iterator, Hash> places_;
};

}  // namespace webnn
