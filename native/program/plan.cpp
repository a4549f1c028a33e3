#include "program/plan.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "program/arena_layout.h"
#include "program/separable.h"

namespace webnn {
namespace {

// Copying less takes no longer than finding out whether the caller's memory can be written early.
constexpr std::size_t kLeastDirectBytes = 4 << 10;

bool contains(kernels::InputSet set, std::size_t input) {
  return input < 8 * sizeof set && (set & kernels::input_set(input)) != 0;
}

class Planner {
 public:
  Planner(const Program& program, int threads, Plan& plan)
      : program_(&program), plan_(&plan), slots_(program.slot_count()) {
    for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) slots_[slot].owner = slot;
    std::uint32_t area = Plan::kFirstPort;
    for (const Value& input : program.inputs) slots_[input.slot].place = {area++, 0};
    for (const Value& output : program.outputs) {
      slots_[output.slot].is_output = true;
      if (output.bytes() >= kLeastDirectBytes) slots_[output.slot].place = {area, 0};
      ++area;
    }
    const std::vector<std::uint32_t> use_counts = program.use_counts();
    prepared_.reserve(program.steps.size());
    plan.calls.reserve(program.steps.size());
    for (std::span steps(program.steps); !steps.empty();) {
      const std::span chain = steps.first(separable_length(steps, use_counts));
      prepare(chain.size() == 1 ? chain.front() : joined_.emplace_back(joined(chain)), threads);
      steps = steps.subspan(chain.size());
    }
  }

  void lay_out() {
    std::size_t workspace_bytes = 0;
    for (std::size_t i = 0; i < prepared_.size(); ++i) {
      workspace_bytes = std::max(workspace_bytes, prepared_[i].second.workspace_bytes);
      add_call(i);
    }
    for (const Value& input : program_->inputs) plan_->input_bytes.push_back(input.bytes());
    for (const Value& output : program_->outputs)
      plan_->outputs.push_back({output.bytes(), place_of(output)});
    plan_->workspace_offset = layout_.size();
    plan_->arena_bytes = layout_.size() + workspace_bytes;
  }

 private:
  struct Slot {
    // The slot whose memory this is: itself, unless it is a view that starts at `offset`.
    std::uint32_t owner = 0;
    std::size_t offset = 0;
    // These are the owner's.
    std::optional<Plan::Place> place;
    std::size_t arena_bytes = 0;
    std::size_t last_reader = 0;
    bool is_output = false;
  };

  Slot& owner_of(const Value& value) { return slots_[slots_[value.slot].owner]; }

  // Allocating every step's shapes anew would take half the time of planning.
  const kernels::Operands& operands_of(const Step& step, int threads) {
    kernels::Operands& operands = operands_by_count_[step.inputs.size()];
    operands.inputs.assign(step.inputs.begin(), step.inputs.end());
    operands.output = step.output;
    operands.packs = step.packs;
    operands.threads = threads;
    return operands;
  }

  void prepare(const Step& step, int threads) {
    kernels::Kernel kernel = kernels::prepare_any(step.kernel, operands_of(step, threads));
    Slot& result = slots_[step.output.slot];
    if (kernel.view_offset && !result.is_output) {
      const Slot& source = slots_[step.inputs.front().slot];
      result.owner = source.owner;
      result.offset = source.offset + *kernel.view_offset;
      return;
    }
    for (const Value& input : step.inputs) {
      if (input.exists()) owner_of(input).last_reader = prepared_.size();
    }
    prepared_.emplace_back(&step, std::move(kernel));
  }

  Plan::Place place_of(const Value& value) {
    std::optional<Plan::Place>& place = owner_of(value).place;
    if (!place) {
      const SharedConstant& data = program_->constants[slots_[value.slot].owner];
      const std::byte* bytes = plan_->constants.emplace_back(data->bytes())->data();
      place = {Plan::kAbsolute, reinterpret_cast<std::uintptr_t>(bytes)};
    }
    return {place->area, place->offset + slots_[value.slot].offset};
  }

  bool ends_at(const Slot& owner, std::size_t call) const {
    return owner.arena_bytes > 0 && owner.last_reader == call && !owner.is_output;
  }

  // An input that this call reads last, and only in ways that let it be overwritten.
  Slot* overwritten_by(std::size_t call) {
    const auto& [step, kernel] = prepared_[call];
    const auto allows = [&, &step = step, &kernel = kernel](const Slot& owner) {
      for (std::size_t i = 0; i < step->inputs.size(); ++i) {
        const Value& input = step->inputs[i];
        if (input.exists() && &owner_of(input) == &owner &&
            !(contains(kernel.overwritable, i) && input.bytes() == owner.arena_bytes))
          return false;
      }
      return owner.arena_bytes == step->output.bytes();
    };
    for (std::size_t i = 0; i < step->inputs.size(); ++i) {
      if (!contains(kernel.overwritable, i) || !step->inputs[i].exists()) continue;
      Slot& owner = owner_of(step->inputs[i]);
      if (ends_at(owner, call) && allows(owner)) return &owner;
    }
    return nullptr;
  }

  void add_call(std::size_t call) {
    auto& [step, kernel] = prepared_[call];
    for (std::size_t i = 0; i < step->inputs.size(); ++i) {
      const bool is_read = step->inputs[i].exists() && !contains(kernel.packed, i);
      plan_->sources.push_back(is_read ? place_of(step->inputs[i]) : Plan::Place{});
    }
    Slot& result = slots_[step->output.slot];
    if (!result.place) {
      result.arena_bytes = step->output.bytes();
      if (Slot* spent = overwritten_by(call)) {
        result.place = spent->place;
        spent->arena_bytes = 0;
      } else {
        result.place = {Plan::kArena, layout_.take(result.arena_bytes)};
      }
    }
    for (const Value& input : step->inputs) {
      if (!input.exists() || !ends_at(owner_of(input), call)) continue;
      layout_.give_back(place_of(input).offset - slots_[input.slot].offset,
                        std::exchange(owner_of(input).arena_bytes, 0));
    }
    plan_->most_sources = std::max(plan_->most_sources, step->inputs.size());
    plan_->calls.push_back({std::move(kernel.run), static_cast<std::uint32_t>(step->inputs.size()),
                            place_of(step->output), step->origin, step->name()});
  }

  const Program* program_;
  Plan* plan_;
  std::vector<Slot> slots_;
  std::vector<std::pair<const Step*, kernels::Kernel>> prepared_;
  std::deque<Step> joined_;
  std::map<std::size_t, kernels::Operands> operands_by_count_;
  ArenaLayout layout_;
};

}  // namespace

Plan::Plan(const Program& program, int threads) { Planner(program, threads, *this).lay_out(); }

}  // namespace webnn
