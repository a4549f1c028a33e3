#pragma once

#include "program/plan.h"

namespace webnn {

// A program whose symbols can be given values again and again. Not thread-safe.
class OpenProgram {
 public:
  explicit OpenProgram(Program program);
  OpenProgram(const OpenProgram&) = delete;
  OpenProgram& operator=(const OpenProgram&) = delete;
  ~OpenProgram() = default;

  std::size_t step_count() const { return program_.steps.size(); }
  // As it was given.
  Program with_symbols();
  // The program with these values for its symbols, and no empty ports, until the next call.
  const Program& at(const Integers& values);
  // For a program whose weights are packed. Each token of a text is a new size, at which few steps
  // differ. So this revises the last plan that was made anew, wherever that still fits.
  Plan plan_at(const Integers& values, int threads);

 private:
  // Some of `places_`.
  struct Span {
    std::size_t first;
    std::size_t end;
  };
  // Steps that one prepared kernel serves.
  struct Kind {
    // A bit for each symbol that they depend on. Symbols may share a bit.
    std::uint64_t symbols;
    std::uint32_t first_step;
    Span places;
  };
  struct Base {
    Plan plan;
    Integers values;
    int threads;
    // For each kind, what all its steps must keep to.
    std::vector<Schedule::Fit> fits{};
  };

  void sort_into_kinds(const std::vector<Span>& of_steps);
  void settle(Span places, const Integers& values);
  std::vector<Schedule::Fit> fits_of_kinds(const Schedule& schedule) const;
  std::optional<Plan> revision_of(Base& base, const Integers& values);

  Program program_;
  std::shared_ptr<Symbols> symbols_;
  // Each place in it that held a symbol, with that symbol. Copying the program would take about as
  // long as planning it.
  std::vector<std::pair<std::int64_t*, std::int64_t>> places_;
  Span port_places_{};
  Program without_empty_values_;
  // In the order of their bits.
  Integers used_symbols_;
  std::vector<Kind> kinds_;
  std::shared_ptr<const std::vector<std::uint32_t>> kinds_of_steps_;
  std::optional<Base> base_;
};

}  // namespace webnn
