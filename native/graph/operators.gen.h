// Generated from native/operators.toml by tools/generate.py. Do not edit.
#pragma once

#include "graph/node_reader.h"

namespace webnn::ops {

struct Arithmetic {
  Op op;
  Argument a;
  Argument b;

  static Arithmetic read(NodeReader node) {
    return {node.op(), node.next<decltype(a)>(), node.next<decltype(b)>()};
  }
};

struct Comparison {
  Op op;
  Argument a;
  Argument b;

  static Comparison read(NodeReader node) {
    return {node.op(), node.next<decltype(a)>(), node.next<decltype(b)>()};
  }
};

struct Logical {
  Op op;
  Argument a;
  Argument b;

  static Logical read(NodeReader node) {
    return {node.op(), node.next<decltype(a)>(), node.next<decltype(b)>()};
  }
};

struct LogicalNot {
  Op op;
  Argument a;

  static LogicalNot read(NodeReader node) { return {node.op(), node.next<decltype(a)>()}; }
};

struct FloatTest {
  Op op;
  Argument a;

  static FloatTest read(NodeReader node) { return {node.op(), node.next<decltype(a)>()}; }
};

struct Where {
  Op op;
  Argument condition;
  Argument true_value;
  Argument false_value;

  static Where read(NodeReader node) {
    return {node.op(), node.next<decltype(condition)>(), node.next<decltype(true_value)>(),
            node.next<decltype(false_value)>()};
  }
};

struct SignedUnary {
  Op op;
  Argument input;

  static SignedUnary read(NodeReader node) { return {node.op(), node.next<decltype(input)>()}; }
};

struct FloatUnary {
  Op op;
  Argument input;

  static FloatUnary read(NodeReader node) { return {node.op(), node.next<decltype(input)>()}; }
};

struct Clamp {
  Op op;
  Argument input;
  std::optional<Number> min_value;
  std::optional<Number> max_value;

  static Clamp read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(min_value)>(),
            node.next<decltype(max_value)>()};
  }
};

struct Elu {
  Op op;
  Argument input;
  double alpha;

  static Elu read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(alpha)>()};
  }
};

struct HardSigmoid {
  Op op;
  Argument input;
  double alpha;
  double beta;

  static HardSigmoid read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(alpha)>(),
            node.next<decltype(beta)>()};
  }
};

struct LeakyRelu {
  Op op;
  Argument input;
  double alpha;

  static LeakyRelu read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(alpha)>()};
  }
};

struct Linear {
  Op op;
  Argument input;
  double alpha;
  double beta;

  static Linear read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(alpha)>(),
            node.next<decltype(beta)>()};
  }
};

struct Prelu {
  Op op;
  Argument input;
  Argument slope;

  static Prelu read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(slope)>()};
  }
};

struct Cast {
  Op op;
  Argument input;
  DataType data_type;

  static Cast read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(data_type)>()};
  }
};

struct QuantizeLinear {
  Op op;
  Argument input;
  Argument scale;
  Argument zero_point;

  static QuantizeLinear read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(scale)>(),
            node.next<decltype(zero_point)>()};
  }
};

struct DequantizeLinear {
  Op op;
  Argument input;
  Argument scale;
  Argument zero_point;

  static DequantizeLinear read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(scale)>(),
            node.next<decltype(zero_point)>()};
  }
};

struct Identity {
  Op op;
  Argument input;

  static Identity read(NodeReader node) { return {node.op(), node.next<decltype(input)>()}; }
};

struct Reshape {
  Op op;
  Argument input;
  Sizes new_shape;

  static Reshape read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(new_shape)>()};
  }
};

struct Expand {
  Op op;
  Argument input;
  Sizes new_shape;

  static Expand read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(new_shape)>()};
  }
};

struct Transpose {
  Op op;
  Argument input;
  std::optional<Integers> permutation;

  static Transpose read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(permutation)>()};
  }
};

struct Concat {
  Op op;
  std::vector<Argument> inputs;
  std::int64_t axis;

