#include "passes/pipeline.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "graph/symbols.h"
#include "passes/canonical.h"
#include "passes/rules.h"
#include "passes/settle_sizes.h"

namespace webnn {
namespace {

constexpr double kPerNode = 500;
constexpr double kTrivialWork = 100'000;

double elements_of(const Descriptor& descriptor, const Integers& values) {
  double count = 1;
  for (const std::int64_t dimension : descriptor.shape)
    count *= is_symbol(dimension) && values.empty()
                 ? 0
                 : static_cast<double>(settled(dimension, values));
  return count;
}

// In elements read or written, with a vector's multiply-adds counting as one.
double work_of(const Graph& graph, const Node& node, const Integers& values) {
  constexpr double kLanes = 8;
  if (node.op == Op::Input || node.op == Op::Constant || is_view(node.op)) return 0;
  const auto size = [&](Operand operand) { return elements_of(graph[operand], values); };
  const double written = size(node.output());
  double largest = 0;
  double work = kPerNode + written;
  const bool reads_part = node.op == Op::Gather || node.op == Op::GatherND ||
                          node.op == Op::Slice || node.op == Op::SliceDynamic ||
                          node.op == Op::Shape;
  for_each_source(node, [&](Operand source) {
    work += reads_part ? 0 : size(source);
    largest = std::max(largest, size(source));
  });
  switch (node.op) {
    case Op::Matmul:
    case Op::Gemm:
      return work + std::sqrt(written * size(first_source(node)) *
                              size(std::get<Operand>(node.attributes[1]))) /
                        kLanes;
    case Op::Conv2d:
    case Op::ConvTranspose2d:
    case Op::AveragePool2d:
    case Op::L2Pool2d:
    case Op::MaxPool2d:
    case Op::Gru:
    case Op::Lstm:
      // More than any of these does.
      return work + std::max(written, size(first_source(node))) * largest / kLanes;
    default:
      return work;
  }
}

}  // namespace

bool is_enabled(std::string_view pass, std::string_view disabled) {
  return disabled.empty() ||
         text(',', disabled, ',').find(text(',', pass, ',')) == std::string::npos;
}

Graph optimise(Graph graph, const PassOptions& options) {
  const auto rewrite = [&](std::string_view name, const Rewriter::Rule& rule) {
    if (is_enabled(name, options.disabled)) graph = Rewriter::apply(std::move(graph), rule);
  };
  graph = settle_sizes(std::move(graph));
  rewrite("merge-views", rules::merge_views);
  rewrite("fold-padding", rules::fold_padding);
  if (is_enabled("fold-constants", options.disabled))
    graph = fold_scalars(std::move(graph), options.evaluate);
  rewrite("expand-powers", rules::expand_powers);
  rewrite("fuse-gelu", rules::fuse_gelu);
  rewrite("fuse-silu", rules::fuse_silu);
  rewrite("fuse-hard-swish", rules::fuse_hard_swish);
  rewrite("fuse-layer-norm", rules::fuse_layer_norm);
  rewrite("fuse-rms-norm", rules::fuse_rms_norm);
  rewrite("fuse-rotary", rules::fuse_rotary);
  rewrite("fuse-append", rules::fuse_append);
  rewrite("fuse-attention", rules::fuse_attention);
  rewrite("share-heads", rules::share_heads);
  rewrite("compact-masks", rules::compact_masks);
  rewrite("slice-early", rules::slice_early);
  rewrite("channels-last", rules::put_channels_last());
  rewrite("merge-views", rules::merge_views);
  if (is_enabled("merge-duplicates", options.disabled))
    graph = without_duplicates(std::move(graph));
  return graph;
}

bool is_trivial(const Graph& graph, const Integers& values) {
  double work = 0;
  for (const Node& node : graph.nodes) work += work_of(graph, node, values);
  for (const Operand output : graph.outputs) work += elements_of(graph[output], values);
  return work <= kTrivialWork;
}

}  // namespace webnn
