#include "passes/counting.h"

namespace webnn::rules {
namespace {

// Of a constant of 32-bit or 64-bit integers; otherwise none.
Integers integers_in(const Rewriter& graph, Operand value) {
  const SharedConstant data = graph.graph().constant_behind(value);
  const DataType type = graph[value].type;
  if (!data || is_float(type) || bits_of(type) < 32) return {};
  return with_type(type, [bytes = data->bytes()]<class Element>(Element) {
    const std::span elements = bytes->as<const Element>();
    return Integers(elements.begin(), elements.end());
  });
}

}  // namespace

bool is_integer(const Rewriter& graph, Operand value, std::int64_t number) {
  return graph[value].is_single() && integers_in(graph, value) == Integers{number};
}

Operand same_integers(const Rewriter& graph, Operand value) {
  for (;;) {
    value = graph.behind_views(value);
    const auto cast = graph.match<ops::Cast>(value, Op::Cast);
    if (!cast || cast->input.type != DataType::Int32 || cast->data_type != DataType::Int64)
      return value;
    value = cast->input.operand;
  }
}

bool lies_along(const Rewriter& graph, Operand value, std::int64_t axis, const Shape& shape) {
  Shape own = graph[value].shape;
  own.insert(own.begin(), shape.size() - own.size(), 1);
  Shape wanted(shape.size(), 1);
  wanted[axis] = shape[axis];
  return own == wanted;
}

bool counts_along(const Rewriter& graph, Operand value, std::int64_t axis, const Shape& shape) {
  if (!lies_along(graph, value, axis, shape)) return false;
  const Operand source = same_integers(graph, value);
  if (const auto counted = graph.match<ops::Progression>(source, Op::Progression))
    return is_integer(graph, counted->start.operand, 0) &&
           is_integer(graph, counted->delta.operand, 1);
  return shape[axis] > 0 && graph.is_constant(source) &&
         integers_in(graph, source) == range(0, shape[axis]);
}

}  // namespace webnn::rules
