#include "runtime/executable.h"

#include <algorithm>
#include <ostream>

#include "base/error.h"
#include "base/process.h"
#include "graph/symbols.h"
#include "kernels/product/tiles.h"
#include "openvino/engine.h"
#include "passes/pipeline.h"
#include "program/compile.h"
#include "program/empty_values.h"
#include "program/native_steps.h"
#include "program/open_program.h"
#include "version.h"

namespace webnn {
namespace {

// The rule of "auto" is this and choose_engine(). With vectors the native engine is the faster and
// the more exact, so OpenVINO has other devices, and bfloat16 products on matrix units.
bool may_use_openvino(const CompileOptions& options) {
  if (options.engine != Engine::Auto) return options.engine == Engine::OpenVino;
  return options.device != DeviceType::Cpu || openvino::uses_matrix_units(options);
}

Engine choose_engine(const Program& program, const CompileOptions& options, bool is_trivial) {
  if (!may_use_openvino(options)) return Engine::Native;
  if (options.engine == Engine::OpenVino || options.device != DeviceType::Cpu)
    return Engine::OpenVino;
  // OpenVINO would compile for every new size.
  if (is_trivial || program.symbols) return Engine::Native;
  return openvino::takes_a_product(program) ? Engine::OpenVino : Engine::Native;
}

std::size_t most_sizes_kept(Engine engine, std::size_t step_count) {
  // Each of OpenVINO's models has threads, and a copy of the weights.
  constexpr std::size_t kMostModels = 4;
  constexpr std::size_t kMostPlannedSteps = 16384;
  if (engine == Engine::OpenVino) return kMostModels;
  return std::clamp<std::size_t>(kMostPlannedSteps / step_count, 8, 256);
}

std::vector<Descriptor> descriptors_of(const Graph& graph, const std::vector<Operand>& ports) {
  std::vector<Descriptor> descriptors;
  descriptors.reserve(ports.size());
  for (const Operand port : ports) descriptors.push_back(graph[port]);
  return descriptors;
}

std::vector<Descriptor> with_further(std::vector<Descriptor> ports, std::span<const Value> all) {
  const std::span further = all.subspan(ports.size());
  ports.insert(ports.end(), further.begin(), further.end());
  return ports;
}

// Calls `function` with the memory of the ports that the runner knows: those with elements.
template <class Function>
auto with_filled_ports(const SizedGraph& sized, Inputs inputs, Outputs outputs,
                       const Function& function) {
  if (!sized.has_empty_ports()) return function(inputs, outputs);
  const auto filled = []<class Pointer>(std::span<const Pointer> all, const auto& descriptors) {
    std::vector<Pointer> kept;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!descriptors[i].is_empty()) kept.push_back(all[i]);
    }
    return kept;
  };
  return function(filled(inputs, sized.inputs()), filled(outputs, sized.outputs()));
}

// An export is the number of folded constants and the size of each, then those constants, then
// what the engine wrote. Each part starts on a cache line. Packed weights are not among them, since
// reading those would take as long as packing.
void write_padded(std::ostream& stream, Bytes bytes) {
  constexpr std::array<char, 64> kPadding{};
  stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  stream.write(kPadding.data(),
               static_cast<std::streamsize>(padded_size(bytes.size()) - bytes.size()));
}

// Takes the constants off the front of `exported`.
std::vector<SharedConstant> read_folded(Buffer& exported) {
  const auto whole = std::make_shared<Buffer>(std::move(exported));
  const std::span numbers = whole->as<const std::uint64_t>();
  require(!numbers.empty() && numbers[0] < numbers.size(), "the cache entry ends early");
  std::size_t offset = padded_size(sizeof numbers[0] * (1 + numbers[0]));
  std::vector<SharedConstant> folded;
  for (const std::uint64_t size : numbers.subspan(1, numbers[0])) {
    require(size <= whole->size() && offset + size <= whole->size(), "the cache entry ends early");
    folded.push_back(std::make_shared<ConstantData>(Buffer::part_of(whole, offset, size)));
    offset += padded_size(size);
  }
  require(offset <= whole->size(), "the cache entry ends early");
  exported = Buffer::part_of(whole, offset, whole->size() - offset);
  return folded;
}

}  // namespace