  static Concat read(NodeReader node) {
    return {node.op(), node.next<decltype(inputs)>(), node.next<decltype(axis)>()};
  }
};

struct Split {
  Op op;
  Argument input;
  CountOrSizes splits;
  std::int64_t axis;

  static Split read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(splits)>(),
            node.next<decltype(axis)>()};
  }
};

struct Slice {
  Op op;
  Argument input;
  Sizes starts;
  Sizes sizes;
  std::optional<Integers> strides;

  static Slice read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(starts)>(),
            node.next<decltype(sizes)>(), node.next<decltype(strides)>()};
  }
};

struct Pad {
  Op op;
  Argument input;
  Sizes beginning_padding;
  Sizes ending_padding;
  PaddingMode mode;
  Number value;

  static Pad read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(beginning_padding)>(),
            node.next<decltype(ending_padding)>(),
            node.next<decltype(mode)>(),
            node.next<decltype(value)>()};
  }
};

struct Reverse {
  Op op;
  Argument input;
  std::optional<Integers> axes;

  static Reverse read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(axes)>()};
  }
};

struct Tile {
  Op op;
  Argument input;
  Sizes repetitions;

  static Tile read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(repetitions)>()};
  }
};

struct Triangular {
  Op op;
  Argument input;
  bool upper;
  std::int64_t diagonal;

  static Triangular read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(upper)>(),
            node.next<decltype(diagonal)>()};
  }
};

struct Gather {
  Op op;
  Argument input;
  Argument indices;
  std::int64_t axis;

  static Gather read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(indices)>(),
            node.next<decltype(axis)>()};
  }
};

struct GatherElements {
  Op op;
  Argument input;
  Argument indices;
  std::int64_t axis;

  static GatherElements read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(indices)>(),
            node.next<decltype(axis)>()};
  }
};

struct GatherND {
  Op op;
  Argument input;
  Argument indices;

  static GatherND read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(indices)>()};
  }
};

struct ScatterElements {
  Op op;
  Argument input;
  Argument indices;
  Argument updates;
  std::int64_t axis;

  static ScatterElements read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(indices)>(),
            node.next<decltype(updates)>(), node.next<decltype(axis)>()};
  }
};

struct ScatterND {
  Op op;
  Argument input;
  Argument indices;
  Argument updates;

  static ScatterND read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(indices)>(),
            node.next<decltype(updates)>()};
  }
};

struct SummingReduction {
  Op op;
  Argument input;
  std::optional<Integers> axes;
  bool keep_dimensions;

  static SummingReduction read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(axes)>(),
            node.next<decltype(keep_dimensions)>()};
  }
};

struct FloatReduction {
  Op op;
  Argument input;
  std::optional<Integers> axes;
  bool keep_dimensions;

  static FloatReduction read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(axes)>(),
            node.next<decltype(keep_dimensions)>()};
  }
};

struct ExtremeReduction {
  Op op;
  Argument input;
  std::optional<Integers> axes;
  bool keep_dimensions;

  static ExtremeReduction read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(axes)>(),
            node.next<decltype(keep_dimensions)>()};
  }
};

struct ArgMinMax {
  Op op;
  Argument input;
  std::int64_t axis;
  bool keep_dimensions;
  DataType output_data_type;

  static ArgMinMax read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(axis)>(),
            node.next<decltype(keep_dimensions)>(), node.next<decltype(output_data_type)>()};
  }
};

struct CumulativeSum {
  Op op;
  Argument input;
  std::int64_t axis;
  bool exclusive;
  bool reversed;

  static CumulativeSum read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(axis)>(),
            node.next<decltype(exclusive)>(), node.next<decltype(reversed)>()};
  }
};

struct Softmax {
  Op op;
  Argument input;
  std::int64_t axis;

  static Softmax read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(axis)>()};
  }
};

struct BatchNormalization {
  Op op;
  Argument input;
  Argument mean;
  Argument variance;
  std::optional<Argument> scale;
  std::optional<Argument> bias;
  std::int64_t axis;
  double epsilon;

