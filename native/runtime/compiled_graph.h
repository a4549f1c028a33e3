#pragma once

#include <filesystem>
#include <optional>

#include "graph/builder.h"
#include "runtime/disk_cache.h"
#include "runtime/memory_cache.h"
#include "runtime/resource.h"
#include "runtime/result_pool.h"

namespace webnn {

struct BuildOptions {
  CompileOptions compile;
  std::shared_ptr<Team> team;
  std::size_t memory_cache_bytes = 0;
  std::optional<DiskCache> disk_cache;
};

class CompiledGraph : public Resource {
 public:
  // Compiles the graph, or finds it in a cache.
  CompiledGraph(std::shared_ptr<Context> context, NamedGraph named, const BuildOptions& options);

  const Ports& inputs() const { return inputs_; }
  const Ports& outputs() const { return outputs_; }
  // Whether it has named dimensions.
  bool is_open() const { return inputs_.symbols() != nullptr; }
  // "memory", "disk", or empty.
  std::string_view cache_hit() const { return cache_hit_; }
  // "native" or "openvino".
  std::string_view engine() const { return engine_ == Engine::Native ? "native" : "openvino"; }
  std::size_t bytes() const { return bytes_; }

  // These throw an InvalidStateError once the graph is destroyed.
  std::shared_ptr<const Executable> executable() const;
  std::shared_ptr<const NamedGraph> source() const;
  std::shared_ptr<ResultPool> result_pool() const { return contents()->result_pool; }
  void save(const std::filesystem::path& path) const;

 private:
  struct Contents {
    NamedGraph named;
    std::shared_ptr<const Compiled> compiled;
    std::shared_ptr<ResultPool> result_pool = std::make_shared<ResultPool>();
  };
  std::shared_ptr<Contents> contents() const;
  Compiled compile(const Graph& graph, const Digest& key, const BuildOptions& options);

  Ports inputs_{"input"};
  Ports outputs_{"output"};
  std::string_view cache_hit_ = "memory";
  Engine engine_ = Engine::Native;
  std::size_t bytes_ = 0;
};

}  // namespace webnn
