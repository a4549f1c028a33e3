#include "graph/infer.h"

namespace webnn {
namespace {

// Any index is clamped to an element, so there must be one.
void require_something_to_pick(const Argument& input, const Argument& picked) {
  if (input.is_ordinary()) return;
  require(!has_no_elements(input.sizes()) || has_no_elements(picked.sizes()),
          "input must not be empty unless indices pick nothing; found shape ", input.sizes());
}

void require_element_indices(const Argument& input, const Argument& indices, std::int64_t axis) {
  require_axis(axis, input);
  Sizes expected = input.sizes();
  if (indices.rank() == input.rank()) expected[axis] = indices.size(axis);
  require_shape(indices, expected);
  require_something_to_pick(input, indices);
}

// The slices that coordinates pick.
Argument picked_by(const Argument& input, const Argument& indices) {
  const std::int64_t coordinates = indices.shape.back();
  require(coordinates > 0, "the last dimension of indices must be a fixed size, at least 1; found ",
          indices.sizes().back());
  require(coordinates <= input.rank(), "the last dimension of indices must not exceed ",
          input.rank(), ", the rank of input; found ", coordinates);
  Argument picked = input;
  picked.shape.assign(indices.shape.begin(), indices.shape.end() - 1);
  picked.shape.insert(picked.shape.end(), input.shape.begin() + coordinates, input.shape.end());
  require_something_to_pick(input, picked);
  return picked;
}

}  // namespace

Results infer(const ops::Gather& op) {
  require_axis(op.axis, op.input);
  Argument picked = op.input;
  Shape& shape = picked.shape;
  shape.insert(shape.erase(shape.begin() + op.axis), op.indices.shape.begin(),
               op.indices.shape.end());
  require_something_to_pick(op.input, picked);
  return {picked};
}

Results infer(const ops::GatherElements& op) {
  require_element_indices(op.input, op.indices, op.axis);
  return {{op.input.type, op.indices.shape}};
}

Results infer(const ops::GatherND& op) { return {picked_by(op.input, op.indices)}; }

Results infer(const ops::ScatterElements& op) {
  require_element_indices(op.input, op.indices, op.axis);
  require_shape(op.updates, op.indices.sizes());
  return {op.input};
}

Results infer(const ops::ScatterND& op) {
  require_shape(op.updates, picked_by(op.input, op.indices).sizes());
  return {op.input};
}

}  // namespace webnn
