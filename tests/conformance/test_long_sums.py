"""Sums and means stay accurate at any length, in any layout."""

import numpy as np
import pytest

from tests.conformance.exactness import assert_close
from tests.conformance.writer import written

# Few channels leave vectors to run along the sum, and many make them run across it.
IMAGES = {
    "nchw": ("nchw", [1, 2, 700, 750]),
    "nhwc": ("nhwc", [1, 600, 600, 3]),
    "nhwc, 16 channels": ("nhwc", [1, 256, 260, 16]),
}
LINES = {
    "last": ([1, 1_000_003], 1),
    "first": ([350_000, 3], 0),
    "middle": ([2, 40_000, 16], 1),
}


def pixels(b, shape):
    """Mostly one value, so that the errors of a running float32 sum all fall one way."""
    values = np.where(b.numbers.random(shape, np.float32) < 0.9, 1.5633, 0.7837)
    return b.case.add_input(values.astype(np.float32))


def _windows(b, name, x, layout):
    options = {"windowDimensions": [250, 250], "strides": [200, 200], "padding": [3] * 4}
    return getattr(b, name)(x, layout=layout, **options)


def _image_axes(layout):
    return [layout.index("h"), layout.index("w")]


OVER_AN_IMAGE = {
    "reduceMean": lambda b, x, layout: b.reduceMean(x, axes=_image_axes(layout)),
    "reduceSum": lambda b, x, layout: b.reduceSum(x, axes=_image_axes(layout)),
    "mean of all": lambda b, x, layout: b.reduceMean(x),
    "averagePool2d": lambda b, x, layout: b.averagePool2d(x, layout=layout),
    "l2Pool2d": lambda b, x, layout: b.l2Pool2d(x, layout=layout),
    "averagePool2d windows": lambda b, x, layout: _windows(b, "averagePool2d", x, layout),
    "l2Pool2d windows": lambda b, x, layout: _windows(b, "l2Pool2d", x, layout),
    "instanceNormalization": lambda b, x, layout: b.instanceNormalization(x, layout=layout),
    "layerNormalization": lambda b, x, layout: b.layerNormalization(x),
}


@pytest.mark.parametrize("image", IMAGES)
@pytest.mark.parametrize("operator", OVER_AN_IMAGE)
def test_over_an_image(operator, image):
    layout, shape = IMAGES[image]
    assert_close(written(lambda b: OVER_AN_IMAGE[operator](b, pixels(b, shape), layout)))


@pytest.mark.parametrize("image", IMAGES)
@pytest.mark.parametrize("operator", ["reduceMean", "averagePool2d", "instanceNormalization"])
def test_behind_a_convolution(operator, image):
    """There the engine chooses the layout."""
    layout, shape = IMAGES[image]
    channels = shape[layout.index("c")]

    def graph(b):
        weights = b.constant(np.eye(channels).reshape(channels, channels, 1, 1))
        x = b.conv2d(pixels(b, shape), weights, inputLayout=layout)
        return OVER_AN_IMAGE[operator](b, x, layout)

    assert_close(written(graph))


def _reduction(name):
    return lambda b, x, axis: getattr(b, name)(x, axes=[axis])


ALONG_AN_AXIS = {
    **{
        f"reduce{kind}": _reduction(f"reduce{kind}")
        for kind in ("Sum", "Mean", "L1", "L2", "SumSquare", "LogSum", "LogSumExp")
    },
    "layerNormalization": _reduction("layerNormalization"),
    "softmax": lambda b, x, axis: b.softmax(x, axis),
    "cumulativeSum": lambda b, x, axis: b.cumulativeSum(x, axis),
    "cumulativeSum back": lambda b, x, axis: b.cumulativeSum(
        x, axis, exclusive=True, reversed=True
    ),
}


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize("operator", ALONG_AN_AXIS)
def test_along_an_axis(operator, line):
    shape, axis = LINES[line]
    assert_close(written(lambda b: ALONG_AN_AXIS[operator](b, pixels(b, shape), axis)))
