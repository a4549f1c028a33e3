#include <algorithm>

#include "graph/defaults.h"
#include "program/lowering.h"

namespace webnn {
namespace {

template <class Normalization>
Values inputs_of(Lowering& to, const Normalization& op) {
  return {to.in_arithmetic_type(op.input.operand), to.in_arithmetic_type(op.scale),
          to.in_arithmetic_type(op.bias)};
}

}  // namespace

Value lower(Lowering& to, const ops::BatchNormalization& op) {
  Values inputs = inputs_of(to, op);
  inputs.insert(inputs.end(), {to.in_arithmetic_type(op.mean.operand),
                               to.in_arithmetic_type(op.variance.operand)});
  return to.add_step(kernels::BatchNorm{op.axis, option_in(op.epsilon, op.input.type)}, inputs,
                     inputs.front());
}

Value lower(Lowering& to, const ops::InstanceNormalization& op) {
  const Values inputs = inputs_of(to, op);
  return to.add_step(kernels::InstanceNorm{op.layout, option_in(op.epsilon, op.input.type)}, inputs,
                     inputs.front());
}

Value lower(Lowering& to, const ops::RmsNormalization& op) {
  const Value x = to.in_arithmetic_type(op.input.operand);
  return to.add_step(kernels::LayerNorm{1, op.epsilon, false},
                     {x, to.in_arithmetic_type(op.scale), Value::none()}, x);
}

Value lower(Lowering& to, const ops::LayerNormalization& op) {
  const Integers axes = axes_of(op);
  Integers order = range(0, op.input.rank());
  std::ranges::stable_partition(
      order, [&](std::int64_t axis) { return std::ranges::count(axes, axis) == 0; });
  // The normalised axes go last, in the order that scale and bias have.
  std::ranges::copy(axes, order.end() - std::ssize(axes));
  Values inputs = inputs_of(to, op);
  inputs.front() = to.transposed(inputs.front(), order);
  const kernels::LayerNorm norm{std::ssize(axes), option_in(op.epsilon, op.input.type)};
  return to.transposed(to.add_step(norm, inputs, inputs.front()), inverse(order));
}

}  // namespace webnn
