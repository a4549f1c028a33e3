// One matmul projects the inputs of all steps, and a kernel runs the recurrence.
#include "graph/defaults.h"
#include "program/lowering.h"

namespace webnn {
namespace {

using Direction = RecurrentNetworkDirection;
using States = std::array<std::optional<Argument>, 2>;

bool is_backward(Direction direction, std::size_t i) {
  return direction == Direction::Backward || i == 1;
}

// What the kernel yields for each direction.
struct Trace {
  Lowering* to;
  Direction direction;
  Size steps;
  Values directions{};

  // `count` rows from first(i) of each direction i, as [count, directions * batch, size].
  template <class First>
  Value rows(const Size& count, const First& first) const {
    Values parts;
    for (std::size_t i = 0; i < directions.size(); ++i)
      parts.push_back(to->part(directions[i], 0, first(i), count));
    if (parts.size() == 1) return parts.front();
    Descriptor both = parts.front();
    both.shape[1] = (to->sizes(parts.front())[1] * 2).dimension();
    return to->add_step(kernels::Concat{1}, parts, both);
  }
  Value hidden() const {
    return rows(1, [&](std::size_t i) { return is_backward(direction, i) ? Size(0) : steps - 1; });
  }
  Value cell() const {
    return rows(1, [&](std::size_t) { return steps; });
  }
  Value sequence() const {
    return rows(steps, [](std::size_t) { return 0; });
  }
};

template <class Recurrent>
Trace recur(Lowering& to, const Recurrent& op, Direction direction, const States& states) {
  constexpr bool kIsLstm = requires { op.peephole_weight; };
  const std::int64_t count = direction_count(direction);
  const std::int64_t size = op.hidden_size;
  const Size steps = op.input.rank() == 3 ? op.input.size(0) : 1;
  const std::int64_t batch = op.input.shape.end()[-2];
  const std::int64_t width = (kIsLstm ? 4 : 3) * size;
  const Value x = to.in_arithmetic_type(op.input.operand);
  Trace trace{&to, direction, steps};
  for (std::int64_t i = 0; i < count; ++i) {
    const auto own = [&](const std::optional<Argument>& argument, const Shape& shape) {
      const Value whole = to.in_arithmetic_type(argument);
      return argument ? reshaped(count == 1 ? whole : to.part(whole, 0, i, 1), shape) : whole;
    };
    Values projecting = product_inputs(x, own(op.weight, {width, op.weight.shape.back()}));
    projecting[kernels::kShift] = own(op.bias, {width});
    Values inputs{to.add_step(kernels::Matmul{true}, projecting,
                              {DataType::Float32, {steps.dimension(), batch, width}}),
                  own(op.recurrent_weight, {width, size}),
                  own(op.recurrent_bias, {width}),
                  own(states[0], {batch, size}),
                  own(states[1], {batch, size}),
                  Value::none()};
    kernels::Recurrence kernel{kIsLstm, is_backward(direction, i), static_cast<int>(op.layout) == 1,
                               false, op.activations};
    if constexpr (kIsLstm) {
      inputs.back() = own(op.peephole_weight, {3 * size});
    } else {
      kernel.resets_after = op.reset_after;
    }
    trace.directions.push_back(
        to.add_step(kernel, inputs, {DataType::Float32, {(steps + 1).dimension(), batch, size}}));
  }
  return trace;
}

}  // namespace

Values lower(Lowering& to, const ops::Gru& op) {
  const Trace trace = recur(to, op, op.direction, {op.initial_hidden_state});
  return {trace.hidden(), trace.sequence()};
}

Value lower(Lowering& to, const ops::GruCell& op) {
  return recur(to, op, Direction::Forward, {op.hidden_state}).hidden();
}

Values lower(Lowering& to, const ops::Lstm& op) {
  const Trace trace = recur(to, op, op.direction, {op.initial_hidden_state, op.initial_cell_state});
  return {trace.hidden(), trace.cell(), trace.sequence()};
}

Values lower(Lowering& to, const ops::LstmCell& op) {
  const Trace trace = recur(to, op, Direction::Forward, {op.hidden_state, op.cell_state});
  return {trace.hidden(), trace.cell()};
}

}  // namespace webnn
