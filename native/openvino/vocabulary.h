#pragma once

#include "openvino/lowering.h"

// The few words that lowerings are written in.
namespace webnn {

using kernels::Family;

template <class Operator, class... Arguments>
Output make(Arguments&&... arguments) {
  return std::make_shared<Operator>(std::forward<Arguments>(arguments)...)->output(0);
}

// For a tensor of OpenVINO's, in float32.
Shape shape_of(const Output& output);
Lowered lowered(const Output& output);
Output reshape(const Output& output, const Shape& shape);
Output transpose(const Output& output, const Integers& permutation);
Output integers(const Integers& values);
// A constant that OpenVINO can see, and one that it cannot.
Output plain_scalar(double value);
Output opaque_scalar(double value);
// The constant behind an operand, in plain sight and converted to float32. It shares our bytes.
Output plain_constant(const Graph& graph, Operand operand, const Shape& shape);

// For a tensor of any type.
Lowered kernel(Family family, Op op, const LoweredList& inputs, Descriptor output,
               Integers parameters = {});
Lowered unary(Op op, const Lowered& x, Integers parameters = {});
Lowered binary(Op op, const Lowered& a, const Lowered& b);
Lowered literal(const Number& value, DataType type);
Lowered literal(const SharedConstant& data, const Descriptor& descriptor);
Lowered copied(const Lowered& x);
Lowered converted(const Lowered& x, DataType type);
Lowered reshaped(Lowered x, Shape shape);
Lowered transposed(const Lowered& x, const Integers& permutation);
Lowered permuted_by_kernel(const Lowered& x, const Integers& permutation);
Lowered strided(const Lowered& x, const Shape& shape, std::int64_t offset, Integers strides);
Lowered sliced(const Lowered& x, const Integers& starts, const Integers& steps, const Shape& shape);
Lowered padded(const Lowered& x, Integers before, const Shape& shape, const Number& value);
Lowered clamped(const Lowered& x, const Number& least, const Number& greatest);
Lowered taken(const Lowered& x, std::int64_t axis, const std::vector<std::int32_t>& indices);
Lowered reduced(Op op, const Lowered& x, Integers axes);
Output as_floats(const Lowered& x);

// An option as the standard has operators use it: in the operand's data type.
inline double option_in(double value, DataType type) { return to_double(cast(value, type)); }

}  // namespace webnn
