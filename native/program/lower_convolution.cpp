#include <algorithm>

#include "base/error.h"
#include "graph/defaults.h"
#include "passes/pipeline.h"
#include "program/quantized.h"

namespace webnn {
namespace {

using kernels::Convolution;
using Method = Convolution::Method;

template <class Operator>
Convolution convolution_of(const Operator& op, Method method, const Integers& filter_order) {
  const Shape filter = permuted(op.filter.shape, filter_order);
  return {method,
          {{filter[2], filter[3]},
           {op.strides[0], op.strides[1]},
           {op.dilations[0], op.dilations[1]},
           {op.padding[0], op.padding[2]}},
          op.groups,
          filter_order};
}

// The kernels work in NHWC. A pass has seen to that, unless it is turned off.
template <class Operator>
Value convolve(Lowering& to, const Operator& op, const Convolution& kernel, Values inputs) {
  const Integers order = to_nhwc(op.input_layout);
  inputs[kernels::kData] = to.transposed(inputs[kernels::kData], order);
  inputs[kernels::kShift] = to.in_arithmetic_type(op.bias);
  const Descriptor output{DataType::Float32, permuted(to.result().shape, order)};
  return to.transposed(to.add_step(kernel, inputs, output), inverse(order));
}

// With fewer channels the transforms cost what is saved. With fewer tiles, reading the larger
// filter does.
template <class Operator>
bool gains_by_winograd(Lowering& to, const Operator& op, const Convolution& kernel, const Value& x,
                       const Value& weights) {
  if (!to.is_known(weights) || to.is_known(x) ||
      !is_enabled("winograd", to.options().disabled_passes))
    return false;
  const Shape filter = permuted(weights.shape, kernel.filter_order);
  Shape result = permuted(to.result().shape, to_nhwc(op.input_layout));
  // An open batch is most often one image, and an open image large.
  constexpr std::int64_t kLarge = 64;
  if (is_symbol(result[0])) result[0] = 1;
  std::ranges::replace_if(result, is_symbol, kLarge);
  const kernels::Window& window = kernel.window;
  const std::int64_t tiles = result[0] * ((result[1] + 1) / 2) * ((result[2] + 1) / 2);
  return kernel.groups == 1 && window.size == kernels::Pair{3, 3} &&
         window.strides == kernels::Pair{1, 1} && window.dilations == kernels::Pair{1, 1} &&
         filter[0] >= 32 && filter[1] >= 32 && tiles >= 32 && std::min(result[1], result[2]) >= 4;
}

std::optional<Values> quantized_inputs(Lowering& to, const ops::Conv2d& op, const Shape& filter) {
  if (!is_enabled("integer-convolutions", to.options().disabled_passes) || !is_fixed(filter))
    return std::nullopt;
  Shape by_channel(4, 1);
  by_channel[to_oihw(op.filter_layout).front()] = filter[0];
  const auto weights = quantized(to, op.filter.operand, by_channel);
  if (!weights) return std::nullopt;
  return integer_inputs(to, op.input.operand, *weights, filter[1] * filter[2] * filter[3]);
}

// Each channel so many times in a row, so that each has one filter.
Value with_repeated_channels(Lowering& to, const Value& x, InputOperandLayout layout,
                             std::int64_t channels) {
  const std::int64_t axis = to_nchw(layout)[1];
  Descriptor output = x;
  output.shape[axis] = channels;
  return output == x
             ? x
             : to.add_step(kernels::Stretch{kernels::Stretch::Mode::Nearest, axis}, {x}, output);
}

}  // namespace

Value lower(Lowering& to, const ops::Conv2d& op) {
  Convolution kernel = convolution_of(op, Method::Product, to_oihw(op.filter_layout));
  const Shape filter = permuted(op.filter.shape, kernel.filter_order);
  // A product would leave most of each vector empty.
  const bool is_depthwise =
      is_fixed(filter) && filter[1] == 1 && op.groups > 1 && filter[0] / op.groups < 8;
  if (const auto inputs = is_depthwise ? std::nullopt : quantized_inputs(to, op, filter))
    return convolve(to, op, kernel, *inputs);

  Value x = to.in_arithmetic_type(op.input.operand);
  Value weights = to.in_arithmetic_type(op.filter.operand);
  if (is_depthwise) {
    kernel.method = Method::Depthwise;
    kernel.groups = filter[0];
    x = with_repeated_channels(to, x, op.input_layout, filter[0]);
  } else if (gains_by_winograd(to, op, kernel, x, weights)) {
    kernel.method = Method::Winograd;
  } else {
    weights = float_weights(to, x, op.filter.operand);
  }
  return convolve(to, op, kernel, product_inputs(x, weights));
}

Value lower(Lowering& to, const ops::ConvTranspose2d& op) {
  const Value x = to.in_arithmetic_type(op.input.operand);
  // The standard lets the builder accept this, but gives it no meaning.
  if (const std::int64_t channels = op.filter.shape[to_iohw(op.filter_layout)[0]];
      !is_symbol(channels) && channels % op.groups != 0) {
    fail(ErrorKind::Operation, "convTranspose2d: groups must divide the ", channels,
         " input channels; found ", op.groups);
  }
  const Integers order = to_iohw(op.filter_layout);
  // Without strides it is an ordinary convolution with the filter reversed.
  Convolution plain = convolution_of(op, Method::Winograd, permuted(order, {1, 0, 2, 3}));
  for (std::int64_t& padding : plain.window.padding) padding = 2 - padding;
  const Value filter = to.in_arithmetic_type(op.filter.operand);
  if (std::ranges::min(plain.window.padding) >= 0 && gains_by_winograd(to, op, plain, x, filter))
    return convolve(to, op, plain, product_inputs(x, to.reversed(filter, {order[2], order[3]})));
  return convolve(to, op, convolution_of(op, Method::Transposed, order),
                  product_inputs(x, float_weights(to, x, op.filter.operand)));
}

}  // namespace webnn
