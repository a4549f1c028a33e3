#pragma once

#include <optional>

#include "base/team.h"
#include "graph/graph.h"
#include "program/in_place.h"
#include "program/options.h"
#include "runtime/sized_graph.h"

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

  // Null if the graph has named dimensions.
  const std::shared_ptr<const SizedGraph>& fixed() const { return fixed_; }
  // The graph with these sizes for those, or null if they break one of its conditions. Sizes that
  // are to be run are remembered for a while, with what their first run makes.
  std::shared_ptr<const SizedGraph> at(const Integers& named_sizes, bool to_run) const;

  void run(const SizedGraph& sized, Inputs inputs, Outputs outputs, Team& team) const;
  // Only if compiled for profiling.
  std::vector<Timing> profile(const SizedGraph& sized, Inputs inputs, Outputs outputs, Team& team,
                              int runs) const;
  void export_to(std::ostream& stream) const;

  // The same graph for a state with these pairs, if that can append to any in place. Else null.
  std::shared_ptr<const Executable> for_state(const std::vector<Feedback>& pairs) const;
  // For such a graph, what append_in_place() returned.
  const std::vector<std::optional<std::int64_t>>& in_place_axes() const { return in_place_axes_; }

  // Never Engine::Auto.
  Engine engine() const { return engine_; }

 private:
  struct Open;

  Executable(const Executable& original, const std::vector<Feedback>& pairs);

  CompileOptions options_for(const SizedGraph& sized) const;
  Runner& runner_for(const SizedGraph& sized) const;

  CompileOptions options_;
  Engine engine_ = Engine::Native;
  std::vector<SharedConstant> folded_;
  // It has one of these.
  std::shared_ptr<const SizedGraph> fixed_;
  std::unique_ptr<Open> open_;
  std::vector<std::optional<std::int64_t>> in_place_axes_;
};

}  // namespace webnn
