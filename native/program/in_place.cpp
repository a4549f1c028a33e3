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
                                           const Value& present) {
  std::int64_t axis = 0;
  if (const auto* append = std::get_if<Append>(&step.kernel)) {
    axis = append->axis;
  } else if (const auto* concat = std::get_if<Concat>(&step.kernel)) {
    axis = concat->axis;
    if (step.inputs.size() != 2) return std::nullopt;
  } else {
    return std::nullopt;
  }
  const Value& read = step.inputs.front();
  const bool fits = read.slot == past.slot && read.rank() == past.rank() &&
                    step.output.shape == present.shape && is_symbol(past.shape[axis]) &&
                    read.shape[axis] == past.shape[axis];
  return fits ? std::optional(axis) : std::nullopt;
}

// A value that is held with its growing axis first.
struct Grown {
  Value stored;
  Descriptor declared;
  std::int64_t axis;
  // In the declared order, once a step needs that.
  Value copy = Value::none();
};

// Attention reads its keys and values in any order.
bool read_as_stored(const Program& program, Step& step, std::size_t position, const Grown& grown) {
  auto* attention = std::get_if<Attention>(&step.kernel);
  if (attention == nullptr || (position != 1 && position != 2)) return false;
  Value& input = step.inputs[position];
  const auto after = [](const Shape& shape, std::int64_t axis) {
    return Descriptor{{}, {shape.begin() + axis + 1, shape.end()}};
  };
  for (std::int64_t axis = 0; axis < input.rank(); ++axis) {
    if (input.shape[axis] != grown.stored.shape.front() ||
        !program.are_as_large(after(input.shape, axis), after(grown.declared.shape, grown.axis)))
      continue;
    const Integers order = with_first(axis, input.rank());
    input.shape = permuted(input.shape, order);
    Integers& read_order = attention->input_orders.at(position);
    read_order = permuted(inverse(order), read_order);
    return true;
  }
  return false;
}

void mend_readers(Program& program, std::unordered_map<std::uint32_t, Grown>& all_grown) {
  for (Step& step : std::exchange(program.steps, {})) {
    for (std::size_t position = 0; position < step.inputs.size(); ++position) {
      const auto found = all_grown.find(step.inputs[position].slot);
      if (found == all_grown.end() || read_as_stored(program, step, position, found->second))
        continue;
      Grown& grown = found->second;
      if (!grown.copy.exists()) {
        grown.copy = program.add_slot(grown.declared);
        program.steps.push_back({Transpose{inverse(with_first(grown.axis, grown.stored.rank()))},
                                 {grown.stored},
                                 grown.copy,
                                 step.origin});
      }
      step.inputs[position].slot = grown.copy.slot;
    }
    program.steps.push_back(std::move(step));
  }
}

}  // namespace

std::vector<std::optional<std::int64_t>> append_in_place(Program& program,
                                                         std::span<const Feedback> pairs) {
  const std::vector<std::uint32_t> use_counts = program.use_counts();
  std::vector<Step*> makers(program.slot_count());
  for (Step& step : program.steps) makers[step.output.slot] = &step;
  std::vector<std::optional<std::int64_t>> axes;
  std::unordered_map<std::uint32_t, Grown> all_grown;
  for (const Feedback& pair : pairs) {
    const Value& past = program.inputs[pair.input];
    Value& present = program.outputs[pair.output];
    Step& step = *makers[present.slot];
    const auto axis = axes.emplace_back(
        use_counts[past.slot] == 1 ? appending_axis(step, past, present) : std::nullopt);
    if (!axis) continue;
    const Descriptor declared = present;
    present.shape = permuted(present.shape, with_first(*axis, present.rank()));
    step.kernel = Append{*axis, true};
    step.inputs.resize(3, Value::none());
    step.output = present;
    all_grown.emplace(present.slot, Grown{present, declared, *axis});
  }
  mend_readers(program, all_grown);
  return axes;
}

}  // namespace webnn
