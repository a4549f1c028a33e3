"""Writes a case as builder calls would."""

from functools import partial

import numpy as np

from tests.conformance.cases import Case


class Writer:
    """Any other attribute is the operator of that name."""

    def __init__(self, name, seed):
        self.case = Case(name)
        self.numbers = np.random.default_rng(seed)

    def __getattr__(self, name):
        return partial(self.case.call, name)

    def input(self, *shape):
        return self.case.add_input(self.numbers.standard_normal(shape, np.float32))

    def constant(self, values, data_type="float32"):
        return self.case.add_input(np.asarray(values, data_type), constant=True)

    def weights(self, *shape, scale=1.0):
        return self.constant(self.numbers.normal(0, scale, shape))

    def positive(self, *shape):
        return self.constant(self.numbers.uniform(0.5, 2, shape))

    def levels(self, *shape, data_type, constant=False):
        limits = np.iinfo(data_type)
        values = self.numbers.integers(limits.min, limits.max + 1, shape, data_type)
        return self.case.add_input(values, constant=constant)

    def norm(self, x, channels, axis=1):
        mean, bias = self.weights(channels), self.weights(channels)
        scale, variance = self.positive(channels), self.positive(channels)
        return self.batchNormalization(x, mean, variance, scale=scale, bias=bias, axis=axis)


def written(formula, seed=0, **options):
    """The case whose outputs are what `formula(writer, **options)` returns."""
    writer = Writer(f"{formula.__name__} {options}", seed)
    outputs = formula(writer, **options)
    outputs = outputs if isinstance(outputs, list) else [outputs]
    writer.case.outputs = [each["operand"] for each in outputs]
    return writer.case
