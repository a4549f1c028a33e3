#include <algorithm>
#include <openvino/op/add.hpp>
#include <openvino/op/divide.hpp>
#include <openvino/op/multiply.hpp>
#include <openvino/op/mvn.hpp>
#include <openvino/op/sqrt.hpp>
#include <openvino/op/subtract.hpp>

#include "graph/defaults.h"
#include "openvino/vocabulary.h"

namespace webnn {
namespace {

using namespace ov::op;

// `parameter`, whose axes stand for `axes` of the input, ready to broadcast against that.
Output aligned(const Output& parameter, const Integers& axes, const Shape& input) {
  Integers order = range(0, std::ssize(axes));
  std::ranges::sort(order, {}, [&](std::int64_t i) { return axes[i]; });
  Shape shape(input.size(), 1);
  for (const std::int64_t axis : axes) shape[axis] = input[axis];
  return reshape(transpose(parameter, order), shape);
}

template <class Normalization>
Output scale_and_bias(Lowering& to, Output x, const Normalization& op, const Integers& axes) {
  const Shape shape = shape_of(x);
  if (op.scale) x = make<v1::Multiply>(x, aligned(to.weights(op.scale->operand), axes, shape));
  if (op.bias) x = make<v1::Add>(x, aligned(to.weights(op.bias->operand), axes, shape));
  return x;
}

Output standardised(const Output& x, const Integers& axes, double epsilon) {
  return make<v6::MVN>(x, integers(axes), true, static_cast<float>(epsilon),
                       MVNEpsMode::INSIDE_SQRT);
}

}  // namespace

Lowered lower(Lowering& to, const ops::BatchNormalization& op) {
  const auto along_axis = [&](const Output& vector) {
    return aligned(vector, {op.axis}, op.input.shape);
  };
  const Output epsilon = plain_scalar(option_in(op.epsilon, op.input.type));
  const Output deviation = make<v0::Sqrt>(make<v1::Add>(to.weights(op.variance.operand), epsilon));
  const Output factor =
      make<v1::Divide>(op.scale ? to.weights(op.scale->operand) : plain_scalar(1), deviation);
  // Elsewhere, OpenVINO would multiply the mean out, and lose the digits of inputs close to it.
  const bool fused = to.is_behind_product(op.input.operand);
  if (fused) to.mark_as_product();
  const Output mean = fused ? to.weights(op.mean.operand) : to.floats(op.mean.operand);
  Output y = make<v1::Multiply>(make<v1::Subtract>(to.floats(op.input.operand), along_axis(mean)),
                                along_axis(factor));
  if (op.bias) y = make<v1::Add>(y, along_axis(to.weights(op.bias->operand)));
  return lowered(y);
}

Lowered lower(Lowering& to, const ops::InstanceNormalization& op) {
  const Integers order = to_nchw(op.layout);
  const Output x = standardised(transpose(to.floats(op.input.operand), order), {2, 3},
                                option_in(op.epsilon, op.input.type));
  return lowered(transpose(scale_and_bias(to, x, op, {1}), inverse(order)));
}

Lowered lower(Lowering& to, const ops::LayerNormalization& op) {
  const Integers axes = axes_of(op);
  Integers order = range(0, op.input.rank());
  std::ranges::stable_partition(
      order, [&](std::int64_t axis) { return std::ranges::count(axes, axis) == 0; });
  const Output moved = transpose(to.floats(op.input.operand), order);
  const std::int64_t length = product(permuted(op.input.shape, axes));
  const bool is_plain = axes.size() == 1 && (op.input.rank() == 2 || op.input.rank() == 3);
  const Output rows = is_plain ? moved : reshape(moved, {op.input.elements() / length, length});
  const Output x =
      standardised(rows, {std::ssize(shape_of(rows)) - 1}, option_in(op.epsilon, op.input.type));
  return lowered(
      scale_and_bias(to, transpose(reshape(x, shape_of(moved)), inverse(order)), op, axes));
}

}  // namespace webnn
