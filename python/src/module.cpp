#include <pybind11/stl.h>

#include "base/files.h"
#include "base/process.h"
#include "convert.h"
#include "openvino/engine.h"
#include "runtime/support_limits.h"

namespace py = pybind11;
using namespace webnn;

PYBIND11_MODULE(_native, module) {
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& error) {
      const py::object exception = python::to_exception(error);
      py::set_error(py::type::handle_of(exception), exception);
    }
  });

  python::bind_graph(module);
  python::bind_context(module);
  python::bind_state(module);
  python::bind_builder(module);
  module.def("support_limits_json", support_limits_json);
  module.def("openvino_version", openvino::version);
  module.def("devices", [] {
    py::list found;
    for (const openvino::Device& device : openvino::devices())
      found.append(py::make_tuple(device.name, device.description, device.capabilities));
    return found;
  });
  module.def("write_atomically", [](const std::string& path, const py::function& write) {
    write_atomically(path, false, [&](int descriptor) { write(descriptor); });
  });
  module.def("prepare_exit", [] { python::unlocked(process::prepare_exit); });
}
