#pragma once

#include "program/program.h"

namespace webnn {

// A program whose symbols can be given values again and again. Not thread-safe.
class OpenProgram {
 public:
  explicit OpenProgram(Program program);
  OpenProgram(const OpenProgram&) = delete;
  OpenProgram& operator=(const OpenProgram&) = delete;
  ~OpenProgram() = default;

  // The program with these values for its symbols, and no empty ports, until the next call.
  const Program& at(const Integers& values);
  std::size_t step_count() const { return program_.steps.size(); }

 private:
  Program program_;
  // Each place in it that held a symbol, with that symbol. Copying the program would take about as
  // long as planning it.
  std::vector<std::pair<std::int64_t*, std::int64_t>> places_;
  Program without_empty_values_;
};

}  // namespace webnn
