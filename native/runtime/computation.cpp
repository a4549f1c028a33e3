#include "runtime/computation.h"

#include <algorithm>
#include <cstring>

#include "runtime/context.h"

namespace webnn {

std::shared_ptr<const Executable> executable_for(const Context& context,
                                                 const CompiledGraph& graph) {
  require(graph.context() == &context, "the graph belongs to another context");
  context.require_alive();
  return graph.executable();
}

Computation::Computation(const Context& context, std::shared_ptr<const CompiledGraph> graph)
    : inputs(graph->inputs()),
      outputs(graph->outputs()),
      graph_(std::move(graph)),
      executable_(executable_for(context, *graph_)),
      sized_(executable_->fixed()),
      team_(context.team().get()) {}

void Computation::require_separate_outputs() {
  if (outputs.all().size() == 1) return;
  std::vector<std::pair<std::uintptr_t, const Port*>> starts;
  for (const Port& port : graph_->outputs().list()) {
    if (outputs[port] != nullptr && !output(port).is_empty())
      starts.emplace_back(reinterpret_cast<std::uintptr_t>(outputs[port]), &port);
  }
  std::ranges::sort(starts);
  const auto clash = std::ranges::adjacent_find(starts, [&](const auto& a, const auto& b) {
    return a.first + output(*a.second).bytes() > b.first;
  });
  if (clash == starts.end()) return;
  fail(ErrorKind::Type, "outputs ", quote(clash[0].second->name), " and ",
       quote(clash[1].second->name), " share memory; each needs its own");
}

void Computation::copy_inputs(Buffer spare) {
  const auto room = [&](const Port& port) { return padded_size(input(port).bytes()); };
  std::size_t total = 0;
  for (const Port& port : graph_->inputs().list()) total += room(port);
  copies_ = spare.size() >= total ? std::move(spare) : Buffer(total);
  for (std::byte* place = copies_.data(); const Port& port : graph_->inputs().list()) {
    if (room(port) == 0) continue;
    inputs[port] = std::memcpy(place, inputs[port], input(port).bytes());
    place += room(port);
  }
}

}  // namespace webnn
