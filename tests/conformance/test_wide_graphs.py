"""A slice of the wide random graphs, and the judge that they rely on.

For many more: python -m tests.conformance.wide FIRST COUNT
"""

import numpy as np
import pytest

from tests.conformance.cases import apply_operators
from tests.conformance.wide.bulk import reports
from tests.conformance.wide.check import report
from tests.conformance.wide.graphs import listing, random_graph
from tests.conformance.wide.judge import faults
from tests.conformance.wide.tracer import Tracer, call_reference


@pytest.mark.parametrize("first", range(0, 300, 50))
def test_random_graphs(context, first):
    failures = [
        f"seed {seed}: {text}"
        for seed in range(first, first + 50)
        if (text := report(context, seed))
    ]
    assert not failures, "\n\n".join(failures)


def test_a_seed_gives_one_graph():
    assert listing(*random_graph(7)) == listing(*random_graph(7)) != listing(*random_graph(8))


@pytest.mark.memory
def test_a_bulk_run_goes_on_after_a_worker_dies():
    outcomes = dict(reports(range(3, 5), megabytes=1))
    assert list(outcomes) == [3, 4]
    for seed, text in outcomes.items():
        assert "its memory passed 1 MB" in text
        assert text.endswith(listing(*random_graph(seed)))


def in_float32(case):
    """The results of an engine that is right, and rounds unlike the reference."""

    def call(name, arguments, options):
        results = call_reference(name, arguments, options)
        is_wide = not isinstance(results, list) and results.dtype == np.float64
        return results.astype(np.float32) if is_wide else results

    data = {name: tensor.values for name, tensor in case.inputs.items()}
    apply_operators(case.operators, data, call)
    return {name: data[name] for name in case.outputs}


def test_the_judge_accepts_rounding_and_finds_one_wrong_element():
    for seed in range(20):
        case, data = random_graph(seed)
        results = in_float32(case)
        assert faults(case, data, results) == [], seed
        name = case.outputs[-1]
        spoiled = np.nan_to_num(results[name], posinf=0, neginf=0)
        spoiled.flat[0] += 0.01 * max(np.abs(spoiled).max(), 1)
        assert faults(case, data, results | {name: spoiled}), seed


def quantized_product(first=0.3, bound=0.75):
    """The first input's level is `first` / 0.25, rounded."""
    t = Tracer(0)
    values = t.numbers.integers(-8, 9, (6, 16)).astype(np.float32) / 4
    values[0, 0] = first
    grid = t.constant([[0.25]]), t.constant([[101]], "uint8")
    x = t.clamp(
        t.dequantizeLinear(t.quantizeLinear(t.tensor(values), *grid), *grid), maxValue=bound
    )
    t.matmul(x, t.constant(t.normal([16, 8])))
    return t.case, t.data


@pytest.mark.parametrize(
    ("true", "computed", "is_fault"),
    [
        ({"first": 0.3749999}, {"first": 0.3750001}, False),
        ({"first": 0.374}, {"first": 0.376}, True),
        ({"first": 0.3749999}, {"first": 0.75}, True),
        ({"first": 0.3749999, "bound": 0.751}, {"first": 0.3750001, "bound": 0.75}, True),
    ],
    ids=["a tie", "no tie", "two levels", "a tie, and a bound on the grid"],
)
def test_the_judge_excuses_only_ties(true, computed, is_fault):
    results = in_float32(quantized_product(**computed)[0])
    assert bool(faults(*quantized_product(**true), results)) == is_fault
