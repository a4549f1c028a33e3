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

}  // namespace

Results infer(const ops::Reshape& op) {
  const Descriptor result{op.input.type, op.new_shape.shape()};
  require_possible(result, "the result", op.input.symbols);
  const Sizes sizes = op.input.sizes();
  const Size had = product(sizes);
  const Size has = product(op.new_shape);
  require(has == had, "newShape must hold the ", had, " elements of input ", sizes, "; found ",
          op.new_shape, " with ", has);
  return {result};
}

Results infer(const ops::Expand& op) {
  const Sizes sizes = op.input.sizes();
  require(broadcasts_to(sizes, op.new_shape),
          "the shape of input must broadcast to newShape; found ", sizes, " and ", op.new_shape);
  return {{op.input.type, op.new_shape.shape()}};
}

Results infer(const ops::Transpose& op) {
  const Integers permutation = permutation_of(op);
  require_length("permutation", permutation.size(), op.input.rank());
  require_distinct_axes("permutation", permutation, op.input);
  return {{op.input.type, permuted(op.input.shape, permutation)}};
}

Results infer(const ops::Concat& op) {
  require_tensor_count("inputs", std::ssize(op.inputs));
  const Argument& first = op.inputs.front();
  require_axis(op.axis, first);
  Sizes result = first.sizes();
  for (std::size_t i = 1; i < op.inputs.size(); ++i) {
    const Argument& input = op.inputs[i];
    const Sizes sizes = input.sizes();
    const Size so_far = result[op.axis];
    if (input.rank() == first.rank()) result[op.axis] = sizes[op.axis];
    if (input.type != first.type || !demand(sizes == result)) {
      fail(ErrorKind::Type, "inputs must differ only along axis ", op.axis, "; found ",
           text_of(first, first.symbols), " and, at index ", i, ", ",
           text_of(input, input.symbols));
    }
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
      if (sizes[axis].is_number()) result[axis] = sizes[axis];
    }
    result[op.axis] = so_far + sizes[op.axis];
  }
  return {{first.type, result.shape()}};
}

Results infer(const ops::Append& op) {
  Descriptor result = op.rows;
  result.shape[op.axis] = op.length.dimension();
  return {result};
}

Results infer(const ops::Split& op) {
  require_axis(op.axis, op.input);
  const Size whole = op.input.size(op.axis);
  if (const auto* sizes = std::get_if<Sizes>(&op.splits)) {
    require_tensor_count("splits", std::ssize(*sizes));
    require(std::accumulate(sizes->begin(), sizes->end(), Size()) == whole,
            "splits must add up to ", whole, ", the size of axis ", op.axis, "; found ", *sizes);
  } else {
    const auto count = std::get<std::int64_t>(op.splits);
    require_tensor_count("splits", count);
    require(divides(count, whole), "splits must divide ", whole, ", the size of axis ", op.axis,
            "; found ", count);
  }
  Results parts;
  for (const Size& size : part_sizes(op))
    parts.emplace_back(op.input).shape[op.axis] = size.dimension();
  return parts;
}

Results infer(const ops::Slice& op) {
  const Integers strides = strides_of(op);
  require_length("starts", op.starts.size(), op.input.rank());
  require_length("sizes", op.sizes.size(), op.input.rank());
  require_positive("strides", strides, op.input.rank());
  const Sizes sizes = op.input.sizes();
  Descriptor result = op.input;
  for (std::int64_t axis = 0; axis < op.input.rank(); ++axis) {
    require(op.starts[axis] + op.sizes[axis] <= sizes[axis],
            "starts plus sizes must lie within the shape of input, ", sizes, "; found ", op.starts,
            " and ", op.sizes);
    result.shape[axis] =
        floor_quotient(op.sizes[axis] + (strides[axis] - 1), strides[axis]).dimension();
  }
  return {result};
}

Results infer(const ops::Pad& op) {
  require_length("beginningPadding", op.beginning_padding.size(), op.input.rank());
  require_length("endingPadding", op.ending_padding.size(), op.input.rank());
  Descriptor result = op.input;
  for (std::int64_t axis = 0; axis < op.input.rank(); ++axis) {
    const Size size = op.input.size(axis);
    const Size wider = greatest(op.beginning_padding[axis], op.ending_padding[axis]);
    if (op.mode == PaddingMode::Reflection) {
      require(wider < size || wider == 0, "padding by reflection must be less than ", size,
              ", the size of axis ", axis, "; found ", wider);
    } else if (op.mode == PaddingMode::Edge) {
      require(size >= 1 || wider == 0, "axis ", axis, " is empty, and has no edge to pad with");
    }
    result.shape[axis] = (size + op.beginning_padding[axis] + op.ending_padding[axis]).dimension();
  }
  return {result};
}

Results infer(const ops::Reverse& op) {
  require_distinct_axes("axes", axes_of(op), op.input);
  return {op.input};
}

Results infer(const ops::Tile& op) {
  require_length("repetitions", op.repetitions.size(), op.input.rank());
  Descriptor result = op.input;
  for (std::int64_t axis = 0; axis < result.rank(); ++axis)
    result.shape[axis] = (op.input.size(axis) * op.repetitions[axis]).dimension();
  return {result};
}

Results infer(const ops::Dimensions& op) { return {{DataType::Uint32, {std::ssize(op.sizes)}}}; }

Results infer(const ops::Progression& op) { return {{op.start.type, {op.count.dimension()}}}; }

}  // namespace webnn
