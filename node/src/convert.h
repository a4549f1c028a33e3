#pragma once

#include <napi.h>

#include "environment.h"
#include "graph/builder.h"
#include "handle.h"
#include "runtime/sized_graph.h"

// Between the core's values and JavaScript's, which the package has put through WebIDL already.
namespace webnn::node {

using Info = Napi::CallbackInfo;

Given to_given(const Napi::Value& value);
std::vector<Given> to_givens(const Napi::Value& list);
std::string to_text(const Napi::Value& value);
Napi::String to_js(Napi::Env env, std::string_view text);
// [dataType, shape]
Napi::Array to_js(Napi::Env env, const Descriptor& descriptor, const Symbols* symbols = nullptr);
// The outputs' shapes, in the order of their ports.
Napi::Array to_js(Napi::Env env, const SizedGraph& sized, const Ports& outputs);
// [dataType, shape, id]
Napi::Array to_js(Napi::Env env, const NewOperand& operand);
// [name, message, errno]
Napi::Array to_js(Napi::Env env, const Error& error);

struct View {
  void* data;
  std::size_t bytes;
  // Otherwise it is an array of bytes.
  bool has_own_type;
};
// A typed array that can hold elements of `type`. reject(found) throws.
View view_of(const Napi::Value& view, DataType type,
             const std::function<void(std::string_view)>& reject);
// The memory of a typed array that holds exactly such a tensor. Throws a TypeError about subject().
void* data_of(const Napi::Value& view, const Descriptor& descriptor,
              const std::function<std::string()>& subject);
SharedConstant to_constant(const Napi::Value& view, const Descriptor& descriptor);

// Calls visit(name, value) for two arrays of equal length.
template <class Visit>
void for_each_named(const Napi::Value& names, const Napi::Value& values, const Visit& visit) {
  const auto keys = names.As<Napi::Array>();
  for (std::uint32_t i = 0, count = keys.Length(); i < count; ++i)
    visit(to_text(keys.Get(i)), values.As<Napi::Array>().Get(i));
}

// Exports a function whose errors name `method`, unless that is empty. Its receiver's
// `makeError` makes them, since several realms may share the addon.
using Function = Napi::Value (*)(const Info&);
void define(Napi::Object exports, const char* name, std::string_view method, Function function);

void define_builder(Napi::Object exports);
void define_context(Napi::Object exports);
void define_state(Napi::Object exports);
void define_tensors(Napi::Object exports);

}  // namespace webnn::node
