"""Graphs that OpenVINO gets wrong, or cannot compile, unless they are lowered with care."""

import numpy as np
import pytest

from tests.conformance import patterns
from tests.conformance.runners import checked_operators
from tests.conformance.writer import written


@pytest.mark.parametrize("value", [-3, -np.inf, np.nan])
def test_a_heavy_filter_that_is_normalised_afterwards(value):
    case = written(
        patterns.wide_convolution, image=(1, 256, 5, 5), channels=256, tail="norm residual"
    )
    case.inputs["in0"].values[0, 0, 0, 0] = value
    assert "batchNormalization" in checked_operators(case)


@pytest.mark.parametrize("form", ["aTranspose", "expanded"])
def test_a_transposed_constant_times_weights(form):
    def product(b):
        if form == "aTranspose":
            return b.gemm(b.weights(27, 200), b.weights(27, 37), c=b.input(37), aTranspose=True)
        # This is too large to be folded.
        wide = b.expand(b.weights(90, 1, 27), [90, 500, 27])
        rows = b.matmul(b.transpose(wide, permutation=[1, 0, 2]), b.weights(27, 37))
        return b.add(rows, b.input(37))

    assert "input" in checked_operators(written(product), "run-directly")


@pytest.mark.parametrize("head", ["matmul", "conv2d", "resample2d"])
@pytest.mark.parametrize(
    "step", ["add relu", "norm", "hardSigmoid", "roundEven", "roundEven reshape"]
)
def test_more_steps_than_can_be_fused(head, step):
    def chain(b):
        x = b.input(1, 16, 40, 40)
        y = {
            "matmul": lambda: b.matmul(x, b.weights(40, 40)),
            "conv2d": lambda: b.conv2d(x, b.weights(16, 16, 1, 1)),
            "resample2d": lambda: b.resample2d(x),
        }[head]()
        steps = {
            "add": lambda: b.add(y, b.weights()),
            "norm": lambda: b.norm(y, 16),
            "reshape": lambda: b.reshape(y, [1, 16, 40, 40]),
        }
        for name in step.split() * 40:
            y = steps[name]() if name in steps else getattr(b, name)(y)
        return y

    assert checked_operators(written(chain), "run-directly")


def abs_of_a_shared_concat(b):
    joined = b.concat([b.input(5), b.weights(9)], 0)
    return [joined, b.abs(joined)]


def single_weight(b):
    return b.matmul(b.matmul(b.input(2, 37), b.weights(37, 1)), b.weights(1, 1))


def shared_tile_of_rank_8(b):
    tiled = b.tile(b.exp(b.input(1, 2, 1, 1, 4, 37, 1, 16)), [1, 1, 2, 1, 1, 1, 1, 1])
    root = b.sqrt(tiled)
    return [tiled, root, b.sigmoid(root)]


def constant_that_is_read_later(b):
    # This is too large to be folded.
    wide = b.neg(b.expand(b.weights(1, 1100), [1000, 1100]))
    return [b.concat([wide, b.input(1, 1100)], 0), b.neg(b.reshape(wide, [1100, 1000]))]


@pytest.mark.parametrize(
    "formula",
    [abs_of_a_shared_concat, single_weight, shared_tile_of_rank_8, constant_that_is_read_later],
)
def test_trap(formula):
    assert "input" in checked_operators(written(formula), "run-directly")
