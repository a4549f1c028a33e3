#include "program/native_steps.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "passes/pipeline.h"
#include "program/lowering.h"

namespace webnn {
namespace {

using namespace kernels;

// For a matmul by one constant matrix: [columns, depth]. Otherwise nothing.
Shape table_of(const Program& program, const Step& step) {
  const auto* matmul = std::get_if<Matmul>(&step.kernel);
  if (matmul == nullptr || !is_float(step.inputs[kData].type)) return {};
  const Value& weights = step.inputs[kWeights];
  if (!program.constant(weights) || weights.rank() != 2 || !weights.is_ordinary()) return {};
  const Shape table = matmul->columns_first ? weights.shape : permuted(weights.shape, {1, 0});
  return table[0] > 1 && step.inputs[kData].shape.back() == table[1] ? table : Shape{};
}

// A table is taken for tied by its shape, since exporters may write its transpose as a constant.
void look_up_in_tied_tables(Program& program) {
  constexpr std::size_t kLeastBytes = 64 << 10;
  std::set<Shape> tables;
  for (const Step& step : program.steps) tables.insert(table_of(program, step));
  for (Step& step : std::exchange(program.steps, {})) {
    const auto* indexed = std::get_if<Indexed>(&step.kernel);
    const Value table = step.inputs.front();
    if (indexed == nullptr || indexed->op != Op::Gather || indexed->axis != 0 ||
        !is_float(table.type) || !program.constant(table) || !tables.contains(table.shape) ||
        table.bytes() < kLeastBytes) {
      program.steps.push_back(std::move(step));
      continue;
    }
    const bool is_wide = table.type == DataType::Float32;
    const Value rows = is_wide ? step.output : program.add_slot({{}, step.output.shape});
    program.steps.push_back(
        {Lookup{{true}}, product_inputs(step.inputs[1], table), rows, step.origin});
    if (!is_wide) program.steps.push_back({Cast{}, {rows}, step.output, step.origin});
  }
}

class Joiner {
 public:
  explicit Joiner(Program& program) : program_(&program) {}

  // Turns activation(x @ a) * (x @ b) into one step.
  void join_gated() {
    const std::vector<std::uint32_t> use_counts = program_->use_counts();
    std::vector<Step*> sole_products(program_->slot_count());
    for (Step& step : program_->steps) {
      if (can_join(step) && use_counts[step.output.slot] == 1)
        sole_products[step.output.slot] = &step;
      const auto* binary = std::get_if<Binary>(&step.kernel);
      if (binary == nullptr || binary->op != Op::Mul) continue;
      Step* gate = sole_products[step.inputs[0].slot];
      Step* other = sole_products[step.inputs[1].slot];
      if (gate == nullptr || other == nullptr) continue;
      if (is_activated(*other)) std::swap(gate, other);
      if (is_activated(*other) || rows_of(*gate) != rows_of(*other) ||
          gate->output.shape != other->output.shape ||
          !program_->are_as_large(gate->output, step.output))
        continue;
      step = joined(std::vector{gate, other}, true, step.output);
      gate->inputs.clear();
      other->inputs.clear();
    }
    std::erase_if(program_->steps, [](const Step& step) { return step.inputs.empty(); });
  }

  // Each result becomes a view of the joined step's.
  void join_siblings() {
    std::map<std::pair<std::uint32_t, Shape>, std::vector<Step*>> families;
    std::vector<Step> steps = std::exchange(program_->steps, {});
    for (Step& step : steps) {
      if (can_join(step)) families[rows_of(step)].push_back(&step);
    }
    for (Step& step : steps) {
      const auto family = can_join(step) ? families.find(rows_of(step)) : families.end();
      if (family != families.end() && family->second.size() > 1 &&
          family->second.size() <= Matmuls::kMostParts) {
        add_joined(family->second);
      }
      program_->steps.push_back(std::move(step));
    }
  }

 private:
  static bool is_activated(const Step& step) {
    return std::get<Matmul>(step.kernel).activation.has_value();
  }
  static std::pair<std::uint32_t, Shape> rows_of(const Step& step) {
    return {step.inputs[kData].slot, step.inputs[kData].shape};
  }

  bool can_join(const Step& step) const {
    const auto is_ready = [&](const Value& input) {
      return !input.exists() || program_->constant(input);
    };
    return !table_of(*program_, step).empty() && !step.inputs[kResidual].exists() &&
           !step.inputs[kLevelSize].exists() &&
           std::all_of(step.inputs.begin() + 1, step.inputs.end(), is_ready);
  }

  static Step joined(const std::vector<Step*>& parts, bool is_gated, const Value& output) {
    Matmuls matmuls{{}, is_gated};
    Values inputs;
    for (const Step* part : parts) {
      matmuls.parts.push_back(std::get<Matmul>(part->kernel));
      inputs.insert(inputs.end(), part->inputs.begin(), part->inputs.end());
    }
    return {std::move(matmuls), std::move(inputs), output, parts.front()->origin};
  }

  void add_joined(const std::vector<Step*>& parts) {
    // Each row of the whole has an element for each row of the data.
    const Shape& data = parts.front()->inputs[kData].shape;
    Shape shape = {0};
    shape.insert(shape.end(), data.begin(), data.end() - 1);
    for (const Step* part : parts) shape.front() += table_of(*program_, *part).front();
    const Value whole = program_->add_slot({DataType::Float32, shape});
    program_->steps.push_back(joined(parts, false, whole));
    Slice slice{Integers(shape.size(), 0), Integers(shape.size(), 1)};
    for (Step* part : parts) {
      shape.front() = table_of(*program_, *part).front();
      *part = {slice, {whole}, reshaped(part->output, shape), part->origin};
      slice.starts.front() += shape.front();
    }
  }

  Program* program_;
};

}  // namespace

void use_native_steps(Program& program, const CompileOptions& options) {
  if (is_enabled("tied-tables", options.disabled_passes)) look_up_in_tied_tables(program);
  if (is_enabled("join-matmuls", options.disabled_passes)) {
    Joiner joiner(program);
    joiner.join_gated();
    joiner.join_siblings();
  }
  for (Step& step : program.steps) {
    step.may_round = options.precision != Precision::Highest &&
                     (std::holds_alternative<Matmul>(step.kernel) ||
                      std::holds_alternative<Matmuls>(step.kernel) ||
                      std::holds_alternative<Convolution>(step.kernel));
  }
}

}  // namespace webnn
