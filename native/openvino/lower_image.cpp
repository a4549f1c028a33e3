#include <algorithm>
#include <openvino/op/add.hpp>
#include <openvino/op/avg_pool.hpp>
#include <openvino/op/convert.hpp>
#include <openvino/op/convolution.hpp>
#include <openvino/op/group_conv.hpp>
#include <openvino/op/interpolate.hpp>
#include <openvino/op/max_pool.hpp>
#include <openvino/op/multiply.hpp>
#include <openvino/op/reduce_mean.hpp>
#include <openvino/op/round.hpp>

#include "base/error.h"
#include "graph/defaults.h"
#include "openvino/vocabulary.h"
#include "passes/quantized_weights.h"

namespace webnn {
namespace {

using namespace ov::op;

template <class List>
List pair_of(std::int64_t height, std::int64_t width) {
  using Item = typename List::value_type;
  return {static_cast<Item>(height), static_cast<Item>(width)};
}

ov::Strides steps(const Integers& pair) { return pair_of<ov::Strides>(pair[0], pair[1]); }

// Splits a filter's first axis into the groups.
Output grouped(const Output& filter, std::int64_t groups) {
  Shape shape = shape_of(filter);
  shape[0] /= groups;
  shape.insert(shape.begin(), groups);
  return reshape(filter, shape);
}

template <class Convolution>
Lowered biased(Lowering& to, Output y, const Convolution& op) {
  to.mark_as_product();
  if (op.bias)
    y = make<v1::Add>(y, reshape(to.weights(op.bias->operand), {1, op.bias->shape[0], 1, 1}));
  return lowered(transpose(y, inverse(to_nchw(op.input_layout))));
}

Output filter_of(Lowering& to, const ops::Conv2d& op) {
  const Integers order = to_oihw(op.filter_layout);
  if (!is_integer_convolution(to.graph(), to.node()))
    return transpose(to.weights(op.filter.operand), order);
  const auto filter =
      ops::DequantizeLinear::read({to.graph(), to.graph().producer(op.filter.operand)});
  // OpenVINO knows 8-bit weights only as a constant that is converted and scaled, with nothing
  // between.
  const Output stored = plain_constant(to.graph(), filter.input.operand, filter.input.shape)
                            .get_node()
                            ->input_value(0);
  const Output values = make<v0::Convert>(transpose(stored, order), ov::element::f32);
  return make<v1::Multiply>(
      values, plain_constant(to.graph(), filter.scale.operand, {filter.scale.elements(), 1, 1, 1}));
}

// oneDNN crashes, or skips results, where a window can miss the input or reach past both its ends.
bool has_odd_padding(const ops::Conv2d& op, const Shape& filter) {
  const Shape image = permuted(op.input.shape, to_nchw(op.input_layout));
  for (std::size_t i = 0; i < 4; ++i) {
    const std::int64_t span = dilated(filter[2 + i / 2], op.dilations[i / 2]);
    if (op.padding[i] >= span || (op.padding[i] > 0 && span > image[2 + i / 2])) return true;
  }
  return false;
}

// Whether every window is dense and holds some of the input, as OpenVINO's pools assume. If so,
// `after` is the padding that makes rounding down give the result's size.
template <class Pool>
bool has_plain_windows(const Pool& op, const Shape& result, Integers& after) {
  const Shape image = permuted(op.input.shape, to_nchw(op.layout));
  const Shape counts = permuted(result, to_nchw(op.layout));
  const Integers window = window_of(op);
  for (std::size_t i = 0; i < 2; ++i) {
    const std::int64_t overhang =
        (counts[2 + i] - 1) * op.strides[i] + window[i] - op.padding[2 * i] - image[2 + i];
    after.push_back(std::max<std::int64_t>(overhang, 0));
    if (op.dilations[i] != 1 || op.padding[2 * i] >= window[i] || overhang >= window[i] ||
        window[i] > image[2 + i])
      return false;
  }
  return true;
}

template <class Pool>
Lowered exact_pool(Lowering& to, const Pool& op) {
  const Integers window = window_of(op);
  Lowered x = to.widened(op.input.operand);
  for (std::size_t i = 0; i < 2; ++i) {
    const std::int64_t axis = to_nchw(op.layout)[2 + i];
    Descriptor pooled = x;
    pooled.shape[axis] = to.result().shape[axis];
    x = kernel(Family::Window, op.op, {x}, pooled,
               {axis, window[i], op.strides[i], op.dilations[i], op.padding[2 * i]});
  }
  return x;
}

template <class Pool>
bool is_global(const Pool& op) {
  const Shape image = permuted(op.input.shape, to_nchw(op.layout));
  return window_of(op) == Integers{image[2], image[3]} && op.padding == Integers(4, 0) &&
         op.dilations == Integers(2, 1);
}

Integers spatial_axes(InputOperandLayout layout) {
  return {to_nchw(layout)[2], to_nchw(layout)[3]};
}

template <class Operator, class Pool, class... Rest>
Lowered plain_pool(Lowering& to, const Pool& op, const Integers& after, Rest... rest) {
  const Integers order = to_nchw(op.layout);
  const Integers window = window_of(op);
  const Output y = make<Operator>(transpose(to.floats(op.input.operand), order), steps(op.strides),
                                  pair_of<ov::Shape>(op.padding[0], op.padding[2]),
                                  pair_of<ov::Shape>(after[0], after[1]),
                                  pair_of<ov::Shape>(window[0], window[1]), rest...);
  return lowered(transpose(y, inverse(order)));
}

std::vector<std::int32_t> nearest_indices(std::int64_t size, std::int64_t count) {
  std::vector<std::int32_t> indices(count);
  // ceil((i + 0.5) * size / count - 1), in whole numbers, so that ties fall exactly.
  for (std::int64_t i = 0; i < count; ++i)
    indices[i] = static_cast<std::int32_t>(((2 * i + 1) * size - 1) / (2 * count));
  return indices;
}

}  // namespace

Lowered lower(Lowering& to, const ops::Conv2d& op) {
  const Integers order = to_nchw(op.input_layout);
  const Output filter = filter_of(to, op);
  Output x = to.floats(op.input.operand);
  Integers padding = op.padding;
  if (has_odd_padding(op, shape_of(filter))) {
    Shape shape = op.input.shape;
    Integers leading(4, 0);
    for (std::size_t i = 0; i < 2; ++i) {
      leading[order[2 + i]] = padding[2 * i];
      shape[order[2 + i]] += padding[2 * i] + padding[2 * i + 1];
    }
    x = padded(lowered(x), leading, shape, 0.0).output;
    padding.assign(4, 0);
  }
  Integers strides = op.strides;
  for (std::size_t i = 0; i < 2; ++i) {
    // oneDNN misreads a single channel where a stride leaves one window, which needs no stride.
    if (to.result().shape[order[2 + i]] > 1 || strides[i] == 1) continue;
    Shape shape = shape_of(x);
    const std::int64_t reach = dilated(shape_of(filter)[2 + i], op.dilations[i]) - padding[2 * i];
    shape[order[2 + i]] = std::min(shape[order[2 + i]], reach);
    x = as_floats(sliced(lowered(x), Integers(4, 0), Integers(4, 1), shape));
    padding[2 * i + 1] = reach - shape[order[2 + i]];
    strides[i] = 1;
  }
  x = transpose(x, order);
  const auto before = pair_of<ov::CoordinateDiff>(padding[0], padding[2]);
  const auto after = pair_of<ov::CoordinateDiff>(padding[1], padding[3]);
  const Output y =
      op.groups == 1
          ? make<v1::Convolution>(x, filter, steps(strides), before, after, steps(op.dilations))
          : make<v1::GroupConvolution>(x, grouped(filter, op.groups), steps(strides), before, after,
                                       steps(op.dilations));
  return biased(to, y, op);
}

Lowered lower(Lowering& to, const ops::ConvTranspose2d& op) {
  const Integers order = to_nchw(op.input_layout);
  const Output x = transpose(to.floats(op.input.operand), order);
  const Output filter = transpose(to.weights(op.filter.operand), to_iohw(op.filter_layout));
  // The standard lets the builder accept this, but gives it no meaning.
  if (shape_of(x)[1] % op.groups != 0) {
    fail(ErrorKind::Operation, "convTranspose2d: groups must divide the ", shape_of(x)[1],
         " input channels; found ", op.groups);
  }
  const auto before = pair_of<ov::CoordinateDiff>(op.padding[0], op.padding[2]);
  ov::CoordinateDiff after(2);
  ov::CoordinateDiff extra(2);
  for (std::size_t i = 0; i < 2; ++i) {
    const std::int64_t full = (shape_of(x)[2 + i] - 1) * op.strides[i] +
                              dilated(shape_of(filter)[2 + i], op.dilations[i]);
    const std::int64_t cut = full - before[i] - to.result().shape[order[2 + i]];
    after[i] = std::max<std::int64_t>(cut, 0);
    extra[i] = std::max<std::int64_t>(-cut, 0);
  }
  const Output y =
      op.groups == 1
          ? make<v1::ConvolutionBackpropData>(x, filter, steps(op.strides), before, after,
                                              steps(op.dilations), PadType::EXPLICIT, extra)
          : make<v1::GroupConvolutionBackpropData>(x, grouped(filter, op.groups), steps(op.strides),
                                                   before, after, steps(op.dilations),
                                                   PadType::EXPLICIT, extra);
  return biased(to, y, op);
}

Lowered lower(Lowering& to, const ops::FloatPool2d& op) {
  const Integers axes = spatial_axes(op.layout);
  if (op.op == Op::L2Pool2d) {
    return is_global(op) ? reduced(Op::ReduceL2, to.widened(op.input.operand), axes)
                         : exact_pool(to, op);
  }
  if (is_global(op))
    return lowered(make<v1::ReduceMean>(to.floats(op.input.operand), integers(axes), true));
  Integers after;
  if (has_plain_windows(op, to.result().shape, after))
    return plain_pool<v1::AvgPool>(to, op, after, true);
  return exact_pool(to, op);
}

Lowered lower(Lowering& to, const ops::MaxPool2d& op) {
  // OpenVINO's drops NaN and makes minus infinity finite.
  if (Integers after;
      to.is_bounded_below(op.input.operand) && has_plain_windows(op, to.result().shape, after)) {
    to.mark_as_bounded_below();
    return plain_pool<v1::MaxPool>(to, op, after);
  }
  if (is_global(op))
    return reduced(Op::ReduceMax, to.widened(op.input.operand), spatial_axes(op.layout));
  return exact_pool(to, op);
}

Lowered lower(Lowering& to, const ops::Resample2d& op) {
  const bool linear = op.mode == InterpolationMode::Linear;
  const Shape& shape = to.result().shape;
  if (!linear && op.input.type == DataType::Float32 &&
      shape == Shape{op.input.shape[0], op.input.shape[1], 2 * op.input.shape[2],
                     2 * op.input.shape[3]} &&
      shape[2] + shape[3] < (1 << 20)) {
    // Networks double their images between convolutions, whose layout OpenVINO's kernel keeps.
    using Base = util::InterpolateBase;
    const Base::InterpolateAttrs doubling(Base::InterpolateMode::NEAREST,
                                          Base::ShapeCalcMode::SIZES, {0}, {0});
    return lowered(make<v11::Interpolate>(
        to.floats(op.input.operand), integers({shape[2], shape[3]}), integers({2, 3}), doubling));
  }
  Lowered x =
      linear ? converted(to.held(op.input.operand), DataType::Float32) : to.held(op.input.operand);
  // OpenVINO's coordinates are float32, which moves ties and, far from the origin, weights.
  for (const std::int64_t axis :
       {std::max(op.axes[0], op.axes[1]), std::min(op.axes[0], op.axes[1])}) {
    Descriptor resized = x;
    resized.shape[axis] = to.result().shape[axis];
    if (resized.shape == x.shape) continue;
    x = linear ? kernel(Family::Interpolate, op.op, {x}, resized, {axis})
               : taken(x, axis, nearest_indices(x.shape[axis], resized.shape[axis]));
  }
  if (!linear || is_float(op.input.type)) return x;
  return converted(lowered(make<v5::Round>(as_floats(x), v5::Round::RoundMode::HALF_TO_EVEN)),
                   op.input.type);
}

}  // namespace webnn
