#include "passes/transposes.h"

#include <algorithm>

#include "graph/defaults.h"

namespace webnn::rules {
namespace {

Integers without_ones(Integers axes, const Shape& shape) {
  std::erase_if(axes, [&](std::int64_t axis) { return shape[axis] == 1; });
  return axes;
}

// `order` in runs of neighbours, but for axes of size 1.
std::vector<Integers> runs_of(const Integers& order, const Shape& shape) {
  const Integers all = without_ones(range(0, std::ssize(shape)), shape);
  std::vector<Integers> runs;
  for (const std::int64_t axis : without_ones(order, shape)) {
    const auto place = std::ranges::find(all, axis);
    if (runs.empty() || place == all.begin() || place[-1] != runs.back().back())
      runs.emplace_back();
    runs.back().push_back(axis);
  }
  return runs;
}

// Each run's place in the source.
Integers ranks_of(const std::vector<Integers>& runs) {
  Integers ranks;
  ranks.reserve(runs.size());
  for (const Integers& run : runs)
    ranks.push_back(std::ranges::count_if(runs, [&](const auto& other) { return other < run; }));
  return ranks;
}

}  // namespace

// With its runs joined, a transpose has no two axes that move together. In that form, the second
// must be the inverse of the first, on the same sizes.
std::optional<Operand> transposed_back(Rewriter& graph, Operand value, const Integers& order) {
  const auto inner = graph.match<ops::Transpose>(graph.behind_views(value), Op::Transpose);
  if (!inner) return std::nullopt;
  const Shape shape = graph[value].shape;
  const std::vector<Integers> there = runs_of(permutation_of(*inner), inner->input.shape);
  const std::vector<Integers> back = runs_of(order, shape);
  const Integers ranks = ranks_of(back);
  if (ranks != inverse(ranks_of(there))) return std::nullopt;
  for (std::size_t i = 0; i < back.size(); ++i) {
    if (!graph.are_as_large(permuted(shape, back[i]),
                            permuted(inner->input.shape, there[ranks[i]])))
      return std::nullopt;
  }
  return graph.reshape(inner->input.operand, permuted(shape, order));
}

}  // namespace webnn::rules
