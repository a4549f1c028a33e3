#include "program/in_place.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace webnn {
namespace {

using namespace kernels;

// The permutation that brings an axis to the front.
Integers with_first(std::int64_t axis, std::int64_t rank) {
  Integers order = range(0, rank);
  std::rotate(order.begin(), order.begin() + axis, order.begin() + axis + 1);
  return order;
}

std::optional<std::int64_t> appending_axis(const Step& step, const Value& past,
                                           const Value& present, bool has_other_readers) {
  const auto* append = std::get_if<Append>(&step.kernel);
  const auto* concat = std::get_if<Concat>(&step.kernel);
  // With starts, it may overwrite what another step has yet to read.
  if (append != nullptr ? has_other_readers : concat == nullptr || step.inputs.size() != 2)
    return std::nullopt;
  const std::int64_t axis = append != nullptr ? append->axis : concat->axis;
  const Value& read = step.inputs.front();
  const bool fits = read.slot == past.slot && read.rank() == past.rank() &&
                    step.output.shape == present.shape && is_symbol(past.shape[axis]) &&
                    read.shape[axis] == past.shape[axis];
  return fits ? std::optional(axis) : std::nullopt;
}

// A value that is held with its growing axis first.
struct Grown {
  Value declared;
  std::int64_t axis;
  Value notes;
  // In the declared order, once a step needs that.
  Value copy = Value::none();
};

class Appender {
 public:
  explicit Appender(Program& program) : program_(&program) {}

  void hold_in_place(const Step& step, std::int64_t axis) {
    const Value notes = program_->add_slot({DataType::Uint8, {sizeof(CacheNotes)}});
    program_->inputs.push_back(notes);
    grown_.emplace(step.inputs.front().slot, Grown{step.inputs.front(), axis, Value::none()});
    grown_.emplace(step.output.slot, Grown{step.output, axis, notes});
  }

  void rewrite_steps() {
    for (Step& step : std::exchange(program_->steps, {})) {
      const Grown* result = find(step.output);
      if (result == nullptr && reads_part(step)) continue;
      if (std::holds_alternative<Attention>(step.kernel)) add_notes(step);
      for (std::size_t i = result != nullptr ? 1 : 0; i < step.inputs.size(); ++i) {
        if (!attends_as_stored(step, i)) read_a_copy(step.inputs[i], step.origin);
      }
      if (result != nullptr) turn_to_append(step, *result);
      program_->steps.push_back(std::move(step));
    }
  }

 private:
  Grown* find(const Value& value) {
    const auto found = grown_.find(value.slot);
    return found != grown_.end() ? &found->second : nullptr;
  }

  // For a value that is a grown one in any shape: the growing axis, if that is one of its own.
  std::optional<std::int64_t> growing_axis(const Value& value) {
    const Grown* grown = find(value);
    const auto after = [](const Shape& shape, std::int64_t axis) {
      return Descriptor{{}, {shape.begin() + axis + 1, shape.end()}};
    };
    for (std::int64_t axis = 0; grown != nullptr && axis < value.rank(); ++axis) {
      const Shape& declared = grown->declared.shape;
      if (value.shape[axis] == declared[grown->axis] &&
          program_->are_as_large(after(value.shape, axis), after(declared, grown->axis)))
        return axis;
    }
    return std::nullopt;
  }

  void turn_to_append(Step& step, const Grown& result) {
    step.kernel = Append{result.axis, true};
    step.inputs.resize(3, Value::none());
    step.inputs.push_back(result.notes);
    step.output.shape = permuted(step.output.shape, with_first(result.axis, step.output.rank()));
  }

  void add_notes(Step& attention) {
    const Grown* keys = find(attention.inputs[1]);
    const Grown* values = find(attention.inputs[2]);
    if (keys != nullptr && values != nullptr && keys->notes.exists() && values->notes.exists())
      attention.inputs.insert(attention.inputs.end(), {keys->notes, values->notes});
  }

  // Attention reads its keys and values in any order.
  bool attends_as_stored(Step& step, std::size_t position) {
    auto* attention = std::get_if<Attention>(&step.kernel);
    Value& input = step.inputs[position];
    const auto axis = growing_axis(input);
    if (attention == nullptr || (position != 1 && position != 2) || !axis) return false;
    const Integers order = with_first(*axis, input.rank());
    input.shape = permuted(input.shape, order);
    Integers& read_order = attention->input_orders.at(position);
    read_order = permuted(inverse(order), read_order);
    return true;
  }

  // A step that takes a few rows takes them as they are stored, and only those are transposed.
  bool reads_part(Step& step) {
    const auto axis = growing_axis(step.inputs.front());
    auto* slice = std::get_if<Slice>(&step.kernel);
    auto* indexed = std::get_if<Indexed>(&step.kernel);
    const bool gathers = indexed != nullptr && indexed->op == Op::Gather && indexed->axis == axis &&
                         find(step.inputs[1]) == nullptr;
    if (!axis || (slice == nullptr && !gathers)) return false;
    const Integers order = with_first(*axis, step.inputs.front().rank());
    step.inputs.front().shape = permuted(step.inputs.front().shape, order);
    Integers result_order = order;
    if (gathers) {
      indexed->axis = 0;
      result_order = range(0, step.output.rank());
      std::rotate(result_order.begin(), result_order.begin() + *axis,
                  result_order.begin() + *axis + step.inputs[1].rank());
    } else {
      *slice = {permuted(slice->starts, order), permuted(slice->steps, order)};
    }
    const Value part =
        program_->add_slot({step.output.type, permuted(step.output.shape, result_order)});
    const Step back{
        Transpose{inverse(result_order)}, {part}, std::exchange(step.output, part), step.origin};
    program_->steps.insert(program_->steps.end(), {step, back});
    return true;
  }

  void read_a_copy(Value& input, std::uint32_t origin) {
    Grown* grown = find(input);
    if (grown == nullptr) return;
    if (!grown->copy.exists()) {
      const Integers order = with_first(grown->axis, grown->declared.rank());
      Value stored = grown->declared;
      stored.shape = permuted(stored.shape, order);
      grown->copy = program_->add_slot(grown->declared);
      program_->steps.push_back({Transpose{inverse(order)}, {stored}, grown->copy, origin});
    }
    input.slot = grown->copy.slot;
  }

  Program* program_;
  std::unordered_map<std::uint32_t, Grown> grown_;
};

}  // namespace

std::vector<std::optional<std::int64_t>> append_in_place(Program& program,
                                                         std::span<const Feedback> pairs) {
  const std::vector<std::uint32_t> use_counts = program.use_counts();
  std::vector<const Step*> makers(program.slot_count());
  for (const Step& step : program.steps) makers[step.output.slot] = &step;
  Appender appender(program);
  std::vector<std::optional<std::int64_t>> axes;
  for (const Feedback& pair : pairs) {
    const Value past = program.inputs[pair.input];
    const Value& present = program.outputs[pair.output];
    const Step& step = *makers[present.slot];
    const auto axis =
        axes.emplace_back(appending_axis(step, past, present, use_counts[past.slot] > 1));
    if (axis) appender.hold_in_place(step, *axis);
  }
  appender.rewrite_steps();
  return axes;
}

}  // namespace webnn
