#include "program/open_program.h"

#include <algorithm>
#include <map>

#include "graph/symbols.h"
#include "program/empty_values.h"

namespace webnn {
namespace {

std::uint64_t bit_of(std::size_t index) { return std::uint64_t{1} << index % 64; }

// Only the kernels that each layer has for its cache can be compared, and those have no weights.
bool are_alike(const Step& a, const Step& b) {
  const auto equals_other = [&]<class Kernel>(const Kernel& kernel) {
    if constexpr (std::equality_comparable<Kernel>) return kernel == std::get<Kernel>(b.kernel);
    return false;
  };
  const auto descriptor = [](const Value& value) -> const Descriptor& { return value; };
  return a.kernel.index() == b.kernel.index() && std::visit(equals_other, a.kernel) &&
         descriptor(a.output) == descriptor(b.output) &&
         std::ranges::equal(a.inputs, b.inputs, {}, descriptor, descriptor);
}

bool keeps_to(const Schedule::Fit& fit, const Step& step) {
  const auto is_empty = [](const Value& value) { return value.exists() && value.is_empty(); };
  // Which convolutions run as one depends on the sizes.
  if (std::holds_alternative<kernels::Convolution>(step.kernel) || is_empty(step.output) ||
      std::ranges::any_of(step.inputs, is_empty))
    return false;
  const std::size_t bytes = step.output.bytes();
  // A small call must not keep the memory of a large one.
  return fit.room == SIZE_MAX || (bytes <= fit.room && fit.room - bytes <= 2 * Plan::kMostSlack);
}

bool measure(const std::vector<Value>& ports, std::vector<std::size_t>& bytes) {
  std::ranges::transform(ports, bytes.begin(), &Value::bytes);
  return std::ranges::count(bytes, 0) == 0;
}

}  // namespace

OpenProgram::OpenProgram(Program program)
    : program_(std::move(program)), symbols_(std::move(program_.symbols)) {
  const auto note = [&](std::int64_t& dimension) {
    if (is_symbol(dimension)) places_.emplace_back(&dimension, dimension);
  };
  const auto note_all = [&](std::vector<Value>& values) {
    for (Value& value : values) std::ranges::for_each(value.shape, note);
  };
  note_all(program_.inputs);
  note_all(program_.outputs);
  port_places_ = {0, places_.size()};
  std::vector<Span> of_steps;
  for (Step& step : program_.steps) {
    const std::size_t first = places_.size();
    note_all(step.inputs);
    std::ranges::for_each(step.output.shape, note);
    for_each_size(step.kernel, note);
    of_steps.push_back({first, places_.size()});
  }
  sort_into_kinds(of_steps);
}

void OpenProgram::sort_into_kinds(const std::vector<Span>& of_steps) {
  std::map<std::int64_t, std::size_t> indices;
  // The latest kind with each kernel and shape.
  std::map<std::pair<std::size_t, Shape>, std::uint32_t> latest;
  std::vector<std::uint32_t> kinds_of_steps;
  for (std::uint32_t position = 0; position < of_steps.size(); ++position) {
    const Step& step = program_.steps[position];
    const auto fresh = static_cast<std::uint32_t>(kinds_.size());
    std::uint32_t& kind =
        latest.try_emplace({step.kernel.index(), step.output.shape}, fresh).first->second;
    if (kind == fresh || !are_alike(step, program_.steps[kinds_[kind].first_step])) {
      kind = fresh;
      Kind& added = kinds_.emplace_back(Kind{0, position, of_steps[position]});
      for (std::size_t i = added.places.first; i < added.places.end; ++i) {
        const auto [entry, is_new] = indices.try_emplace(places_[i].second, indices.size());
        if (is_new) used_symbols_.push_back(entry->first);
        added.symbols |= bit_of(entry->second);
      }
    }
    kinds_of_steps.push_back(kind);
  }
  kinds_of_steps_ = std::make_shared<std::vector<std::uint32_t>>(std::move(kinds_of_steps));
}

Program OpenProgram::with_symbols() {
  for (const auto& [place, symbol] : places_) *place = symbol;
  Program copy = program_;
  copy.symbols = std::make_shared<Symbols>(*symbols_);
  return copy;
}

void OpenProgram::settle(Span places, const Integers& values) {
  for (const auto& [place, symbol] :
       std::span(places_).subspan(places.first, places.end - places.first)) {
    *place = settled(symbol, values);
    // The passes may have rewritten a size that the conditions vouch for.
    require(*place >= 0, "the graph's arithmetic on sizes overflows");
  }
}

const Program& OpenProgram::at(const Integers& values) {
  settle({0, places_.size()}, values);
  if (!has_empty_values(program_)) return program_;
  return without_empty_values_ = without_empty_values(program_);
}

Plan OpenProgram::plan_at(const Integers& values, int threads) {
  if (base_ && base_->threads == threads) {
    if (auto revision = revision_of(*base_, values)) return std::move(*revision);
  }
  const Program& program = at(values);
  Plan plan(program, threads, true);
  if (&program == &program_) base_ = {plan, values, threads};
  return plan;
}

std::vector<Schedule::Fit> OpenProgram::fits_of_kinds(const Schedule& schedule) const {
  std::vector<Schedule::Fit> fits(kinds_.size());
  for (std::size_t step = 0; step < schedule.fits.size(); ++step) {
    const Schedule::Fit& own = schedule.fits[step];
    Schedule::Fit& all = fits[(*kinds_of_steps_)[step]];
    all = {std::min(all.room, own.room), own.view_offset, all.overwritten | own.overwritten};
  }
  return fits;
}

std::optional<Plan> OpenProgram::revision_of(Base& base, const Integers& values) {
  if (base.fits.empty()) base.fits = fits_of_kinds(*base.plan.schedule);
  std::uint64_t changed = 0;
  for (std::size_t i = 0; i < used_symbols_.size(); ++i) {
    if (settled(used_symbols_[i], values) != settled(used_symbols_[i], base.values))
      changed |= bit_of(i);
  }
  std::vector<std::size_t> differing;
  for (std::size_t i = 0; i < kinds_.size(); ++i) {
    if ((kinds_[i].symbols & changed) == 0) continue;
    settle(kinds_[i].places, values);
    if (!keeps_to(base.fits[i], program_.steps[kinds_[i].first_step])) return std::nullopt;
    differing.push_back(i);
  }
  Plan plan = base.plan;
  settle(port_places_, values);
  if (!measure(program_.inputs, plan.input_bytes) || !measure(program_.outputs, plan.output_bytes))
    return std::nullopt;
  plan.kinds = kinds_of_steps_;
  plan.revised.resize(kinds_.size());
  for (const std::size_t i : differing) {
    const Step& step = program_.steps[kinds_[i].first_step];
    const Schedule::Fit& fit = base.fits[i];
    kernels::Kernel kernel = kernels::prepare_any(step.kernel, step.operands(base.threads));
    if ((fit.view_offset && fit.view_offset != kernel.view_offset) ||
        (fit.overwritten & ~overwritable_inputs(step, kernel)) != 0)
      return std::nullopt;
    plan.revised[i] = std::move(kernel.run);
    plan.workspace_bytes = std::max(plan.workspace_bytes, kernel.workspace_bytes);
  }
  return plan;
}

}  // namespace webnn
