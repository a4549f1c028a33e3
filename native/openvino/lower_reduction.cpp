#include <algorithm>
#include <limits>
#include <openvino/op/add.hpp>
#include <openvino/op/reduce_mean.hpp>
#include <openvino/op/subtract.hpp>

#include "graph/defaults.h"
#include "openvino/vocabulary.h"

namespace webnn {
namespace {

Lowered log_sum_exp(const Lowered& x, const Integers& axes) {
  // A finite shift leaves infinite elements as they are, where an infinite one would make NaN.
  const Lowered most = literal(double{std::numeric_limits<float>::max()}, x.type);
  const Lowered least = literal(double{std::numeric_limits<float>::lowest()}, x.type);
  const Output shift =
      as_floats(binary(Op::Max, binary(Op::Min, reduced(Op::ReduceMax, x, axes), most), least));
  const Lowered terms = unary(Op::Exp, lowered(make<ov::op::v1::Subtract>(as_floats(x), shift)));
  return lowered(make<ov::op::v1::Add>(as_floats(reduced(Op::ReduceLogSum, terms, axes)), shift));
}

template <class Reduction>
Lowered lower_reduction(Lowering& to, const Reduction& op) {
  return reduced(op.op, to.widened(op.input.operand), axes_of(op));
}

}  // namespace

Lowered lower(Lowering& to, const ops::SummingReduction& op) { return lower_reduction(to, op); }
Lowered lower(Lowering& to, const ops::ExtremeReduction& op) { return lower_reduction(to, op); }

Lowered lower(Lowering& to, const ops::FloatReduction& op) {
  Integers axes = axes_of(op);
  std::ranges::sort(axes);
  if (op.op == Op::ReduceLogSumExp) return log_sum_exp(to.widened(op.input.operand), axes);
  // OpenVINO pools a convolution's result in whatever layout that has.
  const bool pools_image =
      op.input.rank() == 4 && (axes == Integers{2, 3} || axes == Integers{1, 2});
  if (op.op == Op::ReduceMean && pools_image) {
    return lowered(make<ov::op::v1::ReduceMean>(to.floats(op.input.operand), integers(axes), true));
  }
  return lower_reduction(to, op);
}

Lowered lower(Lowering& to, const ops::ArgMinMax& op) {
  const Lowered positions = kernel(Family::Position, op.op, {to.widened(op.input.operand)},
                                   {DataType::Int32, to.result().shape}, {op.axis});
  return converted(positions, op.output_data_type);
}

Lowered lower(Lowering& to, const ops::CumulativeSum& op) {
  const Lowered x = to.widened(op.input.operand);
  return kernel(Family::RunningSum, op.op, {x}, x,
                {op.axis, op.exclusive ? 1 : 0, op.reversed ? 1 : 0});
}

Lowered lower(Lowering& to, const ops::Softmax& op) {
  const Lowered x = to.widened(op.input.operand);
  return kernel(Family::Softmax, op.op, {x}, x, {op.axis});
}

}  // namespace webnn
