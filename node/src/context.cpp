#include "convert.h"
#include "runtime/support_limits.h"

namespace webnn::node {
namespace {

Napi::Value create_context(const Info& info) {
  const auto context = std::make_shared<Context>(ContextOptions::from(to_givens(info[0])));
  Environment::of(info.Env()).watch(context);
  return Handle::wrap(info.Env(), context);
}

template <class Pointer>
void bind(ByPosition<Pointer>& pointers, const Ports& ports, const Napi::Value& names,
          const Napi::Value& views) {
  for_each_named(names, views, [&](const std::string& name, const Napi::Value& view) {
    if (const Port* port = pointers.find_needed(name))
      pointers[*port] = data_of(view, port->descriptor, [&] { return ports.subject(*port); });
  });
}

// Arguments: the context, the graph, the inputs' names and views, the array to write each output
// to, and the names and views of the outputs that the caller gave, if any.
Computation prepare(const Info& info) {
  Computation computation(Handle::of(info[0]).get<Context>(),
                          Handle::of(info[1]).share<CompiledGraph>());
  const Ports& outputs = computation.graph().outputs();
  bind(computation.inputs, computation.graph().inputs(), info[2], info[3]);
  computation.inputs.require_all();
  if (!info[5].IsUndefined()) {
    bind(computation.outputs, outputs, info[5], info[6]);
    computation.require_separate_outputs();
  }
  for (std::uint32_t i = 0; const Port& port : outputs.list()) {
    computation.outputs[port] = data_of(info[4].As<Napi::Array>().Get(i++), port.descriptor,
                                        [&] { return outputs.subject(port); });
  }
  return computation;
}

Napi::Value compute(const Info& info) {
  Computation computation = prepare(info);
  const bool is_over =
      Environment::of(info.Env())
          .start(info[7].As<Napi::Function>(), [&](const Environment::Report& report) {
            return !Handle::of(info[0]).get<Context>().compute(
                std::move(computation), [report](const std::optional<Error>& error) {
                  report(prefixed("compute", error), {});
                });
          });
  return Napi::Boolean::New(info.Env(), is_over);
}

}  // namespace

void define_context(Napi::Object exports) {
  exports["lostMessage"] = to_js(exports.Env(), kLostMessage);
  define(exports, "createContext", "createContext", create_context);
  define(exports, "destroyContext", "destroy", [](const Info& info) {
    Handle::of(info[0]).get<Context>().destroy();
    return Napi::Value();
  });
  define(exports, "supportLimitsJson", "",
         [](const Info& info) -> Napi::Value { return to_js(info.Env(), support_limits_json()); });
  define(exports, "compute", "compute", compute);
  define(exports, "computeSync", "compute", [](const Info& info) {
    prepare(info).run();
    return Napi::Value();
  });
}

}  // namespace webnn::node
