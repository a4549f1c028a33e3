#include "graph/defaults.h"
#include "graph/infer.h"

namespace webnn {
namespace {

constexpr std::int64_t kGruGates = 3;
constexpr std::int64_t kLstmGates = 4;

Sizes stacked(Sizes directions, const Sizes& shape) {
  directions.insert(directions.end(), shape.begin(), shape.end());
  return directions;
}

// Checks what all four operators take, and returns a state's shape. `directions` is empty for
// a cell.
template <class Recurrent>
Sizes require_weights(const Recurrent& op, std::int64_t gates, const Sizes& directions) {
  const Sizes input = op.input.sizes();
  const std::int64_t rows = gates * op.hidden_size;
  require(2 * rows <= kMaxDimension, "hiddenSize must be at most ", kMaxDimension / 2 / gates,
          "; found ", op.hidden_size);
  require_shape(op.weight, stacked(directions, {rows, input.back()}));
  require_shape(op.recurrent_weight, stacked(directions, {rows, op.hidden_size}));
  require_shape(op.bias, stacked(directions, {rows}));
  require_shape(op.recurrent_bias, stacked(directions, {rows}));
  if constexpr (requires { op.peephole_weight; }) {
    require_shape(op.peephole_weight, stacked(directions, {3 * op.hidden_size}));
  }
  require_length("activations", op.activations.size(), gates - 1);
  require(op.hidden_size > 0, "hiddenSize must be at least 1; found 0");
  return stacked(directions, {input.end()[-2], op.hidden_size});
}

template <class Sequence>
Results infer_sequence(const Sequence& op, std::int64_t gates, std::size_t state_count) {
  const Size steps = op.input.size(0);
  require(op.steps == steps, "steps must be ", steps, ", the first dimension of input; found ",
          op.steps);
  require(steps >= 1, "steps must be at least 1; found 0");
  const Sizes state = require_weights(op, gates, {direction_count(op.direction)});
  require_shape(op.initial_hidden_state, state);
  Results results(state_count, {op.input.type, state.shape()});
  if (op.return_sequence) results.push_back({op.input.type, stacked({steps}, state).shape()});
  return results;
}

}  // namespace

Results infer(const ops::Gru& op) { return infer_sequence(op, kGruGates, 1); }

Results infer(const ops::GruCell& op) {
  const Sizes state = require_weights(op, kGruGates, {});
  require_shape(op.hidden_state, state);
  return {{op.input.type, state.shape()}};
}

Results infer(const ops::Lstm& op) {
  Results results = infer_sequence(op, kLstmGates, 2);
  require_shape(op.initial_cell_state, Sizes::of(results.front().shape, op.input.symbols));
  return results;
}

Results infer(const ops::LstmCell& op) {
  const Sizes state = require_weights(op, kLstmGates, {});
  require_shape(op.hidden_state, state);
  require_shape(op.cell_state, state);
  return {{op.input.type, state.shape()}, {op.input.type, state.shape()}};
}

}  // namespace webnn
