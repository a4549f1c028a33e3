#include "openvino/translation.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <openvino/op/add.hpp>
#include <openvino/op/avg_pool.hpp>
#include <openvino/op/clamp.hpp>
#include <openvino/op/constant.hpp>
#include <openvino/op/convert.hpp>
#include <openvino/op/convolution.hpp>
#include <openvino/op/gelu.hpp>
#include <openvino/op/group_conv.hpp>
#include <openvino/op/hswish.hpp>
#include <openvino/op/matmul.hpp>
#include <openvino/op/max_pool.hpp>
#include <openvino/op/multiply.hpp>
#include <openvino/op/parameter.hpp>
#include <openvino/op/prelu.hpp>
#include <openvino/op/relu.hpp>
#include <openvino/op/reshape.hpp>
#include <openvino/op/result.hpp>
#include <openvino/op/sigmoid.hpp>
#include <openvino/op/subtract.hpp>
#include <openvino/op/swish.hpp>
#include <openvino/op/tanh.hpp>
#include <openvino/op/transpose.hpp>

#include "base/error.h"
#include "graph/defaults.h"

namespace webnn::openvino {
namespace {

using namespace ov::op;
using namespace kernels;
using Output = ov::Output<ov::Node>;

template <class List>
List list_of(const Pair& pair) {
  using Item = typename List::value_type;
  return {static_cast<Item>(pair[0]), static_cast<Item>(pair[1])};
}

Shape shape_of(const Output& x) { return {x.get_shape().begin(), x.get_shape().end()}; }

class Translator {
 public:
  explicit Translator(const Program& program)
      : program_(&program), tensors_(program.slot_count()) {}

  std::shared_ptr<ov::Model> run(const std::vector<Division::Part>& parts) {
    ov::ParameterVector parameters;
    const auto add_parameter = [&](const Descriptor& descriptor) -> Output {
      parameters.push_back(
          std::make_shared<v0::Parameter>(carrier_type(descriptor), carrier_shape(descriptor)));
      parameters.back()->output(0).set_names({text("input:", parameters.size())});
      return parameters.back();
    };
    for (const Value& input : program_->inputs) tensors_[input.slot].plain = add_parameter(input);
    const Output state = add_parameter({DataType::Uint8, {sizeof(RunState*)}});
    for (std::int64_t segments = 0; const Division::Part& part : parts) {
      const Step& step = program_->steps[part.first];
      origin_ = step.origin;
      if (part.is_segment) {
        add_segment(part, segments++, state);
      } else {
        std::visit([&](const auto& kernel) { add(step, kernel); }, step.kernel);
      }
    }
    ov::ResultVector results;
    for (const Value& output : program_->outputs) {
      Output value = carried(output);
      value.set_names({text("output:", results.size())});
      results.push_back(std::make_shared<v0::Result>(value));
    }
    return std::make_shared<ov::Model>(results, parameters);
  }

 private:
  // A slot as OpenVINO has it. Its convolutions and pools take NCHW, and choose the layout in
  // memory themselves, so between them an image stays in that form.
  struct Tensor {
    Output plain;
    Output channels_first;
  };

  template <class Operator, class... Arguments>
  Output make(Arguments&&... arguments) const {
    const auto node = std::make_shared<Operator>(std::forward<Arguments>(arguments)...);
    node->set_friendly_name(text('#', origin_, '.', node->get_instance_id()));
    return node->output(0);
  }

  Output integers(const Integers& values) const {
    return make<v0::Constant>(ov::element::i64, ov::Shape{values.size()}, values);
  }

  Output reshape(const Output& x, const Shape& shape) const {
    return shape_of(x) == shape ? x : make<v1::Reshape>(x, integers(shape), false);
  }

  Output transpose(const Output& x, const Integers& order) const {
    return std::ranges::is_sorted(order) ? x : make<v1::Transpose>(x, integers(order));
  }

  // In any shape.
  Output carried(const Value& value) {
    Tensor& tensor = tensors_[value.slot];
    if (tensor.plain.get_node() == nullptr)
      tensor.plain = transpose(tensor.channels_first, to_nhwc(InputOperandLayout::Nchw));
    return tensor.plain;
  }

