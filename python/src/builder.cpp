#include <pybind11/stl.h>

#include "convert.h"
#include "runtime/context_builder.h"
#include "runtime/file_constants.h"

namespace webnn::python {
namespace {

Bytes bytes_of(const py::buffer_info& buffer) {
  return {static_cast<const std::byte*>(buffer.ptr),
          static_cast<std::size_t>(buffer.size * buffer.itemsize)};
}

py::list add(ContextBuilder& self, std::string_view name, py::handle label,
             const py::tuple& values) {
  const std::string label_text(calling(name, [&] { return to_text(label, "label"); }));
  return calling(call_name(name, label_text), [&] {
    std::vector<Given> given;
    given.reserve(values.size());
    for (const py::handle value : values) given.push_back(to_given(value));
    py::list operands;
    for (const NewOperand& operand : self.open().add(name, given, label_text))
      operands.append(to_python(operand));
    return operands;
  });
}

py::tuple constant(ContextBuilder& self, py::handle value, py::handle type, py::handle shape) {
  return calling("constant", [&] {
    self.open();
    const Descriptor descriptor = to_descriptor(to_given(type), to_given(shape));
    const SharedConstant data = py::isinstance<FileConstant>(value)
                                    ? value.cast<const FileConstant&>().as(descriptor)
                                    : to_constant(value, descriptor);
    return to_python(self.open().constant(descriptor, data));
  });
}

NamedGraph finish(ContextBuilder& self, py::handle outputs) {
  Builder::NamedOperands named;
  for (const auto& [name, operand] : to_dict(outputs, "outputs"))
    named.emplace_back(to_text(name, "a name"), to_given(operand));
  return self.open().finish(named);
}

Ticket build(ContextBuilder& self, py::handle outputs, py::object done) {
  return calling("build", [&] {
    return self.context().build(
        finish(self, outputs), [callback = Callback(std::move(done), {})](
                                   const std::optional<Error>& error, const auto& graph) {
          callback(prefixed("build", error), [&] { return py::cast(graph); });
        });
  });
}

}  // namespace

void bind_builder(py::module_& module) {
  module.def("checksum",
             [](const py::buffer& data) { return checksum_of(bytes_of(data.request())); });

  py::class_<FileConstant>(module, "FileConstant")
      .def_readonly("checksum", &FileConstant::checksum);
  module.def("read_constants", [](int file, const Integers& bounds) {
    return unlocked([&] { return read_constants(file, bounds); });
  });
  module.def("read_constants", [](const py::buffer& file, const Integers& bounds) {
    const py::buffer_info held = file.request();
    return unlocked([&] { return read_constants(bytes_of(held), bounds); });
  });

  py::class_<ContextBuilder>(module, "Builder")
      .def(py::init([](const std::shared_ptr<Context>& context) {
        return calling("MLGraphBuilder", [&] { return std::make_unique<ContextBuilder>(context); });
      }))
      .def("input",
           [](ContextBuilder& self, py::handle name, py::handle type, py::handle shape) {
             return calling("input", [&] {
               const Given given_type = to_given(type);
               const Given given_shape = to_given(shape);
               return to_python(self.open().input(std::string(to_text(name, "the name")),
                                                  given_type, given_shape));
             });
           })
      .def("constant", constant)
      .def("scalar",
           [](ContextBuilder& self, py::handle type, py::handle value) {
             const Given number = to_given(value);
             return calling("constant",
                            [&] { return to_python(self.open().scalar(to_given(type), number)); });
           })
      .def("tensor",
           [](ContextBuilder& self, const Tensor& tensor) {
             return calling("constant", [&] { return to_python(self.constant(tensor)); });
           })
      .def("add", add)
      .def("build", build)
      .def("build_sync", [](ContextBuilder& self, py::handle outputs) {
        return calling("build", [&] {
          NamedGraph named = finish(self, outputs);
          return unlocked([&] { return self.context().build_sync(std::move(named)); });
        });
      });
}

}  // namespace webnn::python
