"""Gives names to some of a case's dimensions, and holds that graph against fixed ones."""

import dataclasses
import math
import re
import warnings

import numpy as np
import pytest

import webnn
from tests import reference
from tests.conformance.cases import Tensor, apply_operators
from tests.conformance.runners import build, call_builder

# The argument of each that may hold names.
NAMED_ARGUMENTS = {"reshape": 1, "expand": 1, "gru": 3, "lstm": 3}
# Why we may refuse an empty operand that NumPy takes: it needs elements, or NumPy is lenient.
NEEDS_ELEMENTS = "at least 1|must not be empty|has no edge"
UNCHECKED_BY_NUMPY = r"shape of \w+ must|must (add up|lie within|divide|number)|outputSizes|reflect"
MOST_ELEMENTS = 300_000


@dataclasses.dataclass
class Naming:
    """Dimensions of one size mostly share a name, which `reshape` and the like then use too."""

    shapes: dict[str, list[int | str]]
    shared: dict[int, str]
    sizes: dict[str, int]


def random_naming(case, rng, strangers=0.15):
    """`strangers` is the share of named dimensions that get a name of their own."""
    inputs = {name: each.values.shape for name, each in case.inputs.items() if not each.constant}
    present = sorted({size for shape in inputs.values() for size in shape})
    chosen = rng.sample(present, min(len(present), rng.choice([1, 1, 2, 3, 8])))
    naming = Naming({}, {}, {})
    # Their last dimension decides a rank.
    coordinates = [op["arguments"][1][1]["operand"] for op in case.operators if "ND" in op["name"]]
    for input_name, shape in inputs.items():
        naming.shapes[input_name] = list(shape)
        for axis, size in enumerate(shape[:-1] if input_name in coordinates else shape):
            if size in chosen:
                is_stranger = size == 1 or rng.random() < strangers
                name = f"{input_name}[{axis}]" if is_stranger else f"n{size}"
                naming.shared |= {} if is_stranger else {size: name}
                naming.shapes[input_name][axis] = name
                naming.sizes[name] = size
    return naming


def _with_arguments(case, replace):
    def replaced(operator):
        arguments = list(operator["arguments"])
        if position := NAMED_ARGUMENTS.get(operator["name"]):
            label, sizes = arguments[position]
            sizes = list(map(replace, sizes)) if isinstance(sizes, list) else replace(sizes)
            arguments[position] = [label, sizes]
        return operator | {"arguments": arguments}

    return dataclasses.replace(case, operators=list(map(replaced, case.operators)))


def build_open(context, case, naming):
    builder = webnn.MLGraphBuilder(context)
    operands = {
        name: builder.constant(tensor.values, tensor.data_type)
        if tensor.constant
        else builder.input(name, naming.shapes[name], tensor.data_type)
        for name, tensor in case.inputs.items()
    }
    named = _with_arguments(case, lambda size: naming.shared.get(size, size))
    apply_operators(named.operators, operands, lambda *call: call_builder(builder, *call))
    return builder.build_sync({name: operands[name] for name in case.outputs})


def resized(case, naming, sizes):
    """The fixed case with these sizes for the names, unless it would be large."""
    inputs = dict(case.inputs)
    for name, dimensions in naming.shapes.items():
        shape = [sizes.get(size, size) for size in dimensions]
        if math.prod(shape) > max(MOST_ELEMENTS, inputs[name].values.size):
            return None
        inputs[name] = Tensor(inputs[name].data_type, np.resize(inputs[name].values, shape))
    case = _with_arguments(case, lambda size: sizes.get(naming.shared.get(size), size))
    return dataclasses.replace(case, inputs=inputs)


def trial_sizes(naming, rng):
    """Those of the case, and others: 0, 1 and more for one size, and then for one name."""
    yield naming.sizes
    if not naming.sizes:
        return
    for new in (0, 1, rng.randint(2, 9)):
        old = rng.choice(list(naming.sizes.values()))
        yield {name: new if size == old else size for name, size in naming.sizes.items()}
    name = rng.choice(list(naming.sizes))
    yield naming.sizes | {name: rng.choice([0, 1, 2 * naming.sizes[name]])}


def _run(graph, case):
    inputs = {name: case.inputs[name].values for name in graph.inputs}
    results = graph.context.compute_sync(graph, inputs)
    shapes = graph.compute_shapes({name: values.shape for name, values in inputs.items()})
    assert shapes == {name: result.shape for name, result in results.items()}
    return results


def _check_empty(graph, case, assert_close):
    """No fixed graph has an empty input, so NumPy stands in for one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            expected = reference.evaluate(case)
    except ValueError, IndexError, ZeroDivisionError:
        expected = None
    try:
        results = _run(graph, case)
    except TypeError as error:
        reasons = f"{NEEDS_ELEMENTS}|{UNCHECKED_BY_NUMPY}"
        assert expected is None or re.search(reasons, str(error)), error
        return False
    for name, result in results.items():
        assert expected is None or result.shape == expected[name].shape
        if result.size > 0:
            assert expected is not None
            with np.errstate(all="ignore"):
                assert_close(result, expected[name].astype(result.dtype), is_reference=True)
    return True


def _check(graph, case, assert_close):
    try:
        fixed, inputs = build(graph.context, case)
    except TypeError, webnn.OperationError:
        with pytest.raises(TypeError):
            _run(graph, case)
        return False
    if any(math.prod(port.shape) > 10 * MOST_ELEMENTS for port in fixed.outputs.values()):
        return False
    expected = graph.context.compute_sync(fixed, inputs)
    for name, result in _run(graph, case).items():
        assert result.dtype == expected[name].dtype
        assert_close(result, expected[name], is_reference=False)
    return True


def check_at_several_sizes(context, case, naming, rng, assert_close):
    """The open graph gives what a fixed one does, and refuses what cannot be built. Returns the
    sizes at which it ran."""
    graph = build_open(context, case, naming)
    ran = []
    for sizes in trial_sizes(naming, rng):
        if sized := resized(case, naming, sizes):
            check = _check_empty if 0 in sizes.values() else _check
            if check(graph, sized, assert_close):
                ran.append(sizes)
    assert ran[0] == naming.sizes
    return ran
