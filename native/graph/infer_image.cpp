#include <cmath>

#include "graph/defaults.h"
#include "graph/infer.h"

namespace webnn {
namespace {

template <class Windowed>
void require_window_options(const Windowed& op) {
  require_length("padding", op.padding.size(), 4);
  require_positive("strides", op.strides, 2);
  require_positive("dilations", op.dilations, 2);
}

std::int64_t checked_span(std::int64_t window, std::int64_t dilation) {
  require(window <= kMaxDimension && dilated(window, dilation) <= kMaxDimension,
          "a dilated window must span at most ", kMaxDimension, " elements; found size ", window,
          " with dilation ", dilation);
  return dilated(window, dilation);
}

// How many windows fit along each spatial axis.
template <class Windowed>
Integers window_counts(const Windowed& op, const Shape& image, const Integers& window,
                       RoundingType rounding) {
  Integers counts;
  for (std::size_t i = 0; i < 2; ++i) {
    const std::int64_t padded = image[2 + i] + op.padding[2 * i] + op.padding[2 * i + 1];
    const std::int64_t span = checked_span(window[i], op.dilations[i]);
    const std::int64_t room =
        padded - span + (rounding == RoundingType::Ceil ? op.strides[i] - 1 : 0);
    counts.push_back(room < 0 ? 0 : room / op.strides[i] + 1);
  }
  return counts;
}

Results image_result(const Argument& input, InputOperandLayout layout, std::int64_t channels,
                     const Integers& sizes) {
  require(sizes[0] >= 1 && sizes[1] >= 1, "the result must be at least 1 by 1; found ", sizes,
          " from input ", input.shape, " with this window and padding");
  const Shape nchw{input.shape[0], channels, sizes[0], sizes[1]};
  return {{input.type, permuted(nchw, inverse(to_nchw(layout)))}};
}

void require_groups(std::int64_t groups, std::string_view what, std::int64_t channels) {
  require(groups > 0 && channels % groups == 0, "groups must divide the ", channels, " ", what,
          " channels; found ", groups);
}

void require_filter_channels(std::int64_t found, std::int64_t expected) {
  require(found == expected, "the input channels of filter must number ", expected, "; found ",
          found);
}

template <class Pool>
Results infer_pool(const Pool& op) {
  require_window_options(op);
  const Shape image = permuted(op.input.shape, to_nchw(op.layout));
  const Integers window = window_of(op);
  require_positive("windowDimensions", window, 2);
  if (op.output_sizes) {
    const Integers floor = window_counts(op, image, window, RoundingType::Floor);
    const Integers ceil = window_counts(op, image, window, RoundingType::Ceil);
    require(op.output_sizes == floor || op.output_sizes == ceil, "outputSizes must be ", floor,
            " or ", ceil, "; found ", *op.output_sizes);
  }
  return image_result(
      op.input, op.layout, image[1],
      op.output_sizes.value_or(window_counts(op, image, window, op.output_shape_rounding)));
}

}  // namespace

Results infer(const ops::Conv2d& op) {
  require_window_options(op);
  const Shape image = permuted(op.input.shape, to_nchw(op.input_layout));
  const Shape filter = permuted(op.filter.shape, to_oihw(op.filter_layout));
  require_groups(op.groups, "input", image[1]);
  require_filter_channels(filter[1], image[1] / op.groups);
  require_groups(op.groups, "output", filter[0]);
  require_shape(op.bias, {filter[0]});
  return image_result(op.input, op.input_layout, filter[0],
                      window_counts(op, image, {filter[2], filter[3]}, RoundingType::Floor));
}

Results infer(const ops::ConvTranspose2d& op) {
  require_window_options(op);
  require_length("outputPadding", op.output_padding.size(), 2);
  if (op.output_sizes) require_length("outputSizes", op.output_sizes->size(), 2);
  const Shape image = permuted(op.input.shape, to_nchw(op.input_layout));
  const Shape filter = permuted(op.filter.shape, to_iohw(op.filter_layout));
  require(op.groups > 0, "groups must be at least 1; found 0");
  require_filter_channels(filter[0], image[1]);
  require_shape(op.bias, {filter[1] * op.groups});
  Integers sizes;
  for (std::size_t i = 0; i < 2; ++i) {
    const std::int64_t stride = op.strides[i];
    const std::int64_t least = (image[2 + i] - 1) * stride - op.padding[2 * i] -
                               op.padding[2 * i + 1] + checked_span(filter[2 + i], op.dilations[i]);
    if (op.output_sizes) {
      sizes.push_back((*op.output_sizes)[i]);
      require(sizes[i] >= least && sizes[i] - stride < least, "outputSizes[", i,
              "] must be at least ", least, " and exceed it by less than the stride, ", stride,
              "; found ", sizes[i]);
    } else {
      require(op.output_padding[i] < stride, "outputPadding must be less than strides, ",
              op.strides, "; found ", op.output_padding);
      sizes.push_back(least + op.output_padding[i]);
    }
  }
  return image_result(op.input, op.input_layout, filter[1] * op.groups, sizes);
}

Results infer(const ops::FloatPool2d& op) { return infer_pool(op); }
Results infer(const ops::MaxPool2d& op) { return infer_pool(op); }

Results infer(const ops::Resample2d& op) {
  require_length("axes", op.axes.size(), 2);
  require_distinct_axes("axes", op.axes, op.input);
  Descriptor result = op.input;
  if (op.sizes) {
    require_positive("sizes", *op.sizes, 2);
    for (std::size_t i = 0; i < 2; ++i) result.shape[op.axes[i]] = (*op.sizes)[i];
    return {result};
  }
  require_length("scales", op.scales.size(), 2);
  for (std::size_t i = 0; i < 2; ++i) {
    std::int64_t& size = result.shape[op.axes[i]];
    const double scaled = std::floor(static_cast<double>(size) * op.scales[i]);
    require(scaled >= 1 && scaled <= kMaxDimension, "scales must bring each size to between 1 and ",
            kMaxDimension, "; found ", op.scales[i], " for size ", size);
    size = static_cast<std::int64_t>(scaled);
  }
  return {result};
}

}  // namespace webnn
