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
  Planner(const Program& program, int threads, bool leaves_slack, Schedule& schedule)
      : program_(&program),
        schedule_(&schedule),
        most_slack_(leaves_slack ? Plan::kMostSlack : 0),
        slots_(program.slot_count()) {
    for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) slots_[slot].owner = slot;
    std::uint32_t area = Schedule::kFirstPort;
    for (const Value& input : program.inputs) slots_[input.slot].place = {area++, 0};
    for (const Value& output : program.outputs) {
      slots_[output.slot].output_area = area;
      if (output.bytes() >= kLeastDirectBytes) slots_[output.slot].place = {area, 0};
      ++area;
    }
    const std::vector<std::uint32_t> use_counts = program.use_counts();
    prepared_.reserve(program.steps.size());
    schedule.calls.reserve(program.steps.size());
    schedule.fits.resize(program.steps.size());
    for (std::span steps(program.steps); !steps.empty();) {
      const std::span chain = steps.first(separable_length(steps, use_counts));
      prepare(chain.size() == 1 ? chain.front() : joined_.emplace_back(joined(chain)),
              static_cast<std::uint32_t>(steps.data() - program.steps.data()), threads);
      steps = steps.subspan(chain.size());
    }
  }

  // Returns the bytes of the workspace.
  std::size_t lay_out() {
    std::size_t workspace_bytes = 0;
    for (std::size_t i = 0; i < prepared_.size(); ++i) {
      workspace_bytes = std::max(workspace_bytes, prepared_[i].kernel.workspace_bytes);
      add_call(i);
    }
    for (const Value& output : program_->outputs)
      schedule_->outputs.push_back({place_of(output), slots_[output.slot].is_resumed});
    schedule_->workspace_offset = layout_.size();
    return workspace_bytes;
  }

 private:
  struct Prepared {
    const Step* step;
    std::uint32_t position;
    kernels::Kernel kernel;
  };

  struct Slot {
    // The slot whose memory this is: itself, unless it is a view that starts at `offset`.
    std::uint32_t owner = 0;
    std::size_t offset = 0;
    // These are the owner's.
    std::optional<Schedule::Place> place;
    std::size_t arena_bytes = 0;
    std::size_t last_reader = 0;
    std::optional<std::uint32_t> output_area;
    bool is_resumed = false;
  };

  std::size_t room_for(std::size_t bytes) const { return bytes + std::min(bytes, most_slack_); }

  Slot& owner_of(const Value& value) { return slots_[slots_[value.slot].owner]; }

  // Allocating every step's shapes anew would take half the time of planning.
  const kernels::Operands& operands_of(const Step& step, int threads) {
    kernels::Operands& operands = operands_by_count_[step.inputs.size()];
    operands.inputs.assign(step.inputs.begin(), step.inputs.end());
    operands.output = step.output;
    operands.packs = step.packs;
    operands.threads = threads;
    operands.may_round = step.may_round;
    return operands;
  }

  void prepare(const Step& step, std::uint32_t position, int threads) {
    kernels::Kernel kernel = kernels::prepare_any(step.kernel, operands_of(step, threads));
    Slot& result = slots_[step.output.slot];
    Schedule::Fit& fit = schedule_->fits[position];
    result.is_resumed = kernel.resumes_output;
    if (result.is_resumed && result.output_area) result.place = {*result.output_area, 0};
    if (kernel.view_offset && !result.output_area) {
      fit.view_offset = kernel.view_offset;
      const Slot& source = slots_[step.inputs.front().slot];
      result.owner = source.owner;
      result.offset = source.offset + *kernel.view_offset;
      return;
    }
    for (const Value& input : step.inputs) {
      if (input.exists()) owner_of(input).last_reader = prepared_.size();
    }
    prepared_.push_back({&step, position, std::move(kernel)});
  }

  Schedule::Place place_of(const Value& value) {
    std::optional<Schedule::Place>& place = owner_of(value).place;
    if (!place) {
      const SharedConstant& data = program_->constants[slots_[value.slot].owner];
      const std::byte* bytes = schedule_->constants.emplace_back(data->bytes())->data();
      place = {Schedule::kAbsolute, reinterpret_cast<std::uintptr_t>(bytes)};
    }
    return {place->area, place->offset + slots_[value.slot].offset};
  }

  bool ends_at(const Slot& owner, std::size_t call) const {
    return owner.arena_bytes > 0 && owner.last_reader == call && !owner.output_area;
  }

  // An input that this call reads last, and only in ways that let it be overwritten.
  Slot* overwritten_by(std::size_t call) {
    const Step& step = *prepared_[call].step;
    const kernels::InputSet overwritable = overwritable_inputs(step, prepared_[call].kernel);
    const auto allows = [&](const Slot& owner) {
      for (std::size_t i = 0; i < step.inputs.size(); ++i) {
        const Value& input = step.inputs[i];
        if (input.exists() && &owner_of(input) == &owner && !contains(overwritable, i))
          return false;
      }
      return owner.arena_bytes == step.output.bytes();
    };
    for (std::size_t i = 0; i < step.inputs.size(); ++i) {
      if (!contains(overwritable, i)) continue;
      Slot& owner = owner_of(step.inputs[i]);
      if (!ends_at(owner, call) || !allows(owner)) continue;
      schedule_->fits[prepared_[call].position].overwritten = overwritable;
      return &owner;
    }
    return nullptr;
  }

  void add_call(std::size_t call) {
    auto& [step, position, kernel] = prepared_[call];
    for (std::size_t i = 0; i < step->inputs.size(); ++i) {
      const bool is_read = step->inputs[i].exists() && !contains(kernel.packed, i);
      schedule_->sources.push_back(is_read ? place_of(step->inputs[i]) : Schedule::Place{});
    }
    Slot& result = slots_[step->output.slot];
    if (!result.place) {
      result.arena_bytes = step->output.bytes();
      schedule_->fits[position].room = room_for(result.arena_bytes);
      if (Slot* spent = overwritten_by(call)) {
        result.place = spent->place;
        spent->arena_bytes = 0;
      } else {
        result.place = {Schedule::kArena, layout_.take(room_for(result.arena_bytes))};
      }
    }
    for (const Value& input : step->inputs) {
      if (!input.exists() || !ends_at(owner_of(input), call)) continue;
      layout_.give_back(place_of(input).offset - slots_[input.slot].offset,
                        room_for(std::exchange(owner_of(input).arena_bytes, 0)));
    }
    schedule_->most_sources = std::max(schedule_->most_sources, step->inputs.size());
    schedule_->calls.push_back({std::move(kernel.run),
                                static_cast<std::uint32_t>(step->inputs.size()),
                                place_of(step->output), position, step->origin, step->name()});
  }

  const Program* program_;
  Schedule* schedule_;
  std::size_t most_slack_;
  std::vector<Slot> slots_;
  std::vector<Prepared> prepared_;
  std::deque<Step> joined_;
  std::map<std::size_t, kernels::Operands> operands_by_count_;
  ArenaLayout layout_;
};

}  // namespace

kernels::InputSet overwritable_inputs(const Step& step, const kernels::Kernel& kernel) {
  kernels::InputSet inputs = 0;
  for (std::size_t i = 0; i < step.inputs.size(); ++i) {
    if (contains(kernel.overwritable, i) && step.inputs[i].exists() &&
        step.inputs[i].bytes() == step.output.bytes())
      inputs |= kernels::input_set(i);
  }
  return inputs;
}

Plan::Plan(const Program& program, int threads, bool leaves_slack) {
  const auto made = std::make_shared<Schedule>();
  workspace_bytes = Planner(program, threads, leaves_slack, *made).lay_out();
  schedule = made;
  for (const Value& input : program.inputs) input_bytes.push_back(input.bytes());
  for (const Value& output : program.outputs) output_bytes.push_back(output.bytes());
}

}  // namespace webnn