  static BatchNormalization read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(mean)>(),
            node.next<decltype(variance)>(),
            node.next<decltype(scale)>(),
            node.next<decltype(bias)>(),
            node.next<decltype(axis)>(),
            node.next<decltype(epsilon)>()};
  }
};

struct InstanceNormalization {
  Op op;
  Argument input;
  std::optional<Argument> scale;
  std::optional<Argument> bias;
  double epsilon;
  InputOperandLayout layout;

  static InstanceNormalization read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(scale)>(),
            node.next<decltype(bias)>(),
            node.next<decltype(epsilon)>(),
            node.next<decltype(layout)>()};
  }
};

struct LayerNormalization {
  Op op;
  Argument input;
  std::optional<Argument> scale;
  std::optional<Argument> bias;
  std::optional<Integers> axes;
  double epsilon;

  static LayerNormalization read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(scale)>(),
            node.next<decltype(bias)>(),
            node.next<decltype(axes)>(),
            node.next<decltype(epsilon)>()};
  }
};

struct Matmul {
  Op op;
  Argument a;
  Argument b;

  static Matmul read(NodeReader node) {
    return {node.op(), node.next<decltype(a)>(), node.next<decltype(b)>()};
  }
};

struct Gemm {
  Op op;
  Argument a;
  Argument b;
  std::optional<Argument> c;
  double alpha;
  double beta;
  bool a_transpose;
  bool b_transpose;

  static Gemm read(NodeReader node) {
    return {node.op(),
            node.next<decltype(a)>(),
            node.next<decltype(b)>(),
            node.next<decltype(c)>(),
            node.next<decltype(alpha)>(),
            node.next<decltype(beta)>(),
            node.next<decltype(a_transpose)>(),
            node.next<decltype(b_transpose)>()};
  }
};

struct Conv2d {
  Op op;
  Argument input;
  Argument filter;
  Integers padding;
  Integers strides;
  Integers dilations;
  std::int64_t groups;
  InputOperandLayout input_layout;
  Conv2dFilterOperandLayout filter_layout;
  std::optional<Argument> bias;

  static Conv2d read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(filter)>(),
            node.next<decltype(padding)>(),
            node.next<decltype(strides)>(),
            node.next<decltype(dilations)>(),
            node.next<decltype(groups)>(),
            node.next<decltype(input_layout)>(),
            node.next<decltype(filter_layout)>(),
            node.next<decltype(bias)>()};
  }
};

struct ConvTranspose2d {
  Op op;
  Argument input;
  Argument filter;
  Integers padding;
  Integers strides;
  Integers dilations;
  Integers output_padding;
  std::optional<Integers> output_sizes;
  std::int64_t groups;
  InputOperandLayout input_layout;
  ConvTranspose2dFilterOperandLayout filter_layout;
  std::optional<Argument> bias;

  static ConvTranspose2d read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(filter)>(),
            node.next<decltype(padding)>(),
            node.next<decltype(strides)>(),
            node.next<decltype(dilations)>(),
            node.next<decltype(output_padding)>(),
            node.next<decltype(output_sizes)>(),
            node.next<decltype(groups)>(),
            node.next<decltype(input_layout)>(),
            node.next<decltype(filter_layout)>(),
            node.next<decltype(bias)>()};
  }
};

struct FloatPool2d {
  Op op;
  Argument input;
  std::optional<Integers> window_dimensions;
  Integers padding;
  Integers strides;
  Integers dilations;
  InputOperandLayout layout;
  RoundingType output_shape_rounding;
  std::optional<Integers> output_sizes;

  static FloatPool2d read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(window_dimensions)>(),
            node.next<decltype(padding)>(),
            node.next<decltype(strides)>(),
            node.next<decltype(dilations)>(),
            node.next<decltype(layout)>(),
            node.next<decltype(output_shape_rounding)>(),
            node.next<decltype(output_sizes)>()};
  }
};

