#include "program/program.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "graph/size.h"

namespace webnn {

std::string_view Step::name() const {
  return kernels::name_of(kernel, inputs.front().type, inputs[inputs.size() > 1 ? 1 : 0].type);
}

kernels::Operands Step::operands(int threads) const {
  return {{inputs.begin(), inputs.end()}, output, packs, threads, may_round};
}

void for_each_size(kernels::Any& kernel, const std::function<void(std::int64_t&)>& function) {
  const auto each = [&](auto& list) { std::ranges::for_each(list, std::cref(function)); };
  if (auto* list = std::get_if<kernels::SizeList>(&kernel)) each(list->sizes);
  if (auto* slice = std::get_if<kernels::Slice>(&kernel)) each(slice->starts);
  if (auto* pad = std::get_if<kernels::Pad>(&kernel)) each(pad->before);
  if (auto* stretch = std::get_if<kernels::Stretch>(&kernel)) function(stretch->before);
  if (auto* pool = std::get_if<kernels::Pool>(&kernel)) each(pool->window.size);
  if (auto* convolution = std::get_if<kernels::Convolution>(&kernel))
    each(convolution->window.size);
}

bool Program::are_as_large(const Descriptor& a, const Descriptor& b) const {
  return have_equal_elements(a, b, symbols.get());
}

Value Program::add_slot(Descriptor descriptor, SharedConstant data) {
  constants.push_back(std::move(data));
  return {std::move(descriptor), static_cast<std::uint32_t>(constants.size() - 1)};
}

std::vector<std::uint32_t> Program::use_counts() const {
  std::vector<std::uint32_t> counts(slot_count());
  for (const Step& step : steps) {
    for (const Value& input : step.inputs) {
      if (input.exists()) ++counts[input.slot];
    }
  }
  for (const Value& output : outputs) ++counts[output.slot];
  return counts;
}

void Program::prune() {
  std::vector<bool> needed(slot_count());
  for (const Value& output : outputs) needed[output.slot] = true;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    if (!needed[step->output.slot]) continue;
    for (const Value& input : step->inputs) {
      if (input.exists()) needed[input.slot] = true;
    }
  }
  std::erase_if(steps, [&](const Step& step) { return !needed[step.output.slot]; });
  for (std::size_t slot = 0; slot < slot_count(); ++slot) {
    if (!needed[slot]) constants[slot] = nullptr;
  }
}

void Program::pack_weights() {
  std::vector<SharedConstant> of_inputs;
  for (Step& step : steps) {
    of_inputs.clear();
    for (const Value& input : step.inputs) of_inputs.push_back(constant(input));
    if (of_inputs.size() > kernels::kWeights && of_inputs[kernels::kWeights])
      step.packs = kernels::pack(step.kernel, step.operands(1), of_inputs);
  }
}

Excerpt excerpt_of(const Program& whole, std::span<const Step> steps,
                   const std::vector<std::uint32_t>& use_counts) {
  struct Local {
    std::uint32_t slot;
    std::uint32_t uses;
  };
  Excerpt excerpt;
  Program& part = excerpt.program;
  std::unordered_map<std::uint32_t, Local> locals;
  for (Step step : steps) {
    for (Value& input : step.inputs) {
      if (!input.exists()) continue;
      if (!locals.contains(input.slot)) {
        const Value local = part.add_slot(input, whole.constant(input));
        locals[input.slot] = {local.slot, 0};
        if (!whole.constant(input)) {
          part.inputs.push_back(local);
          excerpt.inputs.push_back(input);
        }
      }
      ++locals[input.slot].uses;
      input.slot = locals[input.slot].slot;
    }
    const Value result = part.add_slot(step.output);
    locals[std::exchange(step.output, result).slot] = {result.slot, 0};
    part.steps.push_back(std::move(step));
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Value& output = steps[i].output;
    if (locals[output.slot].uses == use_counts[output.slot]) continue;
    part.outputs.push_back(part.steps[i].output);
    excerpt.outputs.push_back(output);
  }
  return excerpt;
}

}  // namespace webnn
