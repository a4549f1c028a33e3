#pragma once

#include <map>
#include <openvino/core/model.hpp>
#include <openvino/op/constant.hpp>
#include <openvino/op/parameter.hpp>
#include <unordered_set>

#include "graph/operators.gen.h"
#include "openvino/kernels/kernel.h"

namespace webnn {

using Output = ov::Output<ov::Node>;

// An OpenVINO output, and what its bytes are. A float16 operand may be held as float32 and a 4-bit
// one as 8 bits, and the output's own shape may be out of date: reshapes cost nothing here.
struct Lowered : Descriptor {
  Output output;
};

// A compiled model takes these after its inputs, each under this prefix and its digest: as float32
// where OpenVINO's operators read it, and as the bytes of its address where kernels do, since
// OpenVINO clears memory of its own for every input.
inline constexpr std::string_view kBoundConstantPrefix = "constant:";

// The Node::origin that a name in a lowered model stands for, if any.
std::optional<std::int64_t> origin_in(std::string_view name);

// Translates a valid graph to an OpenVINO model, one node at a time.
class Lowering {
 public:
  // Large constants among `bindable` are left out of the model, to be bound when it runs.
  Lowering(const Graph& graph, std::unordered_set<const ConstantData*> bindable);
  std::shared_ptr<ov::Model> run() &&;

  const Graph& graph() const { return *graph_; }
  // The node being lowered, and what it yields.
  const Node& node() const { return *node_; }
  const Descriptor& result(std::uint32_t position = 0) const {
    return graph()[node_->output(position)];
  }

  // An operand in whichever form it has, for operators that only move elements.
  Lowered held(Operand operand);
  // In its own data type: a float16 is rounded.
  Lowered stored(Operand operand);
  // In a type that kernels compute in.
  Lowered widened(Operand operand);
  // As float32 for OpenVINO's operators. OpenVINO cannot see the values of a constant, so it
  // neither flushes them nor rewrites formulas around them.
  Output floats(Operand operand);
  // Likewise, but constants are in plain sight, to be packed and fused.
  Output weights(Operand operand);

  // Whether an operator on this operand can run inside the convolution or matmul that yields it.
  bool is_behind_product(Operand operand) const;
  void mark_as_product();
  // Whether the operand depends on an input.
  bool varies(Operand operand) const { return facts_[operand.index].varies; }
  bool is_read_by_product(Operand operand) const { return facts_[operand.index].read_by_product; }
  // Whether the operand is known to hold neither NaN nor minus infinity.
  bool is_bounded_below(Operand operand) const { return facts_[operand.index].bounded_below; }
  void mark_as_bounded_below();

 private:
  struct Facts {
    std::optional<Lowered> held;
    std::optional<Lowered> converted;
    Output floats;
    Output weights;
    // The origin of the convolution or matmul that it is computed in.
    std::optional<std::uint32_t> product;
    // How many operators in a row, ending in this one, OpenVINO may fuse into an earlier one.
    int fused_steps = 0;
    bool varies = false;
    bool read_by_product = false;
    bool bounded_below = false;
  };

  void lower_node(const Node& node);
  void limit_fusing(const Node& node);
  bool is_bound(const SharedConstant& data) const;
  Output bound(const SharedConstant& data, const ov::element::Type& type, const ov::Shape& shape);
  Lowered in_type(Operand operand, DataType type);
  ov::ResultVector results();

