#pragma once

#include <boost/container/small_vector.hpp>

#include "runtime/call_sizes.h"

namespace webnn {

// Matches named things to a graph's ports, in time linear in their number.
template <class Thing>
class ByPosition {
 public:
  explicit ByPosition(const Ports& ports) : ports_(&ports), things_(ports.size()) {}

  // Throws a TypeError for an unknown name.
  const Port& find(std::string_view name) { return ports_->find(name, found_++); }
  // Like find(), but null for an input that no output needs.
  const Port* find_needed(std::string_view name) {
    return ports_->unneeded().contains(name) ? nullptr : &find(name);
  }
  Thing& operator[](const Port& port) { return things_[port.position]; }

  void require_all() const {
    for (const Port& port : ports_->list()) {
      if (!things_[port.position]) ports_->reject_missing(port);
    }
  }
  std::span<const Thing> all() const { return {things_.data(), things_.size()}; }

 private:
  const Ports* ports_;
  std::size_t found_ = 0;
  boost::container::small_vector<Thing, 4> things_;
};

// One run of a graph on the caller's memory. A binding settles the sizes if the graph is open,
// sets every input and output, then runs it or hands it to Context::compute().
class Computation {
 public:
  // Throws unless the graph is this context's, and alive.
  Computation(const Context& context, std::shared_ptr<const CompiledGraph> graph);

  ByPosition<const void*> inputs;
  ByPosition<void*> outputs;

  const CompiledGraph& graph() const { return *graph_; }
  void settle(CallSizes& sizes) { sized_ = sizes.settle(*executable_, true); }
  const SizedGraph& sized() const { return *sized_; }
  const Descriptor& input(const Port& port) const { return sized_->inputs()[port.position]; }
  const Descriptor& output(const Port& port) const { return sized_->outputs()[port.position]; }
  bool is_trivial() const { return sized_->is_trivial(); }
  // Throws a TypeError if the outputs that are set overlap.
  void require_separate_outputs();
  // After this the caller may change or free its inputs. They go to `spare` if they fit.
  void copy_inputs(Buffer spare);
  Buffer release_copies() { return std::move(copies_); }
  void run() const { executable_->run(*sized_, inputs.all(), outputs.all(), *team_); }

 private:
  std::shared_ptr<const CompiledGraph> graph_;
  std::shared_ptr<const Executable> executable_;
  std::shared_ptr<const SizedGraph> sized_;
  // The graph keeps its context, and so this, alive.
  Team* team_;
  Buffer copies_;
};

// The graph's executable, if it is this context's and alive.
std::shared_ptr<const Executable> executable_for(const Context& context,
                                                 const CompiledGraph& graph);

}  // namespace webnn
