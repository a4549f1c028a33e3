// OpenVINO's convolutions take NCHW, and pick the layout in memory themselves. A graph in NHWC runs
// as fast only if the transposes around each of them meet and cancel, so they are moved down the
// graph.
#include <algorithm>

#include "graph/defaults.h"
#include "passes/rules.h"

namespace webnn::rules {
namespace {

using Changes = std::vector<std::pair<std::string_view, Attribute>>;

Integers to_first() { return to_nchw(InputOperandLayout::Nhwc); }
Integers to_last() { return inverse(to_first()); }

std::optional<Operand> before_transpose(const Rewriter& graph, Operand value) {
  const auto transpose = graph.match<ops::Transpose>(value, Op::Transpose);
  if (!transpose || permutation_of(*transpose) != to_last()) return std::nullopt;
  return transpose->input.operand;
}

// `value`, which broadcasts against NHWC, made to broadcast against NCHW.
Operand channels_first(Rewriter& graph, Operand value) {
  if (const auto source = before_transpose(graph, value)) return *source;
  Shape shape = graph[value].shape;
  shape.insert(shape.begin(), 4 - shape.size(), 1);
  return graph.add(Op::Transpose, {graph.reshape(value, shape), to_first()});
}

// What else must change for the node to work on NCHW, if it can.
std::optional<Changes> options_for_nchw(const Rewriter& graph, Operand value) {
  const auto moved = [](std::int64_t axis) { return to_last()[axis]; };
  const Attribute nchw = static_cast<std::int64_t>(InputOperandLayout::Nchw);
  const Node& node = graph.graph().producer(value);
  const NodeReader reader(graph.graph(), node);
  switch (node.op) {
    case Op::Conv2d:
      if (ops::Conv2d::read(reader).input_layout == InputOperandLayout::Nchw) return std::nullopt;
      return Changes{{"inputLayout", nchw}};
    case Op::ConvTranspose2d:
      if (ops::ConvTranspose2d::read(reader).input_layout == InputOperandLayout::Nchw)
        return std::nullopt;
      return Changes{{"inputLayout", nchw}};
    case Op::AveragePool2d:
    case Op::MaxPool2d:
      if (ops::MaxPool2d::read(reader).layout == InputOperandLayout::Nchw) return std::nullopt;
      return Changes{{"layout", nchw}};
    case Op::BatchNormalization:
      return Changes{{"axis", moved(ops::BatchNormalization::read(reader).axis)}};
    case Op::Concat:
      return Changes{{"axis", moved(ops::Concat::read(reader).axis)}};
    case Op::Resample2d: {
      const Integers axes = ops::Resample2d::read(reader).axes;
      return Changes{{"axes", Integers{moved(axes[0]), moved(axes[1])}}};
    }
    case Op::ReduceMean:
      if (ops::FloatReduction::read(reader).axes != Integers{1, 2}) return std::nullopt;
      return Changes{{"axes", Integers{2, 3}}};
    default:
      break;
  }
  // The element-wise operators that OpenVINO runs, in whatever layout.
  constexpr std::array kElementwise{Op::Add,       Op::Sub,         Op::Mul,       Op::Prelu,
                                    Op::Relu,      Op::Clamp,       Op::LeakyRelu, Op::Linear,
                                    Op::Sigmoid,   Op::Tanh,        Op::Gelu,      Op::Silu,
                                    Op::HardSwish, Op::HardSigmoid, Op::Requantize};
  return std::ranges::count(kElementwise, node.op) > 0 ? std::optional(Changes{}) : std::nullopt;
}

}  // namespace

std::optional<Operand> put_channels_first(Rewriter& graph, Operand value) {
  const Op op = graph.op(value);
  if (op == Op::Input || op == Op::Constant || graph[value].rank() > 4) return std::nullopt;
  const std::vector<Attribute> attributes = graph.graph().producer(value).attributes;
  const auto& parameters = operator_of(op).signature.parameters;
  // The parameters that hold images.
  const std::size_t images =
      op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Prelu ? 2 : 1;
  bool gains = op == Op::Conv2d || op == Op::ConvTranspose2d;
  Node leading{.attributes = {attributes.begin(), attributes.begin() + static_cast<int>(images)}};
  for_each_source(leading,
                  [&](Operand source) { gains = gains || before_transpose(graph, source); });
  auto changes = gains ? options_for_nchw(graph, value) : std::nullopt;
  if (!changes) return std::nullopt;
  for_each_source(leading, [&](Operand& source) { source = channels_first(graph, source); });
  for (std::size_t i = 0; i < images; ++i)
    changes->emplace_back(parameters[i].name, leading.attributes[i]);
  const Operand result = graph.repeat(value, *changes);
  return graph[result].rank() == 4 ? graph.add(Op::Transpose, {result, to_last()}) : result;
}

}  // namespace webnn::rules
