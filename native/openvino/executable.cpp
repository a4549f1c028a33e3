#include <map>
#include <mutex>

#include "graph/error.h"
#include "openvino/core.h"
#include "openvino/lowering.h"
#include "openvino/request.h"
#include "passes/pipeline.h"
#include "runtime/process.h"

namespace webnn {
namespace {

ov::CompiledModel compile(const Graph& graph, const Graph& source, const CompileOptions& options,
                          bool trivial) {
  std::unordered_set<const ConstantData*> bindable;
  for (const Node& node : source.nodes) bindable.insert(node.constant.get());
  return core().compile_model(Lowering(graph, std::move(bindable)).run(),
                              device_name(options.device), properties(options, trivial));
}

std::vector<SharedConstant> bound_constants(const ov::CompiledModel& model, const Graph& graph) {
  std::vector<SharedConstant> bound;
  if (model.inputs().size() == graph.inputs.size()) return bound;
  std::map<std::string, SharedConstant> by_name;
  for (const Node& node : graph.nodes) {
    if (node.constant)
      by_name[text(kBoundConstantPrefix, to_hex(node.constant->digest))] = node.constant;
  }
  for (std::size_t i = graph.inputs.size(); i < model.inputs().size(); ++i) {
    for (const std::string& name : model.input(i).get_names()) {
      if (name.starts_with(kBoundConstantPrefix))
        bound.push_back(by_name.at(name.substr(0, name.rfind(':'))));
    }
  }
  return bound;
}

// Lends OpenVINO our buffer for as long as it wants it.
struct Lender {
  std::shared_ptr<Buffer> buffer;

  void* allocate(std::size_t /*bytes*/, std::size_t /*alignment*/) const { return buffer->data(); }
  void deallocate(void* /*data*/, std::size_t /*bytes*/, std::size_t /*alignment*/) const noexcept {
  }
  bool is_equal(const Lender& other) const { return buffer == other.buffer; }
};

}  // namespace

class Executable::Model {
 public:
  Model(ov::CompiledModel compiled, const Graph& graph)
      : constants_(bound_constants(compiled, graph)), compiled_(std::move(compiled)) {
    idle_.push_back(std::make_unique<Request>(compiled_, constants_));
  }

  void run(std::span<const void* const> inputs, std::span<void* const> outputs) {
    std::unique_ptr<Request> request = take_request();
    request->run(inputs, outputs);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(request));
  }

  std::vector<ov::ProfilingInfo> profile() {
    const std::scoped_lock lock(mutex_);
    return idle_.at(0)->profile();
  }

  ov::CompiledModel& compiled() { return compiled_; }

 private:
  std::unique_ptr<Request> take_request() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<Request>(compiled_, constants_);
    std::unique_ptr<Request> request = std::move(idle_.back());
    idle_.pop_back();
    return request;
  }

  std::vector<SharedConstant> constants_;
  ov::CompiledModel compiled_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Request>> idle_;
};

Executable::Executable(const Graph& graph, const CompileOptions& options)
    : trivial_(webnn::is_trivial(graph)) {
  const process::Busy busy;
  const auto evaluate = [&](const Graph& constants, auto inputs, auto outputs) {
    const CompileOptions exact{.threads = options.threads};
    Model(compile(constants, constants, exact, webnn::is_trivial(constants)), constants)
        .run(inputs, outputs);
  };
  const Graph optimised = optimise(graph, options.disabled_passes, evaluate);
  model_ = std::make_unique<Model>(compile(optimised, graph, options, trivial_), graph);
}

Executable::Executable(const Graph& graph, const CompileOptions& options, Buffer exported)
    : trivial_(webnn::is_trivial(graph)) {
  const process::Busy busy;
  const ov::Shape size{exported.size()};
  const ov::Tensor blob(ov::element::u8, size,
                        Lender{std::make_shared<Buffer>(std::move(exported))});
  model_ = std::make_unique<Model>(
      core().import_model(blob, device_name(options.device), properties(options, trivial_)), graph);
}

Executable::~Executable() {
  try {
    const process::Busy busy;
    model_.reset();
  } catch (const Error&) {
    // In a forked child or an exiting process, OpenVINO's destructors would hang or crash.
    [[maybe_unused]] const Model* abandoned = model_.release();
  }
}

void Executable::run(std::span<const void* const> inputs, std::span<void* const> outputs) const {
  const process::Busy busy;
  model_->run(inputs, outputs);
}

std::vector<Timing> Executable::timings() const {
  const process::Busy busy;
  std::vector<Timing> timings;
  for (const ov::ProfilingInfo& node : model_->profile()) {
    if (node.status != ov::ProfilingInfo::Status::EXECUTED) continue;
    const bool is_ours = node.node_name.starts_with('#') && node.node_type != "Reorder";
    timings.push_back({is_ours ? std::stol(node.node_name.substr(1)) : -1,
                       text(node.node_type, ' ', node.exec_type),
                       std::chrono::duration<double>(node.real_time).count()});
  }
  return timings;
}

void Executable::export_to(std::ostream& stream) const {
  const process::Busy busy;
  model_->compiled().export_model(stream);
}

}  // namespace webnn
