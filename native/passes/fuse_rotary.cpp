// Rotary embedding, which turns the first half of each row against the second.
#include <algorithm>

#include "graph/defaults.h"
#include "passes/rules.h"

namespace webnn::rules {
namespace {

// Some of the last axis of `whole`, from `start` on.
struct Part {
  Operand whole;
  std::int64_t start;
};

std::optional<Part> part_of(const Rewriter& graph, Operand value) {
  const Node& node = graph.graph().producer(value);
  if (node.op != Op::Slice && node.op != Op::Split) return std::nullopt;
  const Shape whole = graph[first_source(node)].shape;
  const Shape part = graph[value].shape;
  if (part.empty() || whole.back() < 1 || !std::equal(part.begin(), part.end() - 1, whole.begin()))
    return std::nullopt;
  if (const auto slice = graph.match<ops::Slice>(value, Op::Slice)) {
    if (strides_of(*slice).back() != 1 || !slice->starts.back().is_number()) return std::nullopt;
    return Part{first_source(node), slice->starts.back().number()};
  }
  std::int64_t start = 0;
  for (std::uint32_t i = 0; node.output(i) != value; ++i) {
    const std::int64_t size = graph[node.output(i)].shape.back();
    if (size < 0 || size == whole.back()) return std::nullopt;
    start += size;
  }
  return Part{first_source(node), start};
}

// If `second` follows `first` in something, and is as wide: where the two lie.
std::optional<Part> halves_of(const Rewriter& graph, Operand first, Operand second) {
  const auto a = part_of(graph, first);
  const auto b = part_of(graph, second);
  if (!a || !b || a->whole != b->whole || graph[first] != graph[second]) return std::nullopt;
  const std::int64_t half = graph[first].shape.back();
  return half > 0 && b->start == a->start + half ? a : std::nullopt;
}

// Whether the tables are as wide as `x`, and broadcast to it.
bool fit(const Rewriter& graph, Operand x, Operand cos, Operand sin, Operand result) {
  return is_float(graph[x].type) && graph[x] == graph[result] && graph[cos] == graph[sin] &&
         graph[cos].rank() > 0 && graph[cos].shape.back() == graph[x].shape.back();
}

// Of a concat along the last axis.
std::vector<Operand> side_by_side(const Rewriter& graph, Operand value) {
  const auto concat = graph.match<ops::Concat>(value, Op::Concat);
  if (!concat || concat->axis + 1 != graph[value].rank()) return {};
  return std::get<std::vector<Operand>>(graph.graph().producer(value).attributes.front());
}

// Whether `value` is concat(-x2, x1).
bool is_quarter_turn(const Rewriter& graph, Operand value, Operand x) {
  const std::vector<Operand> parts = side_by_side(graph, value);
  if (parts.size() != 2 || graph.op(parts[0]) != Op::Neg || graph[value] != graph[x]) return false;
  const auto halves = halves_of(graph, parts[1], first_source(graph.graph().producer(parts[0])));
  return halves && halves->whole == x;
}

// x * cos + concat(-x2, x1) * sin
std::optional<Operand> by_whole_rows(Rewriter& graph, Operand value) {
  for (const auto& [straight, crossed] : graph.either_way(value, Op::Add)) {
    for (const auto& [x, cos] : graph.either_way(straight, Op::Mul)) {
      for (const auto& [turned, sin] : graph.either_way(crossed, Op::Mul)) {
        if (is_quarter_turn(graph, turned, x) && fit(graph, x, cos, sin, value))
          return graph.add(Op::Rotary, {x, cos, sin});
      }
    }
  }
  return std::nullopt;
}

bool is_product(const Rewriter& graph, Operand value, Operand a, Operand b) {
  return std::ranges::count(graph.either_way(value, Op::Mul), std::pair(a, b)) > 0;
}

// x1 * cos - x2 * sin and x1 * sin + x2 * cos, as one.
std::optional<Operand> by_halves(Rewriter& graph, Operand real, Operand imaginary) {
  const auto sub = graph.match<ops::Arithmetic>(real, Op::Sub);
  if (!sub) return std::nullopt;
  for (const auto& [x1, cos] : graph.either_way(sub->a.operand, Op::Mul)) {
    for (const auto& [x2, sin] : graph.either_way(sub->b.operand, Op::Mul)) {
      const auto halves = halves_of(graph, x1, x2);
      if (!halves || !fit(graph, x1, cos, sin, real)) continue;
      for (const auto& [a, b] : graph.either_way(imaginary, Op::Add)) {
        if (!is_product(graph, a, x1, sin) || !is_product(graph, b, x2, cos)) continue;
        Shape shape = graph[x1].shape;
        shape.back() *= 2;
        Integers starts(shape.size(), 0);
        starts.back() = halves->start;
        const Operand x = shape == graph[halves->whole].shape
                              ? halves->whole
                              : graph.add(Op::Slice, {halves->whole, starts, shape});
        return graph.add(Op::Rotary, {x, cos, sin});
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Operand> fuse_rotary(Rewriter& graph, Operand value) {
  std::vector<Operand> parts = side_by_side(graph, value);
  if (parts.size() < 2) return by_whole_rows(graph, value);
  const auto turned = by_halves(graph, parts[0], parts[1]);
  if (!turned || parts.size() == 2) return turned;
  parts.erase(parts.begin());
  parts.front() = *turned;
  return graph.repeat(value, {{"inputs", parts}});
}

}  // namespace webnn::rules
