#include "convert.h"
#include "runtime/context_builder.h"
#include "runtime/files.h"

namespace webnn::python {
namespace {

// The bytes of a constant that was read from a file.
struct LoadedConstant {
  SharedConstant data;
  std::uint32_t checksum;

  explicit LoadedConstant(Buffer buffer)
      : data(std::make_shared<ConstantData>(std::move(buffer))),
        checksum(checksum_of(data->buffer.bytes())) {}
};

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
    SharedConstant data;
    if (py::isinstance<LoadedConstant>(value)) {
      data = value.cast<const LoadedConstant&>().data;
      if (data->buffer.size() != descriptor.bytes())
        reject_bytes("the data", descriptor, data->buffer.size());
    } else {
      data = to_constant(value, descriptor);
    }
    return to_python(self.open().constant(descriptor, std::move(data)));
  });
}

NamedGraph finish(ContextBuilder& self, py::handle outputs) {
  Builder::NamedOperands named;
  for (const auto& [name, operand] : to_dict(outputs, "outputs"))
    named.emplace_back(to_text(name, "a name"), to_given(operand));
  return self.open().finish(named);
}

void build(ContextBuilder& self, py::handle outputs, py::object done) {
  calling("build", [&] {
    self.context().build(finish(self, outputs),
                         [callback = Callback(std::move(done), {})](
                             const std::optional<Error>& error, const auto& graph) {
                           callback(prefixed("build", error), [&] { return py::cast(graph); });
                         });
  });
}

}  // namespace

void bind_builder(py::module_& module) {
  module.def("checksum",
             [](const py::buffer& data) { return checksum_of(bytes_of(data.request())); });

  py::class_<LoadedConstant>(module, "LoadedConstant")
      .def(py::init([](const py::buffer& data) {
        return LoadedConstant(Buffer::copy_of(bytes_of(data.request())));
      }))
      .def(py::init([](int file, std::size_t offset, std::size_t size) {
        return unlocked([&] {
          Buffer buffer(size);
          read_at(file, offset, {buffer.data(), size});
          return LoadedConstant(std::move(buffer));
        });
      }))
      .def_readonly("checksum", &LoadedConstant::checksum);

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
