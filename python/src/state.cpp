#include "convert.h"
#include "runtime/context.h"

namespace webnn::python {
namespace {

// Returns the arrays that the call reads.
py::list give_ports(StateCall& call, const CompiledGraph& graph, py::handle inputs,
                    py::handle outputs) {
  py::list kept;
  for (const auto& [name, borrowed] : to_dict(inputs, "inputs")) {
    // Converting runs Python, which may take the value out of the dict.
    const auto value = py::reinterpret_borrow<py::object>(borrowed);
    const Port* port = call.find_input(to_text(name, "a name"));
    if (port == nullptr) continue;
    const py::array array = to_exact(value, graph.inputs(), *port, call.sizes);
    call.set_input(*port, {static_cast<const std::byte*>(array.data()),
                           static_cast<std::size_t>(array.nbytes())});
    kept.append(array);
  }
  if (outputs.is_none()) return kept;
  for (const auto& [name, value] : to_dict(outputs, "outputs")) {
    const Port& port = call.find_output(to_text(name, "a name"));
    if (!py::isinstance<py::array>(value)) graph.outputs().reject(port, "no array");
    const auto array = py::reinterpret_borrow<py::array>(value);
    const Shape shape(array.shape(), array.shape() + array.ndim());
    require_fillable(value, {port.descriptor.type, shape}, graph.outputs().subject(port));
    call.expect(port, shape);
  }
  return kept;
}

// What an array of results keeps.
struct Lent {
  Buffer data;
  std::weak_ptr<ResultPool> pool;

  static void give_back(void* address) {
    const std::unique_ptr<Lent> lent(static_cast<Lent*>(address));
    if (const auto alive = lent->pool.lock()) alive->give_back(std::move(lent->data));
  }
};

py::dict results_of(StateCall& call) {
  py::dict results;
  for (auto& [port, descriptor, data] : call.results) {
    void* memory = data.data();
    const py::capsule owner(new Lent{std::move(data), call.pool}, Lent::give_back);
    results[py::str(port->name)] = to_result(array_of(memory, descriptor, owner), descriptor);
  }
  return results;
}

py::dict compute_sync(State& self, const Context& context, const CompiledGraph& graph,
                      py::handle inputs, py::handle outputs) {
  return calling("compute", [&] {
    StateCall call(context, graph, self.pairing());
    const py::list kept = give_ports(call, graph, inputs, outputs);
    unlocked([&] { self.compute_sync(call); });
    return results_of(call);
  });
}

State::Pending compute(State& self, const Context& context, const CompiledGraph& graph,
                       py::handle inputs, py::handle outputs, py::object done) {
  return calling("compute", [&] {
    const auto call = std::make_shared<StateCall>(context, graph, self.pairing());
    const py::list kept = give_ports(*call, graph, inputs, outputs);
    const Done report = [call, callback = Callback(std::move(done), py::none())](
                            const std::optional<Error>& error) {
      callback(prefixed("compute", error), [&] { return results_of(*call); });
    };
    return unlocked([&] { return self.compute(call, report); });
  });
}

std::shared_ptr<State> create_state(Context& context, const std::shared_ptr<CompiledGraph>& graph,
                                    py::handle pairs) {
  return calling("createState", [&] {
    Pairing::Names names;
    for (const auto& [input, output] : to_dict(pairs, "pairs"))
      names.emplace_back(to_text(input, "an input's name"), to_text(output, "an output's name"));
    return unlocked([&] { return context.create_state(graph, names); });
  });
}

}  // namespace

void bind_state(py::module_& module) {
  py::class_<State::Pending>(module, "Pending").def("cancel", &State::Pending::cancel);
  py::class_<State, std::shared_ptr<State>>(module, "State")
      .def(py::init(&create_state))
      .def("compute_sync", compute_sync)
      .def("compute", compute)
      .def("copy",
           [](const State& self) {
             return calling("copy", [&] { return unlocked([&] { return self.copy(); }); });
           })
      .def("truncate",
           [](State& self, py::handle length) {
             calling("truncate",
                     [&] { unlocked([&, given = to_given(length)] { self.truncate(given); }); });
           })
      .def("reset", [](State& self) { calling("reset", [&] { unlocked([&] { self.reset(); }); }); })
      .def("destroy", [](State& self) { unlocked([&] { self.destroy(); }); });
}

}  // namespace webnn::python
