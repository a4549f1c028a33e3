#pragma once

#include "runtime/compiled_graph.h"

namespace webnn {

// Which outputs of a graph a state feeds to which inputs.
class Pairing {
 public:
  // Of an input and of an output.
  using Names = std::vector<std::pair<std::string, std::string>>;
  struct Pair {
    const Port* input;
    const Port* output;
    // The one axis along which the output can be longer than the input, if there is one.
    std::optional<std::int64_t> growing_axis;
  };

  // Throws a TypeError that names a pair which cannot match.
  Pairing(std::shared_ptr<const CompiledGraph> graph, const Names& names);

  const CompiledGraph& graph() const { return *graph_; }
  // These two are in the same order, whatever that of the names.
  const std::vector<Pair>& pairs() const { return pairs_; }
  const std::vector<Feedback>& positions() const { return positions_; }
  bool has_input(const Port& port) const { return has_inputs_[port.position]; }
  bool has_output(const Port& port) const { return has_outputs_[port.position]; }

  // Throws a TypeError unless the input can take such an output.
  void require_match(const Pair& pair, const Descriptor& output) const;

 private:
  std::vector<bool> sizes_that_calls_give() const;

  std::shared_ptr<const CompiledGraph> graph_;
  std::vector<Pair> pairs_;
  std::vector<Feedback> positions_;
  std::vector<bool> has_inputs_;
  std::vector<bool> has_outputs_;
};

}  // namespace webnn
