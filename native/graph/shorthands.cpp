#include "graph/shorthands.h"

#include <algorithm>
#include <limits>

#include "graph/infer.h"
#include "graph/shape_arithmetic.h"

namespace webnn {
namespace {

Shape squeezed(const ops::Squeeze& op) {
  const Sizes sizes = op.input.sizes();
  if (op.axes) require_distinct_axes("axes", *op.axes, op.input);
  Shape shape;
  for (std::int64_t axis = 0; axis < op.input.rank(); ++axis) {
    const Claim is_one = sizes[axis] == 1;
    require(op.axes || sizes[axis].is_number(), "axes must be given, since the rank of the result ",
            "would depend on whether ", sizes[axis], " is 1");
    if (op.axes ? std::ranges::count(*op.axes, axis) == 0 : !is_one.is_certain()) {
      shape.push_back(op.input.shape[axis]);
    } else {
      require(is_one, "each of axes must have size 1; found axis ", axis, " of ", sizes);
    }
  }
  return shape;
}

Shape unsqueezed(const ops::Unsqueeze& op) {
  Argument result{
      {op.input.type, Shape(op.input.shape.size() + op.axes.size(), 1)}, {}, "the result"};
  result.validate(result.name);
  require_distinct_axes("axes", op.axes, result);
  auto next = op.input.shape.begin();
  for (std::int64_t axis = 0; axis < result.rank(); ++axis) {
    if (std::ranges::count(op.axes, axis) == 0) result.shape[axis] = *next++;
  }
  return result.shape;
}

Shape as_matrix(const ops::ReshapeTo2d& op) {
  require(op.axis <= op.input.rank(), "axis must be at most ", op.input.rank(),
          ", the rank of input; found ", op.axis);
  const Sizes sizes = op.input.sizes();
  const auto middle = sizes.begin() + op.axis;
  return Sizes{product(Sizes(sizes.begin(), middle)), product(Sizes(middle, sizes.end()))}.shape();
}

Size range_length(const Graph& graph, const ops::Range& op, ShapeValues& values) {
  const auto single = [&](const Argument& argument) {
    require(argument.is_single(), argument.name, " must have one element; found shape ",
            argument.sizes());
    return values.of(graph, argument).front();
  };
  const Sizes ends{single(op.start), single(op.limit), single(op.delta)};
  return shape_arithmetic::range_length(op.start.type, ends[0], ends[1], ends[2]);
}

// Its parameters are those of `fixed`, with operands for the lists of sizes.
void make_fixed(const Graph& graph, Node& node, Op fixed, ShapeValues& values) {
  constexpr std::int64_t kGreatest = std::numeric_limits<std::uint32_t>::max();
  const auto& parameters = operator_of(fixed).signature.parameters;
  for (std::size_t i = 1; i < parameters.size(); ++i) {
    const auto* operand = std::get_if<Operand>(&node.attributes[i]);
    if (operand == nullptr) continue;
    const std::string_view name = parameters[i].name;
    const Sizes& sizes = values.of(graph, {graph[*operand], *operand, name});
    for (const Size& size : sizes) {
      require(size >= 0 && size <= kGreatest, "each of ", name, " must be from 0 to ", kGreatest,
              "; found ", sizes);
    }
    node.attributes[i] = sizes.shape();
  }
  node.op = fixed;
}

Op fixed_form(Op dynamic) {
  std::string_view name = operator_of(dynamic).name;
  name.remove_suffix(std::string_view("Dynamic").size());
  return std::ranges::find(operators(), name, &Operator::name)->op;
}

}  // namespace

Node spelled_out(const Graph& graph, Node node, ShapeValues& values) {
  if (!is_shorthand(node.op)) return node;
  const NodeReader reader(graph, node);
  const auto become = [&](Op op, std::vector<Attribute> attributes) {
    node.op = op;
    node.attributes = std::move(attributes);
  };
  const Operand input = first_source(node);
  if (node.op == Op::Shape) {
    become(Op::Dimensions, {graph[input].shape});
  } else if (node.op == Op::Squeeze) {
    become(Op::Reshape, {input, squeezed(ops::Squeeze::read(reader))});
  } else if (node.op == Op::Unsqueeze) {
    become(Op::Reshape, {input, unsqueezed(ops::Unsqueeze::read(reader))});
  } else if (node.op == Op::ReshapeTo2d) {
    become(Op::Reshape, {input, as_matrix(ops::ReshapeTo2d::read(reader))});
  } else if (node.op == Op::Range) {
    const auto range = ops::Range::read(reader);
    become(Op::Progression,
           {input, range.delta.operand, range_length(graph, range, values).dimension()});
  } else {
    make_fixed(graph, node, fixed_form(node.op), values);
  }
  return node;
}

}  // namespace webnn