  // As float32. A constant shares our bytes.
  Output floats(const Value& value, const Shape& shape) {
    using namespace ov::element;
    // In the order of DataType.
    static constexpr std::array kTypes{f32, f16, i32, u32, i64, u64, i8, u8, i4, u4};
    const SharedConstant data = program_->constant(value);
    if (!data) return reshape(carried(value), shape);
    const Type type = kTypes.at(static_cast<std::size_t>(value.type));
    const auto bytes = std::const_pointer_cast<Buffer>(data->bytes());
    const Output constant =
        make<v0::Constant>(type, ov::Shape(shape.begin(), shape.end()), bytes->data(), bytes);
    return type == f32 ? constant : make<v0::Convert>(constant, f32);
  }

  // For a value that is an NHWC image of this shape.
  Output channels_first(const Value& value, const Shape& shape) {
    const Integers order = to_nchw(InputOperandLayout::Nhwc);
    const Output& made = tensors_[value.slot].channels_first;
    if (made.get_node() != nullptr && shape_of(made) == permuted(shape, order)) return made;
    return transpose(floats(value, shape), order);
  }

  void add_segment(const Division::Part& part, std::int64_t index, const Output& state) {
    ov::OutputVector inputs;
    for (const Value& input : part.inputs) inputs.push_back(carried(input));
    inputs.push_back(state);
    const auto node = make<SegmentOp>(inputs, index, part.outputs).get_node_shared_ptr();
    for (std::size_t i = 0; i < part.outputs.size(); ++i)
      tensors_[part.outputs[i].slot].plain = node->output(i);
  }

  Output activated(const Output& x, const Unary& activation) const {
    const double alpha = to_double(activation.alpha);
    const double beta = to_double(activation.beta);
    switch (activation.op) {
      case Op::Clamp:
        return beta == HUGE_VAL ? make<v0::Relu>(x) : make<v0::Clamp>(x, alpha, beta);
      case Op::LeakyRelu:
        return make<v0::PRelu>(x, make<v0::Constant>(ov::element::f32, ov::Shape{1}, alpha));
      case Op::Sigmoid:
        return make<v0::Sigmoid>(x);
      case Op::Tanh:
        return make<v0::Tanh>(x);
      case Op::Gelu:
        return make<v7::Gelu>(x);
      case Op::Silu:
        return make<v4::Swish>(x);
      default:
        return make<v4::HSwish>(x);
    }
  }

  Output finished(Output sums, const Step& step, const std::optional<Unary>& activation,
                  bool is_image) {
    const auto by_column = [&](const Value& value) {
      Shape shape(step.output.rank(), 1);
      shape[is_image ? 1 : shape.size() - 1] = value.elements();
      return floats(value, shape);
    };
    if (step.inputs[kScale].exists())
      sums = make<v1::Multiply>(sums, by_column(step.inputs[kScale]));
    if (step.inputs[kShift].exists()) sums = make<v1::Add>(sums, by_column(step.inputs[kShift]));
    if (const Value& residual = step.inputs[kResidual]; residual.exists()) {
      const Shape& shape = step.output.shape;
      sums =
          make<v1::Add>(sums, is_image ? channels_first(residual, shape) : floats(residual, shape));
    }
    return activation ? activated(sums, *activation) : sums;
  }

  // The pattern that OpenVINO turns into a kernel on packed weights.
  Output decompressed(const Step& step, bool columns_first) {
    const Value& weights = step.inputs[kWeights];
    const std::int64_t depth_axis = columns_first ? 1 : 0;
    Shape values = weights.shape;
    Shape scales = step.inputs[kWeightScales].shape;
    if (const std::int64_t blocks = scales[depth_axis]; blocks > 1) {
      values[depth_axis] /= blocks;
      values.insert(values.begin() + depth_axis, blocks);
      scales.insert(scales.begin() + depth_axis + 1, 1);
    }
    const Output centred =
        make<v1::Subtract>(floats(weights, values), floats(step.inputs[kWeightZeroPoints], scales));
    return reshape(make<v1::Multiply>(centred, floats(step.inputs[kWeightScales], scales)),
                   weights.shape);
  }

