"""Writes a case and computes it in float64 at once, so that each step can suit the data."""

import random

import numpy as np

from tests.conformance.cases import Case, apply_operators
from tests.reference import OPERATORS


def call_reference(name, arguments, options):
    # Only weights have 4 bits here, so nothing is quantized to them.
    options = options | {"packed": False} if name == "quantizeLinear" else options
    with np.errstate(all="ignore"):
        results = OPERATORS[name](*arguments, **options)
    return results if isinstance(results, list) else np.asarray(results)


def widened(values):
    return values.astype(np.float64) if values.dtype.kind == "f" else values


class Value(dict):
    """An operand of a case, with its data and the layout that it would have as an image."""

    def __init__(self, name, data, layout):
        super().__init__(operand=name)
        self.name, self.data, self.layout = name, data, layout
        self.shape, self.rank = list(data.shape), data.ndim

    @property
    def channel_axis(self):
        return self.layout.index("c") if self.rank == 4 else self.rank - 1

    @property
    def image_axes(self):
        return [self.layout.index(axis) for axis in "hw"]

    @property
    def image_size(self):
        return [self.shape[axis] for axis in self.image_axes]

    @property
    def channels(self):
        return self.shape[self.channel_axis]

    @property
    def finite(self):
        return self.data[np.isfinite(self.data)]

    @property
    def magnitude(self):
        """The root of the mean square, kept away from 0."""
        finite = self.finite
        return max(float(np.sqrt(finite @ finite / finite.size)), 0.05) if finite.size else 1.0

    def is_flat(self, axes):
        """Whether normalising over these axes would make large results of rounding errors."""
        with np.errstate(invalid="ignore"):
            spread, mean = self.data.std(tuple(axes)), self.data.mean(tuple(axes))
        return bool((spread < 0.05 * np.abs(mean)).any())

    def read_as(self, layout):
        return Value(self.name, self.data, layout)


class Tracer:
    """Any other attribute is the operator of that name."""

    def __init__(self, seed):
        self.case = Case(f"seed {seed}")
        self.rng, self.numbers = random.Random(seed), np.random.default_rng(seed)
        self.data = {}
        # The results of earlier layers, which later ones may read again.
        self.earlier = []

    def __getattr__(self, name):
        def call(*arguments, results=None, **options):
            options = {key: value for key, value in options.items() if value is not None}
            self.case.call(name, *arguments, results=results, **options)
            apply_operators(self.case.operators[-1:], self.data, call_reference)
            first = arguments[0][0] if name == "concat" else arguments[0]
            values = [Value(each, self.data[each], first.layout) for each in self.case.outputs]
            return values if results else values[0]

        return call

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, *choices):
        return self.rng.choice(choices)

    def tensor(self, values, data_type=None, constant=False, layout="nchw"):
        name = self.case.add_input(values, data_type, constant)["operand"]
        self.data[name] = widened(values)
        return Value(name, self.data[name], layout)

    def constant(self, values, data_type="float32"):
        return self.tensor(np.asarray(values, data_type.replace("4", "8")), data_type, True)

    def normal(self, shape, scale=1.0):
        return np.asarray(self.numbers.standard_normal(shape, np.float32) * np.float32(scale))

    def input(self, shape, scale=1.0, layout="nchw"):
        return self.tensor(self.normal(shape, scale), layout=layout)

    def positive(self, shape):
        return self.constant(self.numbers.uniform(0.5, 1.5, shape))
