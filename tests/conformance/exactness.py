"""Holds a case's results against the reference."""

import numpy as np

from tests import reference
from tests.conformance.distance import assert_within, relative_distance, ulp_distance
from tests.conformance.runners import compute


def assert_close(case, tolerance=1e-5, context=None):
    """Returns what was expected. NaN and infinities must be in just the same places."""
    results, expected = compute(case, context), reference.evaluate(case)
    for name in case.outputs:
        assert_within(relative_distance, tolerance, results[name], expected[name], case.name)
    return list(expected.values())


def assert_rounded_once(case, context=None):
    """Each result must be the true one, rounded to the output's type."""
    results = compute(case, context)
    for name, expected in reference.evaluate(case).items():
        assert np.any(expected), case.name
        assert_within(ulp_distance, 0, results[name], expected, case.name)
