#include <numeric>

#include "graph/defaults.h"
#include "graph/infer.h"

namespace webnn {
namespace {

void require_tensor_count(std::string_view what, std::int64_t count) {
  constexpr std::int64_t kMaxTensorCount = 8192;
  require(count >= 1 && count <= kMaxTensorCount, "the number of ", what, " must be from 1 to ",
          kMaxTensorCount, "; found ", count);
}

Integers part_sizes(const ops::Split& op) {
  const std::int64_t whole = op.input.shape[op.axis];
  if (const auto* sizes = std::get_if<Integers>(&op.splits)) {
    require_tensor_count("splits", std::ssize(*sizes));
    require_positive("splits", *sizes, sizes->size());
    require(std::reduce(sizes->begin(), sizes->end()) == whole, "splits must add up to ", whole,
            ", the size of axis ", op.axis, "; found ", *sizes);
    return *sizes;
  }
  const auto count = std::get<std::int64_t>(op.splits);
  require_tensor_count("splits", count);
  require(whole % count == 0, "splits must divide ", whole, ", the size of axis ", op.axis,
          "; found ", count);
  Integers sizes(count, whole / count);
  return sizes;
}

}  // namespace

Results infer(const ops::Reshape& op) {
  const Descriptor result{op.input.type, op.new_shape};
  result.validate("the result");
  require(result.elements() == op.input.elements(), "newShape must hold the ", op.input.elements(),
          " elements of input ", op.input.shape, "; found ", op.new_shape, " with ",
          result.elements());
  return {result};
}

Results infer(const ops::Expand& op) {
  require(broadcast(op.input.shape, op.new_shape) == op.new_shape,
          "the shape of input must broadcast to newShape; found ", op.input.shape, " and ",
          op.new_shape);
  return {{op.input.type, op.new_shape}};
}

Results infer(const ops::Transpose& op) {
  const Integers permutation = permutation_of(op);
  require_length("permutation", permutation.size(), op.input.rank());
  require_distinct_axes("permutation", permutation, op.input);
  return {{op.input.type, permuted(op.input.shape, permutation)}};
}

Results infer(const ops::Concat& op) {
  require_tensor_count("inputs", std::ssize(op.inputs));
  const Descriptor& first = op.inputs.front();
  require_axis(op.axis, op.inputs.front());
  Descriptor result = first;
  for (std::size_t i = 1; i < op.inputs.size(); ++i) {
    const Descriptor& input = op.inputs[i];
    Descriptor expected = first;
    if (input.rank() == first.rank()) expected.shape[op.axis] = input.shape[op.axis];
    require(input == expected, "inputs must differ only along axis ", op.axis, "; found ", first,
            " and, at index ", i, ", ", input);
    result.shape[op.axis] += input.shape[op.axis];
  }
  return {result};
}

Results infer(const ops::Split& op) {
  require_axis(op.axis, op.input);
  Results parts;
  for (const std::int64_t size : part_sizes(op)) parts.emplace_back(op.input).shape[op.axis] = size;
  return parts;
}

Results infer(const ops::Slice& op) {
  const Integers strides = strides_of(op);
  require_length("starts", op.starts.size(), op.input.rank());
  require_positive("sizes", op.sizes, op.input.rank());
  require_positive("strides", strides, op.input.rank());
  Descriptor result = op.input;
  for (std::int64_t axis = 0; axis < op.input.rank(); ++axis) {
    require(op.starts[axis] + op.sizes[axis] <= op.input.shape[axis],
            "starts plus sizes must lie within the shape of input, ", op.input.shape, "; found ",
            op.starts, " and ", op.sizes);
    result.shape[axis] = (op.sizes[axis] + strides[axis] - 1) / strides[axis];
  }
  return {result};
}

Results infer(const ops::Pad& op) {
  require_length("beginningPadding", op.beginning_padding.size(), op.input.rank());
  require_length("endingPadding", op.ending_padding.size(), op.input.rank());
  Descriptor result = op.input;
  for (std::int64_t axis = 0; axis < op.input.rank(); ++axis) {
    const std::int64_t wider = std::max(op.beginning_padding[axis], op.ending_padding[axis]);
    require(op.mode != PaddingMode::Reflection || wider < op.input.shape[axis],
            "padding by reflection must be less than ", op.input.shape[axis], ", the size of axis ",
            axis, "; found ", wider);
    result.shape[axis] += op.beginning_padding[axis] + op.ending_padding[axis];
  }
  return {result};
}

Results infer(const ops::Reverse& op) {
  require_distinct_axes("axes", axes_of(op), op.input);
  return {op.input};
}

Results infer(const ops::Tile& op) {
  require_positive("repetitions", op.repetitions, op.input.rank());
  Descriptor result = op.input;
  for (std::int64_t axis = 0; axis < result.rank(); ++axis)
    result.shape[axis] *= op.repetitions[axis];
  return {result};
}

}  // namespace webnn
