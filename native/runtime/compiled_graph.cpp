#include "runtime/compiled_graph.h"

#include <iostream>

#include "base/files.h"
#include "passes/canonical.h"
#include "runtime/graph_file.h"
#include "runtime/task_queue.h"

namespace webnn {
namespace {

std::size_t estimate_bytes(const Graph& graph, Engine engine) {
  constexpr std::size_t kPerGraph = std::size_t{1} << 20;
  // OpenVINO packs weights into a copy of its own.
  const std::size_t copies = engine == Engine::OpenVino ? 2 : 1;
  const std::size_t per_node = (engine == Engine::OpenVino ? 16 : 2) << 10;
  std::size_t constants = 0;
  std::size_t largest = 0;
  for (const Node& node : graph.nodes) {
    const Descriptor& result = graph[node.output()];
    const std::size_t bytes = is_fixed(result.shape) ? result.bytes() : 0;
    if (node.constant) constants += bytes;
    if (!graph.constant_behind(node.output())) largest = std::max(largest, bytes);
  }
  return kPerGraph + per_node * graph.nodes.size() + copies * constants + 3 * largest;
}

void store(const DiskCache& cache, const Digest& key, const Executable& executable) {
  cache.store(key, [&](std::ostream& stream) { executable.export_to(stream); });
}

}  // namespace

CompiledGraph::CompiledGraph(std::shared_ptr<Context> context, NamedGraph named,
                             const BuildOptions& options)
    : Resource(std::move(context)) {
  const process::Busy busy;
  named = canonical(std::move(named));
  const Digest key = structural_key(named.graph, fingerprint(options.compile));
  auto compiled = find_or_compile(key, options.memory_cache_bytes,
                                  [&] { return compile(named.graph, key, options); });
  if (cache_hit_ == "memory" && options.disk_cache && !options.disk_cache->touch(key)) {
    store(*options.disk_cache, key, *compiled->executable);
  }
  // Equal graphs hold their constants once.
  for (auto shared = compiled->constants.begin(); Node& node : named.graph.nodes) {
    if (node.constant) node.constant = *shared++;
  }
  inputs_ = named.inputs;
  outputs_ = named.outputs;
  engine_ = compiled->executable->engine();
  bytes_ = compiled->bytes;
  hold(std::make_shared<Contents>(Contents{std::move(named), std::move(compiled)}));
}

Compiled CompiledGraph::compile(const Graph& graph, const Digest& key,
                                const BuildOptions& options) {
  Compiled compiled;
  for (const Node& node : graph.nodes) {
    if (node.constant) compiled.constants.push_back(node.constant);
  }
  if (auto exported = options.disk_cache ? options.disk_cache->load(key) : std::nullopt) {
    attempt([&] {
      compiled.executable =
          std::make_unique<Executable>(graph, options.compile, *options.team, std::move(exported));
    });
  }
  cache_hit_ = compiled.executable ? "disk" : "";
  if (!compiled.executable) {
    compiled.executable = std::make_unique<Executable>(graph, options.compile, *options.team);
    if (options.disk_cache) store(*options.disk_cache, key, *compiled.executable);
  }
  compiled.bytes = estimate_bytes(graph, compiled.executable->engine());
  return compiled;
}

std::shared_ptr<CompiledGraph::Contents> CompiledGraph::contents() const {
  auto contents = held<Contents>();
  if (!contents) fail(ErrorKind::InvalidState, "the graph is destroyed");
  return contents;
}

std::shared_ptr<const Executable> CompiledGraph::executable() const {
  const auto owner = contents();
  return {owner, owner->compiled->executable.get()};
}

std::shared_ptr<const NamedGraph> CompiledGraph::source() const {
  const auto owner = contents();
  return {owner, &owner->named};
}

void CompiledGraph::save(const std::filesystem::path& path) const {
  const auto named = source();
  write_atomically(path, true, [&](std::ostream& stream) {
    write_graph_file(*named, [&](Bytes bytes) {
      stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    });
  });
}

}  // namespace webnn
