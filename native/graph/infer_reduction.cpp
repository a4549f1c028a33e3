#include <algorithm>

#include "graph/defaults.h"
#include "graph/infer.h"

namespace webnn {
namespace {

Shape reduced_shape(const Argument& input, const Integers& axes, bool keep_dimensions) {
  Shape shape;
  for (std::int64_t axis = 0; axis < input.rank(); ++axis) {
    if (std::ranges::count(axes, axis) == 0) {
      shape.push_back(input.shape[axis]);
    } else if (keep_dimensions) {
      shape.push_back(1);
    }
  }
  return shape;
}

template <class Reduction>
Results infer_reduction(const Reduction& op) {
  require_distinct_axes("axes", axes_of(op), op.input);
  return {{op.input.type, reduced_shape(op.input, axes_of(op), op.keep_dimensions)}};
}

template <class Normalization>
Results infer_normalization(const Normalization& op, const Integers& parameter_axes) {
  const Sizes expected = permuted(op.input.sizes(), parameter_axes);
  require_shape(op.scale, expected);
  require_shape(op.bias, expected);
  return {op.input};
}

}  // namespace

Results infer(const ops::SummingReduction& op) { return infer_reduction(op); }
Results infer(const ops::FloatReduction& op) { return infer_reduction(op); }
Results infer(const ops::ExtremeReduction& op) { return infer_reduction(op); }

Results infer(const ops::ArgMinMax& op) {
  require_axis(op.axis, op.input);
  require(op.input.size(op.axis) >= 1, "axis ", op.axis, " of input must not be empty");
  return {{op.output_data_type, reduced_shape(op.input, {op.axis}, op.keep_dimensions)}};
}

Results infer(const ops::CumulativeSum& op) {
  require_axis(op.axis, op.input);
  return {op.input};
}

Results infer(const ops::Softmax& op) {
  require_axis(op.axis, op.input);
  return {op.input};
}

Results infer(const ops::BatchNormalization& op) {
  require_axis(op.axis, op.input);
  require_shape(op.mean, {op.input.size(op.axis)});
  require_shape(op.variance, {op.input.size(op.axis)});
  return infer_normalization(op, {op.axis});
}

Results infer(const ops::InstanceNormalization& op) {
  return infer_normalization(op, {to_nchw(op.layout)[1]});
}

Results infer(const ops::LayerNormalization& op) {
  require_distinct_axes("axes", axes_of(op), op.input);
  return infer_normalization(op, axes_of(op));
}

}  // namespace webnn
