"""The need for each workaround in native/openvino/workarounds.cpp."""

import numpy as np
import pytest

import webnn
from tests import reference
from tests.conformance import patterns
from tests.conformance.distance import assert_within, relative_distance, ulp_distance
from tests.conformance.runners import build, checked_steps, compute
from tests.conformance.writer import written


@pytest.fixture(autouse=True)
def on_openvino(monkeypatch):
    monkeypatch.setenv("WEBNN_ENGINE", "openvino")


def test_products_and_pools_are_openvinos_own():
    def network(b):
        pooled = patterns.image_block(b)
        return b.softmax(b.matmul(b.reshape(pooled, [16, 49]), b.weights(49, 600)), 1)

    graph, inputs = build(webnn.create_context(), written(network))
    kernels = " ".join(row[1] for row in graph.context._native.profile(graph._native, inputs, 50))
    assert graph.engine == "openvino"
    assert all(kind in kernels for kind in ("Convolution", "FullyConnected", "webnn kernel"))


def abs_of_a_shared_concat(b):
    joined = b.concat([b.input(5), b.weights(9)], 0)
    return [joined, b.abs(joined)]


def shared_tile_of_rank_8(b):
    tiled = b.tile(b.exp(b.input(1, 2, 1, 1, 4, 37, 1, 16)), [1, 1, 2, 1, 1, 1, 1, 1])
    root = b.sqrt(tiled)
    return [tiled, root, b.sigmoid(root)]


def constant_that_is_read_later(b):
    # This is too large to be folded.
    wide = b.neg(b.expand(b.weights(1, 1100), [1000, 1100]))
    return [b.concat([wide, b.input(1, 1100)], 0), b.neg(b.reshape(wide, [1100, 1000]))]


def transposed_constant_times_weights(b):
    wide = b.expand(b.weights(90, 1, 27), [90, 500, 27])
    rows = b.matmul(b.transpose(wide, permutation=[1, 0, 2]), b.weights(27, 37))
    return b.add(rows, b.input(37))


def constant_image(b):
    return b.relu(b.conv2d(b.constant(np.full((1, 8, 9, 9), np.nan)), b.input(8, 8, 1, 1)))


def constant_residual(b):
    return b.relu(b.add(b.matmul(b.input(9, 9), b.weights(9, 9)), b.constant([[np.nan] * 9] * 9)))


def nan_among_the_weights(b):
    return b.relu(b.matmul(b.input(9, 9), b.constant([[np.nan] + [1] * 8] * 9)))


def nan_from_our_kernel(b):
    return b.relu(b.matmul(b.log(b.input(9, 9)), b.weights(9, 9)))


def clamp_with_one_bound(b):
    return b.clamp(b.matmul(b.input(9, 9), b.weights(9, 9)), minValue=0.5)


def single_weight(b):
    return b.matmul(b.matmul(b.input(2, 37), b.weights(37, 1)), b.weights(1, 1))


def blocks_of_half_a_vector(b):
    return patterns.packed_matmul(b, "uint4", groups=32, zero_point=None, columns=3)


def large_average(b):
    x = b.add(b.input(1, 1, 1500, 1500), b.constant(200))
    return b.averagePool2d(x, windowDimensions=[1499, 1500])


def window_of_padding(b):
    return b.conv2d(b.input(1, 16, 3, 3), b.weights(16, 16, 1, 1), padding=[3, 3, 2, 2])


def pool_of_padding(b):
    return b.maxPool2d(b.input(1, 16, 4, 4), windowDimensions=[2, 2], padding=[3] * 4)


def one_strided_window(b):
    return b.conv2d(b.input(1, 1, 4, 4), b.weights(5, 1, 3, 2), strides=[3, 3], padding=[0] * 4)


def strided_residual(b):
    x = b.input(1, 16, 16, 16)
    y = b.add(b.conv2d(x, b.weights(16, 16, 1, 1)), b.log(x))
    return b.conv2d(y, b.weights(16, 16, 1, 1), strides=[2, 2])


def many_fused_steps(b):
    y = b.conv2d(b.input(1, 16, 40, 40), b.weights(16, 16, 1, 1))
    for _ in range(40):
        y = b.relu(b.norm(b.add(y, b.weights()), 16))
    return y


@pytest.mark.parametrize(
    "formula",
    [
        abs_of_a_shared_concat,
        shared_tile_of_rank_8,
        constant_that_is_read_later,
        transposed_constant_times_weights,
        constant_image,
        constant_residual,
        nan_among_the_weights,
        nan_from_our_kernel,
        clamp_with_one_bound,
        single_weight,
        blocks_of_half_a_vector,
        large_average,
        window_of_padding,
        pool_of_padding,
        one_strided_window,
        strided_residual,
        many_fused_steps,
    ],
)
def test_trap(formula):
    assert checked_steps(written(formula))


@pytest.mark.parametrize("value", [-3, -np.inf, np.nan])
def test_an_extreme_input_before_an_activation(value):
    case = written(patterns.wide_convolution, channels=40, tail="norm residual relu")
    case.inputs["in0"].values[0, 0, 0, 0] = value
    assert_within(
        relative_distance, 1e-5, *compute(case).values(), *reference.evaluate(case).values()
    )


def test_an_infinity_times_a_weight_of_zero():
    options = {"data_type": "int4", "groups": 4, "zero_point": None, "rows": 5, "columns": 128}
    case = written(patterns.packed_matmul, **options)
    next(each for each in case.inputs.values() if not each.constant).values[0, 58] = -np.inf
    assert checked_steps(case)


def test_a_deep_convolution_keeps_its_digits():
    def deep(b):
        x = b.case.add_input(np.full((1, 2**20, 1, 2), 200.1, np.float32))
        return b.conv2d(x, b.case.add_input(np.ones((1, 2**20, 1, 1), np.float32)))

    np.testing.assert_allclose(*compute(written(deep)).values(), 200.1 * 2**20, 2e-5)


def test_a_small_activation_keeps_its_tail():
    def tail(b):
        x = b.case.add_input(np.linspace(-9, -4, 64, dtype=np.float32).reshape(8, 8))
        return b.gelu(b.matmul(x, b.constant(np.eye(8))))

    case = written(tail)
    assert_within(ulp_distance, 12, *compute(case).values(), *reference.evaluate(case).values())