struct MaxPool2d {
  Op op;
  Argument input;
  std::optional<Integers> window_dimensions;
  Integers padding;
  Integers strides;
  Integers dilations;
  InputOperandLayout layout;
  RoundingType output_shape_rounding;
  std::optional<Integers> output_sizes;

  static MaxPool2d read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(window_dimensions)>(),
            node.next<decltype(padding)>(),
            node.next<decltype(strides)>(),
            node.next<decltype(dilations)>(),
            node.next<decltype(layout)>(),
            node.next<decltype(output_shape_rounding)>(),
            node.next<decltype(output_sizes)>()};
  }
};

struct Resample2d {
  Op op;
  Argument input;
  InterpolationMode mode;
  std::vector<double> scales;
  std::optional<Sizes> sizes;
  Integers axes;

  static Resample2d read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(mode)>(),
            node.next<decltype(scales)>(),
            node.next<decltype(sizes)>(),
            node.next<decltype(axes)>()};
  }
};

struct Gru {
  Op op;
  Argument input;
  Argument weight;
  Argument recurrent_weight;
  Size steps;
  std::int64_t hidden_size;
  std::optional<Argument> bias;
  std::optional<Argument> recurrent_bias;
  std::optional<Argument> initial_hidden_state;
  bool reset_after;
  bool return_sequence;
  RecurrentNetworkDirection direction;
  GruWeightLayout layout;
  std::vector<RecurrentNetworkActivation> activations;

  static Gru read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(weight)>(),
            node.next<decltype(recurrent_weight)>(),
            node.next<decltype(steps)>(),
            node.next<decltype(hidden_size)>(),
            node.next<decltype(bias)>(),
            node.next<decltype(recurrent_bias)>(),
            node.next<decltype(initial_hidden_state)>(),
            node.next<decltype(reset_after)>(),
            node.next<decltype(return_sequence)>(),
            node.next<decltype(direction)>(),
            node.next<decltype(layout)>(),
            node.next<decltype(activations)>()};
  }
};

struct GruCell {
  Op op;
  Argument input;
  Argument weight;
  Argument recurrent_weight;
  Argument hidden_state;
  std::int64_t hidden_size;
  std::optional<Argument> bias;
  std::optional<Argument> recurrent_bias;
  bool reset_after;
  GruWeightLayout layout;
  std::vector<RecurrentNetworkActivation> activations;

  static GruCell read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(weight)>(),
            node.next<decltype(recurrent_weight)>(),
            node.next<decltype(hidden_state)>(),
            node.next<decltype(hidden_size)>(),
            node.next<decltype(bias)>(),
            node.next<decltype(recurrent_bias)>(),
            node.next<decltype(reset_after)>(),
            node.next<decltype(layout)>(),
            node.next<decltype(activations)>()};
  }
};

struct Lstm {
  Op op;
  Argument input;
  Argument weight;
  Argument recurrent_weight;
  Size steps;
  std::int64_t hidden_size;
  std::optional<Argument> bias;
  std::optional<Argument> recurrent_bias;
  std::optional<Argument> peephole_weight;
  std::optional<Argument> initial_hidden_state;
  std::optional<Argument> initial_cell_state;
  bool return_sequence;
  RecurrentNetworkDirection direction;
  LstmWeightLayout layout;
  std::vector<RecurrentNetworkActivation> activations;

  static Lstm read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(weight)>(),
            node.next<decltype(recurrent_weight)>(),
            node.next<decltype(steps)>(),
            node.next<decltype(hidden_size)>(),
            node.next<decltype(bias)>(),
            node.next<decltype(recurrent_bias)>(),
            node.next<decltype(peephole_weight)>(),
            node.next<decltype(initial_hidden_state)>(),
            node.next<decltype(initial_cell_state)>(),
            node.next<decltype(return_sequence)>(),
            node.next<decltype(direction)>(),
            node.next<decltype(layout)>(),
            node.next<decltype(activations)>()};
  }
};

