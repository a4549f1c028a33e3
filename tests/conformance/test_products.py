"""The product kernel at the sizes where its blocks, panels and bands begin and end."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webnn
from tests.conformance import patterns
from tests.conformance.runners import build, checked_steps
from tests.conformance.writer import written
from tests.support import graphs

RANDOMS = st.randoms(use_true_random=True)


def kernels_run(case):
    graph, inputs = build(webnn.create_context(engine="native"), case)
    return [kernel for _, kernel, _ in graph.context._native.profile(graph._native, inputs, 1)]


@given(RANDOMS)
def test_matmul_of_any_sizes(rng):
    rows = rng.choice([1, 2, 3, 4, 5, 7, 13, 49, 250])
    depth = rng.choice([1, 3, 8, 37, 511, 513, 1100])
    columns = rng.choice([1, 7, 8, 16, 17, 48, 64, 65, 200, 300])
    batch = rng.choice([(), (), (3,), (2, 1)])
    columns_first, is_constant = rng.random() < 0.5, rng.random() < 0.5
    tail = rng.sample(["scale", "shift", "residual", "relu", "tanh"], rng.randint(0, 3))

    def product(b):
        shape = [*batch, *([columns, depth] if columns_first else [depth, columns])]
        weights = b.weights(*shape) if is_constant else b.input(*shape)
        if columns_first:
            order = [*range(len(batch)), len(batch) + 1, len(batch)]
            weights = b.transpose(weights, permutation=order)
        y = b.matmul(b.linear(b.input(rows, depth), alpha=depth**-0.5), weights)
        steps = {
            "scale": lambda: b.mul(y, b.weights(columns)),
            "shift": lambda: b.add(b.input(columns), y),
            "residual": lambda: b.add(y, b.input(*batch, rows, columns)),
        }
        for step in tail:
            y = steps[step]() if step in steps else getattr(b, step)(y)
        return b.add(y, b.constant(3))

    assert "matmul" in checked_steps(written(product, rng.randrange(999)))


@pytest.mark.parametrize("rows", [1, 7])
@pytest.mark.parametrize("columns", [1, 64])
@pytest.mark.parametrize("is_constant", [False, True])
def test_a_deep_matmul_keeps_its_digits(rows, columns, is_constant):
    depth = 2**22 // (1 + columns // 8) + 3
    x, ones = np.full((rows, depth), 200.1, np.float32), np.ones((depth, columns), np.float32)
    inputs = {"x": x} if is_constant else {"x": x, "w": ones}
    graph = graphs.build(lambda b, x, w=None: x @ (ones if is_constant else w), **inputs)
    np.testing.assert_allclose(graphs.run(graph, **inputs)["y"], 200.1 * depth, 2e-5)


@given(RANDOMS)
def test_depthwise_of_any_sizes(rng):
    channels, multiplier = rng.choice([3, 8, 20, 64, 72, 130]), rng.choice([1, 1, 2])
    image = [rng.randint(1, 2), rng.randint(5, 9), rng.choice([5, 7, 14, 130, 250]), channels]
    size = [rng.choice([1, 3]), rng.choice([1, 3, 3, 5])]
    options = {
        "strides": rng.choices([1, 1, 2, 4], k=2),
        "dilations": [rng.choice([1, 2]), 2 if size[1] == 3 and rng.random() < 0.3 else 1],
        "padding": rng.choices(range(4), k=4),
    }

    def convolution(b):
        weights = b.weights(channels * multiplier, 1, *size)
        return b.conv2d(b.input(*image), weights, groups=channels, inputLayout="nhwc", **options)

    assert checked_steps(written(convolution))[-1] == "depthwise"


@pytest.mark.parametrize("stages", ["expand", "project", "expand project", "expand project add"])
@pytest.mark.parametrize(
    ("image", "size", "stride", "padding"),
    [
        ((1, 40, 41), 3, 1, [1, 1, 1, 1]),
        ((3, 23, 30), 3, 2, [0, 1, 0, 1]),
        ((2, 31, 29), 5, 2, [7, 6, 2, 2]),
        ((1, 7, 300), 1, 2, [0, 0, 0, 0]),
    ],
)
def test_separable_convolutions_in_bands(stages, image, size, stride, padding):
    def block(b):
        def convolve(x, *shape, **options):
            weights, bias = b.weights(*shape, scale=0.3), b.weights(shape[0])
            return b.conv2d(x, weights, bias=bias, inputLayout="nhwc", **options)

        y = x = b.input(*image, 12 if "expand" in stages else 100)
        if "expand" in stages:
            y = b.clamp(convolve(y, 100, 12, 1, 1), minValue=0, maxValue=6)
        options = {"groups": 100, "strides": [stride] * 2, "padding": padding}
        y = b.hardSwish(convolve(y, 100, 1, size, size, **options))
        if "project" in stages:
            y = convolve(y, 12, 100, 1, 1)
        return b.add(y, x) if "add" in stages and stride == 1 else y

    case = written(block)
    assert "depthwise" in checked_steps(case)
    assert kernels_run(case) == ["separable convolution"]


@pytest.mark.parametrize("padding", [[0] * 4, [2, 0, 1, 2], [3, 0, 0, 0]])
def test_a_transposed_convolution_without_strides(padding):
    def convolution(b):
        weights = b.weights(40, 33, 3, 3, scale=0.1)
        return b.convTranspose2d(b.input(1, 40, 13, 15), weights, padding=padding)

    assert ("winograd" in checked_steps(written(convolution))) == (max(padding) < 3)


def _halves(b):
    return b.matmul(b.input(5, 70), b.cast(b.cast(b.weights(70, 90), "float16"), "float32"))


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        (lambda b: b.matmul(b.input(5, 70), b.weights(3, 70, 90)), {}),
        (lambda b: b.gemm(b.input(5, 70), b.weights(90, 70), bTranspose=True), {}),
        (_halves, {}),
        (lambda b: b.convTranspose2d(b.input(1, 40, 5, 5), b.weights(40, 9, 3, 2)), {}),
        (lambda b: b.conv2d(b.input(1, 200, 5, 5), b.weights(200, 1, 3, 3), groups=200), {}),
        (patterns.wide_convolution, {"groups": 2}),
        (patterns.integer_matmul, {"types": ("int8", "uint8"), "zero_point": 120}),
        (patterns.integer_convolution, {}),
        *(
            (patterns.packed_matmul, {"data_type": data_type, "columns_first": columns_first})
            for data_type in ("int4", "uint4", "int8", "uint8")
            for columns_first in (False, True)
        ),
    ],
)
def test_packed_weights_are_saved_as_they_came(formula, options):
    if formula is patterns.packed_matmul:
        options = options | {"groups": 32, "zero_point": None, "columns": 300}
    case = written(formula, int(graphs.unseen_number()), **options)
    graph, _ = build(webnn.create_context(engine="native"), case)
    saved = graph._to_bytes()
    for tensor in case.inputs.values():
        if tensor.constant:
            is_packed = tensor.data_type in webnn._arrays.PACKED
            values = webnn._arrays.pack(tensor.values) if is_packed else tensor.values
            assert values.tobytes() in saved
