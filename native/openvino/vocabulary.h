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
// A constant of OpenVINO's over our bytes, not a copy of them.
Output share(const SharedConstant& data, const ov::element::Type& type, const Shape& shape);

// For a tensor of any type.
Lowered kernel(Family family, Op op, const LoweredList& inputs, Descriptor output,
               Integers parameters = {});
Lowered unary(Op op, const Lowered& x, Integers parameters = {});
Lowered binary(Op op, const Lowered& a, const Lowered& b);
Lowered literal(const Number& value, DataType type);
Lowered literal(const SharedConstant& data, const Descriptor& descriptor);
Lowered converted(const Lowered& x, DataType type);
Lowered reshaped(Lowered x, Shape shape);
Lowered transposed(const Lowered& x, const Integers& permutation);
Lowered clamped_integers(const Lowered& x, const Number& least, const Number& greatest);
Lowered taken(const Lowered& x, std::int64_t axis, const std::vector<std::int32_t>& indices);
Lowered reduced(Op op, const Lowered& x, Integers axes);
Output as_floats(const Lowered& x);

// An option as the standard has operators use it: in the operand's data type.
inline double option_in(double value, DataType type) { return to_double(cast(value, type)); }

}  // namespace webnn
