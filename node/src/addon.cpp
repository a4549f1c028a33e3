#include "base/process.h"
#include "convert.h"

namespace webnn::node {
namespace {

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  define(exports, "connect", "", [](const Info& info) {
    // A test runner may load the package afresh on one thread, and then the first state serves.
    if (info.Env().GetInstanceData<Environment>() == nullptr) {
      info.Env().SetInstanceData(new Environment(info.Env(), info[0].As<Napi::Function>()));
    }
    return Napi::Value();
  });
  exports["prepareExit"] = Napi::Function::New(env, [](const Info&) { process::prepare_exit(); });
  define_context(exports);
  define_builder(exports);
  define_tensors(exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(webnn, initialise)

}  // namespace webnn::node
