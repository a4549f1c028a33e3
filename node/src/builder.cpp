#include "convert.h"
#include "runtime/context_builder.h"
#include "runtime/file_constants.h"

namespace webnn::node {
namespace {

ContextBuilder& builder_of(const Info& info) { return Handle::of(info[0]).get<ContextBuilder>(); }

using FileConstants = std::vector<FileConstant>;

// Arguments: a file descriptor, the constants' bounds, and the callback.
Napi::Value read_file_constants(const Info& info) {
  Integers bounds;
  for (const Given& bound : to_givens(info[1]))
    bounds.push_back(static_cast<std::int64_t>(to_double(std::get<Number>(bound.value))));
  const int file = info[0].As<Napi::Number>();
  Environment::of(info.Env())
      .start(info[2].As<Napi::Function>(), [&](const Environment::Report& report) {
        process::post([file, bounds, report] {
          const auto found = std::make_shared<FileConstants>();
          report(prefixed("load", attempt([&] { *found = read_constants(file, bounds); })),
                 [found](Napi::Env env) {
                   auto checksums = Napi::Array::New(env, found->size());
                   std::size_t bytes = 0;
                   for (std::uint32_t i = 0; const FileConstant& constant : *found) {
                     checksums[i++] = constant.checksum;
                     bytes += constant.data->size();
                   }
                   auto result = Napi::Object::New(env);
                   result["handle"] = Handle::wrap(env, found, bytes);
                   result["checksums"] = checksums;
                   return result;
                 });
        });
        return false;
      });
  return {};
}

// The data is a view, or a handle from read_file_constants() and an index.
Napi::Value add_constant(const Info& info) {
  Builder& builder = builder_of(info).open();
  const Descriptor descriptor = to_descriptor(to_given(info[1]), to_given(info[2]));
  const auto take = [&] {
    Handle& file = Handle::of(info[3]);
    // V8 would collect garbage for nothing if the bytes counted twice.
    file.weigh(info[3], file.bytes() - std::min(file.bytes(), descriptor.bytes()));
    return std::move(file.get<FileConstants>().at(info[4].ToNumber().Uint32Value()));
  };
  const NewOperand operand = builder.constant(
      descriptor, info.Length() > 4 ? take().as(descriptor) : to_constant(info[3], descriptor));
  Handle& handle = Handle::of(info[0]);
  handle.weigh(info[0], handle.bytes() + descriptor.bytes());
  return to_js(info.Env(), operand);
}

Napi::Value add_operator(const Info& info) {
  const std::string name = to_text(info[1]);
  const std::string label = to_text(info[2]);
  const std::vector<Given> values = to_givens(info[3]);
  std::vector<NewOperand> operands;
  try {
    operands = builder_of(info).open().add(name, values, label);
  } catch (const std::exception&) {
    rethrow_within(call_name(name, label));
  }
  auto list = Napi::Array::New(info.Env(), operands.size());
  for (std::uint32_t i = 0; i < operands.size(); ++i) list[i] = to_js(info.Env(), operands[i]);
  return list;
}

NamedGraph finish(const Info& info) {
  Builder::NamedOperands outputs;
  for_each_named(info[1], info[2], [&](std::string name, const Napi::Value& operand) {
    outputs.emplace_back(std::move(name), to_given(operand));
  });
  NamedGraph named = builder_of(info).open().finish(outputs);
  Handle::of(info[0]).weigh(info[0], 0);
  return named;
}

Napi::Array describe(Napi::Env env, const Ports& ports) {
  auto list = Napi::Array::New(env, ports.size());
  for (std::uint32_t i = 0; const Port& port : ports.list()) {
    Napi::Array fields = to_js(env, port.descriptor, ports.symbols());
    fields[2U] = port.name;
    list[i++] = fields;
  }
  return list;
}

Napi::Value describe(Napi::Env env, const std::shared_ptr<CompiledGraph>& graph) {
  auto built = Napi::Object::New(env);
  built["handle"] = Handle::wrap(env, graph, graph->bytes());
  built["inputs"] = describe(env, graph->inputs());
  built["outputs"] = describe(env, graph->outputs());
  built["cacheHit"] = to_js(env, graph->cache_hit());
  built["engine"] = to_js(env, graph->engine());
  return built;
}

// Arguments: the graph, and the inputs' names and shapes.
Napi::Value compute_shapes(const Info& info) {
  const auto& graph = Handle::of(info[0]).get<CompiledGraph>();
  const auto executable = graph.executable();
  CallSizes sizes(graph);
  for_each_named(info[1], info[2], [&](const std::string& name, const Napi::Value& shape) {
    sizes.give_shape(name, to_given(shape));
  });
  return to_js(info.Env(), *sizes.settle(*executable, false), graph.outputs());
}

Napi::Value build(const Info& info) {
  NamedGraph named = finish(info);
  Environment::of(info.Env())
      .start(info[3].As<Napi::Function>(), [&](const Environment::Report& report) {
        builder_of(info).context().build(
            std::move(named),
            [report](const std::optional<Error>& error, std::shared_ptr<CompiledGraph> graph) {
              report(prefixed("build", error),
                     [graph = std::move(graph)](Napi::Env env) { return describe(env, graph); });
            });
        return false;
      });
  return {};
}

}  // namespace

void define_builder(Napi::Object exports) {
  define(exports, "createBuilder", "MLGraphBuilder", [](const Info& info) {
    return Handle::wrap(info.Env(),
                        std::make_shared<ContextBuilder>(Handle::of(info[0]).share<Context>()));
  });
  define(exports, "addInput", "input", [](const Info& info) -> Napi::Value {
    return to_js(info.Env(), builder_of(info).open().input(to_text(info[1]), to_given(info[2]),
                                                           to_given(info[3])));
  });
  define(exports, "readConstants", "load", read_file_constants);
  define(exports, "addConstant", "constant", add_constant);
  define(exports, "addScalar", "constant", [](const Info& info) -> Napi::Value {
    return to_js(info.Env(), builder_of(info).open().scalar(to_given(info[1]), to_given(info[2])));
  });
  define(exports, "addTensor", "constant", [](const Info& info) -> Napi::Value {
    return to_js(info.Env(), builder_of(info).constant(Handle::of(info[1]).get<Tensor>()));
  });
  define(exports, "addOperator", "", add_operator);
  define(exports, "build", "build", build);
  define(exports, "buildSync", "build", [](const Info& info) {
    return describe(info.Env(), builder_of(info).context().build_sync(finish(info)));
  });
  define(exports, "computeShapes", "computeShapes", compute_shapes);
  define(exports, "saveGraph", "save", [](const Info& info) {
    Handle::of(info[0]).get<CompiledGraph>().save(to_text(info[1]));
    return Napi::Value();
  });
  define(exports, "destroyGraph", "destroy", [](const Info& info) {
    Handle::of(info[0]).get<CompiledGraph>().destroy();
    Handle::of(info[0]).weigh(info[0], 0);
    return Napi::Value();
  });
}

}  // namespace webnn::node
