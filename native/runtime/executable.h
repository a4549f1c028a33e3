#pragma once

#include <optional>

#include "base/team.h"
#include "graph/graph.h"
#include "program/options.h"
#include "program/runner.h"

namespace webnn {

// All besides the graph that decides what compiling it yields.
std::string fingerprint(const CompileOptions& options);

// A graph that an engine has compiled. Any number of threads may run it at once.
class Executable {
 public:
  // `exported` is what export_to() wrote for this graph and these options.
  Executable(const Graph& graph, const CompileOptions& options, Team& team,
             std::optional<Buffer> exported = std::nullopt);
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  ~Executable();

  void run(Inputs inputs, Outputs outputs, Team& team) const;
  // Only if compiled for profiling.
  std::vector<Timing> profile(Inputs inputs, Outputs outputs, Team& team, int runs) const;
  void export_to(std::ostream& stream) const;

  // Whether a run is over sooner than it could be handed to another thread.
  bool is_trivial() const { return trivial_; }
  // Never Engine::Auto.
  Engine engine() const { return engine_; }

 private:
  bool trivial_;
  Engine engine_ = Engine::Native;
  std::vector<SharedConstant> folded_;
  std::unique_ptr<Runner> runner_;
};

}  // namespace webnn
