#pragma once

#include <openvino/core/model.hpp>

#include "openvino/engine.h"

namespace webnn {

// What runs a lowered graph. Any number of threads may run it at once.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual void run(std::span<const void* const> inputs, std::span<void* const> outputs) = 0;
  // The mean over `runs` runs, after one that warms up.
  virtual std::vector<Timing> profile(std::span<const void* const> inputs,
                                      std::span<void* const> outputs, int runs) = 0;
  virtual void export_to(std::ostream& stream) = 0;
};

// OpenVINO's plugin. `source` is the user's graph, which has the model's bound constants.
std::unique_ptr<Backend> compile_with_plugin(const std::shared_ptr<ov::Model>& model,
                                             const Graph& source, const CompileOptions& options,
                                             bool trivial);
std::unique_ptr<Backend> import_to_plugin(Buffer exported, const Graph& source,
                                          const CompileOptions& options, bool trivial);

// A list of calls to our kernels, for a graph so small that the plugin's own overhead would be most
// of its time. Null if the model has an operator that no kernel stands in for.
std::unique_ptr<Backend> compile_to_steps(const ov::Model& model);
// Null if the bytes are a plugin's.
std::unique_ptr<Backend> import_steps(Bytes exported);

}  // namespace webnn
