"""How far results are from what was expected. Only a NaN is near a NaN."""

import numpy as np


def _with_nan_rule(distances, actual, expected):
    distances = np.where(np.isnan(actual) | np.isnan(expected), np.inf, distances)
    same = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
    return np.where(same, 0, distances)


def absolute_distance(actual, expected):
    with np.errstate(invalid="ignore"):
        return _with_nan_rule(np.abs(actual.astype(np.float64) - expected), actual, expected)


def ulp_distance(actual, expected):
    if actual.dtype.kind != "f":
        return np.asarray(np.abs(actual.astype(object) - expected.astype(object)))
    with np.errstate(over="ignore"):
        expected = expected.astype(actual.dtype)

    def order(values):
        bits = np.asarray(np.abs(values)).view(f"u{values.itemsize}").astype(np.int64)
        return np.where(values < 0, -bits, bits)

    return _with_nan_rule(np.abs(order(actual) - order(expected)), actual, expected)


def relative_distance(actual, expected):
    """Relative to the largest finite value that was expected."""
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=np.finfo(np.float32).tiny)
    return absolute_distance(actual, expected) / largest


def assert_within(distance, tolerance, actual, expected, subject=""):
    assert actual.shape == expected.shape, subject
    distances = distance(actual, expected).ravel()
    worst = distances.argmax()
    assert distances[worst] <= tolerance, (
        f"{subject}: element {worst} is {actual.flat[worst]!r}, not {expected.flat[worst]!r}: "
        f"{distances[worst]} > {tolerance}"
    )
