#pragma once

#include "runtime/compiled_graph.h"

namespace webnn {

// Finds the sizes of a graph's named dimensions in what a call gives for its inputs. Every method
// throws a TypeError for sizes that the graph cannot take.
class CallSizes {
 public:
  explicit CallSizes(const CompiledGraph& graph);

  // For an input that no output needs, this does nothing.
  void give_shape(std::string_view input, const Given& shape);
  void give_shape(const Port& input, std::span<const std::int64_t> shape);
  // For data without a shape, whose length must settle that.
  void give_bytes(const Port& input, std::size_t bytes);

  // Once all others are given: the shape in which a state's input starts. A dimension that no other
  // input settles is 0.
  Shape first_shape(const Port& input);

  // Once every input is given.
  std::shared_ptr<const SizedGraph> settle(const Executable& executable, bool to_run);

 private:
  std::size_t position_of(std::int64_t dimension) const;
  bool settle_by_length(const Port& input, std::size_t bytes);
  void settle_lengths();
  [[noreturn]] void explain_refusal() const;

  const CompiledGraph* graph_;
  const Ports* inputs_;
  // For each named dimension: its size, and the input that gave it first, if one has.
  Integers sizes_;
  std::vector<const Port*> givers_;
  std::vector<bool> is_given_;
  std::vector<std::pair<const Port*, std::size_t>> lengths_;
};

}  // namespace webnn