  void add(const Step& step, const Matmul& matmul) {
    const Value& weights = step.inputs[kWeights];
    const Output sums =
        make<v0::MatMul>(floats(step.inputs[kData], step.inputs[kData].shape),
                         is_float(weights.type) ? floats(weights, weights.shape)
                                                : decompressed(step, matmul.columns_first),
                         false, matmul.columns_first);
    tensors_[step.output.slot].plain =
        finished(reshape(sums, step.output.shape), step, matmul.activation, false);
  }

  void add(const Step& step, const Convolution& convolution) {
    const Value& image = step.inputs[kData];
    const Value& weights = step.inputs[kWeights];
    const Output x = channels_first(image, image.shape);
    Output filter = transpose(floats(weights, weights.shape), convolution.filter_order);
    const bool is_grouped = convolution.groups > 1;
    if (is_grouped) {
      Shape shape = shape_of(filter);
      shape[0] /= convolution.groups;
      shape.insert(shape.begin(), convolution.groups);
      filter = reshape(filter, shape);
    }
    const Window& window = convolution.window;
    const bool is_transposed = convolution.method == Convolution::Method::Transposed;
    ov::CoordinateDiff after(2);
    ov::CoordinateDiff extra(2);
    for (std::size_t i = 0; i < 2; ++i) {
      const std::int64_t overhang =
          is_transposed ? window.overhang(i, step.output.shape[1 + i], image.shape[1 + i])
                        : window.overhang(i, image.shape[1 + i], step.output.shape[1 + i]);
      after[i] = std::max<std::int64_t>(overhang, 0);
      extra[i] = std::max<std::int64_t>(-overhang, 0);
    }
    const auto convolve = [&]<class Dense, class Grouped>(const auto&... rest) {
      const auto strides = list_of<ov::Strides>(window.strides);
      const auto before = list_of<ov::CoordinateDiff>(window.padding);
      const auto dilations = list_of<ov::Strides>(window.dilations);
      return is_grouped ? make<Grouped>(x, filter, strides, before, after, dilations, rest...)
                        : make<Dense>(x, filter, strides, before, after, dilations, rest...);
    };
    const Output sums =
        is_transposed
            ? convolve.operator()<v1::ConvolutionBackpropData, v1::GroupConvolutionBackpropData>(
                  PadType::EXPLICIT, extra)
            : convolve.operator()<v1::Convolution, v1::GroupConvolution>();
    tensors_[step.output.slot].channels_first = finished(sums, step, convolution.activation, true);
  }

  void add(const Step& step, const Pool& pool) {
    const Value& image = step.inputs[0];
    const bool is_nhwc = pool.layout == InputOperandLayout::Nhwc;
    const Output x = is_nhwc ? channels_first(image, image.shape) : floats(image, image.shape);
    Pair after{};
    for (std::size_t i = 0; i < 2; ++i) {
      const std::int64_t axis = to_nchw(pool.layout)[2 + i];
      after.at(i) = std::max<std::int64_t>(
          pool.window.overhang(i, image.shape[axis], step.output.shape[axis]), 0);
    }
    const auto pooled = [&]<class Operator>(auto... rest) {
      return make<Operator>(x, list_of<ov::Strides>(pool.window.strides),
                            list_of<ov::Shape>(pool.window.padding), list_of<ov::Shape>(after),
                            list_of<ov::Shape>(pool.window.size), rest...);
    };
    Tensor& result = tensors_[step.output.slot];
    (is_nhwc ? result.channels_first : result.plain) = pool.op == Op::MaxPool2d
                                                           ? pooled.operator()<v1::MaxPool>()
                                                           : pooled.operator()<v1::AvgPool>(true);
  }

  static void add(const Step& step, const auto& /*kernel*/) {
    throw std::logic_error(text("OpenVINO was given a step of ", step.name()));
  }

  const Program* program_;
  std::vector<Tensor> tensors_;
  std::uint32_t origin_ = 0;
};

}  // namespace

std::shared_ptr<ov::Model> translate(const Division& division) {
  return Translator(division.program).run(division.parts);
}

std::optional<std::int64_t> origin_in(std::string_view name) {
  std::int64_t origin = 0;
  const std::size_t mark = name.find('#');
  if (mark == std::string_view::npos ||
      std::from_chars(name.begin() + mark + 1, name.end(), origin).ec != std::errc{})
    return std::nullopt;
  return origin;
}

}  // namespace webnn::openvino
