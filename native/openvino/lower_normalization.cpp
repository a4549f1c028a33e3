#include <algorithm>
#include <bit>
#include <openvino/op/add.hpp>
#include <openvino/op/divide.hpp>
#include <openvino/op/multiply.hpp>
#include <openvino/op/prelu.hpp>
#include <openvino/op/sqrt.hpp>
#include <openvino/op/subtract.hpp>

#include "graph/defaults.h"
#include "openvino/vocabulary.h"

namespace webnn {
namespace {

using namespace ov::op;

// The kernel's inputs after `leading` are a scale and a bias, each with `count` elements.
template <class Normalization>
Lowered normalize(Lowering& to, const Normalization& op, LoweredList leading, const AxisView& view,
                  std::int64_t count) {
  const auto or_else = [&](const std::optional<Argument>& given, float fill) {
    if (given) return to.widened(given->operand);
    const std::vector<float> values(count, fill);
    return literal(copy_constant(std::as_bytes(std::span(values))), {DataType::Float32, {count}});
  };
  const Descriptor result = leading.front();
  leading.insert(leading.end(), {or_else(op.scale, 1), or_else(op.bias, 0)});
  return kernel(Family::Normalize, op.op, leading, result,
                {std::bit_cast<std::int64_t>(option_in(op.epsilon, op.input.type)), view.outer,
                 view.length, view.inner});
}

// Whether the filter is so much larger than the result that scaling the latter costs next to
// nothing.
bool follows_heavy_filter(const Graph& graph, const Argument& x) {
  const Node& node = graph.producer(x.operand);
  return node.op == Op::Conv2d && ops::Conv2d::read({graph, node}).filter.elements() >
                                      std::max<std::int64_t>(1 << 19, 4 * x.elements());
}

}  // namespace

Lowered lower(Lowering& to, const ops::BatchNormalization& op) {
  // OpenVINO's operators round more often, but fuse, and keep to the layout of the convolutions.
  if (op.input.rank() != 4 && !to.is_behind_product(op.input.operand)) {
    const AxisView view = around(op.input.shape, op.axis);
    return normalize(to, op,
                     {to.widened(op.input.operand), to.widened(op.mean.operand),
                      to.widened(op.variance.operand)},
                     view, view.length);
  }
  const auto along_axis = [&](const Output& vector) {
    Shape shape(op.input.rank(), 1);
    shape[op.axis] = op.input.shape[op.axis];
    return reshape(vector, shape);
  };
  const Output epsilon = plain_scalar(option_in(op.epsilon, op.input.type));
  const Output deviation = make<v0::Sqrt>(make<v1::Add>(to.weights(op.variance.operand), epsilon));
  const Output factor =
      make<v1::Divide>(op.scale ? to.weights(op.scale->operand) : plain_scalar(1), deviation);
  // Elsewhere, OpenVINO would multiply the mean out, and lose the digits of inputs close to it.
  const bool fused = to.is_behind_product(op.input.operand);
  if (fused) to.mark_as_product();
  const Output mean = fused ? to.weights(op.mean.operand) : to.floats(op.mean.operand);
  Output x = to.floats(op.input.operand);
  // OpenVINO would keep a scaled copy of the filter. A slope of 1 changes no value, and stops it.
  if (fused && follows_heavy_filter(to.graph(), op.input))
    x = make<v0::PRelu>(x, reshape(plain_scalar(1), {1}));
  Output y = make<v1::Multiply>(make<v1::Subtract>(x, along_axis(mean)), along_axis(factor));
  if (op.bias) y = make<v1::Add>(y, along_axis(to.weights(op.bias->operand)));
  return lowered(y);
}

Lowered lower(Lowering& to, const ops::InstanceNormalization& op) {
  const Integers order = to_nchw(op.layout);
  const Lowered planes = transposed(to.widened(op.input.operand), order);
  return transposed(normalize(to, op, {planes}, around(planes.shape, 1), planes.shape[1]),
                    inverse(order));
}

Lowered lower(Lowering& to, const ops::LayerNormalization& op) {
  const Integers axes = axes_of(op);
  Integers order = range(0, op.input.rank());
  std::ranges::stable_partition(
      order, [&](std::int64_t axis) { return std::ranges::count(axes, axis) == 0; });
  // The normalised axes go last, in the order that scale and bias have.
  std::ranges::copy(axes, order.end() - std::ssize(axes));
  const std::int64_t length = product(permuted(op.input.shape, axes));
  const Lowered moved = transposed(to.widened(op.input.operand), order);
  return transposed(normalize(to, op, {moved}, {op.input.elements() / length, length, 1}, length),
                    inverse(order));
}

}  // namespace webnn
