#include "graph/defaults.h"
#include "graph/infer.h"

namespace webnn {
namespace {

constexpr std::int64_t kGruGates = 3;
constexpr std::int64_t kLstmGates = 4;

Shape stacked(Shape directions, const Shape& shape) {
  directions.insert(directions.end(), shape.begin(), shape.end());
  return directions;
}

// Checks what all four operators take, and returns a state's descriptor. `directions` is empty for
// a cell.
template <class Recurrent>
Descriptor require_weights(const Recurrent& op, std::int64_t gates, const Shape& directions) {
  const std::int64_t rows = gates * op.hidden_size;
  require(2 * rows <= kMaxDimension, "hiddenSize must be at most ", kMaxDimension / 2 / gates,
          "; found ", op.hidden_size);
  require_shape(op.weight, stacked(directions, {rows, op.input.shape.back()}));
  require_shape(op.recurrent_weight, stacked(directions, {rows, op.hidden_size}));
  require_shape(op.bias, stacked(directions, {rows}));
  require_shape(op.recurrent_bias, stacked(directions, {rows}));
  if constexpr (requires { op.peephole_weight; }) {
    require_shape(op.peephole_weight, stacked(directions, {3 * op.hidden_size}));
  }
  require_length("activations", op.activations.size(), gates - 1);
  return {op.input.type, stacked(directions, {op.input.shape.end()[-2], op.hidden_size})};
}

template <class Sequence>
Results infer_sequence(const Sequence& op, std::int64_t gates, std::size_t state_count) {
  require(op.steps == op.input.shape[0], "steps must be ", op.input.shape[0],
          ", the first dimension of input; found ", op.steps);
  const Descriptor state = require_weights(op, gates, {direction_count(op.direction)});
  require_shape(op.initial_hidden_state, state.shape);
  Results results(state_count, state);
  if (op.return_sequence) results.push_back({state.type, stacked({op.steps}, state.shape)});
  return results;
}

}  // namespace

Results infer(const ops::Gru& op) { return infer_sequence(op, kGruGates, 1); }

Results infer(const ops::GruCell& op) {
  const Descriptor state = require_weights(op, kGruGates, {});
  require_shape(op.hidden_state, state.shape);
  return {state};
}

Results infer(const ops::Lstm& op) {
  Results results = infer_sequence(op, kLstmGates, 2);
  require_shape(op.initial_cell_state, results.front().shape);
  return results;
}

Results infer(const ops::LstmCell& op) {
  const Descriptor state = require_weights(op, kLstmGates, {});
  require_shape(op.hidden_state, state.shape);
  require_shape(op.cell_state, state.shape);
  return {state, state};
}

}  // namespace webnn