struct LstmCell {
  Op op;
  Argument input;
  Argument weight;
  Argument recurrent_weight;
  Argument hidden_state;
  Argument cell_state;
  std::int64_t hidden_size;
  std::optional<Argument> bias;
  std::optional<Argument> recurrent_bias;
  std::optional<Argument> peephole_weight;
  LstmWeightLayout layout;
  std::vector<RecurrentNetworkActivation> activations;

  static LstmCell read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(weight)>(),
            node.next<decltype(recurrent_weight)>(),
            node.next<decltype(hidden_state)>(),
            node.next<decltype(cell_state)>(),
            node.next<decltype(hidden_size)>(),
            node.next<decltype(bias)>(),
            node.next<decltype(recurrent_bias)>(),
            node.next<decltype(peephole_weight)>(),
            node.next<decltype(layout)>(),
            node.next<decltype(activations)>()};
  }
};

struct Modulus {
  Op op;
  Argument a;
  Argument b;

  static Modulus read(NodeReader node) {
    return {node.op(), node.next<decltype(a)>(), node.next<decltype(b)>()};
  }
};

struct ShapeOf {
  Op op;
  Argument input;

  static ShapeOf read(NodeReader node) { return {node.op(), node.next<decltype(input)>()}; }
};

struct Range {
  Op op;
  Argument start;
  Argument limit;
  Argument delta;

  static Range read(NodeReader node) {
    return {node.op(), node.next<decltype(start)>(), node.next<decltype(limit)>(),
            node.next<decltype(delta)>()};
  }
};

struct Squeeze {
  Op op;
  Argument input;
  std::optional<Integers> axes;

  static Squeeze read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(axes)>()};
  }
};

struct Unsqueeze {
  Op op;
  Argument input;
  Integers axes;

  static Unsqueeze read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(axes)>()};
  }
};

struct ReshapeTo2d {
  Op op;
  Argument input;
  std::int64_t axis;

  static ReshapeTo2d read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(axis)>()};
  }
};

struct ReshapeDynamic {
  Op op;
  Argument input;
  Argument new_shape;

  static ReshapeDynamic read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(new_shape)>()};
  }
};

struct ExpandDynamic {
  Op op;
  Argument input;
  Argument new_shape;

  static ExpandDynamic read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(new_shape)>()};
  }
};

struct SliceDynamic {
  Op op;
  Argument input;
  Argument starts;
  Argument sizes;
  std::optional<Integers> strides;

  static SliceDynamic read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(starts)>(),
            node.next<decltype(sizes)>(), node.next<decltype(strides)>()};
  }
};

struct PadDynamic {
  Op op;
  Argument input;
  Argument beginning_padding;
  Argument ending_padding;
  PaddingMode mode;
  Number value;

  static PadDynamic read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(beginning_padding)>(),
            node.next<decltype(ending_padding)>(),
            node.next<decltype(mode)>(),
            node.next<decltype(value)>()};
  }
};

struct SplitDynamic {
  Op op;
  Argument input;
  Argument splits;
  std::int64_t axis;

  static SplitDynamic read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(splits)>(),
            node.next<decltype(axis)>()};
  }
};

struct Resample2dDynamic {
  Op op;
  Argument input;
  InterpolationMode mode;
  std::vector<double> scales;
  std::optional<Argument> sizes;
  Integers axes;

  static Resample2dDynamic read(NodeReader node) {
    return {node.op(),
            node.next<decltype(input)>(),
            node.next<decltype(mode)>(),
            node.next<decltype(scales)>(),
            node.next<decltype(sizes)>(),
            node.next<decltype(axes)>()};
  }
};

struct TileDynamic {
  Op op;
  Argument input;
  Argument repetitions;

  static TileDynamic read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(repetitions)>()};
  }
};

struct Dimensions {
  Op op;
  Sizes sizes;

  static Dimensions read(NodeReader node) { return {node.op(), node.next<decltype(sizes)>()}; }
};

struct Progression {
  Op op;
  Argument start;
  Argument delta;
  Size count;

  static Progression read(NodeReader node) {
    return {node.op(), node.next<decltype(start)>(), node.next<decltype(delta)>(),
            node.next<decltype(count)>()};
  }
};

