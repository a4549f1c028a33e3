"""The random cases again, with named dimensions."""

import random

import numpy as np
import pytest
from hypothesis import given, note
from hypothesis import strategies as st

import webnn
from tests.conformance import open_cases
from tests.conformance.distance import absolute_distance, assert_within, ulp_distance
from tests.conformance.recipes import SIGNATURES
from tests.conformance.runners import build
from tests.conformance.test_chains import HEADS, random_chain
from tests.conformance.test_operators import (
    BUDGETS,
    SUM_TOLERANCES,
    SUMS,
    advertised_types,
    random_case,
)
from tests.conformance.test_passes import PASSES
from tests.conformance.wide.graphs import random_graph
from tests.conformance.wide.judge import faults
from tests.conformance.writer import written


def assert_sums_close(actual, expected, is_reference):
    """The terms are near 1, even where they cancel in every result."""
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=1)
    tolerance = SUM_TOLERANCES.get(actual.dtype.name, 0) * float(largest)
    assert_within(absolute_distance, tolerance, actual, expected)


def check(case, rng, assert_close):
    naming = open_cases.random_naming(case, rng)
    note((case.operators, naming))
    return open_cases.check_at_several_sizes(
        webnn.create_context(), case, naming, rng, assert_close
    )


@pytest.mark.parametrize("name", SIGNATURES)
def test_operator(name):
    def assert_equal(actual, expected, is_reference):
        budget = BUDGETS.get(name, 0) if is_reference and actual.dtype.kind == "f" else 0
        if actual.dtype.kind == "f" or not np.array_equal(actual, expected):
            assert_within(ulp_distance, budget, actual, expected)

    @given(st.randoms(use_true_random=True), st.sampled_from(advertised_types(name)))
    def at_any_size(rng, data_type):
        case = random_case(rng, name, data_type)
        case.inputs["in0"].constant = False
        if name == "squeeze":
            # Otherwise the rank would depend on the sizes.
            case.operators[0]["options"].setdefault("axes", [])
        check(case, rng, assert_sums_close if name in SUMS else assert_equal)

    at_any_size()


@pytest.mark.parametrize("head", HEADS)
@given(rng=st.randoms(use_true_random=True))
def test_chain(head, rng):
    check(rng.choice(random_chain(head, rng)), rng, assert_sums_close)


@pytest.mark.parametrize("first", range(0, 120, 40))
def test_wide_graphs(context, first):
    for seed in range(first, first + 40):
        case, data = random_graph(seed)
        graph = open_cases.build_open(
            context, case, open_cases.random_naming(case, random.Random(seed))
        )
        inputs = {name: case.inputs[name].values for name in graph.inputs}
        assert faults(case, data, context.compute_sync(graph, inputs)) == [], seed


# The axes of each pattern's inputs that models leave open, unless that is only the first.
OPEN_AXES = {
    "fold-padding": [0, 2, 3],
    "fuse-attention": [0, 1],
    "channels-last": [0, 2, 3],
    "winograd": [0, 2, 3],
    "integer-convolutions": [0, 2, 3],
}


@pytest.mark.parametrize("name", PASSES)
def test_what_fuses_at_fixed_sizes_fuses_at_open_ones(context, name):
    formula, matches, _ = PASSES[name]
    for options in matches:
        case = written(formula, **options)
        naming = open_cases.Naming({}, {}, {})
        for key, tensor in case.inputs.items():
            if not tensor.constant:
                naming.shapes[key] = list(tensor.values.shape)
                for axis in OPEN_AXES.get(name, [0]):
                    size = tensor.values.shape[axis]
                    naming.shapes[key][axis] = f"{axis}:{size}"
                    naming.sizes[f"{axis}:{size}"] = size
        graphs = open_cases.build_open(context, case, naming), build(context, case)[0]
        opened, fixed = (context._native.steps(graph._native) for graph in graphs)
        # Where a mask may broadcast the query, an expansion costs nothing unless it does.
        assert [step for step in opened if step != "expand"] == fixed, case.name
        open_cases.check_at_several_sizes(
            context, case, naming, random.Random(0), assert_sums_close
        )
