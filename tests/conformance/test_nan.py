"""NaN reaches just the outputs that it reaches in the reference, at small and large sizes."""

import numpy as np
import pytest

from tests import reference
from tests.conformance.distance import assert_within, relative_distance
from tests.conformance.exactness import assert_close
from tests.conformance.runners import build
from tests.conformance.writer import written

PLAIN = (
    *("relu", "leakyRelu", "elu", "gelu", "sigmoid", "tanh"),
    *("hardSigmoid", "hardSwish", "softplus", "softsign", "abs"),
)
ACTIVATIONS = {
    **{name: lambda b, x, name=name: getattr(b, name)(x) for name in PLAIN},
    "clamp": lambda b, x: b.clamp(x, minValue=0, maxValue=6),
    "prelu": lambda b, x: b.prelu(x, b.constant([0.25])),
    "max": lambda b, x: b.max(x, b.constant(0)),
    "min": lambda b, x: b.min(b.constant(1), x),
    "silu": lambda b, x: b.mul(x, b.sigmoid(x)),
}


def _packed_weights(b, depth):
    levels = b.numbers.integers(-8, 8, [depth, depth], np.int8)
    values, zero_points = (
        b.case.add_input(each, "int4", constant=True) for each in (levels, 0 * levels[:2])
    )
    return b.dequantizeLinear(values, b.constant(np.full([2, depth], 0.03)), zero_points)


