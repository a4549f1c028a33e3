#pragma once

#include "base/error.h"
#include "graph/operators.gen.h"
#include "graph/shape_values.h"

namespace webnn {

using Results = std::vector<Descriptor>;

// Validates a node against the table and its operator's rules, and returns what it yields. Throws
// a TypeError if no sizes could make it valid. For a node that a pass makes.
Results infer(const Graph& graph, const Node& node);
// Likewise for a user's, which may be a shorthand. The rules that it leaves open become conditions
// of the graph.
Results admit(const Graph& graph, const Node& node, ShapeValues& values);

// One for each signature. The table's types and ranks have been checked already.
Results infer(const ops::Arithmetic& op);
Results infer(const ops::Modulus& op);
Results infer(const ops::Comparison& op);
Results infer(const ops::Logical& op);
Results infer(const ops::LogicalNot& op);
Results infer(const ops::FloatTest& op);
Results infer(const ops::Where& op);
Results infer(const ops::Clamp& op);
Results infer(const ops::Prelu& op);
Results infer(const ops::Cast& op);
Results infer(const ops::QuantizeLinear& op);
Results infer(const ops::DequantizeLinear& op);

Results infer(const ops::Reshape& op);
Results infer(const ops::Expand& op);
Results infer(const ops::Transpose& op);
Results infer(const ops::Concat& op);
Results infer(const ops::Append& op);
Results infer(const ops::Split& op);
Results infer(const ops::Slice& op);
Results infer(const ops::Pad& op);
Results infer(const ops::Reverse& op);
Results infer(const ops::Tile& op);
Results infer(const ops::Dimensions& op);
Results infer(const ops::Progression& op);

Results infer(const ops::Gather& op);
Results infer(const ops::GatherElements& op);
Results infer(const ops::GatherND& op);
Results infer(const ops::ScatterElements& op);
Results infer(const ops::ScatterND& op);

Results infer(const ops::SummingReduction& op);
Results infer(const ops::FloatReduction& op);
Results infer(const ops::ExtremeReduction& op);
Results infer(const ops::ArgMinMax& op);
Results infer(const ops::CumulativeSum& op);
Results infer(const ops::Softmax& op);
Results infer(const ops::BatchNormalization& op);
Results infer(const ops::InstanceNormalization& op);
Results infer(const ops::LayerNormalization& op);

Results infer(const ops::Matmul& op);
Results infer(const ops::Gemm& op);
Results infer(const ops::Attention& op);
Results infer(const ops::Conv2d& op);
Results infer(const ops::ConvTranspose2d& op);
Results infer(const ops::FloatPool2d& op);
Results infer(const ops::MaxPool2d& op);
Results infer(const ops::Resample2d& op);

Results infer(const ops::Gru& op);
Results infer(const ops::GruCell& op);
Results infer(const ops::Lstm& op);
Results infer(const ops::LstmCell& op);

template <class Type, class... Types>
concept OneOf = (std::same_as<Type, Types> || ...);

// These have no rules of their own, and yield what they take.
template <OneOf<ops::SignedUnary, ops::FloatUnary, ops::Elu, ops::HardSigmoid, ops::LeakyRelu,
                ops::Linear, ops::Identity, ops::Triangular, ops::Silu, ops::CubicSilu,
                ops::RmsNormalization, ops::Rotary>
              Unary>
Results infer(const Unary& op) {
  return {op.input};
}

// Rules that operators share.
void require_shape(const Argument& argument, const Sizes& expected);
void require_shape(const std::optional<Argument>& argument, const Sizes& expected);
void require_axis(std::int64_t axis, const Argument& input);
void require_distinct_axes(std::string_view name, const Integers& axes, const Argument& input);
void require_length(std::string_view name, std::size_t found, std::size_t expected);
void require_positive(std::string_view name, const Integers& list, std::size_t length);
// Some sizes must keep it within the limits.
void require_possible(const Descriptor& descriptor, std::string_view subject, Symbols* symbols);
Shape require_broadcast(const Argument& a, const Argument& b);

}  // namespace webnn
