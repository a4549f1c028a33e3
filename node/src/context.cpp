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
void set_pointers(ByPosition<Pointer>& pointers, const Ports& ports,
                  const std::vector<Descriptor>& sized, const Napi::Value& names,
                  const Napi::Value& views) {
  for_each_named(names, views, [&](const std::string& name, const Napi::Value& view) {
    if (const Port* port = pointers.find_needed(name))
      pointers[*port] = data_of(view, sized[port->position], [&] { return ports.subject(*port); });
  });
}

// Arguments: the context, the graph, and the inputs' names, views and shapes. Any shape may be
// missing, and for a graph of fixed sizes the whole list.
Computation sized_computation(const Info& info) {
  Computation computation(Handle::of(info[0]).get<Context>(),
                          Handle::of(info[1]).share<CompiledGraph>());
  if (info[4].IsUndefined()) return computation;
  const Ports& ports = computation.graph().inputs();
  CallSizes sizes(computation.graph());
  std::uint32_t i = 0;
  for_each_named(info[2], info[3], [&](const std::string& name, const Napi::Value& view) {
    const Napi::Value shape = info[4].As<Napi::Array>().Get(i++);
    if (ports.unneeded().contains(name)) return;
    if (!shape.IsUndefined()) return sizes.give_shape(name, to_given(shape));
    const Port& port = ports.find(name, i - 1);
    const auto reject = [&](std::string_view found) { ports.reject(port, found); };
    sizes.give_bytes(port, view_of(view, port.descriptor.type, reject).bytes);
  });
  computation.settle(sizes);
  return computation;
}

// After those arguments: the array to write each output to, and the names and views of the outputs
// that the caller gave, if any.
Computation prepare(const Info& info) {
  Computation computation = sized_computation(info);
  const Ports& outputs = computation.graph().outputs();
  set_pointers(computation.inputs, computation.graph().inputs(), computation.sized().inputs(),
               info[2], info[3]);
  computation.inputs.require_all();
  if (!info[6].IsUndefined()) {
    set_pointers(computation.outputs, outputs, computation.sized().outputs(), info[6], info[7]);
    computation.require_separate_outputs();
  }
  for (std::uint32_t i = 0; const Port& port : outputs.list()) {
    computation.outputs[port] =
        data_of(info[5].As<Napi::Array>().Get(i++), computation.output(port),
                [&] { return outputs.subject(port); });
  }
  return computation;
}

Napi::Value compute(const Info& info) {
  Computation computation = prepare(info);
  const bool is_over =
      Environment::of(info.Env())
          .start(info[8].As<Napi::Function>(), [&](const Environment::Report& report) {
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
  define(exports, "outputShapes", "compute", [](const Info& info) -> Napi::Value {
    const Computation computation = sized_computation(info);
    return to_js(info.Env(), computation.sized(), computation.graph().outputs());
  });
  define(exports, "compute", "compute", compute);
  define(exports, "computeSync", "compute", [](const Info& info) {
    prepare(info).run();
    return Napi::Value();
  });
}

}  // namespace webnn::node
