#include "openvino/stand_ins.h"

#include <cmath>
#include <map>
#include <openvino/op/clamp.hpp>
#include <openvino/op/concat.hpp>
#include <openvino/op/matmul.hpp>

#include "openvino/kernel_op.h"
#include "openvino/vocabulary.h"

namespace webnn {
namespace {

using namespace ov::op;

Integers constant_input(const ov::Node& node, std::size_t position) {
  return dynamic_cast<const v0::Constant&>(*node.get_input_node_ptr(position))
      .cast_vector<std::int64_t>();
}

std::optional<Lowered> product(const v0::MatMul& node, Lowered a, Lowered b,
                               const Descriptor& result) {
  if (node.get_transpose_a()) a = permuted_by_kernel(a, {1, 0});
  if (node.get_transpose_b()) b = permuted_by_kernel(b, {1, 0});
  const auto batch = [](const Lowered& x) { return Shape(x.shape.begin(), x.shape.end() - 2); };
  if (b.rank() > 2 && batch(a) != batch(b)) return std::nullopt;
  return kernel(Family::Matmul, Op::Matmul, {a, b}, result);
}

std::optional<Lowered> single_result(ov::Node& node, const LoweredList& x) {
  static const auto& kSame = *new std::map<std::string_view, Op>{
      {"Add", Op::Add},     {"Subtract", Op::Sub},    {"Multiply", Op::Mul},
      {"Divide", Op::Div},  {"Less", Op::Lesser},     {"Ceiling", Op::Ceil},
      {"Floor", Op::Floor}, {"Round", Op::RoundEven}, {"Sqrt", Op::Sqrt}};
  const std::string_view type = node.get_type_name();
  const Descriptor result = lowered(node.output(0));
  if (const auto same = kSame.find(type); same != kSame.end()) {
    return x.size() == 1 ? unary(same->second, x[0]) : binary(same->second, x[0], x[1]);
  }
  if (type == "Relu") return clamped(x[0], 0.0, HUGE_VAL);
  if (type == "Select") return kernel(Family::Where, Op::Where, {x[1], x[2], x[0]}, result);
  if (type == "Transpose") return permuted_by_kernel(x[0], constant_input(node, 1));
  if (type == "ReduceMean") return reduced(Op::ReduceMean, x[0], constant_input(node, 1));
  if (type == "Convert" && node.get_input_element_type(0) == ov::element::f16) {
    return converted({{DataType::Float16, result.shape}, x[0].output}, DataType::Float32);
  }
  if (const auto* clamp = ov::as_type<v0::Clamp>(&node))
    return clamped(x[0], clamp->get_min(), clamp->get_max());
  if (const auto* concat = ov::as_type<v0::Concat>(&node))
    return kernel(Family::Concat, Op::Concat, x, result, {concat->get_axis()});
  if (const auto* matmul = ov::as_type<v0::MatMul>(&node))
    return product(*matmul, x[0], x[1], result);
  return std::nullopt;
}

}  // namespace

ov::OutputVector kernels_for(ov::Node& node) {
  if (ov::is_type<KernelOp>(&node)) return node.outputs();
  LoweredList inputs;
  for (const Output& input : node.input_values()) inputs.push_back(lowered(input));
  if (std::string_view(node.get_type_name()).ends_with("Split")) {
    const std::int64_t axis = constant_input(node, 1).front();
    ov::OutputVector parts;
    Integers starts(inputs[0].rank(), 0);
    for (const Output& part : node.outputs()) {
      parts.push_back(sliced(inputs[0], starts, Integers(starts.size(), 1), shape_of(part)).output);
      starts[axis] += shape_of(part)[axis];
    }
    return parts;
  }
  const auto result = single_result(node, inputs);
  return result ? ov::OutputVector{result->output} : ov::OutputVector{};
}

}  // namespace webnn
