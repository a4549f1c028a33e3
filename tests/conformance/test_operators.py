"""Every operator against NumPy, with random shapes, options, types and values."""

import random

import numpy as np
import pytest
from hypothesis import given, note
from hypothesis import strategies as st

import webnn
from tests import reference
from tests.conformance.distance import (
    absolute_distance,
    assert_within,
    relative_distance,
    ulp_distance,
)
from tests.conformance.random_cases import Maker
from tests.conformance.recipes import SIGNATURES
from tests.conformance.runners import compute, compute_everywhere
from webnn._names import snake_case

# In ULP, for all values: none above the budget of web-platform-tests. Other operators are exact.
BUDGETS = {
    "pow": 4,
    "exp": 4,
    "log": 4,
    "sin": 4,
    "cos": 4,
    "tan": 6,
    "erf": 4,
    "tanh": 4,
    "sigmoid": 4,
    "gelu": 12,
    "softplus": 6,
    "elu": 6,
    "softsign": 2,
    "hardSwish": 4,
    "dequantizeLinear": 1,
    "reduceL1": 1,
    "reduceL2": 1,
    "reduceSumSquare": 1,
    "softmax": 12,
    # A float16 is computed as float32, and so rounded twice.
    "add": 1,
    "sub": 1,
    "mul": 1,
    "div": 1,
    "modulusFloor": 1,
    "reciprocal": 1,
    "prelu": 1,
    "leakyRelu": 1,
}
# These add terms of both signs, so their error is measured against the largest result.
SUMS = {
    "linear",
    "hardSigmoid",
    "reduceSum",
    "reduceMean",
    "reduceProduct",
    "reduceLogSum",
    "reduceLogSumExp",
    "cumulativeSum",
    "batchNormalization",
    "instanceNormalization",
    "layerNormalization",
    "matmul",
    "gemm",
    "conv2d",
    "convTranspose2d",
    "averagePool2d",
    "l2Pool2d",
    "resample2d",
    "resample2dDynamic",
    "gru",
    "gruCell",
    "lstm",
    "lstmCell",
}
SUM_TOLERANCES = {"float32": 1e-5, "float16": 1e-3}


def advertised_types(name):
    limits = webnn.create_context().op_support_limits()[snake_case(name)]
    return limits[snake_case(SIGNATURES[name].arguments[name == "where"].name)]["data_types"]


def random_case(rng, name, data_type):
    maker = Maker(rng, wild=name not in SUMS)
    maker.call(name, maker.start(name, data_type), data_type)
    maker.case.name = f"{name} {data_type}"
    return maker.case


def assert_matches_reference(case, results):
    name = case.operators[-1]["name"]
    for output, expected in reference.evaluate(case).items():
        actual = results[output]
        assert actual.dtype.kind == expected.dtype.kind == "f" or actual.dtype == expected.dtype
        if name.startswith("resample2d") and actual.dtype.kind != "f":
            # A value that lies halfway between two integers may round to either.
            assert_within(absolute_distance, 1, actual, expected, case.name)
        elif name in SUMS and actual.dtype.kind == "f":
            with np.errstate(over="ignore"):
                expected = expected.astype(actual.dtype).astype(np.float64)
            # The terms are near 1, even where they cancel in every result.
            distance = (
                relative_distance
                if np.abs(expected[np.isfinite(expected)]).max(initial=0) > 1
                else absolute_distance
            )
            assert_within(distance, SUM_TOLERANCES[actual.dtype.name], actual, expected, case.name)
        else:
            assert_within(
                ulp_distance,
                BUDGETS.get(name, 0) * (actual.dtype.kind == "f"),
                actual,
                expected,
                case.name,
            )


def test_the_table_and_the_reference_have_all_operators():
    assert len(SIGNATURES) == 109
    assert reference.OPERATORS.keys() == SIGNATURES.keys()


@pytest.mark.parametrize("name", SIGNATURES)
def test_operator(name):
    @given(st.randoms(use_true_random=True), st.sampled_from(advertised_types(name)))
    def check(rng, data_type):
        case = random_case(rng, name, data_type)
        note(case.operators)
        note(
            {
                key: (each.data_type, each.values.shape, each.constant)
                for key, each in case.inputs.items()
            }
        )
        assert_matches_reference(case, compute(case))

    check()


def test_every_advertised_type_on_every_path_in_both_languages():
    rng = random.Random(0)
    cases = [
        random_case(rng, name, data_type)
        for name in SIGNATURES
        for data_type in advertised_types(name)
    ]
    for case, (_, results) in zip(cases, compute_everywhere(cases), strict=True):
        assert_matches_reference(case, results)
