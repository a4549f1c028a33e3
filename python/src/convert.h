#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include "graph/builder.h"
#include "runtime/call_sizes.h"
#include "runtime/task_queue.h"

// Between Python's values and the core's.
namespace webnn::python {

namespace py = pybind11;

Given to_given(py::handle value);
// Valid for as long as `value` is.
std::string_view to_text(py::handle value, std::string_view name);
// A dict, or a copy of another mapping.
py::dict to_dict(py::handle mapping, std::string_view name);
py::tuple to_python(const Descriptor& descriptor, const Symbols* symbols = nullptr);
py::tuple to_python(const NewOperand& operand);
py::object to_exception(const Error& error);

// An array that the core can write a tensor into: 4-bit data is packed.
py::array new_array(const Descriptor& descriptor);
// Likewise, around what the core has written.
py::array array_of(void* data, const Descriptor& descriptor, const py::capsule& owner);
// As `compute_sync` gives an output: that of a 4-bit one is its bytes, paired with its shape.
py::object to_result(py::array array, const Descriptor& descriptor);
// Whether the core can use the array's memory as it is.
bool is_exact(py::handle value, const Descriptor& descriptor);
// `value`, or a copy of it that is_exact(). Throws a TypeError if that would change a number.
py::array to_exact(py::handle value, const Descriptor& descriptor,
                   const std::function<std::string()>& subject);
// Likewise for an input of an open graph, whose shape `sizes` is given.
py::array to_exact(py::handle value, const Ports& ports, const Port& port, CallSizes& sizes);
SharedConstant to_constant(py::handle value, const Descriptor& descriptor);
// Throws a TypeError unless results can be copied to `value`.
void require_fillable(py::handle value, const Descriptor& descriptor, const std::string& subject);

// Calls `callback(exception or None, result)` with the GIL, from any thread. It keeps `result`
// alive until then, and may be dropped uncalled.
class Callback {
 public:
  Callback(py::object callback, py::object result);
  void operator()(const std::optional<Error>& error,
                  const std::function<py::object()>& make_result = {}) const;

 private:
  struct Objects;
  std::shared_ptr<Objects> objects_;
};

template <class Function>
auto calling(std::string_view method, const Function& function) {
  try {
    return function();
  } catch (const py::error_already_set&) {
    throw;
  } catch (const std::exception&) {
    rethrow_within(method);
  }
}

// Waits for `function` without the GIL.
template <class Function>
auto unlocked(const Function& function) {
  const py::gil_scoped_release released;
  return function();
}

void bind_builder(py::module_& module);
void bind_context(py::module_& module);
void bind_state(py::module_& module);
void bind_graph(py::module_& module);

}  // namespace webnn::python