std::string fingerprint(const CompileOptions& options) {
  const process::Busy busy;
  const auto number = [](auto choice) { return static_cast<int>(choice); };
  const auto& tiles = kernels::product::choose_tiles();
  return text(kVersion, ' ', kSourceHash, ' ', tiles.lanes, ' ', tiles.integer_group, ' ',
              number(options.precision), ' ', number(options.performance), ' ', options.threads,
              ' ', options.disabled_passes, ' ',
              may_use_openvino(options)
                  ? text(number(options.engine), ' ', openvino::fingerprint(options))
                  : "");
}

// What a graph with named dimensions needs for each new size.
struct Executable::Open {
  Open(const Graph& graph, Program whole, Engine engine)
      : symbols(whole.symbols),
        inputs(descriptors_of(graph, graph.inputs)),
        outputs(descriptors_of(graph, graph.outputs)),
        small_graph(is_trivial(graph, {}) ? std::optional(graph) : std::nullopt),
        program(std::move(whole)),
        recent(most_sizes_kept(engine, program.step_count())) {}
  Open(const Open& original, Program variant)
      : symbols(original.symbols),
        inputs(with_further(original.inputs, variant.inputs)),
        outputs(original.outputs),
        small_graph(original.small_graph),
        program(std::move(variant)),
        executor(original.executor),
        recent(most_sizes_kept(Engine::Native, program.step_count())) {}

  std::shared_ptr<const Symbols> symbols;
  std::vector<Descriptor> inputs;
  std::vector<Descriptor> outputs;
  // Only if some sizes may make it trivial.
  std::optional<Graph> small_graph;
  std::mutex program_mutex;
  OpenProgram program;
  std::shared_ptr<Executor> executor = std::make_shared<Executor>();
  RecentSizes recent;
  // What for_state() gave lately, oldest first.
  std::mutex variants_mutex;
  std::vector<std::pair<std::vector<Feedback>, std::shared_ptr<const Executable>>> variants;
};

Executable::Executable(const Graph& graph, const CompileOptions& options, Team& team,
                       std::optional<Buffer> exported)
    : options_(options) {
  const process::Busy busy;
  const Team::Run packing(team);
  if (exported) folded_ = read_folded(*exported);
  Program program = compile(graph, options, folded_);
  if (graph.symbols) {
    engine_ = choose_engine(program, options, false);
    if (engine_ == Engine::Native) {
      use_native_steps(program, options);
      program.pack_weights();
    }
    open_ = std::make_unique<Open>(graph, std::move(program), engine_);
    return;
  }
  if (has_empty_values(program)) program = without_empty_values(std::move(program));
  fixed_ = std::make_shared<SizedGraph>(descriptors_of(graph, graph.inputs),
                                        descriptors_of(graph, graph.outputs), Integers{},
                                        is_trivial(graph, {}));
  engine_ = choose_engine(program, options, fixed_->is_trivial());
  if (engine_ == Engine::Native) use_native_steps(program, options);
  fixed_->make_runner([&]() -> std::unique_ptr<Runner> {
    const CompileOptions chosen = options_for(*fixed_);
    if (engine_ == Engine::Native || program.steps.empty())
      return std::make_unique<NativeRunner>(std::move(program), chosen.threads);
    return openvino::compile(std::move(program), chosen, std::move(exported));
  });
}

Executable::Executable(const Executable& original, const std::vector<Feedback>& pairs)
    : options_(original.options_) {
  std::unique_lock lock(original.open_->program_mutex);
  Program program = original.open_->program.with_symbols();
  lock.unlock();
  in_place_axes_ = append_in_place(program, pairs);
  open_ = std::make_unique<Open>(*original.open_, std::move(program));
}

