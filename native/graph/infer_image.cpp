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

Size span_of(const Size& window, std::int64_t dilation) {
  // A greater dilation is as wrong, and might overflow.
  const Size span = dilated(window, std::min(dilation, kMaxDimension));
  require(span <= kMaxDimension, "a dilated window must span at most ", kMaxDimension,
          " elements; found size ", window, " with dilation ", dilation);
  return span;
}

// How many windows fit along each spatial axis, or something less than 1 if none does.
template <class Windowed>
Sizes window_counts(const Windowed& op, const Sizes& image, const Sizes& window,
                    RoundingType rounding) {
  Sizes counts;
  for (std::size_t i = 0; i < 2; ++i) {
    const Size padded = image[2 + i] + (op.padding[2 * i] + op.padding[2 * i + 1]);
    const Size room = padded - span_of(window[i], op.dilations[i]) +
                      (rounding == RoundingType::Ceil ? op.strides[i] - 1 : 0);
    const Size count = floor_quotient(room, op.strides[i]) + 1;
    counts.push_back(count.is_number() ? greatest(count, 0) : count);
  }
  return counts;
}

Sizes image_of(const Argument& input, InputOperandLayout layout) {
  Sizes image = permuted(input.sizes(), to_nchw(layout));
  require(image[2] >= 1 && image[3] >= 1, "input must be at least 1 by 1; found shape ",
          input.sizes());
  return image;
}

Sizes filter_of(const Argument& filter, const Integers& order) {
  const Sizes sizes = filter.sizes();
  for (const Size& size : sizes)
    require(size >= 1, "filter must not be empty; found shape ", sizes);
  return permuted(sizes, order);
}

Results image_result(const Argument& input, InputOperandLayout layout, const Size& channels,
                     const Sizes& sizes) {
  require(sizes[0] >= 1 && sizes[1] >= 1, "the result must be at least 1 by 1; found ", sizes,
          " from input ", input.sizes(), " with this window and padding");
  const Sizes nchw{input.size(0), channels, sizes[0], sizes[1]};
  return {{input.type, permuted(nchw.shape(), inverse(to_nchw(layout)))}};
}

void require_groups(std::int64_t groups, std::string_view what, const Size& channels) {
  require(Claim(groups > 0) && divides(groups, channels), "groups must divide the ", channels, " ",
          what, " channels; found ", groups);
}

void require_filter_channels(const Size& found, const Size& expected) {
  require(found == expected, "the input channels of filter must number ", expected, "; found ",
          found);
}

template <class Pool>
Results infer_pool(const Pool& op) {
  require_window_options(op);
  const Sizes image = image_of(op.input, op.layout);
  if (op.window_dimensions) require_positive("windowDimensions", *op.window_dimensions, 2);
  const Sizes window = Sizes::of(window_of(op), op.input.symbols);
  if (!op.output_sizes) {
    return image_result(op.input, op.layout, image[1],
                        window_counts(op, image, window, op.output_shape_rounding));
  }
  const Sizes sizes = Sizes::of(*op.output_sizes, nullptr);
  const Sizes floor = window_counts(op, image, window, RoundingType::Floor);
  const Sizes ceil = window_counts(op, image, window, RoundingType::Ceil);
  require(sizes == floor || sizes == ceil, "outputSizes must be ", floor, " or ", ceil, "; found ",
          sizes);
  return image_result(op.input, op.layout, image[1], sizes);
}

// floor(size * scale), exactly: a float32 is a whole number over a power of two.
Size scaled_size(const Size& size, double scale) {
  constexpr int kDigits = 24;
  if (scale < 0x1p-31) return 0;
  if (scale > kMaxDimension) return size * (kMaxDimension + 1);
  const int shift = std::max(kDigits - 1 - std::ilogb(scale), 0);
  return floor_quotient(size * static_cast<std::int64_t>(std::ldexp(scale, shift)),
                        std::int64_t{1} << shift);
}

}  // namespace

Results infer(const ops::Conv2d& op) {
  require_window_options(op);
  const Sizes image = image_of(op.input, op.input_layout);
  const Sizes filter = filter_of(op.filter, to_oihw(op.filter_layout));
  require_groups(op.groups, "input", image[1]);
  require_filter_channels(filter[1], floor_quotient(image[1], op.groups));
  require_groups(op.groups, "output", filter[0]);
  require_shape(op.bias, {filter[0]});
  return image_result(op.input, op.input_layout, filter[0],
                      window_counts(op, image, {filter[2], filter[3]}, RoundingType::Floor));
}

Results infer(const ops::ConvTranspose2d& op) {
  require_window_options(op);
  require_length("outputPadding", op.output_padding.size(), 2);
  if (op.output_sizes) require_length("outputSizes", op.output_sizes->size(), 2);
  const Sizes image = image_of(op.input, op.input_layout);
  const Sizes filter = filter_of(op.filter, to_iohw(op.filter_layout));
  require(op.groups > 0, "groups must be at least 1; found 0");
  require_filter_channels(filter[0], image[1]);
  // The standard accepts a number of channels that has no meaning, and lowering refuses it.
  if (!filter[0].is_number()) require_groups(op.groups, "input", filter[0]);
  require_shape(op.bias, {filter[1] * op.groups});
  Sizes sizes;
  for (std::size_t i = 0; i < 2; ++i) {
    const std::int64_t stride = op.strides[i];
    const Size least = (image[2 + i] - 1) * stride - (op.padding[2 * i] + op.padding[2 * i + 1]) +
                       span_of(filter[2 + i], op.dilations[i]);
    if (op.output_sizes) {
      sizes.emplace_back((*op.output_sizes)[i]);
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
  require_length(op.sizes ? "sizes" : "scales", op.sizes ? op.sizes->size() : op.scales.size(), 2);
  Sizes result = op.input.sizes();
  for (std::size_t i = 0; i < 2; ++i) {
    Size& size = result[op.axes[i]];
    require(size >= 1, "input must not be empty along axes; found shape ", op.input.sizes());
    const Size resized = op.sizes ? (*op.sizes)[i] : scaled_size(size, op.scales[i]);
    if (!op.sizes) {
      require(resized >= 1 && resized <= kMaxDimension,
              "scales must bring each size to between 1 and ", kMaxDimension, "; found ",
              op.scales[i], " for size ", size);
    }
    size = resized;
  }
  return {{op.input.type, result.shape()}};
}

}  // namespace webnn
