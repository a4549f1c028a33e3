#include <algorithm>

#include "graph/defaults.h"
#include "program/lowering.h"

namespace webnn {
namespace {

// `whole` is what the pool comes to where its window is the image.
template <class Pool>
Value lower_pool(Lowering& to, const Pool& op, Op whole) {
  const Value x = to.in_arithmetic_type(op.input.operand);
  const Integers axes{to_nchw(op.layout)[2], to_nchw(op.layout)[3]};
  const Integers window = window_of(op);
  if (window == permuted(x.shape, axes) && op.padding == Integers(4, 0) &&
      op.dilations == Integers(2, 1))
    return to.reduced(whole, x, axes);
  const kernels::Pool pool{op.op,
                           op.layout,
                           {{window[0], window[1]},
                            {op.strides[0], op.strides[1]},
                            {op.dilations[0], op.dilations[1]},
                            {op.padding[0], op.padding[2]}}};
  return to.add_step(pool, {x}, {x.type, to.result().shape});
}

}  // namespace

Value lower(Lowering& to, const ops::FloatPool2d& op) {
  return lower_pool(to, op, op.op == Op::L2Pool2d ? Op::ReduceL2 : Op::ReduceMean);
}

Value lower(Lowering& to, const ops::MaxPool2d& op) { return lower_pool(to, op, Op::ReduceMax); }

Value lower(Lowering& to, const ops::Resample2d& op) {
  const bool linear = op.mode == InterpolationMode::Linear;
  Value x = to.in_any_type(op.input.operand);
  if (linear) x = to.converted(x, DataType::Float32);
  for (const std::int64_t axis :
       {std::max(op.axes[0], op.axes[1]), std::min(op.axes[0], op.axes[1])}) {
    Descriptor resized = x;
    resized.shape[axis] = to.result().shape[axis];
    if (resized.shape == x.shape) continue;
    x = to.add_step(linear ? kernels::Any(kernels::Interpolate{axis})
                           : kernels::Stretch{kernels::Stretch::Mode::Nearest, axis},
                    {x}, resized);
  }
  if (!linear || is_float(op.input.type)) return x;
  return to.converted(to.unary({Op::RoundEven}, x), op.input.type);
}

}  // namespace webnn
