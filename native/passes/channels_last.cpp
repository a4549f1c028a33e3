// Convolutions work in NHWC. Each gets a transpose on either side, and the one behind it is moved
// down the graph until it meets the next one's, so that layouts change only at the graph's edges.
#include <algorithm>
#include <unordered_map>

#include "graph/defaults.h"
#include "graph/infer.h"
#include "passes/rules.h"
#include "passes/transposes.h"

namespace webnn::rules {
namespace {

using Changes = std::vector<std::pair<std::string_view, Attribute>>;

Integers to_first() { return to_nchw(InputOperandLayout::Nhwc); }
Integers to_last() { return to_nhwc(InputOperandLayout::Nchw); }

std::optional<Operand> before_transpose(const Rewriter& graph, Operand value) {
  const auto transpose = graph.match<ops::Transpose>(value, Op::Transpose);
  if (!transpose || permutation_of(*transpose) != to_first()) return std::nullopt;
  return transpose->input.operand;
}

std::int64_t moved(std::int64_t axis) { return to_first()[axis]; }

Integers moved(Integers axes) {
  for (std::int64_t& axis : axes) axis = moved(axis);
  return axes;
}

template <class Operator>
concept IsUnary =
    OneOf<Operator, ops::SignedUnary, ops::FloatUnary, ops::Silu, ops::CubicSilu, ops::Clamp,
          ops::Elu, ops::HardSigmoid, ops::LeakyRelu, ops::Linear, ops::Cast>;

// How an operator comes to work on NHWC.
struct Conversion {
  // Its first so many parameters are images, or broadcast against them.
  std::size_t images = 1;
  Changes changes{};
};

template <class Operator>
std::optional<Conversion> conversion_of(const Operator& op) {
  using namespace ops;
  const auto if_nchw = [](InputOperandLayout layout, std::string_view name) {
    const Attribute nhwc = static_cast<std::int64_t>(InputOperandLayout::Nhwc);
    return layout == InputOperandLayout::Nchw ? std::optional(Conversion{1, {{name, nhwc}}})
                                              : std::nullopt;
  };
  const auto with = [](Changes changes) { return Conversion{1, std::move(changes)}; };
  const auto reordered = [](const Integers& list) { return permuted(list, to_last()); };
  if constexpr (OneOf<Operator, Conv2d, ConvTranspose2d>) {
    return if_nchw(op.input_layout, "inputLayout");
  } else if constexpr (OneOf<Operator, FloatPool2d, MaxPool2d, InstanceNormalization>) {
    return if_nchw(op.layout, "layout");
  } else if constexpr (IsUnary<Operator>) {
    return Conversion{};
  } else if constexpr (OneOf<Operator, Arithmetic, Prelu>) {
    return Conversion{2};
  } else if constexpr (OneOf<Operator, QuantizeLinear, DequantizeLinear>) {
    return is_packed(op.zero_point.type) ? std::nullopt : std::optional(Conversion{3});
  } else if constexpr (OneOf<Operator, BatchNormalization, Concat, Split, Softmax>) {
    return with({{"axis", moved(op.axis)}});
  } else if constexpr (OneOf<Operator, Resample2d>) {
    return with({{"axes", moved(op.axes)}});
  } else if constexpr (OneOf<Operator, Slice>) {
    return with({{"starts", reordered(op.starts.shape())},
                 {"sizes", reordered(op.sizes.shape())},
                 {"strides", reordered(strides_of(op))}});
  } else if constexpr (OneOf<Operator, Pad>) {
    return with({{"beginningPadding", reordered(op.beginning_padding.shape())},
                 {"endingPadding", reordered(op.ending_padding.shape())}});
  } else if constexpr (OneOf<Operator, SummingReduction, FloatReduction, ExtremeReduction>) {
    // Otherwise the axes that remain could change their order.
    const Integers axes = axes_of(op);
    const auto drops = [&](std::int64_t axis) { return std::ranges::count(axes, axis) > 0; };
    if (op.keep_dimensions || drops(1) || (drops(2) && drops(3)))
      return with({{"axes", moved(axes)}});
  }
  return std::nullopt;
}

class Converter {
 public:
  std::optional<Operand> operator()(Rewriter& graph, Operand value) {
    const Node node = graph.graph().producer(value);
    if (node.op == Op::Input || node.op == Op::Constant || graph[value].rank() > 4)
      return std::nullopt;
    if (node.op == Op::Reshape) return as_image(graph, value);
    if (graph[value].rank() == 3 && follows_row(graph, node)) return convert_row(graph, value);
    const bool is_convolution = node.op == Op::Conv2d || node.op == Op::ConvTranspose2d;
    if (!is_convolution && !follows_transpose(graph, node)) return std::nullopt;
    auto conversion =
        ops::visit({graph.graph(), node}, [](const auto& op) { return conversion_of(op); });
    if (!conversion) return std::nullopt;
    Node images = node;
    images.attributes.resize(conversion->images);
    if (!is_convolution && !follows_transpose(graph, images)) return std::nullopt;
    for_each_source(images, [&](Operand& source) { source = in_nhwc(graph, source); });
    const auto& parameters = operator_of(node.op).signature.parameters;
    for (std::size_t i = 0; i < conversion->images; ++i)
      conversion->changes.emplace_back(parameters[i].name, images.attributes[i]);
    const Operand result = graph.repeat(value, conversion->changes);
    if (graph[result].rank() != 4) return result;
    const Operand first = graph.add(Op::Transpose, {result, to_first()});
    for (std::uint32_t i = 1; i < node.output_count; ++i)
      graph.add(Op::Transpose, {Operand{result.index + i}, to_first()});
    return first;
  }

