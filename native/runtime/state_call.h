#pragma once

#include "runtime/computation.h"
#include "runtime/pairing.h"

namespace webnn {

// What a caller gives for one run on a state. Its sizes are known only when its turn comes, so the
// rest of the checks, and finding memory for the results, wait until then.
class StateCall {
 public:
  struct Result {
    const Port* port;
    Descriptor descriptor;
    // From `pool`, unless `place` gave the memory.
    Buffer data;
  };

  // Throws unless the graph is this context's, alive, and the pairing's.
  StateCall(const Context& context, const CompiledGraph& graph,
            std::shared_ptr<const Pairing> pairing);

  // These throw a TypeError for a port that is unknown or is the state's. The first gives null for
  // an input that no output needs.
  const Port* find_input(std::string_view name) const;
  const Port& find_output(std::string_view name) const;
  // `sizes` must be told of it too.
  void set_input(const Port& port, Bytes data) { given_[port.position] = data; }
  // Of the caller's own array for an output, which the binding fills afterwards.
  void expect(const Port& output, std::variant<Shape, std::size_t> shape_or_bytes);
  // Throws a TypeError if one is missing. With `copies`, the caller may then change or free them.
  void finish_inputs(bool copies);

  CallSizes sizes;
  std::shared_ptr<ResultPool> pool;
  // If set, it gives the memory of each result.
  std::function<void*(const Port&, const Descriptor&)> place;
  // The outputs that are not the state's, in the graph's order.
  std::vector<Result> results;

 private:
  friend class StateContents;

  // Once `sizes` has the state's inputs too. Sets all ports but those.
  void settle();
  void run() const { executable_->run(*sized_, inputs_, outputs_, *team_); }

  std::shared_ptr<const Pairing> pairing_;
  std::shared_ptr<const Executable> executable_;
  std::shared_ptr<const SizedGraph> sized_;
  // The graph keeps its context, and so this, alive.
  Team* team_;
  std::vector<std::optional<Bytes>> given_;
  std::vector<Buffer> copies_;
  std::vector<std::pair<const Port*, std::variant<Shape, std::size_t>>> expected_;
  std::vector<const void*> inputs_;
  std::vector<void*> outputs_;
};

}  // namespace webnn
