"""A float16 operator computes in float32. Its result is rounded only at a cast, at isNaN and
isInfinite, and at the graph's outputs, whether it is folded, computed or moved.

The product of two float16 numbers is exact in float32, so every result here has one right value.
"""

import numpy as np
import pytest

from tests.conformance.exactness import assert_rounded_once
from tests.conformance.runners import compute
from tests.conformance.writer import Writer, written


def half(b, values, constant=False):
    return b.case.add_input(np.asarray(values, np.float16), constant=constant)


def factors(b, shape):
    """Two arrays whose products float16 cannot hold, and the nearest that it can."""
    left, right = (b.numbers.uniform(200, 300, shape).astype(np.float16) for _ in range(2))
    left.flat[0] = right.flat[0] = 300
    return left, right, np.minimum(left.astype(np.float32) * right, 65504)


def indices(b, values):
    return b.constant(values, "int32")


def movers(b, n, other):
    """Each way to move or select from an n x n value. `other(*shape)` makes a further operand."""
    rows, checkers = np.arange(n)[::-1], np.indices([n, n]).sum(0) % 2

    def image(x):
        return b.reshape(x, [1, 1, n, n])

    return {
        "nothing": lambda x: x,
        "identity": b.identity,
        "reshape": lambda x: b.reshape(x, [n * n]),
        "transpose": b.transpose,
        "reverse": b.reverse,
        "expand": lambda x: b.expand(x, [2, n, n]),
        "tile": lambda x: b.tile(x, [2, 1]),
        "slice": lambda x: b.slice(x, [0, 0], [n, n], strides=[1, 2]),
        "split": lambda x: b.split(x, 2, axis=1, results=2)[0],
        "triangular": b.triangular,
        "pad": lambda x: b.pad(x, [1, 0], [0, 2], value=3),
        "pad widely": lambda x: b.pad(x, [0, 0], [300, 300]),
        "pad by reflection": lambda x: b.pad(x, [1, 1], [1, 1], mode="reflection"),
        "concat with itself": lambda x: b.concat([x, x], 1),
        "concat with less": lambda x: b.concat([other(1, n), x], 0),
        "concat with as much": lambda x: b.concat([x, other(n, n)], 1),
        "concat with more": lambda x: b.concat([x, other(70_000 // n + n, n)], 0),
        "where with less": lambda x: b.where(b.constant(checkers, "uint8"), other(), x),
        "where with more": lambda x: b.where(b.constant(checkers, "uint8"), other(9, n, n), x),
        "gather a row": lambda x: b.gather(x, indices(b, [0])),
        "gather many rows": lambda x: b.gather(x, indices(b, np.tile(rows, 3))),
        "gatherElements": lambda x: b.gatherElements(x, indices(b, checkers)),
        "gatherND": lambda x: b.gatherND(x, indices(b, rows[:, None])),
        "scatterElements into it": lambda x: b.scatterElements(
            x, indices(b, np.ones([1, n])), other(1, n)
        ),
        "scatterElements of it": lambda x: b.scatterElements(
            other(5 * n, n), indices(b, np.tile(rows[:, None], n)), x
        ),
        "scatterND into it": lambda x: b.scatterND(x, indices(b, [[1]]), other(1, n)),
        "scatterND of it": lambda x: b.scatterND(other(5 * n, n), indices(b, rows[:, None]), x),
        "max": lambda x: b.max(x, other(n)),
        "reduceMax": lambda x: b.reduceMax(x, axes=[0]),
        "maxPool2d": lambda x: b.maxPool2d(image(x), windowDimensions=[n // 2, n], strides=[n, n]),
        "resample2d": lambda x: b.resample2d(image(x), scales=[1, 1]),
    }


@pytest.mark.parametrize("mover", list(movers(Writer("names", 0), 2, None)))
@pytest.mark.parametrize("n", [4, 192])
def test_moving_a_result_does_not_round_it(mover, n):
    def remainder(b, folded, others_are_constant):
        def other(*shape):
            return half(b, b.numbers.integers(0, 100, shape), others_are_constant)

        left, right, nearest = factors(b, [n, n])
        move = movers(b, n, other)[mover]
        product = b.mul(half(b, left, folded), half(b, right, folded))
        return b.sub(move(product), move(half(b, nearest)))

    for folded, others in ((False, False), (False, True), (True, False), (True, True)):
        assert_rounded_once(written(remainder, folded=folded, others_are_constant=others))


SHAPES = [[1], [5, 7], [256, 256], [1100, 1000]]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("folded", [False, True])
def test_where_a_result_is_rounded(shape, folded):
    arrays = []

    def readers(b):
        arrays.extend(factors(b, shape))
        left, right = (half(b, each, folded) for each in arrays[:2])
        product, nearest = b.mul(left, right), half(b, arrays[2])
        narrowed = b.cast(b.mul(b.cast(left, "float32"), b.cast(right, "float32")), "float16")
        return [
            product,
            b.sub(product, nearest),
            b.greater(product, nearest),
            b.isInfinite(product),
            b.isNaN(b.sub(product, product)),
            b.cast(product, "float32"),
            b.sub(b.cast(product, "float16"), nearest),
            b.sub(narrowed, nearest),
        ]

    case = written(readers)
    exact, nearest = arrays[0].astype(np.float32) * arrays[1], arrays[2].astype(np.float16)
    with np.errstate(over="ignore"):
        rounded = exact.astype(np.float16)
    expected = [
        rounded,
        (exact - nearest).astype(np.float16),
        exact > nearest,
        np.isinf(rounded),
        np.zeros(shape),
        rounded,
        rounded - nearest,
        rounded - nearest,
    ]
    results = compute(case)
    wrong = [
        name
        for name, values in zip(case.outputs, expected, strict=True)
        if not np.array_equal(results[name], values)
    ]
    assert wrong == []


@pytest.mark.parametrize("n", [4, 128])
@pytest.mark.parametrize("operator", ["matmul", "conv2d"])
@pytest.mark.parametrize("folded", [False, True])
def test_weights_and_products_are_not_rounded(n, operator, folded):
    def remainder(b):
        shape = [n, n] if operator == "matmul" else [n, n, 1, 1]
        left, right, nearest = factors(b, shape)
        weights = b.mul(half(b, left, folded), half(b, right, folded))
        # An identity matrix picks each weight out.
        product = getattr(b, operator)(half(b, np.eye(n).reshape(shape)), weights)
        return b.sub(product, half(b, nearest if operator == "matmul" else nearest.swapaxes(0, 1)))

    assert_rounded_once(written(remainder))
