#include "runtime/context.h"

#include "convert.h"
#include "program/compile.h"
#include "program/native_steps.h"

namespace webnn::python {
namespace {

using Graph = std::shared_ptr<CompiledGraph>;

// A computation, with the arrays that it reads and writes.
struct Call {
  Computation computation;
  boost::container::small_vector<py::object, 4> kept{};
  py::dict results{};

  void set_inputs(py::handle inputs) {
    const Ports& ports = computation.graph().inputs();
    std::optional<CallSizes> sizes;
    if (computation.graph().is_open()) sizes.emplace(computation.graph());
    for (const auto& [name, borrowed] : to_dict(inputs, "inputs")) {
      // Converting runs Python, which may take the value out of the dict.
      const auto value = py::reinterpret_borrow<py::object>(borrowed);
      const Port* port = computation.inputs.find_needed(to_text(name, "a name"));
      if (port == nullptr) continue;
      py::array array =
          sizes ? to_exact(value, ports, *port, *sizes)
                : to_exact(value, port->descriptor, [&] { return ports.subject(*port); });
      computation.inputs[*port] = array.data();
      kept.push_back(std::move(array));
    }
    computation.inputs.require_all();
    if (sizes) computation.settle(*sizes);
  }

  // The caller's arrays are written in place only if `in_place`, and their layout allows.
  void set_outputs(py::handle given, bool in_place) {
    const Ports& ports = computation.graph().outputs();
    ByPosition<py::object> targets(ports);
    if (!given.is_none()) {
      for (const auto& [name, value] : to_dict(given, "outputs")) {
        const Port& port = targets.find(to_text(name, "a name"));
        require_fillable(value, computation.output(port), ports.subject(port));
        if (!is_exact(value, computation.output(port))) continue;
        auto array = py::reinterpret_borrow<py::array>(value);
        computation.outputs[port] = array.mutable_data();
        if (in_place) targets[port] = std::move(array);
      }
      computation.require_separate_outputs();
    }
    for (const Port& port : ports.list()) {
      py::array array =
          targets[port] ? py::array(targets[port]) : new_array(computation.output(port));
      computation.outputs[port] = array.mutable_data();
      results[py::str(port.name)] = to_result(std::move(array), computation.output(port));
    }
  }
};

py::dict compute_sync(const Context& self, Graph graph, py::handle inputs, py::handle outputs) {
  return calling("compute", [&] {
    Call call{{self, std::move(graph)}};
    call.set_inputs(inputs);
    call.set_outputs(outputs, true);
    const auto run = [&] { call.computation.run(); };
    // Getting the GIL back can take far longer than a trivial run.
    call.computation.is_trivial() ? run() : unlocked(run);
    return std::move(call.results);
  });
}

// Starts work that reports to a Done, and reports for it if it is over at once. Returns a Ticket
// or None.
template <class Start>
py::object start(std::string_view method, py::object done, py::object result, const Start& begin) {
  const Callback callback(std::move(done), std::move(result));
  const auto report = [callback, method](const std::optional<Error>& error) {
    callback(prefixed(method, error));
  };
  if (const auto ticket = unlocked([&] { return begin(report); })) return py::cast(*ticket);
  report(std::nullopt);
  return py::none();
}

py::object compute(Context& self, Graph graph, py::handle inputs, py::handle outputs,
                   py::object done) {
  return calling("compute", [&] {
    Call call{{self, std::move(graph)}};
    call.set_inputs(inputs);
    call.set_outputs(outputs, false);
    return start("compute", std::move(done), call.results, [&](const Done& report) {
      return self.compute(std::move(call.computation), report);
    });
  });
}

Context::NamedTensors to_tensors(py::handle mapping, std::string_view role) {
  Context::NamedTensors tensors;
  for (const auto& [name, value] : to_dict(mapping, role)) {
    const std::string_view key = to_text(name, "a name");
    const py::object tensor = py::getattr(value, "_native_tensor", py::none());
    if (tensor.is_none()) fail(ErrorKind::Type, quote(key), " in ", role, " must be an MLTensor");
    tensors.emplace_back(key, tensor.cast<std::shared_ptr<Tensor>>());
  }
  return tensors;
}

py::array reading_room(const Context& self, const Tensor& tensor, py::handle out, bool in_place) {
  self.readable(tensor);
  if (!out.is_none()) require_fillable(out, tensor.descriptor(), "the buffer");
  if (in_place && is_exact(out, tensor.descriptor())) return py::reinterpret_borrow<py::array>(out);
  return allocate_for_tensor([&] { return new_array(tensor.descriptor()); });
}

void bind_tensor_methods(py::class_<Context, std::shared_ptr<Context>>& context) {
  context
      .def("create_tensor",
           [](Context& self, py::handle type, py::handle shape, bool readable, bool writable) {
             return calling("createTensor", [&] {
               self.require_alive();
               return self.create_tensor(to_descriptor(to_given(type), to_given(shape)),
                                         {readable, writable});
             });
           })
      .def("create_constant_tensor",
           [](Context& self, py::handle value, py::handle type, py::handle shape) {
             return calling("createConstantTensor", [&] {
               self.require_alive();
               const Descriptor descriptor = to_descriptor(to_given(type), to_given(shape));
               return self.create_constant_tensor(descriptor,
                                                  [&] { return to_constant(value, descriptor); });
             });
           })
      .def("write_tensor",
           [](Context& self, const Tensor& tensor, py::handle value) {
             calling("writeTensor", [&] {
               self.writable(tensor);
               const py::array array =
                   to_exact(value, tensor.descriptor(), [] { return "the data"; });
               unlocked([&, data = array.data()] { self.write_tensor(tensor, data); });
             });
           })
      .def("dispatch",
           [](Context& self, const CompiledGraph& graph, py::handle inputs, py::handle outputs) {
             calling("dispatch", [&] {
               const auto sources = to_tensors(inputs, "inputs");
               const auto targets = to_tensors(outputs, "outputs");
               unlocked([&] { self.dispatch(graph, sources, targets); });
             });
           })
      .def("read_tensor",
           [](Context& self, const Tensor& tensor, py::handle out, py::object done) {
             calling("readTensor", [&] {
               py::array array = reading_room(self, tensor, out, false);
               void* data = array.mutable_data();
               start("readTensor", std::move(done), array,
                     [&](const Done& report) { return self.read_tensor(tensor, data, report); });
             });
           })
      .def("read_tensor_sync",
           [](Context& self, const Tensor& tensor, py::handle out, bool in_place) {
             return calling("readTensor", [&] {
               py::array array = reading_room(self, tensor, out, in_place);
               unlocked([&, data = array.mutable_data()] { self.read_tensor_sync(tensor, data); });
               return array;
             });
           });
}

}  // namespace

void bind_context(py::module_& module) {
  py::class_<Ticket>(module, "Ticket").def("cancel", [](const Ticket& self) {
    self.cancel();
    return true;
  });

  py::class_<Tensor, std::shared_ptr<Tensor>>(module, "Tensor")
      .def_property_readonly("descriptor",
                             [](const Tensor& self) { return to_python(self.descriptor()); })
      .def("require_still_there",
           [](const Tensor& self) { calling("readTensor", [&] { self.require_still_there(); }); })
      .def("destroy", &Tensor::destroy);

  py::class_<Context, std::shared_ptr<Context>> context(module, "Context");
  context
      .def(py::init([](const py::tuple& values) {
        return calling("createContext", [&] {
          std::vector<Given> given;
          for (const py::handle value : values) given.push_back(to_given(value));
          return std::make_shared<Context>(ContextOptions::from(given));
        });
      }))
      .def_property_readonly("accelerated", &Context::accelerated)
      .def("require_alive",
           [](const Context& self, std::string_view method) {
             calling(method, [&] { self.require_alive(); });
           })
      .def("destroy", [](Context& self) { unlocked([&] { self.destroy(); }); })
      .def("compute_sync", compute_sync)
      .def("compute", compute)
      .def("steps",
           [](const Context& self, const CompiledGraph& graph) {
             std::vector<SharedConstant> folded;
             Program program = compile(graph.source()->graph, self.compile_options(), folded);
             if (graph.engine() == "native") use_native_steps(program, self.compile_options());
             py::list names;
             for (const Step& step : program.steps) names.append(step.name());
             return names;
           })
      .def("profile", [](const Context& self, Graph graph, py::handle inputs, int runs) {
        return calling("profile", [&] {
          Call call{{self, std::move(graph)}};
          call.set_inputs(inputs);
          call.set_outputs(py::none(), false);
          py::list rows;
          for (const Timing& row : unlocked([&] { return self.profile(call.computation, runs); })) {
            rows.append(py::make_tuple(row.origin, row.kernel, row.seconds));
          }
          return rows;
        });
      });
  bind_tensor_methods(context);
  module.attr("LOST_MESSAGE") = kLostMessage;
}

}  // namespace webnn::python
