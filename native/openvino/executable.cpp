#include "base/error.h"
#include "base/process.h"
#include "openvino/backend.h"
#include "openvino/core.h"
#include "openvino/lowering.h"
#include "passes/pipeline.h"

namespace webnn {
namespace {

std::unique_ptr<Backend> compile(const Graph& graph, const Graph& source,
                                 const CompileOptions& options, bool trivial) {
  std::unordered_set<const ConstantData*> bindable;
  for (const Node& node : source.nodes) bindable.insert(node.constant.get());
  const auto model = Lowering(graph, std::move(bindable)).run();
  const bool binds_constants = model->inputs().size() > graph.inputs.size();
  if ((trivial || is_fine_grained(graph)) && !binds_constants &&
      options.device == DeviceType::Cpu && is_enabled("run-directly", options.disabled_passes)) {
    if (auto steps = compile_to_steps(*model)) return steps;
  }
  return compile_with_plugin(model, source, options, trivial);
}

}  // namespace

Graph optimised(const Graph& graph, const CompileOptions& options) {
  const process::Busy busy;
  const auto evaluate = [&](const Graph& constants, auto inputs, auto outputs) {
    const CompileOptions exact{.threads = options.threads,
                               .disabled_passes = options.disabled_passes};
    compile(constants, constants, exact, is_trivial(constants))->run(inputs, outputs);
  };
  return optimise(graph, {options.disabled_passes, !is_trivial(graph) && has_exact_int8(options),
                          has_fast_floats(options), evaluate});
}

Executable::Executable(const Graph& graph, const CompileOptions& options)
    : trivial_(webnn::is_trivial(graph)) {
  const process::Busy busy;
  backend_ = compile(optimised(graph, options), graph, options, trivial_);
}

Executable::Executable(const Graph& graph, const CompileOptions& options, Buffer exported)
    : trivial_(webnn::is_trivial(graph)) {
  const process::Busy busy;
  backend_ = import_steps(exported.bytes());
  if (!backend_) backend_ = import_to_plugin(std::move(exported), graph, options, trivial_);
}

Executable::~Executable() {
  try {
    const process::Busy busy;
    backend_.reset();
  } catch (const Error&) {
    // In a forked child or an exiting process, OpenVINO's destructors would hang or crash.
    [[maybe_unused]] const Backend* abandoned = backend_.release();
  }
}

void Executable::run(std::span<const void* const> inputs, std::span<void* const> outputs) const {
  const process::Busy busy;
  backend_->run(inputs, outputs);
}

std::vector<Timing> Executable::profile(std::span<const void* const> inputs,
                                        std::span<void* const> outputs, int runs) const {
  const process::Busy busy;
  return backend_->profile(inputs, outputs, runs);
}

void Executable::export_to(std::ostream& stream) const {
  const process::Busy busy;
  backend_->export_to(stream);
}

}  // namespace webnn
