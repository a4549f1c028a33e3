#include "runtime/pairing.h"

#include <algorithm>

#include "graph/symbols.h"

namespace webnn {
namespace {

std::optional<std::int64_t> growing_axis(const Pairing::Pair& pair, const Symbols* symbols,
                                         const std::vector<bool>& is_given) {
  const Shape& before = pair.input->descriptor.shape;
  const Shape& after = pair.output->descriptor.shape;
  Integers axes = range(0, std::ssize(before));
  std::erase_if(axes, [&](std::int64_t axis) {
    return !is_symbol(before[axis]) || !is_symbol(after[axis]) || before[axis] == after[axis];
  });
  // A batch may have several names.
  if (axes.size() > 1) {
    std::erase_if(axes,
                  [&](std::int64_t axis) { return is_given[symbols->position_of(before[axis])]; });
  }
  const bool has_one = axes.size() == 1 && !is_packed(pair.input->descriptor.type);
  return has_one ? std::optional(axes.front()) : std::nullopt;
}

}  // namespace

Pairing::Pairing(std::shared_ptr<const CompiledGraph> graph, const Names& names)
    : graph_(std::move(graph)),
      has_inputs_(graph_->inputs().size()),
      has_outputs_(graph_->outputs().size()) {
  for (const auto& [input_name, output_name] : names) {
    require(!graph_->inputs().unneeded().contains(input_name), "no output needs input ",
            quote(input_name), ", so a state has no use for it");
    const Port& input = graph_->inputs().find(input_name, 0);
    const Port& output = graph_->outputs().find(output_name, 0);
    require(!has_output(output), "output ", quote(output_name),
            " is paired with two inputs; build the graph with an output for each");
    has_inputs_[input.position] = has_outputs_[output.position] = true;
    require_match(pairs_.emplace_back(Pair{&input, &output, {}}), output.descriptor);
  }
  std::ranges::sort(pairs_, {}, [](const Pair& pair) { return pair.input->position; });
  const std::vector<bool> is_given = sizes_that_calls_give();
  for (Pair& pair : pairs_) {
    pair.growing_axis = growing_axis(pair, graph_->inputs().symbols(), is_given);
    positions_.push_back({pair.input->position, pair.output->position});
  }
}

std::vector<bool> Pairing::sizes_that_calls_give() const {
  const Symbols* symbols = graph_->inputs().symbols();
  std::vector<bool> is_given(symbols != nullptr ? symbols->named_count() : 0);
  for (const Port& port : graph_->inputs().list()) {
    for (const std::int64_t size : port.descriptor.shape) {
      if (is_symbol(size) && !has_input(port)) is_given[symbols->position_of(size)] = true;
    }
  }
  return is_given;
}

void Pairing::require_match(const Pair& pair, const Descriptor& output) const {
  const Descriptor& input = pair.input->descriptor;
  const auto may_match = [](std::int64_t a, std::int64_t b) {
    return a == b || is_symbol(a) || is_symbol(b);
  };
  if (input.type == output.type && std::ranges::equal(input.shape, output.shape, may_match)) return;
  const Symbols* symbols = graph_->inputs().symbols();
  fail(ErrorKind::Type, "input ", quote(pair.input->name), " is ", text_of(input, symbols),
       ", and cannot be fed from output ", quote(pair.output->name), ", which is ",
       text_of(output, symbols));
}

}  // namespace webnn
