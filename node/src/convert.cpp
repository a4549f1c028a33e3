#include "convert.h"

#include <cmath>

#include "graph/symbols.h"

namespace webnn::node {
namespace {

Number from_bigint(Napi::BigInt value) {
  bool lossless = false;
  if (const std::int64_t small = value.Int64Value(&lossless); lossless) return small;
  if (const std::uint64_t large = value.Uint64Value(&lossless); lossless) return large;
  // The package turns what is larger into a number.
  return HUGE_VAL;
}

struct ViewType {
  std::string_view name;
  std::size_t element_bytes;
};

}  // namespace

Given to_given(const Napi::Value& value) {
  switch (value.Type()) {
    case napi_undefined:
      return {};
    case napi_boolean:
      return {value.As<Napi::Boolean>().Value()};
    case napi_number:
      return {Number{value.As<Napi::Number>().DoubleValue()}};
    case napi_bigint:
      return {from_bigint(value.As<Napi::BigInt>())};
    case napi_string:
      return {to_text(value)};
    default:
      break;
  }
  if (value.IsArray()) return {to_givens(value)};
  const auto object = value.As<Napi::Object>();
  if (const Napi::Value id = object.Get("operand"); id.IsNumber()) {
    return {OperandId{static_cast<std::uint64_t>(id.As<Napi::Number>().Int64Value())}};
  }
  return {Given::Other{to_text(object.Get("other"))}};
}

std::vector<Given> to_givens(const Napi::Value& list) {
  const auto array = list.As<Napi::Array>();
  std::vector<Given> items(array.Length());
  for (std::uint32_t i = 0; i < items.size(); ++i) items[i] = to_given(array.Get(i));
  return items;
}

std::string to_text(const Napi::Value& value) { return value.As<Napi::String>().Utf8Value(); }

Napi::String to_js(Napi::Env env, std::string_view text) {
  return Napi::String::New(env, text.empty() ? "" : text.data(), text.size());
}

Napi::Array to_js(Napi::Env env, const Descriptor& descriptor, const Symbols* symbols) {
  auto shape = Napi::Array::New(env, descriptor.shape.size());
  for (std::uint32_t i = 0; i < descriptor.shape.size(); ++i) {
    const std::int64_t size = descriptor.shape[i];
    if (is_symbol(size)) {
      shape[i] = to_js(env, std::string_view(symbols->name_of(size)));
    } else {
      shape[i] = static_cast<double>(size);
    }
  }
  auto fields = Napi::Array::New(env);
  fields[0U] = to_js(env, name_of(descriptor.type));
  fields[1U] = shape;
  return fields;
}

Napi::Array to_js(Napi::Env env, const SizedGraph& sized, const Ports& outputs) {
  auto shapes = Napi::Array::New(env, outputs.size());
  for (std::uint32_t i = 0; const Port& port : outputs.list())
    shapes[i++] = to_js(env, sized.outputs()[port.position]).Get(1U);
  return shapes;
}

Napi::Array to_js(Napi::Env env, const NewOperand& operand) {
  Napi::Array fields = to_js(env, operand.descriptor, operand.symbols);
  fields[2U] = static_cast<double>(operand.id.value);
  return fields;
}

Napi::Array to_js(Napi::Env env, const Error& error) {
  auto fields = Napi::Array::New(env);
  fields[0U] = to_js(env, error.name());
  fields[1U] = to_js(env, std::string_view(error.what()));
  fields[2U] = error.system_code();
  return fields;
}

View view_of(const Napi::Value& view, DataType type,
             const std::function<void(std::string_view)>& reject) {
  // In the order of napi_typedarray_type. A Uint16Array may hold the bits of float16.
  static constexpr std::array<ViewType, 12> kViews{{{"int8", 1},
                                                    {"uint8", 1},
                                                    {"uint8", 1},
                                                    {"int16", 2},
                                                    {"float16", 2},
                                                    {"int32", 4},
                                                    {"uint32", 4},
                                                    {"float32", 4},
                                                    {"float64", 8},
                                                    {"int64", 8},
                                                    {"uint64", 8},
                                                    {"float16", 2}}};
  napi_typedarray_type kind{};
  std::size_t length = 0;
  void* data = nullptr;
  if (napi_get_typedarray_info(view.Env(), view, &kind, &length, &data, nullptr, nullptr) !=
      napi_ok)
    reject(text(to_text(view.As<Napi::Object>().Get("other")), ", not a buffer or typed array"));
  const ViewType& found = kViews.at(kind);
  const bool has_own_type = found.name == name_of(type);
  if (!has_own_type && found.element_bytes > 1) reject(found.name);
  // An empty array may have no memory, which the core would take for a missing one.
  static std::byte nothing;
  return {length > 0 ? data : &nothing, length * found.element_bytes, has_own_type};
}

void* data_of(const Napi::Value& view, const Descriptor& descriptor,
              const std::function<std::string()>& subject) {
  const auto [data, bytes, has_own_type] =
      view_of(view, descriptor.type,
              [&](std::string_view found) { reject_type(subject(), descriptor, found); });
  if (bytes == descriptor.bytes()) return data;
  if (bytes == 0) reject_type(subject(), descriptor, "an empty or detached buffer");
  if (has_own_type) reject_count(subject(), descriptor, 8 * bytes / bits_of(descriptor.type));
  reject_bytes(subject(), descriptor, bytes);
}

SharedConstant to_constant(const Napi::Value& view, const Descriptor& descriptor) {
  const void* data = data_of(view, descriptor, [] { return "the data"; });
  return copy_constant({static_cast<const std::byte*>(data), descriptor.bytes()});
}

void define(Napi::Object exports, const char* name, std::string_view method, Function function) {
  const auto guarded = [method, function](const Info& info) {
    try {
      return function(info);
    } catch (const Napi::Error&) {
      throw;
    } catch (const std::exception&) {
      const Error error = Error::from(std::current_exception());
      const auto make_error = info.This().As<Napi::Object>().Get("makeError").As<Napi::Function>();
      const Napi::Array failure =
          to_js(info.Env(), method.empty() ? error : *prefixed(method, error));
      throw Napi::Error(info.Env(), make_error.Call({failure}));
    }
  };
  exports[name] = Napi::Function::New(exports.Env(), guarded, name);
}

}  // namespace webnn::node
