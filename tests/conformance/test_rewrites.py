"""Arrangements that invite a wrong rewrite: working in place, moving a stride, moving a bound."""

import numpy as np
import pytest

from tests import reference
from tests.conformance.exactness import assert_close
from tests.conformance.runners import compute
from tests.conformance.writer import written

LAYOUTS = ["nchw", "nhwc"]


def image(b, layout, channels=32, side=16):
    return b.input(*({"n": 1, "c": channels}.get(axis, side) for axis in layout))


def convolve(b, x, layout, size=1, **options):
    weights = b.weights(32, 32, size, size, scale=0.15 / size)
    return b.conv2d(x, weights, padding=[size // 2] * 4, inputLayout=layout, **options)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("reader", ["1 x 1", "3 x 3", "transposed", "pool"])
@pytest.mark.parametrize("shared", ["source", "source and result", "both sides", "result", "part"])
def test_a_value_read_by_a_concat_and_an_image_operator(layout, reader, shared):
    def graph(b, axis, flat):
        def read(x):
            if reader == "pool":
                return b.averagePool2d(x, windowDimensions=[3, 3], padding=[1] * 4, layout=layout)
            if reader == "transposed":
                return b.convTranspose2d(x, b.weights(32, 32, 1, 1, scale=0.15), inputLayout=layout)
            return convolve(b, x, layout, int(reader[0]))

        def join(*values):
            shape = [1, 256, 32] if layout == "nhwc" else [1, 32, 256]
            return b.concat([b.reshape(x, shape) if flat else x for x in values], axis)

        x = b.relu(image(b, layout))
        if shared == "source":
            return join(x, read(x))
        if shared == "source and result":
            return join(x, b.min(b.abs(y := read(x)), y))
        if shared == "both sides":
            return [
                read(x),
                read(b.concat([x, b.abs(x)], 0 if axis == layout.index("c") else axis)),
            ]
        if shared == "result":
            y = read(x)
            return [join(image(b, layout), y), read(y)]
        parts = b.split(b.tanh(b.concat([x, image(b, layout)], axis)), 2, axis=axis, results=2)
        return join(read(parts[1]), parts[1], parts[0])

    for axis, flat in [(0, False), (1, False), (2, False), (3, False), (1, True)]:
        assert_close(written(graph, axis=axis, flat=flat))


def _halves(b, layout, axis):
    x = b.concat([image(b, layout), image(b, layout)], axis)
    return b.split(b.neg(x), 2, axis=axis, results=2)


BEFORE_A_STRIDE = {
    "input": image,
    "add": lambda b, layout: b.add(image(b, layout), image(b, layout)),
    "broadcast": lambda b, layout: b.mul(image(b, layout), image(b, layout, side=1)),
    "row": lambda b, layout: b.sub(image(b, layout), b.weights(16, 1)),
    "relu": lambda b, layout: b.relu(b.add(image(b, layout), image(b, layout))),
    "residual": lambda b, layout: b.add(x := image(b, layout), convolve(b, x, layout, 3)),
    "convolution": lambda b, layout: convolve(b, image(b, layout), layout, 3),
    "split channels": lambda b, layout: b.mul(*_halves(b, layout, layout.index("c"))),
    "split rows": lambda b, layout: b.add(*_halves(b, layout, layout.index("h"))),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("before", BEFORE_A_STRIDE)
def test_a_strided_pointwise_convolution(layout, before):
    def graph(b, strides):
        x = BEFORE_A_STRIDE[before](b, layout)
        return [convolve(b, x, layout, strides=each) for each in strides]

    for strides in ([[2, 2]], [[3, 2]], [[2, 2], [2, 2]], [[2, 2], [1, 1]]):
        case = written(graph, strides=strides)
        # The strides meet the first two of these pixels, and pass over the third.
        for row, column, value in ((6, 6, np.nan), (12, 0, -np.inf), (1, 13, np.nan)):
            place = tuple({"h": row, "w": column}.get(axis, 0) for axis in layout)
            case.inputs["in0"].values[place] = value
        assert all(np.isnan(each).any() for each in assert_close(case))


def _grid(b, scale, zero_point, data_type):
    return b.constant([[[[scale]]]]), b.constant([[[[zero_point]]]], data_type)


def _pair(b, x, *grid):
    grid = _grid(b, *grid)
    return b.dequantizeLinear(b.quantizeLinear(x, *grid), *grid)


@pytest.mark.parametrize("head", ["conv2d", "matmul", "add", "maxPool2d", "averagePool2d"])
@pytest.mark.parametrize(
    "grid", [(-128, "int8"), (3, "int8"), (0, "uint8"), (101, "uint8")], ids=str
)
def test_a_bound_behind_a_quantized_operator_stays_off_the_grid(head, grid):
    # Sums are multiples of 2^-13, and ties odd multiples of 2^-14, so no rounding is in doubt.
    step = 1025 / 2**13

    def activations(b, scale):
        shape = [1, 32, 16, 16]
        steps = b.numbers.integers(-128, 128, shape) + b.numbers.uniform(-0.4, 0.4, shape)
        return _pair(b, b.case.add_input(np.float32(steps * scale)), scale, 128, "uint8")

    def weights(b, *shape):
        values = b.levels(*shape, data_type="int8", constant=True)
        return b.dequantizeLinear(values, *_grid(b, 2**-8, 0, "int8"))

    def graph(b, bound):
        x = activations(b, 2**-5)
        y = {
            "conv2d": lambda: b.conv2d(x, weights(b, 32, 32, 3, 3)),
            "matmul": lambda: b.matmul(x, weights(b, 1, 1, 16, 48)),
            "add": lambda: b.add(x, activations(b, 2**-6)),
        }.get(head, lambda: getattr(b, head)(x, windowDimensions=[2, 2]))()
        y = _pair(b, y, step, *grid)
        return {
            "clamp": lambda: b.clamp(y, minValue=-0.8125, maxValue=0.6875),
            "floor": lambda: b.clamp(y, minValue=0.6875),
            "min": lambda: b.min(y, b.constant(0.6875)),
            "max": lambda: b.max(y, b.constant(0.6875)),
        }[bound]()

    for bound in ("clamp", "floor", "min", "max"):
        case = written(graph, bound=bound)
        ((result,), (expected,)) = compute(case).values(), reference.evaluate(case).values()
        assert 0.6875 in expected
        np.testing.assert_allclose(result, expected, rtol=1e-6, atol=1e-6, err_msg=bound)