def _convolution(size, **options):
    def convolve(b, x, depth):
        groups = depth if options.get("groups") else 1
        weights = b.weights(depth, depth // groups, size, size, scale=0.1)
        settings = options | {"groups": groups, "padding": [size // 2] * 4}
        return b.conv2d(x, weights, bias=b.weights(depth), **settings)

    return convolve


# The axes of each product's input, and the product.
PRODUCTS = {
    "matmul": ("mc", lambda b, x, n: b.matmul(x, b.weights(n, n, scale=0.1))),
    "varying matmul": ("nmc", lambda b, x, n: b.matmul(x, b.input(1, n, n))),
    "4-bit matmul": ("mc", lambda b, x, n: b.matmul(x, _packed_weights(b, n))),
    "gemm": ("mc", lambda b, x, n: b.gemm(x, b.weights(n, n, scale=0.1), c=b.weights(n))),
    "1 x 1": ("nchw", _convolution(1)),
    "3 x 3": ("nchw", _convolution(3)),
    "3 x 3, nhwc": ("nhwc", _convolution(3, inputLayout="nhwc")),
    "strided": ("nchw", _convolution(3, strides=[2, 2])),
    "depthwise": ("nchw", _convolution(3, groups=True)),
    "transposed": (
        "nchw",
        lambda b, x, n: b.convTranspose2d(x, b.weights(n, 8, 2, 2, scale=0.1), strides=[2, 2]),
    ),
}
SIZES = {
    "small": {"n": 1, "m": 3, "c": 4, "h": 5, "w": 5},
    "large": {"n": 1, "m": 512, "c": 48, "h": 16, "w": 16},
}


def assert_nan_arrives(case):
    for expected in assert_close(case):
        assert 0 < np.isnan(expected).mean() < 1, case.name


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("product", PRODUCTS)
def test_through_an_activation_behind_a_product(product, size):
    (axes, multiply), sizes = PRODUCTS[product], SIZES[size]

    def graph(b, activation):
        x = b.input(*(sizes[axis] for axis in axes))
        return ACTIVATIONS[activation](b, multiply(b, x, sizes["c"]))

    for activation in ACTIVATIONS:
        case = written(graph, activation=activation)
        case.inputs["in0"].values.flat[-1] = np.nan
        assert_nan_arrives(case)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("product", ["matmul", "1 x 1", "3 x 3"])
@pytest.mark.parametrize("source", ["weights", "residual", "root", "overflow", "infinities"])
def test_from_elsewhere_than_the_first_input(product, size, source):
    """With a root and an overflow, all inputs and constants are finite."""
    (axes, multiply), sizes = PRODUCTS[product], SIZES[size]
    shape = [sizes[axis] for axis in axes]
    last = np.arange(np.prod(shape)).reshape(shape) == np.prod(shape) - 1

    def marked(b, value):
        return b.case.add_input(np.where(last, value, 1).astype(np.float32))

    def graph(b):
        x = b.input(*shape)
        if source == "root":
            x = b.mul(x, b.sqrt(marked(b, -1)))
        elif source == "overflow":
            x = b.mul(x, b.sin(b.exp(marked(b, 1000))))
        elif source == "infinities":
            x = b.add(x, b.sub(marked(b, np.inf), marked(b, np.inf)))
        y = multiply(b, x, sizes["c"])
        return b.sigmoid(b.relu(b.add(y, marked(b, np.nan)) if source == "residual" else y))

    case = written(graph)
    if source == "weights":
        # The middle of a filter never meets the padding.
        weights = case.inputs["in1"].values
        weights[tuple(n // 2 for n in weights.shape)] = np.nan
    assert_nan_arrives(case)


WINDOWS = {
    "2 x 2": {"windowDimensions": [2, 2], "strides": [2, 2]},
    "3 x 3": {"windowDimensions": [3, 3], "strides": [2, 2], "padding": [1] * 4},
    "dilated": {"windowDimensions": [2, 3], "dilations": [2, 1], "outputShapeRounding": "ceil"},
    "global": {},
}


@pytest.mark.parametrize("name", ["maxPool2d", "averagePool2d", "l2Pool2d"])
@pytest.mark.parametrize("layout", ["nchw", "nhwc"])
@pytest.mark.parametrize(("channels", "side"), [(3, 5), (67, 20)])
def test_through_pooling(name, layout, channels, side):
    def graph(b, window, behind_a_convolution):
        values = b.numbers.standard_normal([1, channels, side, side], np.float32)
        # Each channel but the first has its NaN at another place of a window.
        for channel in range(1, channels):
            values[0, channel, channel // side % side, channel % side] = np.nan
        x = b.case.add_input(np.einsum(f"nchw->{layout}", values).copy())
        if behind_a_convolution:
            weights = b.weights(channels, 1, 1, 1)
            x = b.relu(b.conv2d(x, weights, groups=channels, inputLayout=layout))
        return getattr(b, name)(x, layout=layout, **WINDOWS[window])

    for window in WINDOWS:
        for behind in (False, True):
            assert_nan_arrives(written(graph, window=window, behind_a_convolution=behind))


@pytest.mark.parametrize("layout", ["nchw", "nhwc"])
@pytest.mark.parametrize(("channels", "side"), [(32, 13), (64, 28)])
@pytest.mark.parametrize("activation", [None, "relu", "clamp"])
def test_stays_within_its_windows_in_a_winograd_tile(context, layout, channels, side, activation):
    def graph(b):
        x = b.input(*({"n": 1, "c": channels}.get(axis, side) for axis in layout))
        y = _convolution(3, inputLayout=layout)(b, x, channels)
        return ACTIVATIONS[activation](b, y) if activation else y

    case = written(graph)
    (output,), values = case.outputs, case.inputs["in0"].values
    built, inputs = build(context, case)
    clean = values.copy()
    # These cover each row and column of a tile, and the last run shows that none lingers.
    for pixel in [*((i, (2 * i + i // 3) % 6) for i in range(6)), (side - 1, side - 1), None]:
        values[...] = clean
        if pixel:
            values[tuple(dict(zip("hw", pixel, strict=True)).get(axis, 0) for axis in layout)] = (
                np.nan
            )
        result, expected = context.compute_sync(built, inputs), reference.evaluate(case)
        assert_within(relative_distance, 1e-5, result[output], expected[output], pixel)
