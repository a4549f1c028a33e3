"""precision="high" is at least as exact as TensorFloat-32, whatever the numbers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webnn
from tests import reference
from tests.conformance import decoder_patterns, patterns
from tests.conformance.distance import assert_within, relative_distance
from tests.conformance.runners import compute
from tests.conformance.writer import written
from tests.support.graphs import build, run

randoms = st.randoms(use_true_random=True)


def normal(*shapes):
    numbers = np.random.default_rng(0)
    return [numbers.standard_normal(shape, np.float32) for shape in shapes]


def product(x, weights, **options):
    context = webnn.create_context(precision="high", engine="native", **options)
    return run(build(lambda b, x: x @ b.constant(weights), context, x=x), x=x)["y"]


def assert_as_tensor_float(x, weights):
    """Each of its two factors may be off by 2^-11."""
    found, x, weights = product(x, weights), np.float64(x), np.float64(weights)
    assert (np.abs(found - x @ weights) <= 2**-10 * (np.abs(x) @ np.abs(weights))).all()


@given(randoms)
def test_matmuls_at_any_size_and_scale(rng):
    numbers = np.random.default_rng(rng.getrandbits(32))
    rows, depth, columns = rng.randint(1, 70), rng.randint(48, 700), rng.randint(96, 300)
    x = numbers.standard_normal((rows, depth)) * 10 ** numbers.uniform(-15, 15, (rows, 1))
    weights = numbers.standard_normal((depth, columns)) * 10 ** numbers.uniform(-11, 11, columns)
    assert_as_tensor_float(
        np.float32(x),
        np.float32(np.float16(weights.clip(-9, 9)) if rng.random() < 0.3 else weights),
    )


@given(randoms)
def test_convolutions_and_joined_matmuls(rng):
    image = (rng.randint(1, 2), 2 * rng.randint(24, 80), rng.randint(12, 20), rng.randint(12, 20))
    options = rng.choice([{}, {"size": 1}, {"strides": [2, 2]}, {"groups": 2}])
    for case in (
        written(
            patterns.wide_convolution,
            image=image,
            channels=2 * rng.randint(48, 110),
            tail="norm relu",
            **options,
        ),
        written(
            decoder_patterns.projections,
            rows=rng.randint(1, 50),
            columns=(100, 100),
            gated=rng.random() < 0.5,
        ),
    ):
        found = compute(case, webnn.create_context(precision="high"))
        for name, expected in reference.evaluate(case).items():
            assert_within(relative_distance, 3e-4, found[name], expected, case.name)


@pytest.mark.parametrize("sign", [1, -1])
def test_no_sum_overflows(sign):
    assert_as_tensor_float(np.ones((7, 1024), np.float32), np.full((1024, 128), sign, np.float32))


@pytest.mark.parametrize("outlier", [1e4, 1e8, -1e30])
def test_an_outlier_does_not_swamp_its_neighbours(outlier):
    x, weights = normal((20, 256), (256, 130))
    x[3:5, 7], weights[7] = outlier, 0
    weights[200, 70], x[:, 200] = outlier, 0
    assert_as_tensor_float(x, weights)


def test_a_side_that_selects_keeps_the_others_small_elements():
    [dense] = normal((128, 128))
    selection = np.eye(128, dtype=np.float32) + np.eye(128, k=1, dtype=np.float32)
    assert_as_tensor_float(dense, selection)
    assert_as_tensor_float(selection, dense)


def test_infinities_nan_and_zeros_give_what_float32_does():
    x, weights = normal((20, 256), (256, 200))
    x[1, 5], x[2, 200], x[9, 0], x[4], x[5, :128] = np.inf, np.nan, -np.inf, 0, 0
    weights[5, :3], weights[:, 4], weights[9, 70], weights[130, 199] = (
        [0, 1e-9, -1e-9],
        0,
        np.inf,
        np.nan,
    )
    with np.errstate(invalid="ignore"):
        expected = np.einsum("ik,kj", x, weights, dtype=float)
    found = product(x, weights)
    np.testing.assert_allclose(found, expected, atol=1e-2)
    np.testing.assert_array_equal(found == 0, expected == 0)


def test_the_bits_do_not_depend_on_the_threads():
    x, weights = normal((301, 300), (300, 300))
    x[x[:, 1] > 0.5, 0] = 1e6
    first, *others = (product(x, weights, threads=count) for count in (1, 2, 5))
    for other in others:
        np.testing.assert_array_equal(other, first)


def test_a_graph_at_the_highest_precision_keeps_it_beside_one_that_shares_its_weights():
    x, weights = normal((20, 256), (256, 256))
    product(x, weights)
    found = run(build(lambda b, x: x @ b.constant(weights), x=x), x=x)["y"]
    assert_within(relative_distance, 2e-6, found, np.float64(x) @ weights)
