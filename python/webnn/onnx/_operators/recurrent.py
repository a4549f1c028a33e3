"""Recurrent layers."""

from collections.abc import Sequence
from typing import Any

from ..._importing.dimensions import fixed
from ..._importing.spans import Span
from ..._importing.tensor import Tensor, concat
from .._registry import Node, Outputs, converts, require, require_choice

_DIRECTIONS = {"forward": "forward", "reverse": "backward", "bidirectional": "both"}
_DEFAULT_ACTIVATIONS = {
    "RNN": ["tanh"],
    "GRU": ["sigmoid", "tanh"],
    "LSTM": ["sigmoid", "tanh", "tanh"],
}


def _activations(node: Node, names: Sequence[str]) -> list[str]:
    default = _DEFAULT_ACTIVATIONS[node.op_type]
    given = [name.lower() for name in names] or default
    first = given[: len(default)]
    require(given in (first, first * 2), "WebNN has the same activations in both directions")
    require({*first} <= {"relu", "sigmoid", "tanh"}, f"WebNN's cells cannot use all of {first}")
    return first


def _lstm_step(
    total: Tensor, cell: Tensor, peepholes: Tensor, names: Sequence[str]
) -> list[Tensor]:
    gate, candidate, squash = names
    size = cell.shape[-1]
    entering, leaving, forgetting, proposed = total.split(-1, [size] * 4)
    peep_entering, peep_leaving, peep_forgetting = peepholes.split(-1, [size] * 3)
    kept = (forgetting + peep_forgetting * cell).apply(gate) * cell
    cell = kept + (entering + peep_entering * cell).apply(gate) * proposed.apply(candidate)
    return [(leaving + peep_leaving * cell).apply(gate) * cell.apply(squash), cell]


def _unroll(
    node: Node, x: Tensor, weight: Tensor, recurrence: Tensor, options: dict[str, Any]
) -> list[Tensor]:
    """An RNN, or an LSTM with peepholes, with its results in the order of WebNN's `lstm`."""
    steps, batch = fixed(x.shape[0]), x.shape[1]
    sides, size = fixed(recurrence.shape[0]), recurrence.shape[2]
    projected = x.unsqueeze(1) @ weight.swap_axes(-2, -1)
    for bias in filter(None, (options["bias"], options["recurrent_bias"])):
        projected = projected + bias.unsqueeze(1)
    zeros = node.filled([sides, batch, size], 0, x.dtype)
    initial = [options[name] or zeros for name in options if name.startswith("initial_")]
    activations, peepholes = options["activations"], options.get("peephole_weight")
    results = []
    for side in range(sides):
        states = [state.part(0, side, side + 1) for state in initial]
        feedback = recurrence.part(0, side, side + 1).swap_axes(-2, -1)
        is_backward = side or options["direction"] == "backward"
        history = {}
        for step in reversed(range(steps)) if is_backward else range(steps):
            total = projected.select({0: Span(step, step + 1), 1: Span(side, side + 1)})
            total = total.reshape(total.shape[1:]) + states[0] @ feedback
            if peepholes:
                states = _lstm_step(
                    total, states[1], peepholes.part(0, side, side + 1), activations
                )
            else:
                states = [total.apply(activations[0])]
            history[step] = states[0]
        results.append([*states, concat([history[step] for step in range(steps)], 0).unsqueeze(1)])
    *last_states, sequences = zip(*results, strict=True)
    return [*(concat(each, 0) for each in last_states), concat(sequences, 1)]


@converts("RNN", "GRU", "LSTM", known=["lengths"])
def recurrent(
    node: Node,
    x: Tensor,
    weight: Tensor,
    recurrence: Tensor,
    biases: Tensor | None = None,
    lengths: Tensor | None = None,
    hidden: Tensor | None = None,
    cell: Tensor | None = None,
    peepholes: Tensor | None = None,
    *,
    activations: Sequence[str] = (),
    direction: str = "forward",
    hidden_size: int = 0,
    layout: int = 0,
    linear_before_reset: int = 0,
    input_forget: int = 0,
) -> Outputs:
    def swap_batch(tensor: Tensor) -> Tensor:
        return tensor.transpose(1, 0, 2) if layout else tensor

    require(not input_forget, "WebNN cannot couple the input and forget gates")
    require_choice("direction", direction, *_DIRECTIONS)
    functions = _activations(node, activations)
    x = swap_batch(x)
    steps, size = x.shape[0], hidden_size or fixed(recurrence.shape[2])
    is_full = not lengths or not any(each - steps for each in lengths.sizes("sequence_lens"))
    require(is_full, "WebNN's sequences all have the full length")
    halves = biases.split(1, [weight.shape[1]] * 2) if biases else (None, None)
    options: dict[str, Any] = {
        "bias": halves[0],
        "recurrent_bias": halves[1],
        "initial_hidden_state": hidden and swap_batch(hidden),
        "direction": _DIRECTIONS[direction],
        "activations": functions,
        "return_sequence": node.wants(0),
    }
    if node.op_type == "GRU":
        options["reset_after"] = bool(linear_before_reset)
    elif node.op_type == "LSTM":
        options.update(initial_cell_state=cell and swap_batch(cell), peephole_weight=peepholes)
    # WebNN's output gate peeps at the old cell state, and ONNX's at the new one.
    if node.op_type == "RNN" or (peepholes and (not peepholes.is_known or peepholes.array().any())):
        results = _unroll(node, x, weight, recurrence, options)
    else:
        method = node.op_type.lower()
        operands = node.emitter.call(method, x, weight, recurrence, steps, size, **options)
        results = [node.emitter.wrap(operand, arguments=[x]) for operand in operands]
    sequence = results[-1] if node.wants(0) else None
    if sequence and layout:
        sequence = sequence.transpose(2, 0, 1, 3)
    return sequence, *map(swap_batch, results[: 2 if node.op_type == "LSTM" else 1])
