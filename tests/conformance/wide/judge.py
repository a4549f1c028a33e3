"""Tells a wrong result from a rounded one.

Nearly every result is within TOLERANCE of float64. Two excuses are tried for the others. The graph
may magnify rounding errors, which is measured by computing it again with errors of that size. And
a quantization within such an error of a tie may round the other way, so the reference is computed
again with single levels changed. No element is left out for that: all must match the new reference.
"""

import numpy as np

from tests.conformance.cases import apply_operators
from tests.conformance.distance import absolute_distance
from tests.conformance.wide.graphs import results_of
from tests.conformance.wide.tracer import call_reference, widened

# The error of one operator, relative to its largest result.
TOLERANCE = 1e-5
TRIALS = 4
MOST_FLIPS = 24
CANDIDATES = 600
BATCH = 30


def _largest(values):
    return np.abs(values[np.isfinite(values)]).max(initial=0)


def _evaluate(case, adjust):
    """All operands, with each one replaced by `adjust(name, values)`."""
    data = {name: adjust(name, widened(each.values)) for name, each in case.inputs.items()}
    for operator in case.operators:
        apply_operators([operator], data, call_reference)
        data |= {name: adjust(name, data[name]) for name in results_of(operator)}
    return data


def _allowances(case, data):
    """For each float operand, how far errors of TOLERANCE in all before it can move it."""
    numbers = np.random.default_rng(0)

    def disturb(name, values):
        if values.dtype.kind != "f":
            return data[name]
        if name in case.inputs and case.inputs[name].constant:
            return values
        # The part that all elements share does not cancel in a long sum.
        noise = (numbers.uniform(-1, 1, values.shape) + numbers.uniform(-1, 1)) / 2
        # A mask's huge values say nothing about the errors beside them.
        size = np.maximum(_largest(values[np.abs(values) < 5e3]), np.abs(values))
        is_exact = (values == 0) | ~np.isfinite(values)
        with np.errstate(invalid="ignore"):
            return np.where(is_exact, values, values + TOLERANCE * size * noise)

    trials = [_evaluate(case, disturb) for _ in range(TRIALS)]
    return {
        name: max(
            TOLERANCE * _largest(data[name]),
            *(_largest(absolute_distance(trial[name], data[name])) for trial in trials),
        )
        for name in trials[0]
        if data[name].dtype.kind == "f"
    }


def _near_ties(case, data, allowances):
    """The quantized levels most in doubt, each as its operand, its place and its other value."""
    ties = []
    for operator in case.operators:
        if operator["name"] != "quantizeLinear":
            continue
        name = operator["outputs"]
        source, scale, zero_point = (value["operand"] for _, value in operator["arguments"])
        scale, zero_point = data[scale].item(), data[zero_point].item()
        steps, limits = data[source].ravel() / scale, np.iinfo(data[name].dtype)
        with np.errstate(invalid="ignore"):
            gaps = np.abs(steps % 1 - 0.5) * scale
        near = np.flatnonzero(gaps < allowances[source])
        for value in np.unique(steps[near]):
            equal, below = near[steps[near] == value], int(np.floor(value)) + zero_point
            if not limits.min <= below < limits.max:
                continue
            # Copies of one value round alike, but sums that happen to be equal need not.
            for places in [equal, *(equal[:, None] if 1 < len(equal) <= 8 else [])]:
                other = below + int(data[name].flat[places[0]] == below)
                ties.append((gaps[places[0]] / allowances[source], name, places, other))
    return [tie[1:] for tie in sorted(ties, key=lambda tie: tie[0])[:CANDIDATES]]


def _with_flips(case, flips):
    def flip(name, values):
        for operand, places, level in flips:
            if operand == name:
                values = values.copy()
                values.flat[places] = level
        return values

    return _evaluate(case, flip)


def _mismatches(results, data, allowances):
    found = []
    for name, actual in results.items():
        distances = absolute_distance(actual, data[name])
        if wrong := np.count_nonzero(distances > allowances[name]):
            worst = np.unravel_index(distances.argmax(), distances.shape)
            found.append(
                f"{name}: {wrong} of {actual.size} are off by over {allowances[name]:.1e}; "
                f"{list(map(int, worst))} is {actual[worst]:.7g}, not {data[name][worst]:.7g}"
            )
    return found


def _total_error(results, data):
    distances = (absolute_distance(actual, data[name]) for name, actual in results.items())
    return sum(np.square(np.minimum(each, 1)).sum() for each in distances)


def _best_flip(case, results, data, flips, ties):
    """The tie whose other level explains most of the error, from the first batch that has one."""
    best, least = None, 0.98 * _total_error(results, data)
    for count, tie in enumerate(ties, 1):
        if (error := _total_error(results, _with_flips(case, [*flips, tie]))) < least:
            best, least = tie, error
        if best and count % BATCH == 0:
            break
    return best


def faults(case, data, results):
    """A line for each output that rounding cannot explain."""
    shapes = {name: data[name].shape for name in case.outputs}
    if (actual := {name: each.shape for name, each in results.items()}) != shapes:
        return [f"the shapes are {actual}, not {shapes}"]
    if not _mismatches(results, data, {name: TOLERANCE * _largest(data[name]) for name in results}):
        return []
    allowances = _allowances(case, data)
    found, flips = _mismatches(results, data, allowances), []
    while _mismatches(results, data, allowances):
        flip = _best_flip(case, results, data, flips, _near_ties(case, data, allowances))
        if flip is None or len(flips) == MOST_FLIPS:
            return found
        flips.append(flip)
        data = _with_flips(case, flips)
    return []
