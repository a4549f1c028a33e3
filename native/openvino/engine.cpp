#include "openvino/engine.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/error.h"
#include "openvino/device.h"
#include "openvino/request.h"
#include "openvino/translation.h"
#include "openvino/workarounds.h"

namespace webnn::openvino {
namespace {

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

class OpenVinoRunner : public Runner {
 public:
  OpenVinoRunner(Program program, const CompileOptions& options, std::optional<Buffer> exported)
      : threads_(options.threads), division_(std::move(program), threads_, options.profiling) {
    if (exported) {
      imported_ = std::make_shared<Buffer>(std::move(*exported));
      const ov::Tensor blob(ov::element::u8, ov::Shape{imported_->size()}, Lender{imported_});
      compiled_ = core().import_model(blob, device_name(options.device), properties(options));
    } else {
      const auto model = translate(division_);
      if (uses_bfloat16(options)) keep_preparation_exact(*model);
      compiled_ = core().compile_model(model, device_name(options.device), properties(options));
    }
    idle_.push_back(take_request());
  }

  void run(Inputs inputs, Outputs outputs) override {
    std::unique_ptr<Request> request = take_request();
    if (!request->run(inputs, outputs, division_.watched_inputs)) native().run(inputs, outputs);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(request));
  }

  std::vector<Timing> profile(Inputs inputs, Outputs outputs, int runs) override {
    const std::unique_ptr<Request> request = take_request();
    request->run(inputs, outputs, {});
    const auto cold = request->profile();
    for (int run = 0; run < runs; ++run) request->run(inputs, outputs, {});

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

  // A model that was imported exports nothing that could be imported again.
  void export_to(std::ostream& stream) override {
    if (!imported_) return compiled_.export_model(stream);
    stream.write(reinterpret_cast<const char*>(imported_->data()), std::ssize(imported_->bytes()));
  }

 private:
  std::unique_ptr<Request> take_request() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<Request>(compiled_, division_.segments, threads_);
    std::unique_ptr<Request> request = std::move(idle_.back());
    idle_.pop_back();
    return request;
  }

  // For the rare run that OpenVINO would get wrong.
  Runner& native() {
    const std::scoped_lock lock(mutex_);
    if (!native_) native_ = std::make_unique<NativeRunner>(division_.program, threads_);
    return *native_;
  }

  int threads_;
  Division division_;
  std::shared_ptr<Buffer> imported_;
  ov::CompiledModel compiled_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Request>> idle_;
  std::unique_ptr<Runner> native_;
};

}  // namespace

bool takes_a_product(const Program& program) {
  return std::ranges::any_of(program.steps, [&](const Step& step) {
    return !std::holds_alternative<kernels::Pool>(step.kernel) && is_safe(program, step);
  });
}

std::unique_ptr<Runner> compile(Program program, const CompileOptions& options,
                                std::optional<Buffer> exported) {
  return std::make_unique<OpenVinoRunner>(std::move(program), options, std::move(exported));
}

}  // namespace webnn::openvino
