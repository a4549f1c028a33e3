#pragma once

#include "graph/operators.gen.h"
#include "program/options.h"
#include "program/program.h"

namespace webnn {

using Values = std::vector<Value>;

struct Lowered {
  Program program;
  // For each slot, whether it is a constant or is to be computed from constants before any run.
  std::vector<bool> is_known;
};

// Translates a valid graph to steps. Unless it `folds`, only the graph's own constants are known.
Lowered lower(const Graph& graph, const CompileOptions& options, bool folds);

// The state of that translation, and the words that each operator's is written in.
//
// A float16 operand is computed as float32, and stays so until a cast, a test or an output needs it
// rounded. A 4-bit one may likewise be held in 8 bits.
class Lowering {
 public:
  Lowering(const Graph& graph, const CompileOptions& options, bool folds);
  Lowered run() &&;

  const Graph& graph() const { return *graph_; }
  const CompileOptions& options() const { return *options_; }
  // What the node that is being lowered yields.
  const Descriptor& result(std::uint32_t position = 0) const {
    return graph()[node_->output(position)];
  }
  Sizes sizes(const Value& value) const { return Sizes::of(value.shape, graph().symbols.get()); }
  bool is_known(const Value& value) const { return lowered_.is_known[value.slot]; }

  // An operand in whichever type it is held, for steps that only move elements.
  Value in_any_type(Operand operand);
  // In the type that the graph gives it.
  Value in_declared_type(Operand operand);
  // In a type that kernels compute in: float32 for float16, and 8 bits for 4.
  Value in_arithmetic_type(Operand operand);
  Value in_arithmetic_type(const std::optional<Argument>& argument);
  // In one type, without rounding any.
  Values in_common_type(const std::vector<Argument>& arguments);

  Value add_step(kernels::Any kernel, Values inputs, Descriptor output);

  // vocabulary.cpp
  Value scalar(const Number& value, DataType type);
  // As uint32 data.
  Value size_list(const Shape& sizes);
  Value unary(const kernels::Unary& kernel, const Value& x);
  Value binary(Op op, const Value& a, const Value& b);
  Value clamped(const Value& x, const Number& least, const Number& greatest);
  Value converted(const Value& x, DataType type);
  Value transposed(const Value& x, const Integers& permutation);
  Value reversed(const Value& x, const Integers& axes);
  // Elements `first` to `first + count` along an axis.
  Value part(const Value& x, std::int64_t axis, const Size& first, const Size& count);
  // The result keeps its dimensions.
  Value reduced(Op op, const Value& x, Integers axes);

 private:
  Value add_slot(Descriptor descriptor, SharedConstant data, bool is_known);
  Value in_type(Operand operand, DataType type);
  void add_outputs();

  const Graph* graph_;
  const CompileOptions* options_;
  bool folds_;
  Lowered lowered_;
  // For each operand, the value that its operator yielded, and that in another type.
  Values values_;
  Values conversions_;
  const Node* node_ = nullptr;
};

inline Value reshaped(Value x, Shape shape) {
  x.shape = std::move(shape);
  return x;
}

// An option as the standard has operators use it: in the operand's data type.
inline double option_in(double value, DataType type) { return to_double(cast(value, type)); }

// A step of a matmul or convolution, with inputs in the places that ProductInput names.
Values product_inputs(const Value& data, const Value& weights);
// Constant float16 weights stay as they are, to be widened as they are used.
Value float_weights(Lowering& to, const Value& data, Operand weights);
// Rows of a constant table that is dequantized or transposed, if that need not be done to all of
// it.
std::optional<Value> looked_up_rows(Lowering& to, Operand table, const Value& indices);

// One for each signature.
Value lower(Lowering& to, const ops::Arithmetic& op);
Value lower(Lowering& to, const ops::Modulus& op);
Value lower(Lowering& to, const ops::Comparison& op);
Value lower(Lowering& to, const ops::Logical& op);
Value lower(Lowering& to, const ops::LogicalNot& op);
Value lower(Lowering& to, const ops::FloatTest& op);
Value lower(Lowering& to, const ops::Where& op);
Value lower(Lowering& to, const ops::Cast& op);
Value lower(Lowering& to, const ops::QuantizeLinear& op);
Value lower(Lowering& to, const ops::DequantizeLinear& op);

Value lower(Lowering& to, const ops::SignedUnary& op);
Value lower(Lowering& to, const ops::FloatUnary& op);
Value lower(Lowering& to, const ops::Silu& op);
Value lower(Lowering& to, const ops::CubicSilu& op);
Value lower(Lowering& to, const ops::Clamp& op);
Value lower(Lowering& to, const ops::Elu& op);
Value lower(Lowering& to, const ops::HardSigmoid& op);
Value lower(Lowering& to, const ops::LeakyRelu& op);
Value lower(Lowering& to, const ops::Linear& op);
Value lower(Lowering& to, const ops::Prelu& op);

Value lower(Lowering& to, const ops::Identity& op);
Value lower(Lowering& to, const ops::Reshape& op);
Value lower(Lowering& to, const ops::Expand& op);
Value lower(Lowering& to, const ops::Transpose& op);
Value lower(Lowering& to, const ops::Concat& op);
Values lower(Lowering& to, const ops::Split& op);
Value lower(Lowering& to, const ops::Slice& op);
Value lower(Lowering& to, const ops::Pad& op);
Value lower(Lowering& to, const ops::Reverse& op);
Value lower(Lowering& to, const ops::Tile& op);
Value lower(Lowering& to, const ops::Triangular& op);
Value lower(Lowering& to, const ops::Dimensions& op);
Value lower(Lowering& to, const ops::Progression& op);

Value lower(Lowering& to, const ops::Gather& op);
Value lower(Lowering& to, const ops::GatherElements& op);
Value lower(Lowering& to, const ops::GatherND& op);
Value lower(Lowering& to, const ops::ScatterElements& op);
Value lower(Lowering& to, const ops::ScatterND& op);

Value lower(Lowering& to, const ops::SummingReduction& op);
Value lower(Lowering& to, const ops::FloatReduction& op);
Value lower(Lowering& to, const ops::ExtremeReduction& op);
Value lower(Lowering& to, const ops::ArgMinMax& op);
Value lower(Lowering& to, const ops::CumulativeSum& op);
Value lower(Lowering& to, const ops::Softmax& op);
Value lower(Lowering& to, const ops::BatchNormalization& op);
Value lower(Lowering& to, const ops::InstanceNormalization& op);
Value lower(Lowering& to, const ops::LayerNormalization& op);

Value lower(Lowering& to, const ops::Matmul& op);
Value lower(Lowering& to, const ops::Gemm& op);
Value lower(Lowering& to, const ops::Conv2d& op);
Value lower(Lowering& to, const ops::ConvTranspose2d& op);
Value lower(Lowering& to, const ops::FloatPool2d& op);
Value lower(Lowering& to, const ops::MaxPool2d& op);
Value lower(Lowering& to, const ops::Resample2d& op);

Values lower(Lowering& to, const ops::Gru& op);
Value lower(Lowering& to, const ops::GruCell& op);
Values lower(Lowering& to, const ops::Lstm& op);
Values lower(Lowering& to, const ops::LstmCell& op);

Value lower(Lowering& to, const ops::RmsNormalization& op);
Value lower(Lowering& to, const ops::Rotary& op);
Value lower(Lowering& to, const ops::Append& op);
Value lower(Lowering& to, const ops::Attention& op);

}  // namespace webnn
