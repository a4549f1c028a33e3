#include "runtime/state_call.h"

#include "runtime/context.h"

namespace webnn {

StateCall::StateCall(const Context& context, const CompiledGraph& graph,
                     std::shared_ptr<const Pairing> pairing)
    : sizes(graph),
      pairing_(std::move(pairing)),
      executable_(executable_for(context, graph)),
      team_(context.team().get()),
      given_(graph.inputs().size()),
      inputs_(graph.inputs().size()),
      outputs_(graph.outputs().size()) {
  require(&pairing_->graph() == &graph, "the state belongs to another graph");
  pool = graph.result_pool();
  if (auto variant = executable_->for_state(pairing_->positions()))
    executable_ = std::move(variant);
}

const Port* StateCall::find_input(std::string_view name) const {
  const Ports& ports = pairing_->graph().inputs();
  if (ports.unneeded().contains(name)) return nullptr;
  const Port& port = ports.find(name, 0);
  if (pairing_->has_input(port))
    fail(ErrorKind::Type, ports.subject(port), " comes from the state, and cannot be given too");
  return &port;
}

const Port& StateCall::find_output(std::string_view name) const {
  const Ports& ports = pairing_->graph().outputs();
  const Port& port = ports.find(name, 0);
  if (pairing_->has_output(port))
    fail(ErrorKind::Type, ports.subject(port), " goes to the state, and is not among the results");
  return port;
}

void StateCall::expect(const Port& output, std::variant<Shape, std::size_t> shape_or_bytes) {
  expected_.emplace_back(&output, std::move(shape_or_bytes));
}

void StateCall::finish_inputs(bool copies) {
  const Ports& ports = pairing_->graph().inputs();
  for (const Port& port : ports.list()) {
    if (pairing_->has_input(port)) continue;
    std::optional<Bytes>& data = given_[port.position];
    if (!data) ports.reject_missing(port);
    if (copies) data = copies_.emplace_back(Buffer::copy_of(*data)).bytes();
    inputs_[port.position] = data->data();
  }
}

void StateCall::settle() {
  const CompiledGraph& graph = pairing_->graph();
  sized_ = sizes.settle(*executable_, true);
  for (const Port& port : graph.inputs().list()) {
    const Descriptor& input = sized_->inputs()[port.position];
    if (const auto& data = given_[port.position]; data && data->size() != input.bytes())
      reject_bytes(graph.inputs().subject(port), input, data->size());
  }
  for (const auto& [port, expected] : expected_) {
    const Descriptor& output = sized_->outputs()[port->position];
    if (const auto* shape = std::get_if<Shape>(&expected);
        shape != nullptr && *shape != output.shape)
      reject_shape(graph.outputs().subject(*port), output, *shape);
    if (const auto* bytes = std::get_if<std::size_t>(&expected);
        bytes != nullptr && *bytes != output.bytes())
      reject_bytes(graph.outputs().subject(*port), output, *bytes);
  }
  for (const Pairing::Pair& pair : pairing_->pairs())
    pairing_->require_match(pair, sized_->outputs()[pair.output->position]);
  for (const Port& port : graph.outputs().list()) {
    if (pairing_->has_output(port)) continue;
    const Descriptor& output = sized_->outputs()[port.position];
    Result& result =
        results.emplace_back(Result{&port, output, place ? Buffer() : pool->take(output.bytes())});
    outputs_[port.position] = place ? place(port, output) : result.data.data();
  }
}

}  // namespace webnn
