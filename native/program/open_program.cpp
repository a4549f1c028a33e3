#include "program/open_program.h"

#include <algorithm>

#include "graph/shape_values.h"
#include "graph/symbols.h"
#include "program/empty_values.h"

namespace webnn {

OpenProgram::OpenProgram(Program program) : program_(std::move(program)) {
  const auto note = [&](std::int64_t& dimension) {
    if (is_symbol(dimension)) places_.emplace_back(&dimension, dimension);
  };
  const auto note_all = [&](std::vector<Value>& values) {
    for (Value& value : values) std::ranges::for_each(value.shape, note);
  };
  note_all(program_.inputs);
  note_all(program_.outputs);
  for (Step& step : program_.steps) {
    note_all(step.inputs);
    std::ranges::for_each(step.output.shape, note);
    for_each_size(step.kernel, note);
  }
  for (auto& [slot, sizes] : program_.size_lists) std::ranges::for_each(sizes, note);
  program_.symbols = nullptr;
}

const Program& OpenProgram::at(const Integers& values) {
  for (const auto& [place, symbol] : places_) {
    *place = settled(symbol, values);
    // The passes may have rewritten a size that the conditions vouch for.
    require(*place >= 0, "the graph's arithmetic on sizes overflows");
  }
  for (const auto& [slot, sizes] : program_.size_lists)
    program_.constants[slot] = truncated_constant(sizes, DataType::Uint32);
  if (!has_empty_values(program_)) return program_;
  return without_empty_values_ = without_empty_values(program_);
}

}  // namespace webnn
