#include "base/process.h"
#include "convert.h"

namespace webnn::node {
namespace {

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  // A test runner may load the addon afresh on one thread, and then the first state serves.
  if (env.GetInstanceData<Environment>() == nullptr) env.SetInstanceData(new Environment(env));
  define(exports, "awaitReports", "", [](const Info& info) {
    Environment::of(info.Env()).await_reports();
    return Napi::Value();
  });
  exports["prepareExit"] = Napi::Function::New(env, [](const Info&) { process::prepare_exit(); });
  define_context(exports);
  define_builder(exports);
  define_state(exports);
  define_tensors(exports);
  return exports;
}

}  // namespace

NODE_API_MODULE(webnn, initialise)

}  // namespace webnn::node
