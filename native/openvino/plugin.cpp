#include <map>
#include <mutex>

#include "base/error.h"
#include "openvino/backend.h"
#include "openvino/core.h"
#include "openvino/lowering.h"
#include "openvino/request.h"

namespace ov {
// From the API for plugins, whose headers the wheel leaves out.
void disable_conversion(const std::shared_ptr<Node>& node, const element::Type& to);
}  // namespace ov

namespace webnn {
namespace {

// Masks and positions do not survive bfloat16: the lowest float becomes infinite, and 257 becomes
// 256. So what no matmul or convolution has yet touched stays in float32.
void keep_preparation_exact(const ov::Model& model) {
  std::unordered_set<const ov::Node*> inexact;
  for (const auto& node : model.get_ordered_ops()) {
    const std::string_view type = node->get_type_name();
    // An integer matmul's sums are corrected afterwards, for which they must be whole.
    const bool is_rounded_matmul =
        type == "MatMul" &&
        std::string_view(node->get_input_node_ptr(0)->get_type_name()) != "FakeQuantize";
    const bool is_touched = is_rounded_matmul ||
                            type.find("Convolution") != std::string_view::npos ||
                            std::ranges::any_of(node->input_values(), [&](const Output& source) {
                              return inexact.contains(source.get_node());
                            });
    if (is_touched) {
      inexact.insert(node.get());
    } else if (type != "Constant" && type != "Convert") {
      ov::disable_conversion(node, ov::element::f16);
    }
  }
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

// By the names of the plugin's nodes. Its rewrites may rename a node, but it lists the old names.
std::map<std::string, std::int64_t> origins_by_name(const ov::CompiledModel& model) {
  std::map<std::string, std::int64_t> origins;
  for (const auto& node : model.get_runtime_model()->get_ops()) {
    const std::string names =
        node->get_friendly_name() + node->get_rt_info()["originalLayersNames"].as<std::string>();
    origins[node->get_friendly_name()] = origin_in(names).value_or(-1);
  }
  return origins;
}

class Plugin : public Backend {
 public:
  Plugin(ov::CompiledModel compiled, const Graph& graph)
      : constants_(bound_constants(compiled, graph)), compiled_(std::move(compiled)) {
    idle_.push_back(std::make_unique<Request>(compiled_, constants_));
  }

  void run(std::span<const void* const> inputs, std::span<void* const> outputs) override {
    std::unique_ptr<Request> request = take_request();
    request->run(inputs, outputs);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(request));
  }

  std::vector<Timing> profile(std::span<const void* const> inputs, std::span<void* const> outputs,
                              int runs) override {
    const std::unique_ptr<Request> request = take_request();
    request->run(inputs, outputs);
    const auto cold = request->profile();
    for (int run = 0; run < runs; ++run) request->run(inputs, outputs);

    auto origins = origins_by_name(compiled_);
    std::vector<Timing> timings;
    for (std::size_t i = 0; const ov::ProfilingInfo& node : request->profile()) {
      // The plugin gives the mean of all runs, in whole microseconds.
      const std::chrono::duration<double> warm =
          node.real_time * (runs + 1) - cold.at(i++).real_time;
      if (warm.count() <= 0) continue;
      timings.push_back({node.node_type == "Reorder" ? -1 : origins[node.node_name],
                         node.node_type == "Reference" ? "webnn kernel"
                                                       : text(node.node_type, ' ', node.exec_type),
                         warm.count() / runs});
    }
    return timings;
  }

  void export_to(std::ostream& stream) override { compiled_.export_model(stream); }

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

}  // namespace

std::unique_ptr<Backend> compile_with_plugin(const std::shared_ptr<ov::Model>& model,
                                             const Graph& source, const CompileOptions& options,
                                             bool trivial) {
  if (options.precision == Precision::Medium) keep_preparation_exact(*model);
  return std::make_unique<Plugin>(
      core().compile_model(model, device_name(options.device), properties(options, trivial)),
      source);
}

std::unique_ptr<Backend> import_to_plugin(Buffer exported, const Graph& source,
                                          const CompileOptions& options, bool trivial) {
  const ov::Shape size{exported.size()};
  const ov::Tensor blob(ov::element::u8, size,
                        Lender{std::make_shared<Buffer>(std::move(exported))});
  return std::make_unique<Plugin>(
      core().import_model(blob, device_name(options.device), properties(options, trivial)), source);
}

}  // namespace webnn
