#include "graph/infer.h"

namespace webnn {
namespace {

void require_element_indices(const Argument& input, const Argument& indices, std::int64_t axis) {
  require_axis(axis, input);
  Shape expected = input.shape;
  if (indices.rank() == input.rank()) expected[axis] = indices.shape[axis];
  require_shape(indices, expected);
}

// The shape of the slices that coordinates pick.
Shape picked_shape(const Argument& input, const Argument& indices) {
  const std::int64_t coordinates = indices.shape.back();
  require(coordinates <= input.rank(), "the last dimension of indices must not exceed ",
          input.rank(), ", the rank of input; found ", coordinates);
  Shape shape(indices.shape.begin(), indices.shape.end() - 1);
  shape.insert(shape.end(), input.shape.begin() + coordinates, input.shape.end());
  return shape;
}

}  // namespace

Results infer(const ops::Gather& op) {
  require_axis(op.axis, op.input);
  Shape shape = op.input.shape;
  shape.insert(shape.erase(shape.begin() + op.axis), op.indices.shape.begin(),
               op.indices.shape.end());
  return {{op.input.type, shape}};
}

Results infer(const ops::GatherElements& op) {
  require_element_indices(op.input, op.indices, op.axis);
  return {{op.input.type, op.indices.shape}};
}

Results infer(const ops::GatherND& op) {
  return {{op.input.type, picked_shape(op.input, op.indices)}};
}

Results infer(const ops::ScatterElements& op) {
  require_element_indices(op.input, op.indices, op.axis);
  require_shape(op.updates, op.indices.shape);
  return {op.input};
}

Results infer(const ops::ScatterND& op) {
  require_shape(op.updates, picked_shape(op.input, op.indices));
  return {op.input};
}

}  // namespace webnn