  const Graph* graph_;
  std::unordered_set<const ConstantData*> bindable_;
  std::vector<std::uint32_t> use_counts_;
  std::vector<Facts> facts_;
  std::map<std::pair<const ConstantData*, ov::element::Type>, Output> constants_;
  ov::ParameterVector bound_constants_;
  const Node* node_ = nullptr;
};

using LoweredList = std::vector<Lowered>;

// One for each signature.
Lowered lower(Lowering& to, const ops::Arithmetic& op);
Lowered lower(Lowering& to, const ops::Comparison& op);
Lowered lower(Lowering& to, const ops::Logical& op);
Lowered lower(Lowering& to, const ops::LogicalNot& op);
Lowered lower(Lowering& to, const ops::FloatTest& op);
Lowered lower(Lowering& to, const ops::Where& op);
Lowered lower(Lowering& to, const ops::Cast& op);
Lowered lower(Lowering& to, const ops::QuantizeLinear& op);
Lowered lower(Lowering& to, const ops::DequantizeLinear& op);

Lowered lower(Lowering& to, const ops::SignedUnary& op);
Lowered lower(Lowering& to, const ops::FloatUnary& op);
Lowered lower(Lowering& to, const ops::Silu& op);
Lowered lower(Lowering& to, const ops::Clamp& op);
Lowered lower(Lowering& to, const ops::Elu& op);
Lowered lower(Lowering& to, const ops::HardSigmoid& op);
Lowered lower(Lowering& to, const ops::LeakyRelu& op);
Lowered lower(Lowering& to, const ops::Linear& op);
Lowered lower(Lowering& to, const ops::Prelu& op);

Lowered lower(Lowering& to, const ops::Identity& op);
Lowered lower(Lowering& to, const ops::Reshape& op);
Lowered lower(Lowering& to, const ops::Expand& op);
Lowered lower(Lowering& to, const ops::Transpose& op);
Lowered lower(Lowering& to, const ops::Concat& op);
LoweredList lower(Lowering& to, const ops::Split& op);
Lowered lower(Lowering& to, const ops::Slice& op);
Lowered lower(Lowering& to, const ops::Pad& op);
Lowered lower(Lowering& to, const ops::Reverse& op);
Lowered lower(Lowering& to, const ops::Tile& op);
Lowered lower(Lowering& to, const ops::Triangular& op);

Lowered lower(Lowering& to, const ops::Gather& op);
Lowered lower(Lowering& to, const ops::GatherElements& op);
Lowered lower(Lowering& to, const ops::GatherND& op);
Lowered lower(Lowering& to, const ops::ScatterElements& op);
Lowered lower(Lowering& to, const ops::ScatterND& op);

Lowered lower(Lowering& to, const ops::SummingReduction& op);
Lowered lower(Lowering& to, const ops::FloatReduction& op);
Lowered lower(Lowering& to, const ops::ExtremeReduction& op);
Lowered lower(Lowering& to, const ops::ArgMinMax& op);
Lowered lower(Lowering& to, const ops::CumulativeSum& op);
Lowered lower(Lowering& to, const ops::Softmax& op);
Lowered lower(Lowering& to, const ops::BatchNormalization& op);
Lowered lower(Lowering& to, const ops::InstanceNormalization& op);
Lowered lower(Lowering& to, const ops::LayerNormalization& op);

Lowered lower(Lowering& to, const ops::Matmul& op);
Lowered lower(Lowering& to, const ops::Gemm& op);
Lowered lower(Lowering& to, const ops::Conv2d& op);
Lowered lower(Lowering& to, const ops::ConvTranspose2d& op);
Lowered lower(Lowering& to, const ops::FloatPool2d& op);
Lowered lower(Lowering& to, const ops::MaxPool2d& op);
Lowered lower(Lowering& to, const ops::Resample2d& op);

LoweredList lower(Lowering& to, const ops::Gru& op);
Lowered lower(Lowering& to, const ops::GruCell& op);
LoweredList lower(Lowering& to, const ops::Lstm& op);
LoweredList lower(Lowering& to, const ops::LstmCell& op);

Lowered lower(Lowering& to, const ops::Attention& op);
Lowered lower(Lowering& to, const ops::IntegerMatmul& op);
Lowered lower(Lowering& to, const ops::Requantize& op);
Lowered lower(Lowering& to, const ops::Winograd& op);

}  // namespace webnn
