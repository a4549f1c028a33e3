#include "convert.h"

namespace webnn::node {
namespace {

Context& context_of(const Info& info) { return Handle::of(info[0]).get<Context>(); }
Tensor& tensor_of(const Napi::Value& value) { return Handle::of(value).get<Tensor>(); }

Napi::Value wrap(Napi::Env env, const std::shared_ptr<Tensor>& tensor) {
  return Handle::wrap(env, tensor, tensor->descriptor().bytes());
}

Context::NamedTensors to_tensors(const Napi::Value& names, const Napi::Value& handles) {
  Context::NamedTensors tensors;
  for_each_named(names, handles, [&](std::string name, const Napi::Value& handle) {
    tensors.emplace_back(std::move(name), Handle::of(handle).share<Tensor>());
  });
  return tensors;
}

// Arguments: the context, the tensor, the array to read into, and the caller's buffer, if any.
void* reading_room(const Info& info) {
  const Tensor& tensor = tensor_of(info[1]);
  context_of(info).readable(tensor);
  const auto subject = [] { return "the buffer"; };
  if (!info[3].IsUndefined()) data_of(info[3], tensor.descriptor(), subject);
  return data_of(info[2], tensor.descriptor(), subject);
}

Napi::Value read_tensor(const Info& info) {
  void* into = reading_room(info);
  const bool is_over =
      Environment::of(info.Env())
          .start(info[4].As<Napi::Function>(), [&](const Environment::Report& report) {
            return !context_of(info).read_tensor(tensor_of(info[1]), into,
                                                 [report](const std::optional<Error>& error) {
                                                   report(prefixed("readTensor", error), {});
                                                 });
          });
  return Napi::Boolean::New(info.Env(), is_over);
}

}  // namespace

void define_tensors(Napi::Object exports) {
  define(exports, "createTensor", "createTensor", [](const Info& info) {
    context_of(info).require_alive();
    const Descriptor descriptor = to_descriptor(to_given(info[1]), to_given(info[2]));
    return wrap(info.Env(), context_of(info).create_tensor(
                                descriptor, {info[3].ToBoolean(), info[4].ToBoolean()}));
  });
  define(exports, "createConstantTensor", "createConstantTensor", [](const Info& info) {
    context_of(info).require_alive();
    const Descriptor descriptor = to_descriptor(to_given(info[1]), to_given(info[2]));
    return wrap(info.Env(), context_of(info).create_constant_tensor(
                                descriptor, [&] { return to_constant(info[3], descriptor); }));
  });
  define(exports, "writeTensor", "writeTensor", [](const Info& info) {
    const Tensor& tensor = tensor_of(info[1]);
    context_of(info).writable(tensor);
    context_of(info).write_tensor(tensor,
                                  data_of(info[2], tensor.descriptor(), [] { return "the data"; }));
    return Napi::Value();
  });
  define(exports, "dispatch", "dispatch", [](const Info& info) {
    context_of(info).dispatch(Handle::of(info[1]).get<CompiledGraph>(),
                              to_tensors(info[2], info[3]), to_tensors(info[4], info[5]));
    return Napi::Value();
  });
  define(exports, "readTensor", "readTensor", read_tensor);
  define(exports, "readTensorSync", "readTensor", [](const Info& info) {
    context_of(info).read_tensor_sync(tensor_of(info[1]), reading_room(info));
    return Napi::Value();
  });
  define(exports, "requireTensor", "readTensor", [](const Info& info) {
    tensor_of(info[0]).require_still_there();
    return Napi::Value();
  });
  define(exports, "destroyTensor", "destroy", [](const Info& info) {
    tensor_of(info[0]).destroy();
    Handle::of(info[0]).weigh(info[0], 0);
    return Napi::Value();
  });
}

}  // namespace webnn::node
