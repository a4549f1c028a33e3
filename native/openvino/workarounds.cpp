#include "openvino/workarounds.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "graph/defaults.h"
#include "kernels/loops.h"

namespace ov {
// From the API for plugins, whose headers the wheel leaves out.
void disable_conversion(const std::shared_ptr<Node>& node, const element::Type& to);
}  // namespace ov

namespace webnn::openvino {
namespace {

using namespace kernels;

// Its pool adds floats one after another, however many there are.
constexpr std::int64_t kMostTermsOfMean = 64;
// So may its products. This is deeper than the layers of real models.
constexpr std::int64_t kMostTermsOfProduct = 32768;

bool is_ordinary_constant(const Program& program, const Value& value) {
  const SharedConstant data = program.constant(value);
  if (!data) return false;
  const SharedBuffer bytes = data->bytes();
  if (value.type == DataType::Float32) return are_ordinary(bytes->as<const float>());
  return value.type != DataType::Float16 ||
         std::ranges::none_of(bytes->as<const std::uint16_t>(),
                              [](std::uint16_t bits) { return (bits & 0x7C00) == 0x7C00; });
}

bool has_safe_activation(const std::optional<Unary>& activation, const Descriptor& output) {
  if (!activation) return true;
  const double alpha = to_double(activation->alpha);
  const double beta = to_double(activation->beta);
  if (activation->op == Op::Clamp)
    return (alpha == 0 && beta == HUGE_VAL) || (std::isfinite(alpha) && std::isfinite(beta));
  // These lose their far tails, which is worth it only where fusing saves time.
  constexpr std::array kApproximated{Op::Sigmoid, Op::Tanh, Op::Gelu, Op::Silu, Op::HardSwish};
  return (activation->op == Op::LeakyRelu && std::isfinite(alpha)) ||
         (std::ranges::count(kApproximated, activation->op) > 0 && output.elements() >= 4096);
}

bool is_safe_product(const Program& program, const Step& step,
                     const std::optional<Unary>& activation) {
  const std::vector<Value>& inputs = step.inputs;
  const auto is_plain = [&](ProductInput input) {
    return !inputs[input].exists() || is_ordinary_constant(program, inputs[input]);
  };
  // It computes constant data ahead of its turn, perhaps in memory that is yet to be read.
  return inputs[kData].type == DataType::Float32 && step.output.type == DataType::Float32 &&
         !program.constant(inputs[kData]) && !program.constant(inputs[kResidual]) &&
         (!program.constant(inputs[kWeights]) || is_plain(kWeights)) && is_plain(kScale) &&
         is_plain(kShift) && is_plain(kWeightScales) &&
         has_safe_activation(activation, step.output);
}

bool is_safe(const Program& program, const Step& step, const Matmul& matmul) {
  const Value& weights = step.inputs[kWeights];
  const std::int64_t depth = step.inputs[kData].shape.back();
  // It cannot compile a sequence of matmuls in which it sees a single weight.
  if (weights.elements() == 1) return false;
  if (depth > kMostTermsOfProduct) return false;
  if (step.inputs[kWeightScales].exists()) {
    // Its kernels take whole vectors of a block, and of no more than one matrix.
    constexpr std::int64_t kLanes = 16;
    const std::int64_t blocks = step.inputs[kWeightScales].shape[matmul.columns_first ? 1 : 0];
    if (weights.rank() > 2 || step.output.shape.back() < kLanes || depth % (kLanes * blocks) != 0)
      return false;
  }
  return is_safe_product(program, step, matmul.activation);
}

// oneDNN crashes, or skips results, where a window can miss the input or reach past both its ends.
bool has_plain_windows(const Window& window, const Step& step, std::size_t first_axis) {
  for (std::size_t i = 0; i < 2; ++i) {
    const std::int64_t size = step.inputs[0].shape[first_axis + i];
    const std::int64_t count = step.output.shape[first_axis + i];
    const std::int64_t span = dilated(window.size[i], window.dilations[i]);
    if (span > size || window.padding[i] >= span || window.overhang(i, size, count) >= span)
      return false;
    // It also misreads a single channel where a stride leaves one window.
    if (count == 1 && window.strides[i] > 1) return false;
  }
  return true;
}

bool is_safe(const Program& program, const Step& step, const Convolution& convolution) {
  const bool has_safe_windows = convolution.method == Convolution::Method::Transposed ||
                                has_plain_windows(convolution.window, step, 1);
  const std::int64_t depth = step.inputs[kWeights].elements() / step.output.shape.back();
  return has_safe_windows && depth <= kMostTermsOfProduct &&
         is_safe_product(program, step, convolution.activation);
}

bool is_safe(const Program& program, const Step& step, const Pool& pool) {
  const Window& window = pool.window;
  const bool is_known =
      pool.op == Op::MaxPool2d ||
      (pool.op == Op::AveragePool2d && window.size[0] <= kMostTermsOfMean / window.size[1]);
  return is_known && step.output.type == DataType::Float32 && !program.constant(step.inputs[0]) &&
         window.dilations == Pair{1, 1} && has_plain_windows(window, step, to_nchw(pool.layout)[2]);
}

bool needs_ordinary_numbers(const Step& step) {
  if (std::holds_alternative<Matmul>(step.kernel) && step.inputs[kWeightScales].exists())
    return true;
  return std::visit(
      [](const auto& kernel) {
        if constexpr (requires { kernel.activation; }) return kernel.activation.has_value();
        if constexpr (requires { kernel.op; }) return kernel.op == Op::MaxPool2d;
        return false;
      },
      step.kernel);
}

}  // namespace

bool is_safe(const Program& program, const Step& step) {
  return std::visit(
      [&](const auto& kernel) {
        if constexpr (requires { is_safe(program, step, kernel); })
          return is_safe(program, step, kernel);
        return false;
      },
      step.kernel);
}

void take_strides_from_pointwise_convolutions(Program& program) {
  std::vector<Step> steps;
  for (Step& step : program.steps) {
    auto* convolution = std::get_if<Convolution>(&step.kernel);
    if (convolution != nullptr && convolution->method != Convolution::Method::Transposed &&
        convolution->window.size == Pair{1, 1} && convolution->window.strides != Pair{1, 1} &&
        has_plain_windows(convolution->window, step, 1)) {
      const Pair strides = std::exchange(convolution->window.strides, {1, 1});
      Descriptor pixels = step.inputs[kData];
      std::copy_n(step.output.shape.begin(), 3, pixels.shape.begin());
      steps.push_back({Slice{Integers(4, 0), {1, strides[0], strides[1], 1}},
                       {step.inputs[kData]},
                       program.add_slot(pixels),
                       step.origin});
      step.inputs[kData] = steps.back().output;
    }
    steps.push_back(std::move(step));
  }
  program.steps = std::move(steps);
}

std::vector<bool> slots_to_watch(const Program& program, const std::vector<bool>& is_translated) {
  std::vector<bool> watched(program.slot_count());
  for (std::size_t i = program.steps.size(); i-- > 0;) {
    const Step& step = program.steps[i];
    if (!is_translated[i] || !(watched[step.output.slot] || needs_ordinary_numbers(step))) continue;
    for (const Value& input : step.inputs) {
      if (input.exists()) watched[input.slot] = true;
    }
  }
  return watched;
}

bool are_ordinary(std::span<const float> values) {
  std::atomic<bool> are_all = true;
  in_parallel(std::ssize(values), 1, [&](std::int64_t begin, std::int64_t end) {
    vectorised([=, &are_all] {
      int extreme = 0;
      for (std::int64_t i = begin; i < end; ++i)
        extreme |= static_cast<int>(!(std::abs(values[i]) < 0x1p48F));
      if (extreme != 0) are_all = false;
    });
  });
  return are_all;
}

void keep_preparation_exact(const ov::Model& model) {
  std::unordered_set<const ov::Node*> inexact;
  for (const auto& node : model.get_ordered_ops()) {
    const std::string_view type = node->get_type_name();
    const bool is_touched = type == "MatMul" ||
                            type.find("Convolution") != std::string_view::npos ||
                            std::ranges::any_of(node->input_values(), [&](const auto& source) {
                              return inexact.contains(source.get_node());
                            });
    if (is_touched) {
      inexact.insert(node.get());
    } else if (type != "Constant" && type != "Convert") {
      ov::disable_conversion(node, ov::element::f16);
    }
  }
}

}  // namespace webnn::openvino
