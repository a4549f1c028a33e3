#include "convert.h"

#include <algorithm>

#include "graph/symbols.h"

namespace webnn::python {
namespace {

py::handle dtype_of(DataType type) {
  PYBIND11_CONSTINIT static py::gil_safe_call_once_and_store<py::tuple> dtypes;
  const py::tuple& all =
      dtypes
          .call_once_and_store_result([] {
            py::list list;
            for (std::size_t i = 0; i < kDataTypeNames.size(); ++i) {
              list.append(py::dtype(std::string(name_of(unpacked(static_cast<DataType>(i))))));
            }
            return py::tuple(list);
          })
          .get_stored();
  return PyTuple_GET_ITEM(all.ptr(), static_cast<py::ssize_t>(type));
}

bool has_dtype(const py::array& array, DataType type) {
  return py::detail::npy_api::get().PyArray_EquivTypes_(array.dtype().ptr(), dtype_of(type).ptr());
}

std::span<const py::ssize_t> shape_of(const py::array& array) {
  return {array.shape(), static_cast<std::size_t>(array.ndim())};
}

void require_shape(const py::array& array, const Descriptor& descriptor,
                   const std::function<std::string()>& subject) {
  const auto shape = shape_of(array);
  if (!std::ranges::equal(shape, descriptor.shape))
    reject_shape(subject(), descriptor, {shape.begin(), shape.end()});
}

// Whether the core can use the array's memory as it is, if the shape is right.
bool has_exact_elements(py::handle value, DataType type) {
  if (is_packed(type) || !py::isinstance<py::array>(value)) return false;
  const auto array = py::reinterpret_borrow<py::array>(value);
  return (array.flags() & py::array::c_style) != 0 && has_dtype(array, type);
}

// reject(found) throws. check_shape(array) does if that is wrong.
template <class Reject, class CheckShape>
py::array converted(py::handle value, DataType type, const Reject& reject,
                    const CheckShape& check_shape) {
  const py::module_ arrays = py::module_::import("webnn._arrays");
  const py::object array = arrays.attr("convert")(value, name_of(type));
  if (py::isinstance<py::str>(array)) reject(array.cast<std::string>());
  check_shape(array);
  return is_packed(type) ? arrays.attr("pack")(array) : array;
}

std::string type_name(py::handle value) {
  return text("a value of type ", Py_TYPE(value.ptr())->tp_name);
}

Number to_integer(const py::int_& value) {
  int overflow = 0;
  const std::int64_t small = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  if (overflow == 0) return small;
  if (overflow > 0 && value.attr("bit_length")().cast<int>() <= 64)
    return value.cast<std::uint64_t>();
  const double large = PyLong_AsDouble(value.ptr());
  if (PyErr_Occurred() == nullptr) return large;
  PyErr_Clear();
  return overflow * HUGE_VAL;
}

Given to_given(py::handle value, bool in_list) {
  PyObject* object = value.ptr();
  if (value.is_none()) return {};
  if (PyBool_Check(object)) return {object == Py_True};
  if (PyLong_Check(object)) return {to_integer(py::reinterpret_borrow<py::int_>(value))};
  if (PyFloat_Check(object)) return {Number{PyFloat_AsDouble(object)}};
  if (PyUnicode_Check(object)) return {std::string(to_text(value, "a string"))};
  if (!PyList_Check(object) && !PyTuple_Check(object)) {
    if (const auto id = py::getattr(value, "_operand_id", py::none()); !id.is_none())
      return {OperandId{id.cast<std::uint64_t>()}};
    // NumPy's scalars and arrays.
    if (!PyType_Check(object) && py::hasattr(value, "tolist") &&
        py::len(py::getattr(value, "shape", py::tuple())) <= 1) {
      const py::object plain = value.attr("tolist")();
      if (!py::hasattr(plain, "tolist")) return to_given(plain, in_list);
    }
  }
  if (in_list || PySequence_Check(object) == 0 || PyBytes_Check(object))
    return {Given::Other{type_name(value)}};
  Given::List items;
  for (const py::handle item : py::tuple(py::reinterpret_borrow<py::object>(value)))
    items.push_back(to_given(item, true));
  return {std::move(items)};
}

}  // namespace

Given to_given(py::handle value) { return to_given(value, false); }

std::string_view to_text(py::handle value, std::string_view name) {
  if (!PyUnicode_Check(value.ptr())) reject(to_given(value), name, "a string");
  py::ssize_t size = 0;
  const char* data = PyUnicode_AsUTF8AndSize(value.ptr(), &size);
  if (data != nullptr) return {data, static_cast<std::size_t>(size)};
  PyErr_Clear();
  fail(ErrorKind::Type, name, " must be valid Unicode; found a lone surrogate");
}

py::dict to_dict(py::handle mapping, std::string_view name) {
  if (!PyDict_Check(mapping.ptr()) && !py::hasattr(mapping, "keys")) {
    fail(ErrorKind::Type, name, " must map names to values; found ", type_name(mapping));
  }
  return py::reinterpret_borrow<py::object>(mapping);
}

py::tuple to_python(const Descriptor& descriptor, const Symbols* symbols) {
  py::tuple shape(descriptor.shape.size());
  for (std::size_t i = 0; i < descriptor.shape.size(); ++i) {
    const std::int64_t size = descriptor.shape[i];
    shape[i] = is_symbol(size) ? py::cast(symbols->name_of(size)) : py::cast(size);
  }
  return py::make_tuple(name_of(descriptor.type), shape);
}

py::tuple to_python(const NewOperand& operand) {
  const py::tuple descriptor = to_python(operand.descriptor, operand.symbols);
  return py::make_tuple(operand.id.value, descriptor[0], descriptor[1]);
}

py::object to_exception(const Error& error) {
  return py::module_::import("webnn._errors")
      .attr("make_error")(error.name(), py::bytes(error.what()), error.system_code());
}

py::array new_array(const Descriptor& descriptor) {
  const bool packed = is_packed(descriptor.type);
  const auto bytes = static_cast<Py_intptr_t>(descriptor.bytes());
  const auto& api = py::detail::npy_api::get();
  // pybind11's own constructor costs several allocations more.
  PyObject* array = api.PyArray_NewFromDescr_(
      api.PyArray_Type_, dtype_of(packed ? DataType::Uint8 : descriptor.type).inc_ref().ptr(),
      packed ? 1 : static_cast<int>(descriptor.rank()), packed ? &bytes : descriptor.shape.data(),
      nullptr, nullptr, 0, nullptr);
  if (array != nullptr) return py::reinterpret_steal<py::array>(array);
  PyErr_Clear();
  fail(ErrorKind::Operation, "out of memory: cannot allocate ", bytes, " bytes");
}

py::array array_of(void* data, const Descriptor& descriptor, const py::capsule& owner) {
  const bool packed = is_packed(descriptor.type);
  return {py::reinterpret_borrow<py::dtype>(dtype_of(packed ? DataType::Uint8 : descriptor.type)),
          packed ? Shape{static_cast<std::int64_t>(descriptor.bytes())} : descriptor.shape, data,
          owner};
}

py::object to_result(py::array array, const Descriptor& descriptor) {
  if (!is_packed(descriptor.type)) return {std::move(array)};
  return py::make_tuple(array, to_python(descriptor)[1]);
}

bool is_exact(py::handle value, const Descriptor& descriptor) {
  return has_exact_elements(value, descriptor.type) &&
         std::ranges::equal(shape_of(py::reinterpret_borrow<py::array>(value)), descriptor.shape);
}

py::array to_exact(py::handle value, const Descriptor& descriptor,
                   const std::function<std::string()>& subject) {
  if (is_exact(value, descriptor)) return py::reinterpret_borrow<py::array>(value);
  return converted(
      value, descriptor.type,
      [&](const std::string& found) { reject_type(subject(), descriptor, found); },
      [&](const py::array& array) { require_shape(array, descriptor, subject); });
}

py::array to_exact(py::handle value, const Ports& ports, const Port& port, CallSizes& sizes) {
  const auto give_shape = [&](const py::array& array) { sizes.give_shape(port, shape_of(array)); };
  if (!has_exact_elements(value, port.descriptor.type)) {
    return converted(
        value, port.descriptor.type, [&](const std::string& found) { ports.reject(port, found); },
        give_shape);
  }
  auto array = py::reinterpret_borrow<py::array>(value);
  give_shape(array);
  return array;
}

SharedConstant to_constant(py::handle value, const Descriptor& descriptor) {
  const py::array array = to_exact(value, descriptor, [] { return "the data"; });
  const Bytes bytes(static_cast<const std::byte*>(array.data()), descriptor.bytes());
  return unlocked([&] { return copy_constant(bytes); });
}

void require_fillable(py::handle value, const Descriptor& descriptor, const std::string& subject) {
  if (!py::isinstance<py::array>(value)) reject_type(subject, descriptor, type_name(value));
  const auto array = py::reinterpret_borrow<py::array>(value);
  const py::dtype dtype = array.dtype();
  if (dtype.normalized_num() !=
      py::reinterpret_borrow<py::dtype>(dtype_of(descriptor.type)).normalized_num()) {
    reject_type(subject, descriptor, dtype.attr("name").cast<std::string>());
  }
  require_shape(array, descriptor, [&] { return subject; });
  require(array.writeable(), subject, " must be writable; found a read-only array");
}

struct Callback::Objects {
  py::object callback;
  py::object result;
};

Callback::Callback(py::object callback, py::object result)
    : objects_(new Objects{std::move(callback), std::move(result)}, [](Objects* objects) {
        // After a call nothing is left that needs the GIL.
        std::optional<py::gil_scoped_acquire> held;
        if (objects->callback) held.emplace();
        delete objects;
      }) {}

void Callback::operator()(const std::optional<Error>& error,
                          const std::function<py::object()>& make_result) const {
  const py::gil_scoped_acquire held;
  const Objects objects = std::move(*objects_);
  try {
    if (error) {
      objects.callback(to_exception(*error), py::none());
    } else {
      objects.callback(py::none(), make_result ? make_result() : objects.result);
    }
  } catch (py::error_already_set& unraisable) {
    unraisable.discard_as_unraisable("handing over a WebNN result");
  }
}

}  // namespace webnn::python
