#include "runtime/context.h"

#include <algorithm>
#include <cstdlib>

#include "base/settings.h"
#include "openvino/engine.h"

namespace webnn {
namespace {

template <class Enum>
Enum to_enum(const Given& given, std::string_view name,
             std::initializer_list<std::string_view> choices) {
  return given.absent() ? Enum{} : static_cast<Enum>(to_choice(given, name, choices));
}

Engine choose_engine(const Given& option, DeviceType device) {
  const auto to_engine = [](const Given& given, std::string_view name) {
    return to_enum<Engine>(given, name, {"auto", "native", "openvino"});
  };
  const Engine asked = to_engine(option, "engine");
  if (asked == Engine::Native && device != DeviceType::Cpu) {
    fail(ErrorKind::NotSupported,
         R"(the "native" engine runs only on the CPU; other devices need "auto" or "openvino")");
  }
  const char* setting = std::getenv("WEBNN_ENGINE");
  if (asked != Engine::Auto || setting == nullptr || *setting == '\0') return asked;
  const Engine preferred = to_engine({std::string(setting)}, "WEBNN_ENGINE");
  return device == DeviceType::Cpu ? preferred : Engine::Auto;
}

BuildOptions to_build_options(const ContextOptions& given) {
  constexpr std::int64_t kMostThreads = 4096;
  to_enum<int>(given.power_preference, "powerPreference",
               {"default", "high-performance", "low-power"});
  const char* disabled_passes = std::getenv("WEBNN_DISABLED_PASSES");
  BuildOptions options{
      {.device = to_enum<DeviceType>(given.device_type, "deviceType", {"cpu", "gpu", "npu"}),
       .precision = to_enum<Precision>(given.precision, "precision", {"highest", "high", "medium"}),
       .performance =
           to_enum<Performance>(given.performance, "performance", {"latency", "throughput"}),
       .threads = usable_cores(),
       .disabled_passes = disabled_passes != nullptr ? disabled_passes : ""},
      nullptr,
      bytes_from_environment("WEBNN_MEMORY_CACHE_BYTES", std::size_t{256} << 20),
      std::nullopt};
  if (!given.threads.absent()) {
    const std::int64_t threads = to_uint(given.threads, "threads");
    if (threads == 0 || threads > kMostThreads)
      reject(given.threads, "threads", text("from 1 to ", kMostThreads));
    options.compile.threads = std::min(static_cast<int>(threads), Threads::kMost);
  }
  options.team = std::make_shared<Team>(options.compile.threads);
  if (!given.cache_dir.absent()) {
    const auto& folder = expect<std::string>(given.cache_dir, "cacheDir", "a path");
    if (folder.empty() || folder.find('\0') != std::string::npos)
      reject(given.cache_dir, "cacheDir", "a path");
    options.disk_cache.emplace(
        std::filesystem::absolute(folder),
        bytes_from_environment("WEBNN_DISK_CACHE_BYTES", std::size_t{8} << 30));
  }
  options.compile.engine = choose_engine(given.engine, options.compile.device);
  if (!openvino::has_device(options.compile.device)) {
    fail(ErrorKind::NotSupported, "OpenVINO finds no device of type ",
         quote(std::get<std::string>(given.device_type.value)));
  }
  return options;
}

}  // namespace

Context::Context(const ContextOptions& options)
    : build_options_(to_build_options(options)),
      accelerated_(options.accelerated.absent() ||
                   expect<bool>(options.accelerated, "accelerated", "true or false")),
      builds_(std::make_shared<TaskQueue>(std::max(usable_cores(), 2))),
      computes_(std::make_shared<TaskQueue>(team()->size())),
      timeline_(std::make_shared<TaskQueue>(1)) {
  process::require_unforked();
}

void Context::require_alive() const {
  process::require_unforked();
  if (lost_) fail(ErrorKind::InvalidState, kLostMessage);
}

void Context::destroy() {
  if (process::is_forked() || lost_.exchange(true)) return;
  const Error reason(ErrorKind::InvalidState, std::string(kLostMessage));
  for (const auto& queue : {builds_, computes_, timeline_}) queue->close(reason);
  exchange_spare({});
  std::unique_lock lock(resources_mutex_);
  const auto resources = std::exchange(resources_, {});
  lock.unlock();
  for (const auto& weak : resources) {
    if (const auto resource = weak.lock()) resource->destroy();
  }
}

template <class Made>
std::shared_ptr<Made> Context::adopt(std::shared_ptr<Made> resource) {
  const std::scoped_lock lock(resources_mutex_);
  require_alive();
  if (resources_.size() == resources_.capacity()) {
    std::erase_if(resources_, [](const auto& weak) { return weak.expired(); });
    resources_.reserve(2 * resources_.size());
  }
  resources_.push_back(resource);
  return resource;
}

// A loop that awaits only trivial work would never let its event loop turn, so now and then such
// work takes the long way.
bool Context::may_finish_here() {
  constexpr unsigned kInARow = 128;
  return ++finished_here_ % kInARow != 0;
}

std::shared_ptr<CompiledGraph> Context::build_sync(NamedGraph named) {
  require_alive();
  return adopt(
      std::make_shared<CompiledGraph>(shared_from_this(), std::move(named), build_options_));
}

Ticket Context::build(NamedGraph named, Built done) {
  const auto result = std::make_shared<std::shared_ptr<CompiledGraph>>();
  return builds_->push({[self = shared_from_this(), named = std::move(named), result]() mutable {
                          *result = self->build_sync(std::move(named));
                        },
                        [done = std::move(done), result](const std::optional<Error>& error) {
                          if (error) result->reset();
                          done(error, std::move(*result));
                        }});
}

Buffer Context::exchange_spare(Buffer buffer) {
  constexpr std::size_t kLargest = std::size_t{16} << 20;
  const std::scoped_lock lock(spare_mutex_);
  return std::exchange(spare_, buffer.size() <= kLargest && !lost_ ? std::move(buffer) : Buffer());
}

std::optional<Ticket> Context::compute(Computation computation, Done done) {
  if (computation.is_trivial() && may_finish_here()) {
    computation.run();
    return std::nullopt;
  }
  computation.copy_inputs(exchange_spare({}));
  // The computation's graph keeps this context alive.
  return computes_->push({[this, queued = std::make_shared<Computation>(std::move(computation))] {
                            queued->run();
                            exchange_spare(queued->release_copies());
                          },
                          std::move(done)});
}

std::vector<Timing> Context::profile(const Computation& computation, int runs) const {
  CompileOptions options = build_options_.compile;
  options.profiling = true;
  const auto source = computation.graph().source();
  const Executable executable(source->graph, options, *team());
  CallSizes sizes(computation.graph());
  for (const Port& port : computation.graph().inputs().list())
    sizes.give_shape(port, computation.input(port).shape);
  return executable.profile(*sizes.settle(executable, true), computation.inputs.all(),
                            computation.outputs.all(), *team(), runs);
}

std::shared_ptr<State> Context::create_state(const std::shared_ptr<const CompiledGraph>& graph,
                                             const Pairing::Names& names) {
  const auto executable = executable_for(*this, *graph);
  const auto pairing = std::make_shared<Pairing>(graph, names);
  return adopt_state(pairing, std::make_shared<StateContents>(pairing, *executable));
}

std::shared_ptr<State> Context::adopt_state(std::shared_ptr<const Pairing> pairing,
                                            std::shared_ptr<StateContents> contents) {
  return adopt(
      std::make_shared<State>(shared_from_this(), std::move(pairing), std::move(contents)));
}

std::shared_ptr<Tensor> Context::create_tensor(const Descriptor& descriptor, TensorUsage usage) {
  require_alive();
  Buffer zeros = allocate_for_tensor([&] { return Buffer::zeros(descriptor.bytes()); });
  return adopt(std::make_shared<Tensor>(shared_from_this(), descriptor, usage,
                                        Tensor::Storage{.buffer = std::move(zeros)}));
}

std::shared_ptr<Tensor> Context::create_constant_tensor(
    const Descriptor& descriptor, const std::function<SharedConstant()>& copy_data) {
  require_alive();
  return adopt(
      std::make_shared<Tensor>(shared_from_this(), descriptor, TensorUsage{.constant = true},
                               Tensor::Storage{.constant = allocate_for_tensor(copy_data)}));
}

}  // namespace webnn
