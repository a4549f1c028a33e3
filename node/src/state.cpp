#include <cstring>

#include "convert.h"

namespace webnn::node {
namespace {

Bytes bytes_of(const Napi::Value& view, const Ports& ports, const Port& port) {
  const View found = view_of(view, port.descriptor.type,
                             [&](std::string_view other) { ports.reject(port, other); });
  return {static_cast<const std::byte*>(found.data), found.bytes};
}

// Arguments: the state, the context, the graph; the inputs' names, views and shapes, of which any
// may be missing; and the names and views of the outputs that the caller gave.
std::shared_ptr<StateCall> call_of(const Info& info) {
  const auto& graph = Handle::of(info[2]).get<CompiledGraph>();
  auto call = std::make_shared<StateCall>(Handle::of(info[1]).get<Context>(), graph,
                                          Handle::of(info[0]).get<State>().pairing());
  std::uint32_t i = 0;
  for_each_named(info[3], info[4], [&](const std::string& name, const Napi::Value& view) {
    const Napi::Value shape = info[5].As<Napi::Array>().Get(i++);
    const Port* port = call->find_input(name);
    if (port == nullptr) return;
    const Bytes data = bytes_of(view, graph.inputs(), *port);
    call->set_input(*port, data);
    shape.IsUndefined() ? call->sizes.give_bytes(*port, data.size())
                        : call->sizes.give_shape(name, to_given(shape));
  });
  for_each_named(info[6], info[7], [&](const std::string& name, const Napi::Value& view) {
    const Port& port = call->find_output(name);
    call->expect(port, bytes_of(view, graph.outputs(), port).size());
  });
  return call;
}

// make_result(name, [dataType, shape]) gives the view to write to.
void* place_in(const Napi::Function& make_result, const Port& port, const Descriptor& output) {
  const Napi::Env env = make_result.Env();
  return data_of(make_result.Call({to_js(env, std::string_view(port.name)), to_js(env, output)}),
                 output, [] { return "a result"; });
}

void weigh(const Napi::Value& state) {
  Handle::of(state).weigh(state, Handle::of(state).get<State>().bytes());
}

// After those arguments: make_result.
Napi::Value compute_sync(const Info& info) {
  const auto call = call_of(info);
  // JavaScript's own exception would not pass through the core whole.
  std::optional<Napi::Error> thrown;
  call->place = [&](const Port& port, const Descriptor& output) {
    try {
      return place_in(info[8].As<Napi::Function>(), port, output);
    } catch (const Napi::Error& error) {
      thrown = error;
      throw;
    }
  };
  const auto error = attempt([&] { Handle::of(info[0]).get<State>().compute_sync(*call); });
  if (thrown) throw Napi::Error(*thrown);
  if (error) throw Error(*error);
  weigh(info[0]);
  return {};
}

struct Started {
  std::shared_ptr<StateCall> call;
  State::Pending pending;
};

// After those arguments: a callback. What it returns is for takeResults and takeBack.
Napi::Value compute(const Info& info) {
  const auto started = std::make_shared<Started>(Started{call_of(info), {}});
  const auto begin = [&](const Environment::Report& report) {
    started->pending = Handle::of(info[0]).get<State>().compute(
        started->call,
        [report](const std::optional<Error>& error) { report(prefixed("compute", error), {}); });
    return false;
  };
  Environment::of(info.Env()).start(info[8].As<Napi::Function>(), begin);
  return Handle::wrap(info.Env(), started);
}

// Arguments: the state, what compute() returned, and make_result.
Napi::Value take_results(const Info& info) {
  const auto call = std::exchange(Handle::of(info[1]).get<Started>().call, nullptr);
  for (auto& [port, descriptor, data] : call->results) {
    std::memcpy(place_in(info[2].As<Napi::Function>(), *port, descriptor), data.data(),
                descriptor.bytes());
    call->pool->give_back(std::move(data));
  }
  weigh(info[0]);
  return {};
}

}  // namespace

void define_state(Napi::Object exports) {
  define(exports, "createState", "createState", [](const Info& info) {
    Pairing::Names names;
    for_each_named(info[2], info[3], [&](const std::string& input, const Napi::Value& output) {
      names.emplace_back(input, to_text(output));
    });
    return Handle::wrap(info.Env(), Handle::of(info[0]).get<Context>().create_state(
                                        Handle::of(info[1]).share<CompiledGraph>(), names));
  });
  define(exports, "computeSyncOnState", "compute", compute_sync);
  define(exports, "computeOnState", "compute", compute);
  define(exports, "takeResults", "compute", take_results);
  define(exports, "takeBack", "compute", [](const Info& info) {
    Handle::of(info[0]).get<Started>().pending.cancel();
    return Napi::Value();
  });
  define(exports, "copyState", "copy", [](const Info& info) {
    const auto copy = Handle::of(info[0]).get<State>().copy();
    return Handle::wrap(info.Env(), copy, copy->bytes());
  });
  define(exports, "truncateState", "truncate", [](const Info& info) {
    Handle::of(info[0]).get<State>().truncate(to_given(info[1]));
    return Napi::Value();
  });
  define(exports, "resetState", "reset", [](const Info& info) {
    Handle::of(info[0]).get<State>().reset();
    weigh(info[0]);
    return Napi::Value();
  });
  define(exports, "destroyState", "destroy", [](const Info& info) {
    Handle::of(info[0]).get<State>().destroy();
    Handle::of(info[0]).weigh(info[0], 0);
    return Napi::Value();
  });
}

}  // namespace webnn::node