Executable::~Executable() = default;

std::shared_ptr<const Executable> Executable::for_state(const std::vector<Feedback>& pairs) const {
  constexpr std::size_t kMostVariants = 8;
  if (!open_ || engine_ != Engine::Native) return nullptr;
  const std::scoped_lock lock(open_->variants_mutex);
  auto& variants = open_->variants;
  for (const auto& [known, variant] : variants) {
    if (known == pairs) return variant;
  }
  std::shared_ptr<const Executable> variant(new Executable(*this, pairs));
  if (std::ranges::none_of(variant->in_place_axes_, [](auto axis) { return axis.has_value(); }))
    variant = nullptr;
  if (variants.size() == kMostVariants) variants.erase(variants.begin());
  return variants.emplace_back(pairs, std::move(variant)).second;
}

CompileOptions Executable::options_for(const SizedGraph& sized) const {
  CompileOptions options = options_;
  if (sized.is_trivial() && options.performance == Performance::Latency) options.threads = 1;
  return options;
}

std::shared_ptr<const SizedGraph> Executable::at(const Integers& named_sizes, bool to_run) const {
  if (fixed_) return fixed_;
  if (auto known = open_->recent.find(named_sizes)) return known;
  auto values = open_->symbols->evaluate(named_sizes);
  if (!values) return nullptr;
  const auto all_settled = [&](std::vector<Descriptor> ports) {
    for (Descriptor& port : ports) port = settled(std::move(port), *values);
    return ports;
  };
  // With OpenVINO a run may have to compile first.
  const bool trivial =
      engine_ == Engine::Native && open_->small_graph && is_trivial(*open_->small_graph, *values);
  auto sized = std::make_shared<SizedGraph>(all_settled(open_->inputs), all_settled(open_->outputs),
                                            *values, trivial);
  return to_run ? open_->recent.add(named_sizes, std::move(sized)) : sized;
}

Runner& Executable::runner_for(const SizedGraph& sized) const {
  if (Runner* ready = sized.runner()) return *ready;
  return sized.make_runner([&]() -> std::unique_ptr<Runner> {
    const CompileOptions options = options_for(sized);
    std::unique_lock lock(open_->program_mutex);
    if (engine_ == Engine::Native) {
      return std::make_unique<NativeRunner>(open_->program.plan_at(sized.values(), options.threads),
                                            open_->executor);
    }
    Program program = open_->program.at(sized.values());
    lock.unlock();
    if (program.steps.empty()) return std::make_unique<NativeRunner>(std::move(program), 1);
    return openvino::compile(std::move(program), options, std::nullopt);
  });
}

void Executable::run(const SizedGraph& sized, Inputs inputs, Outputs outputs, Team& team) const {
  const process::Busy busy;
  Runner& runner = runner_for(sized);
  with_filled_ports(sized, inputs, outputs, [&](Inputs sources, Outputs targets) {
    // OpenVINO has threads of its own.
    if (sized.is_trivial() || engine_ == Engine::OpenVino) return runner.run(sources, targets);
    const Team::Run running(team);
    runner.run(sources, targets);
  });
}

std::vector<Timing> Executable::profile(const SizedGraph& sized, Inputs inputs, Outputs outputs,
                                        Team& team, int runs) const {
  const process::Busy busy;
  const Team::Run running(team);
  return with_filled_ports(sized, inputs, outputs, [&](Inputs sources, Outputs targets) {
    return runner_for(sized).profile(sources, targets, runs);
  });
}

void Executable::export_to(std::ostream& stream) const {
  const process::Busy busy;
  std::vector<std::uint64_t> numbers{folded_.size()};
  for (const SharedConstant& constant : folded_) numbers.push_back(constant->size());
  write_padded(stream, std::as_bytes(std::span(numbers)));
  for (const SharedConstant& constant : folded_) write_padded(stream, constant->bytes()->bytes());
  if (fixed_) fixed_->runner()->export_to(stream);
}

}  // namespace webnn
