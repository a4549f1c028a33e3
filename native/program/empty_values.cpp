#include "program/empty_values.h"

#include <algorithm>
#include <utility>

#include "graph/defaults.h"

namespace webnn {
namespace {

using namespace kernels;

bool is_empty(const Value& value) { return value.exists() && value.is_empty(); }

Step filling(Program& program, const Number& element, const Value& output, std::uint32_t origin) {
  const Value scalar = program.add_slot({output.type, {}}, scalar_constant(element, output.type));
  return {Expand{}, {scalar}, output, origin};
}

// For a step that makes something of an input that is nothing.
void append_mended(Program& program, Step step) {
  if (std::holds_alternative<Concat>(step.kernel)) {
    std::erase_if(step.inputs, is_empty);
  } else if (std::holds_alternative<Append>(step.kernel)) {
    std::ranges::replace_if(step.inputs, is_empty, Value::none());
  } else if (std::holds_alternative<Indexed>(step.kernel)) {
    // It scatters no updates.
    step = {Cast{}, {step.inputs.front()}, step.output, step.origin};
  } else if (const auto* pad = std::get_if<Pad>(&step.kernel)) {
    step = filling(program, pad->value, step.output, step.origin);
  } else if (std::holds_alternative<Attention>(step.kernel) && is_empty(step.inputs[2])) {
    step = filling(program, 0.0, step.output, step.origin);
  }
  // The rest combine the elements along an empty axis. One that changes nothing does as well.
  const auto* reduce = std::get_if<Reduce>(&step.kernel);
  for (Value& input : step.inputs) {
    if (!is_empty(input)) continue;
    std::ranges::replace(input.shape, 0, 1);
    input = program.add_slot(input);
    // A convolution that took in a pad has levels, whose zero is their zero point.
    const bool has_levels =
        std::holds_alternative<Convolution>(step.kernel) && !is_float(input.type);
    program.steps.push_back(has_levels
                                ? Step{Expand{}, {step.inputs[kDataZeroPoint]}, input, step.origin}
                                : filling(program, reduce != nullptr ? neutral_of(reduce->op) : 0.0,
                                          input, step.origin));
  }
  program.steps.push_back(std::move(step));
}

}  // namespace

bool has_empty_values(const Program& program) {
  return std::ranges::any_of(program.inputs, is_empty) ||
         std::ranges::any_of(program.steps, is_empty, &Step::output);
}

Program without_empty_values(Program program) {
  std::erase_if(program.inputs, is_empty);
  std::erase_if(program.outputs, is_empty);
  for (Step& step : std::exchange(program.steps, {})) {
    if (is_empty(step.output)) continue;
    if (std::ranges::any_of(step.inputs, is_empty)) {
      append_mended(program, std::move(step));
    } else {
      program.steps.push_back(std::move(step));
    }
  }
  program.prune();
  return program;
}

}  // namespace webnn
