// One matmul projects the inputs of all steps, and a kernel runs the recurrence.
#include <openvino/op/add.hpp>
#include <openvino/op/matmul.hpp>
#include <openvino/op/split.hpp>

#include "graph/defaults.h"
#include "openvino/vocabulary.h"

namespace webnn {
namespace {

using namespace ov::op;
using Direction = RecurrentNetworkDirection;
using States = std::vector<std::optional<Argument>>;

// What the kernel yields for each direction.
struct Trace {
  LoweredList directions;
  Direction direction;

  bool is_backward(std::size_t i) const { return direction == Direction::Backward || i == 1; }
  std::int64_t steps() const { return directions.front().shape[0] - 1; }

  // `count` rows from first(i) of each direction i, as [count, directions, batch * size].
  template <class First>
  Lowered rows(std::int64_t count, const First& first) const {
    const std::int64_t state = around(directions.front().shape, 0).inner;
    LoweredList parts;
    for (std::size_t i = 0; i < directions.size(); ++i) {
      parts.push_back(kernel(Family::Strided, Op::Slice, {directions[i]},
                             {DataType::Float32, {count, state}}, {first(i) * state, state, 1}));
    }
    if (parts.size() == 1) return parts.front();
    return kernel(Family::Concat, Op::Concat, parts, {DataType::Float32, {count, 2 * state}}, {1});
  }
  Lowered hidden() const {
    return rows(1, [&](std::size_t i) { return is_backward(i) ? 0 : steps() - 1; });
  }
  Lowered cell() const {
    return rows(1, [&](std::size_t) { return steps(); });
  }
  Lowered sequence() const {
    return rows(steps(), [](std::size_t) { return 0; });
  }
};

Lowered zeros(const Shape& shape) {
  const Descriptor descriptor{DataType::Float32, shape};
  return literal(std::make_shared<ConstantData>(Buffer::zeros(descriptor.bytes())), descriptor);
}

template <class Recurrent>
Trace recur(Lowering& to, const Recurrent& op, Direction direction, const States& states) {
  const std::int64_t count = direction_count(direction);
  const std::int64_t size = op.hidden_size;
  const std::int64_t batch = op.input.shape.end()[-2];
  const std::int64_t features = op.input.shape.back();
  const std::int64_t steps = op.input.elements() / batch / features;
  const std::int64_t width = op.weight.shape.end()[-2];
  const Output x = reshape(to.floats(op.input.operand), {steps, batch, features});
  Trace trace{{}, direction};
  for (std::int64_t i = 0; i < count; ++i) {
    const auto part = [&](const Output& whole, const Shape& shape) {
      if (count == 1) return reshape(whole, shape);
      const Output axis = make<v0::Constant>(ov::element::i64, ov::Shape{}, 0);
      return reshape(std::make_shared<v1::Split>(whole, axis, count)->output(i), shape);
    };
    const auto weights = [&](const Argument& argument, const Shape& shape) {
      return part(to.weights(argument.operand), shape);
    };
    Output projected = make<v0::MatMul>(x, weights(op.weight, {width, features}), false, true);
    if (op.bias) projected = make<v1::Add>(projected, weights(*op.bias, {width}));
    LoweredList inputs{
        lowered(projected), lowered(transpose(weights(op.recurrent_weight, {width, size}), {1, 0})),
        op.recurrent_bias ? lowered(weights(*op.recurrent_bias, {width})) : zeros({width})};
    for (const auto& state : states) {
      inputs.push_back(state ? lowered(part(to.floats(state->operand), {batch, size}))
                             : zeros({batch, size}));
    }
    Integers parameters{trace.is_backward(i) ? 1 : 0, static_cast<std::int64_t>(op.layout), 0};
    if constexpr (requires { op.reset_after; }) {
      parameters.back() = op.reset_after;
    } else if (op.peephole_weight) {
      inputs.push_back(lowered(weights(*op.peephole_weight, {3 * size})));
    }
    for (const auto activation : op.activations)
      parameters.push_back(static_cast<std::int64_t>(activation));
    trace.directions.push_back(kernel(Family::Recurrence, states.size() == 2 ? Op::Lstm : Op::Gru,
                                      inputs, {DataType::Float32, {steps + 1, batch, size}},
                                      parameters));
  }
  return trace;
}

}  // namespace

LoweredList lower(Lowering& to, const ops::Gru& op) {
  const Trace trace = recur(to, op, op.direction, {op.initial_hidden_state});
  return {trace.hidden(), trace.sequence()};
}

Lowered lower(Lowering& to, const ops::GruCell& op) {
  return recur(to, op, Direction::Forward, {op.hidden_state}).hidden();
}

LoweredList lower(Lowering& to, const ops::Lstm& op) {
  const Trace trace = recur(to, op, op.direction, {op.initial_hidden_state, op.initial_cell_state});
  return {trace.hidden(), trace.cell(), trace.sequence()};
}

LoweredList lower(Lowering& to, const ops::LstmCell& op) {
  const Trace trace = recur(to, op, Direction::Forward, {op.hidden_state, op.cell_state});
  return {trace.hidden(), trace.cell()};
}

}  // namespace webnn
