#include "program/executor.h"

#include <algorithm>
#include <chrono>
#include <cstring>

namespace webnn {
namespace {

std::uintptr_t address(const void* data) { return reinterpret_cast<std::uintptr_t>(data); }

void grow(Buffer& buffer, std::size_t bytes) {
  if (buffer.size() >= bytes) return;
  buffer = {};
  buffer = Buffer(bytes);
}

bool overlaps_an_input(const Plan& plan, Inputs inputs, const void* output, std::size_t bytes) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (address(inputs[i]) < address(output) + bytes &&
        address(output) < address(inputs[i]) + plan.input_bytes[i])
      return true;
  }
  return false;
}

}  // namespace

// The memory of one run at a time.
class Executor::Arena {
 public:
  void bind(const Plan& plan, Inputs inputs, Outputs outputs) {
    fit_memory(plan.schedule->workspace_offset + plan.workspace_bytes);
    const std::size_t ports = inputs.size() + outputs.size();
    if (areas_.size() < Schedule::kFirstPort + ports) {
      areas_.resize(Schedule::kFirstPort + ports);
      copies_.resize(ports);
    }
    if (sources_.size() < plan.schedule->most_sources) sources_.resize(plan.schedule->most_sources);
    areas_[Schedule::kArena] = address(memory_.data());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const std::size_t bytes = plan.input_bytes[i];
      areas_[Schedule::kFirstPort + i] = address(
          is_aligned(inputs[i], bytes) ? inputs[i] : std::memcpy(copy(i, bytes), inputs[i], bytes));
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const auto& [place, is_resumed] = plan.schedule->outputs[i];
      const std::size_t bytes = plan.output_bytes[i];
      if (place.area == Schedule::kArena) continue;
      const bool is_usable = is_resumed || (is_aligned(outputs[i], bytes) &&
                                            !overlaps_an_input(plan, inputs, outputs[i], bytes));
      areas_[place.area] = address(is_usable ? outputs[i] : copy(inputs.size() + i, bytes));
    }
  }

  template <class Invoke>
  void run(const Plan& plan, Outputs outputs, const Invoke& invoke) {
    const Schedule::Place* source = plan.schedule->sources.data();
    for (const Schedule::Call& call : plan.schedule->calls) {
      for (std::uint32_t i = 0; i < call.source_count; ++i) sources_[i] = at(*source++);
      invoke(call,
             {sources_.data(), at(call.target), memory_.data() + plan.schedule->workspace_offset});
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const void* result = at(plan.schedule->outputs[i].place);
      if (result != outputs[i]) std::memcpy(outputs[i], result, plan.output_bytes[i]);
    }
  }

 private:
  void* at(Schedule::Place place) const {
    return reinterpret_cast<void*>(areas_[place.area] + place.offset);  // NOLINT(*-no-int-to-ptr)
  }

  // Sizes that creep up must not move the memory in every run, nor one large run keep it for ever.
  void fit_memory(std::size_t bytes) {
    constexpr std::size_t kWorthFreeing = std::size_t{4} << 20;
    constexpr int kMostSmallRuns = 64;
    const bool is_small = memory_.size() >= kWorthFreeing && bytes < memory_.size() / 4;
    small_runs_ = is_small ? small_runs_ + 1 : 0;
    if (small_runs_ > kMostSmallRuns) {
      memory_ = {};
      for (Buffer& port_copy : copies_) port_copy = {};
    }
    if (memory_.size() < bytes) grow(memory_, std::max(bytes, memory_.size() + memory_.size() / 4));
  }

  // For a port whose own memory cannot be used.
  void* copy(std::size_t port, std::size_t bytes) {
    grow(copies_[port], bytes);
    return copies_[port].data();
  }

  Buffer memory_;
  int small_runs_ = 0;
  std::vector<std::uintptr_t> areas_;
  std::vector<const void*> sources_;
  std::vector<Buffer> copies_;
};

Executor::Executor() = default;
Executor::~Executor() = default;

template <class Invoke>
void Executor::run_with(const Plan& plan, Inputs inputs, Outputs outputs, const Invoke& invoke) {
  std::unique_ptr<Arena> arena;
  {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(std::make_unique<Arena>());
    arena = std::move(idle_.back());
    idle_.pop_back();
  }
  arena->bind(plan, inputs, outputs);
  arena->run(plan, outputs, invoke);
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(arena));
}

void Executor::run(const Plan& plan, Inputs inputs, Outputs outputs) {
  run_with(plan, inputs, outputs, [&](const Schedule::Call& call, kernels::Buffers buffers) {
    plan.run_of(call)(buffers);
  });
}

std::vector<Timing> Executor::profile(const Plan& plan, Inputs inputs, Outputs outputs, int runs) {
  std::vector<Timing> timings;
  timings.reserve(plan.schedule->calls.size());
  for (const Schedule::Call& call : plan.schedule->calls)
    timings.push_back({call.origin, std::string(call.name), 0});
  run(plan, inputs, outputs);
  for (int round = 0; round < runs; ++round) {
    run_with(plan, inputs, outputs, [&](const Schedule::Call& call, kernels::Buffers buffers) {
      const auto start = std::chrono::steady_clock::now();
      plan.run_of(call)(buffers);
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      timings[&call - plan.schedule->calls.data()].seconds += time.count() / runs;
    });
  }
  return timings;
}

}  // namespace webnn
