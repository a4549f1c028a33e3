"""Random calls, mostly wrong. Each is a TypeError, or part of a graph that computes."""

import math
import random
import re

import numpy as np
import pytest

import webnn
from tests.conformance.recipes import SIGNATURES, TABLE
from tests.conformance.runners import call_builder
from tests.support.graphs import run
from tests.support.programs import ROUNDS
from webnn._arrays import numpy_type

JUNK = [
    None,
    -1,
    2**31,
    2**32 - 1,
    2**63,
    2**80,
    0.5,
    math.nan,
    -math.inf,
    "",
    "x",
    [],
    [[1]],
    {},
    True,
]


def argument(rng, parameter, operands):
    def small():
        return (
            rng.choice([0, 1, 1, 1, 2, 2, 3])
            if rng.random() > 0.03
            else rng.choice([2**31 - 1, 2**32 - 1])
        )

    def several(make):
        return [make() for _ in range(rng.choice([0, 1, 2, 2, 2, 3, 4, 4]))]

    if rng.random() < 0.02:
        return rng.choice(JUNK)
    if parameter.enum:
        choices = TABLE.enums[parameter.enum]
        return (
            several(lambda: rng.choice(choices))
            if parameter.kind == "enums"
            else rng.choice(choices)
        )
    if parameter.types:
        fitting = [x for x in operands if parameter.ranks[0] <= len(x.shape) <= parameter.ranks[1]]
        return (
            several(lambda: rng.choice(fitting))
            if parameter.name == "inputs"
            else rng.choice(fitting or operands)
        )
    if parameter.kind == "bool":
        return rng.random() < 0.5
    if parameter.kind in ("double", "number"):
        return rng.choice([0, 1, -1, 0.3, 1e30, -1e300, 1e-44])
    return several(small) if parameter.kind.endswith("s") else small()


def random_graph(rng, context, names=()):
    builder, usual = (
        webnn.MLGraphBuilder(context),
        rng.choice(["float32"] * 8 + TABLE.enums["DataType"]),
    )
    operands, results = [], []
    for i in range(8):
        shape = [rng.choice([1, 2, 2, 3]) for _ in range(rng.choice([0, 1, 2, 2, 3, 4, 4, 4]))]
        data_type = usual if rng.random() < 0.8 else rng.choice(TABLE.enums["DataType"])
        is_input = rng.random() < 0.6
        operands.append(
            builder.input(
                str(i), [rng.choice([size, *names]) if names else size for size in shape], data_type
            )
            if is_input
            else builder.constant(np.ones(shape), data_type)
        )
    for name in rng.choices(list(SIGNATURES), k=60):
        arguments = [argument(rng, each, operands) for each in SIGNATURES[name].arguments]
        options = {
            each.name: argument(rng, each, operands)
            for each in SIGNATURES[name].options
            if rng.random() < 0.3
        }
        try:
            made = call_builder(builder, name, arguments, options)
        except TypeError as error:
            assert str(error).startswith(f"{name}: ")
            continue
        small = [
            x
            for x in (made if isinstance(made, list) else [made])
            if math.prod(size for size in x.shape if isinstance(size, int) and size) < 10**4
        ]
        operands += small
        results += small
    return builder, {str(i): x for i, x in enumerate(results) if rng.random() < 0.5}


@pytest.mark.parametrize("part", range(5))
def test_random_calls(context, part):
    for seed in range(4 * ROUNDS):
        builder, outputs = random_graph(random.Random(f"{part} {seed}"), context)
        if not outputs:
            continue
        try:
            graph = builder.build_sync(outputs)
        except webnn.OperationError as error:
            # The standard lets the builder accept this, but gives it no meaning.
            assert "groups must divide" in str(error), seed
            continue
        inputs = {
            name: np.ones(port.shape, numpy_type(port.data_type))
            for name, port in graph.inputs.items()
        }
        assert {name: y.shape for name, y in run(graph, **inputs).items()} == {
            name: y.shape for name, y in outputs.items()
        }


def test_random_calls_with_named_dimensions(context):
    ran = 0
    for seed in range(40 * ROUNDS):
        rng = random.Random(seed)
        builder, outputs = random_graph(rng, context, "ab")
        outputs = dict(rng.sample(list(outputs.items()), min(len(outputs), 3)))
        try:
            graph = builder.build_sync(outputs)
        except (TypeError, webnn.OperationError) as error:
            assert re.search("must not be empty|no sizes suit|groups must divide", str(error)), seed
            continue
        for _ in range(4):
            sizes = {name: rng.randrange(4) for name in "ab"}
            shapes = {name: [sizes.get(d, d) for d in x.shape] for name, x in graph.inputs.items()}
            try:
                expected = graph.compute_shapes(shapes)
            except TypeError as error:
                assert re.match(r'computeShapes: \w+: .* \(with "', str(error)), seed
                continue
            if all(math.prod(shape) < 10**6 for shape in expected.values()):
                inputs = {name: np.ones(shape, np.uint8) for name, shape in shapes.items()}
                assert {name: y.shape for name, y in run(graph, **inputs).items()} == expected
                ran += 1
    assert ran > 40 * ROUNDS
