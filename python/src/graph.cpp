#include "convert.h"
#include "runtime/compiled_graph.h"
#include "runtime/graph_file.h"

namespace webnn::python {
namespace {

py::dict describe_ports(const Ports& ports) {
  py::dict descriptors;
  for (const Port& port : ports.list())
    descriptors[py::str(port.name)] = to_python(port.descriptor, ports.symbols());
  return descriptors;
}

// (operator, label or input name, source values, (value, descriptor) of each result, constant
// bytes) for each node, and the value of each output.
py::tuple describe_nodes(const CompiledGraph& self) {
  const auto named = self.source();
  const Graph& graph = named->graph;
  std::vector<const std::string*> names(graph.values.size());
  for (const Port& port : named->inputs.list())
    names[graph.inputs[port.position].index] = &port.name;
  py::list nodes;
  for (const Node& node : graph.nodes) {
    py::list sources;
    py::list results;
    for_each_source(node, [&](Operand source) { sources.append(source.index); });
    for (std::uint32_t i = 0; i < node.output_count; ++i) {
      results.append(py::make_tuple(node.output(i).index,
                                    to_python(graph[node.output(i)], graph.symbols.get())));
    }
    nodes.append(py::make_tuple(operator_of(node.op).name,
                                node.op == Op::Input ? *names[node.first_output] : node.label,
                                sources, results, node.constant ? node.constant->size() : 0));
  }
  py::dict outputs;
  for (const Port& port : named->outputs.list())
    outputs[py::str(port.name)] = graph.outputs[port.position].index;
  return py::make_tuple(nodes, outputs);
}

py::dict compute_shapes(const CompiledGraph& self, py::handle input_shapes) {
  return calling("computeShapes", [&] {
    const auto executable = self.executable();
    CallSizes sizes(self);
    for (const auto& [name, shape] : to_dict(input_shapes, "inputShapes")) {
      // Converting runs Python, which may change the dict.
      const std::string input(to_text(name, "a name"));
      sizes.give_shape(input, to_given(py::reinterpret_borrow<py::object>(shape)));
    }
    const auto sized = sizes.settle(*executable, false);
    py::dict shapes;
    for (const Port& port : self.outputs().list())
      shapes[py::str(port.name)] = to_python(sized->outputs()[port.position])[1];
    return shapes;
  });
}

py::bytes to_bytes(const CompiledGraph& self) {
  const py::object stream = py::module_::import("io").attr("BytesIO")();
  const auto write = [&](Bytes bytes) {
    stream.attr("write")(py::memoryview::from_memory(bytes.data(), std::ssize(bytes)));
  };
  // Only our own loader reads a pickle.
  write_graph_file(*self.source(), write, kMostLoadedHeaderBytes);
  return stream.attr("getvalue")();
}

}  // namespace

void bind_graph(py::module_& module) {
  py::class_<CompiledGraph, std::shared_ptr<CompiledGraph>>(module, "Graph")
      .def_property_readonly(
          "inputs", [](const CompiledGraph& self) { return describe_ports(self.inputs()); })
      .def_property_readonly(
          "outputs", [](const CompiledGraph& self) { return describe_ports(self.outputs()); })
      .def_property_readonly("cache_hit", &CompiledGraph::cache_hit)
      .def_property_readonly("engine", &CompiledGraph::engine)
      .def_property_readonly("unneeded_inputs",
                             [](const CompiledGraph& self) {
                               py::list names;
                               for (const std::string& name : self.inputs().unneeded())
                                 names.append(name);
                               return names;
                             })
      .def("compute_shapes", compute_shapes)
      .def("nodes", describe_nodes)
      .def("to_bytes", to_bytes)
      .def("save",
           [](const CompiledGraph& self, const std::string& path) {
             calling("save", [&] { unlocked([&] { self.save(path); }); });
           })
      .def("destroy", [](CompiledGraph& self) { unlocked([&] { self.destroy(); }); });
}

}  // namespace webnn::python