 private:
  // Transformers hold their images as [batch, pixels, channels] between convolutions.
  static std::optional<Operand> as_image(Rewriter& graph, Operand value) {
    const auto last =
        graph[value].rank() == 4 ? transposed_back(graph, value, to_last()) : std::nullopt;
    return last ? graph.add(Op::Transpose, {*last, to_first()}) : value;
  }

  // One-dimensional convolutions have images of one row, and drop that axis between them.
  static Shape with_row(Shape shape) {
    shape.insert(shape.begin(), 3 - shape.size(), 1);
    shape.insert(shape.begin() + 2, 1);
    return shape;
  }

  static bool follows_row(const Rewriter& graph, const Node& node) {
    bool follows = false;
    for_each_source(node, [&](Operand source) {
      const Operand image = graph.behind_views(source);
      follows |= graph[source].rank() == 3 && before_transpose(graph, image) &&
                 graph[image].shape == with_row(graph[source].shape);
    });
    return follows;
  }

  std::optional<Operand> convert_row(Rewriter& graph, Operand value) {
    const auto is_elementwise = []<class Operator>(const Operator&) {
      return IsUnary<Operator> || OneOf<Operator, ops::Arithmetic, ops::Prelu>;
    };
    if (!ops::visit({graph.graph(), graph.graph().producer(value)}, is_elementwise))
      return std::nullopt;
    const Operand last = graph.repeat(value, [&](Operand source) {
      if (graph[source].is_single()) return source;
      const Operand image = graph.behind_views(source);
      const Shape shape = with_row(graph[source].shape);
      return in_nhwc(graph, graph.reshape(graph[image].shape == shape ? image : source, shape));
    });
    if (graph[last].rank() != 4) return std::nullopt;
    return graph.reshape(graph.add(Op::Transpose, {last, to_first()}), graph[value].shape);
  }

  static bool follows_transpose(const Rewriter& graph, const Node& node) {
    bool follows = false;
    for_each_source(
        node, [&](Operand source) { follows |= before_transpose(graph, source).has_value(); });
    return follows;
  }

  // `value`, which broadcasts against NCHW, made to broadcast against NHWC.
  Operand in_nhwc(Rewriter& graph, Operand value) {
    if (const auto source = before_transpose(graph, value)) return *source;
    if (graph[value].is_single()) return value;
    if (const auto made = transposes_.find(value.index); made != transposes_.end())
      return made->second;
    // A convolution of integers must follow the dequantizing at once.
    const auto levels = graph.match<ops::DequantizeLinear>(value, Op::DequantizeLinear);
    const bool moves_levels = levels && levels->input.rank() == 4 && levels->scale.is_single() &&
                              !is_packed(levels->input.type);
    Shape shape = graph[value].shape;
    shape.insert(shape.begin(), 4 - shape.size(), 1);
    const Operand source = moves_levels ? levels->input.operand : graph.reshape(value, shape);
    Operand result = graph.add(Op::Transpose, {source, to_last()});
    if (moves_levels) result = graph.repeat(value, {{"input", result}});
    return transposes_[value.index] = result;
  }

  std::unordered_map<std::uint32_t, Operand> transposes_;
};

}  // namespace

Rewriter::Rule put_channels_last() { return Converter(); }

}  // namespace webnn::rules
