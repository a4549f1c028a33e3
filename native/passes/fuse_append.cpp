// A cache that takes new rows at a start for each sequence, as GroupQueryAttention is imported:
// scatterElements(pad(where(places < starts, past, 0)), places + starts, rows).
#include <algorithm>
#include <cmath>

#include "graph/defaults.h"
#include "passes/counting.h"
#include "passes/rules.h"

namespace webnn::rules {
namespace {

bool is_zero(const Size& size) { return size.is(0); }
bool is_positive_zero(std::optional<double> number) {
  return number == 0 && !std::signbit(*number);
}

bool differ_only_along(Shape a, const Shape& b, std::int64_t axis) {
  if (a.size() != b.size()) return false;
  a[axis] = b[axis];
  return a == b;
}

// What `value` is, but for zeros that are added at the axis's end, and elements taken off there.
Operand before_resizing(const Rewriter& graph, Operand value, std::int64_t axis) {
  const auto slice = graph.match<ops::Slice>(value, Op::Slice);
  if (slice && std::ranges::all_of(slice->starts, is_zero) && strides_of(*slice)[axis] == 1 &&
      differ_only_along(slice->input.shape, graph[value].shape, axis))
    value = slice->input.operand;
  const auto pad = graph.match<ops::Pad>(value, Op::Pad);
  if (pad && pad->mode == PaddingMode::Constant && is_positive_zero(to_double(pad->value)) &&
      std::ranges::all_of(pad->beginning_padding, is_zero) &&
      differ_only_along(pad->input.shape, graph[value].shape, axis))
    value = pad->input.operand;
  return value;
}

}  // namespace

std::optional<Operand> fuse_append(Rewriter& graph, Operand value) {
  const auto scatter = graph.match<ops::ScatterElements>(value, Op::ScatterElements);
  if (!scatter || scatter->axis == 0) return std::nullopt;
  const std::int64_t axis = scatter->axis;
  const Operand cleared = before_resizing(graph, scatter->input.operand, axis);
  const auto where = graph.match<ops::Where>(cleared, Op::Where);
  const auto is_past =
      where ? graph.match<ops::Comparison>(where->condition.operand, Op::Lesser) : std::nullopt;
  const auto places = graph.match<ops::Expand>(scatter->indices.operand, Op::Expand);
  if (!where || !is_past || !places) return std::nullopt;
  const Shape& past = where->true_value.shape;
  const Shape& rows = scatter->updates.shape;
  if (past != graph[cleared].shape || !differ_only_along(past, rows, axis) ||
      !is_positive_zero(graph.graph().scalar(where->false_value.operand)) ||
      !counts_along(graph, is_past->a.operand, axis, past) ||
      !lies_along(graph, is_past->b.operand, 0, past))
    return std::nullopt;
  const Operand starts = same_integers(graph, is_past->b.operand);
  // Sums of such integers cannot wrap.
  if (graph[starts].type != DataType::Int32 || places->input.type != DataType::Int64)
    return std::nullopt;
  for (const auto& [counts, offsets] : graph.either_way(places->input.operand, Op::Add)) {
    if (counts_along(graph, counts, axis, rows) && lies_along(graph, offsets, 0, rows) &&
        same_integers(graph, offsets) == starts) {
      return graph.add(Op::Append, {where->true_value.operand, scatter->updates.operand, starts,
                                    axis, scatter->input.shape[axis]});
    }
  }
  return std::nullopt;
}

}  // namespace webnn::rules