struct Silu {
  Op op;
  Argument input;

  static Silu read(NodeReader node) { return {node.op(), node.next<decltype(input)>()}; }
};

struct CubicSilu {
  Op op;
  Argument input;
  double alpha;
  double beta;

  static CubicSilu read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(alpha)>(),
            node.next<decltype(beta)>()};
  }
};

struct RmsNormalization {
  Op op;
  Argument input;
  std::optional<Argument> scale;
  double epsilon;

  static RmsNormalization read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(scale)>(),
            node.next<decltype(epsilon)>()};
  }
};

struct Rotary {
  Op op;
  Argument input;
  Argument cos;
  Argument sin;

  static Rotary read(NodeReader node) {
    return {node.op(), node.next<decltype(input)>(), node.next<decltype(cos)>(),
            node.next<decltype(sin)>()};
  }
};

struct Append {
  Op op;
  Argument past;
  Argument rows;
  Argument starts;
  std::int64_t axis;
  Size length;

  static Append read(NodeReader node) {
    return {node.op(),
            node.next<decltype(past)>(),
            node.next<decltype(rows)>(),
            node.next<decltype(starts)>(),
            node.next<decltype(axis)>(),
            node.next<decltype(length)>()};
  }
};

struct Attention {
  Op op;
  Argument query;
  Argument key;
  Argument value;
  std::optional<Argument> mask;
  double scale;
  bool drops_nan;
  double tanh_scale;
  std::optional<Integers> permutation;
  std::int64_t group;
  std::optional<Argument> edges;

  static Attention read(NodeReader node) {
    return {node.op(),
            node.next<decltype(query)>(),
            node.next<decltype(key)>(),
            node.next<decltype(value)>(),
            node.next<decltype(mask)>(),
            node.next<decltype(scale)>(),
            node.next<decltype(drops_nan)>(),
            node.next<decltype(tanh_scale)>(),
            node.next<decltype(permutation)>(),
            node.next<decltype(group)>(),
            node.next<decltype(edges)>()};
  }
};

