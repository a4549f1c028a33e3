#include <limits>

#include "graph/defaults.h"
#include "program/lowering.h"

namespace webnn {
namespace {

Value log_sum_exp(Lowering& to, const Value& x, const Integers& axes) {
  // A finite shift leaves infinite elements as they are, where an infinite one would make NaN.
  constexpr double kGreatest = std::numeric_limits<float>::max();
  const Value shift = to.clamped(to.reduced(Op::ReduceMax, x, axes), -kGreatest, kGreatest);
  const Value terms = to.unary({Op::Exp}, to.binary(Op::Sub, x, shift));
  return to.binary(Op::Add, to.reduced(Op::ReduceLogSum, terms, axes), shift);
}

template <class Reduction>
Value lower_reduction(Lowering& to, const Reduction& op) {
  const Value x = to.in_arithmetic_type(op.input.operand);
  return op.op == Op::ReduceLogSumExp ? log_sum_exp(to, x, axes_of(op))
                                      : to.reduced(op.op, x, axes_of(op));
}

}  // namespace

Value lower(Lowering& to, const ops::SummingReduction& op) { return lower_reduction(to, op); }
Value lower(Lowering& to, const ops::ExtremeReduction& op) { return lower_reduction(to, op); }
Value lower(Lowering& to, const ops::FloatReduction& op) { return lower_reduction(to, op); }

Value lower(Lowering& to, const ops::ArgMinMax& op) {
  const Value positions =
      to.add_step(kernels::Position{op.op, op.axis}, {to.in_arithmetic_type(op.input.operand)},
                  {DataType::Int32, to.result().shape});
  return to.converted(positions, op.output_data_type);
}

Value lower(Lowering& to, const ops::CumulativeSum& op) {
  const Value x = to.in_arithmetic_type(op.input.operand);
  return to.add_step(kernels::RunningSum{op.axis, op.exclusive, op.reversed}, {x}, x);
}

Value lower(Lowering& to, const ops::Softmax& op) {
  const Value x = to.in_arithmetic_type(op.input.operand);
  return to.add_step(kernels::Softmax{op.axis}, {x}, x);
}

}  // namespace webnn
