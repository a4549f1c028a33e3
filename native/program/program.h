#pragma once

#include <functional>
#include <limits>

#include "kernels/catalog.h"

namespace webnn {

class Symbols;

// A slot's bytes, as the tensor that a step takes them for. A reshape changes only the descriptor.
struct Value : Descriptor {
  static constexpr std::uint32_t kNoSlot = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t slot = kNoSlot;

  // An optional input that is not given.
  static Value none() { return {kernels::no_input()}; }
  bool exists() const { return slot != kNoSlot; }
};

struct Step {
  kernels::Any kernel;
  std::vector<Value> inputs;
  Value output;
  // The node of the user's graph that it runs, or the first of several.
  std::uint32_t origin = 0;
  kernels::Packs packs{};
  bool may_round = false;

  std::string_view name() const;
  kernels::Operands operands(int threads) const;
};

// Calls `function` with each parameter of the kernel that may be a symbol.
void for_each_size(kernels::Any& kernel, const std::function<void(std::int64_t&)>& function);

// Calls of our kernels, in order. Each slot is an input, a constant, or the output of one step, and
// each output of the program is a step's and no other output's.
struct Program {
  std::vector<Step> steps;
  // For each slot; null unless it is a constant.
  std::vector<SharedConstant> constants;
  std::vector<Value> inputs;
  std::vector<Value> outputs;
  // Null if its sizes are fixed.
  std::shared_ptr<Symbols> symbols;

  std::size_t slot_count() const { return constants.size(); }
  Value add_slot(Descriptor descriptor, SharedConstant data = nullptr);
  SharedConstant constant(const Value& value) const {
    return value.exists() ? constants[value.slot] : nullptr;
  }
  // Whether they have as many elements at any sizes.
  bool are_as_large(const Descriptor& a, const Descriptor& b) const;
  // How many times each slot is read; being an output counts as once.
  std::vector<std::uint32_t> use_counts() const;
  // Drops the steps and constants that no output needs.
  void prune();
  // Gives each step its weights in the form that our kernels read.
  void pack_weights();
};

// Some steps as a program of their own.
struct Excerpt {
  Program program;
  // The same ports, in the slots of the whole.
  std::vector<Value> inputs;
  std::vector<Value> outputs;
};

// `use_counts` are those of the whole, and show which results are read elsewhere.
Excerpt excerpt_of(const Program& whole, std::span<const Step> steps,
                   const std::vector<std::uint32_t>& use_counts);

}  // namespace webnn