// Calls the visitor with the node's typed arguments. A visitor that lacks one does not compile.
// Shorthands are not visited: they are replaced first.
template <class Visitor>
auto visit(const NodeReader& node, const Visitor& visitor) {
  switch (node.op()) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Div:
    case Op::Max:
    case Op::Min:
    case Op::Pow:
      return visitor(Arithmetic::read(node));
    case Op::Equal:
    case Op::NotEqual:
    case Op::Greater:
    case Op::GreaterOrEqual:
    case Op::Lesser:
    case Op::LesserOrEqual:
      return visitor(Comparison::read(node));
    case Op::LogicalAnd:
    case Op::LogicalOr:
    case Op::LogicalXor:
      return visitor(Logical::read(node));
    case Op::LogicalNot:
      return visitor(LogicalNot::read(node));
    case Op::IsNaN:
    case Op::IsInfinite:
      return visitor(FloatTest::read(node));
    case Op::Where:
      return visitor(Where::read(node));
    case Op::Abs:
    case Op::Neg:
    case Op::Sign:
    case Op::Relu:
      return visitor(SignedUnary::read(node));
    case Op::Ceil:
    case Op::Floor:
    case Op::RoundEven:
    case Op::Sqrt:
    case Op::Reciprocal:
    case Op::Exp:
    case Op::Log:
    case Op::Sin:
    case Op::Cos:
    case Op::Tan:
    case Op::Erf:
    case Op::Tanh:
    case Op::Sigmoid:
    case Op::Gelu:
    case Op::HardSwish:
    case Op::Softplus:
    case Op::Softsign:
      return visitor(FloatUnary::read(node));
    case Op::Clamp:
      return visitor(Clamp::read(node));
    case Op::Elu:
      return visitor(Elu::read(node));
    case Op::HardSigmoid:
      return visitor(HardSigmoid::read(node));
    case Op::LeakyRelu:
      return visitor(LeakyRelu::read(node));
    case Op::Linear:
      return visitor(Linear::read(node));
    case Op::Prelu:
      return visitor(Prelu::read(node));
    case Op::Cast:
      return visitor(Cast::read(node));
    case Op::QuantizeLinear:
      return visitor(QuantizeLinear::read(node));
    case Op::DequantizeLinear:
      return visitor(DequantizeLinear::read(node));
    case Op::Identity:
      return visitor(Identity::read(node));
    case Op::Reshape:
      return visitor(Reshape::read(node));
    case Op::Expand:
      return visitor(Expand::read(node));
    case Op::Transpose:
      return visitor(Transpose::read(node));
    case Op::Concat:
      return visitor(Concat::read(node));
    case Op::Split:
      return visitor(Split::read(node));
    case Op::Slice:
      return visitor(Slice::read(node));
    case Op::Pad:
      return visitor(Pad::read(node));
    case Op::Reverse:
      return visitor(Reverse::read(node));
    case Op::Tile:
      return visitor(Tile::read(node));
    case Op::Triangular:
      return visitor(Triangular::read(node));
    case Op::Gather:
      return visitor(Gather::read(node));
    case Op::GatherElements:
      return visitor(GatherElements::read(node));
    case Op::GatherND:
      return visitor(GatherND::read(node));
    case Op::ScatterElements:
      return visitor(ScatterElements::read(node));
    case Op::ScatterND:
      return visitor(ScatterND::read(node));
    case Op::ReduceSum:
    case Op::ReduceL1:
    case Op::ReduceSumSquare:
    case Op::ReduceProduct:
      return visitor(SummingReduction::read(node));
    case Op::ReduceMean:
    case Op::ReduceL2:
    case Op::ReduceLogSum:
    case Op::ReduceLogSumExp:
      return visitor(FloatReduction::read(node));
    case Op::ReduceMax:
    case Op::ReduceMin:
      return visitor(ExtremeReduction::read(node));
    case Op::ArgMin:
    case Op::ArgMax:
      return visitor(ArgMinMax::read(node));
    case Op::CumulativeSum:
      return visitor(CumulativeSum::read(node));
    case Op::Softmax:
      return visitor(Softmax::read(node));
    case Op::BatchNormalization:
      return visitor(BatchNormalization::read(node));
    case Op::InstanceNormalization:
      return visitor(InstanceNormalization::read(node));
    case Op::LayerNormalization:
      return visitor(LayerNormalization::read(node));
    case Op::Matmul:
      return visitor(Matmul::read(node));
    case Op::Gemm:
      return visitor(Gemm::read(node));
    case Op::Conv2d:
      return visitor(Conv2d::read(node));
    case Op::ConvTranspose2d:
      return visitor(ConvTranspose2d::read(node));
    case Op::AveragePool2d:
    case Op::L2Pool2d:
      return visitor(FloatPool2d::read(node));
    case Op::MaxPool2d:
      return visitor(MaxPool2d::read(node));
    case Op::Resample2d:
      return visitor(Resample2d::read(node));
    case Op::Gru:
      return visitor(Gru::read(node));
    case Op::GruCell:
      return visitor(GruCell::read(node));
    case Op::Lstm:
      return visitor(Lstm::read(node));
    case Op::LstmCell:
      return visitor(LstmCell::read(node));
    case Op::ModulusFloor:
    case Op::ModulusTruncate:
      return visitor(Modulus::read(node));
    case Op::Dimensions:
      return visitor(Dimensions::read(node));
    case Op::Progression:
      return visitor(Progression::read(node));
    case Op::Silu:
      return visitor(Silu::read(node));
    case Op::CubicSilu:
      return visitor(CubicSilu::read(node));
    case Op::RmsNormalization:
      return visitor(RmsNormalization::read(node));
    case Op::Rotary:
      return visitor(Rotary::read(node));
    case Op::Append:
      return visitor(Append::read(node));
    case Op::Attention:
      return visitor(Attention::read(node));
    default:
      throw std::logic_error("a leaf or a shorthand cannot be visited");
  }
}

}  // namespace webnn::ops
