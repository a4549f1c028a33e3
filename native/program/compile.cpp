#include "program/compile.h"

#include <algorithm>

#include "graph/constant_pool.h"
#include "graph/symbols.h"
#include "passes/pipeline.h"
#include "program/fusion.h"
#include "program/lowering.h"
#include "program/runner.h"

namespace webnn {
namespace {

// The steps run as any others do, so folding cannot change a result.
std::vector<SharedConstant> compute(Program constants, int threads) {
  std::vector<Buffer> results;
  std::vector<void*> outputs;
  outputs.reserve(constants.outputs.size());
  for (const Value& output : constants.outputs)
    outputs.push_back(results.emplace_back(output.bytes()).data());
  NativeRunner(std::move(constants), threads).run({}, outputs);
  std::vector<SharedConstant> computed;
  computed.reserve(results.size());
  for (Buffer& result : results)
    computed.push_back(pooled(std::make_shared<ConstantData>(std::move(result))));
  return computed;
}

Program without_known_steps(Lowered lowered, int threads, std::vector<SharedConstant>& folded) {
  Program& program = lowered.program;
  const std::vector<std::uint32_t> use_counts = program.use_counts();
  const auto known = std::ranges::stable_partition(
      program.steps, [&](const Step& step) { return !lowered.is_known[step.output.slot]; });
  Excerpt excerpt = excerpt_of(program, known, use_counts);
  if (folded.size() != excerpt.outputs.size())
    folded = compute(std::move(excerpt.program), threads);
  for (std::size_t i = 0; i < folded.size(); ++i)
    program.constants[excerpt.outputs[i].slot] = folded[i];
  program.steps.erase(known.begin(), known.end());
  return std::move(program);
}

Graph optimised(Graph graph, const CompileOptions& options) {
  if (graph.symbols) graph.symbols = std::make_shared<Symbols>(*graph.symbols);
  return optimise(std::move(graph), {options.disabled_passes, [&](const Graph& constants) {
                                       return compute(lower(constants, options, false).program, 1);
                                     }});
}

}  // namespace

Program compile(const Graph& graph, const CompileOptions& options,
                std::vector<SharedConstant>& folded) {
  Program program =
      without_known_steps(lower(optimised(graph, options), options,
                                is_enabled("fold-constants", options.disabled_passes)),
                          options.threads, folded);
  if (is_enabled("fuse-epilogues", options.disabled_passes)) fuse_steps(program);
  program.prune();
  return program;
}

}  // namespace webnn
