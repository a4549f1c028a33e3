"""Makes random valid calls of any operator, from a `random.Random` that Hypothesis may drive."""

import math

import numpy as np

from tests import reference
from tests.conformance.cases import Case
from tests.conformance.recipes import RECIPES, SIGNATURES
from webnn._arrays import PACKED, numpy_type

FLOAT_EDGES = [0, -0.0, 1, -1, 0.5, 2.5, 3, -3, np.inf, -np.inf, np.nan]


class Maker:
    """`wild` data covers a type's range. Other floats are near 1, so that sums stay accurate."""

    def __init__(self, rng, wild):
        self.rng = rng
        self.wild = wild
        self.numbers = np.random.default_rng(rng.randrange(2**32))
        self.case = Case("")

    def maybe(self, **options):
        return {key: make() for key, make in options.items() if self.flag()}

    def flag(self):
        return self.rng.randint(0, 1) == 1

    def pair(self, least, greatest, count=2):
        return [self.rng.randint(least, greatest) for _ in range(count)]

    def axes(self, rank, count=None):
        return self.rng.sample(range(rank), self.rng.randint(0, rank) if count is None else count)

    def shape(self, least_rank, greatest_rank, limit=None):
        """Mostly small; now and then large enough for vector loops and threads."""
        limit = limit or self.rng.choice([30, 300, 3000, 100_000])
        shape = []
        for _ in range(self.rng.randint(least_rank, greatest_rank)):
            room = max(limit // math.prod(shape), 1)
            shape.append(self.rng.randint(1, min(room, self.rng.choice([3, 8, 40, 700]))))
        return self.rng.sample(shape, len(shape))

    def values(self, shape, data_type):
        dtype = numpy_type(data_type)
        if data_type in PACKED:
            return self.numbers.integers(
                PACKED[data_type][0], PACKED[data_type][0] + 16, shape, dtype
            )
        if dtype.kind == "f":
            usual = self.numbers.normal(0, 30 if self.wild else 1, shape).astype(dtype)
            edges = [*FLOAT_EDGES, np.finfo(dtype).max, np.finfo(dtype).smallest_subnormal]
        else:
            usual = self.numbers.integers(-6, 7, shape).astype(dtype)
            edges = [0, 1, np.iinfo(dtype).min, np.iinfo(dtype).max]
        if dtype.kind == "f" and not self.wild:
            return usual
        size = math.prod(shape)
        anything = np.frombuffer(self.numbers.bytes(size * dtype.itemsize), dtype).reshape(shape)
        edges = self.numbers.choice(np.array(edges, dtype), shape)
        share = self.rng.choice([0.02, 0.6])
        return np.choose(
            self.numbers.choice(3, shape, p=[1 - share, share / 2, share / 2]),
            [usual, anything, edges],
        )

    def operand(self, shape, data_type, change=lambda values: values):
        values = np.asarray(change(self.values(shape, data_type)), numpy_type(data_type))
        return self.case.add_input(values, data_type, constant=self.flag())

    def peer_shape(self, shape):
        """A shape that broadcasts with this one."""
        kept = shape[self.rng.choice([0, 0, self.rng.randint(0, len(shape))]) :]
        return [
            self.rng.choice([size, size, 1]) if size > 1 else self.rng.choice([1, 1, 2])
            for size in kept
        ]

    def indices(self, shape, size):
        data_type = self.rng.choice(["int32", "uint32", "int64"])
        near = self.numbers.integers(
            0 if data_type == "uint32" else -size - 1, size + 2, shape
        ).astype(data_type)
        return self.operand(
            shape, data_type, lambda far: np.where(self.numbers.random(shape) < 0.1, far, near)
        )

    def number(self, data_type):
        value = self.values([], data_type).item()
        if isinstance(value, int):
            return {"bigint": str(value)}
        return value if math.isfinite(value) else "-Infinity" if value < 0 else "Infinity"

    def start(self, name, data_type):
        """A first operand for this operator."""
        signature = SIGNATURES[name]
        first = signature.arguments[name == "where"]
        is_heavy = signature.name.startswith(("Conv", "Gru", "Lstm", "Scatter")) or name.endswith(
            ("2d", "2dDynamic", "pow", "div", "Floor", "Truncate")
        )
        return self.operand(
            self.shape(*first.ranks, limit=self.rng.choice([100, 4000]) if is_heavy else None),
            data_type,
        )

    def shape_of(self, x):
        probe = Case("", self.case.inputs, self.case.operators, [x["operand"]])
        return list(reference.evaluate(probe)[x["operand"]].shape)

    def call(self, name, x, data_type):
        """Adds a call with `x` as its first operand, and returns its first result."""
        signature = SIGNATURES[name]
        shape = self.shape_of(x)
        arguments, options = RECIPES.get(signature.name, lambda *_: ([x], {}))(
            self, x, shape, data_type, name
        )
        for option in signature.options:
            if option.name in options or option.name in (
                "layout",
                "inputLayout",
                "filterLayout",
                "direction",
            ):
                continue
            if option.kind == "bool":
                options |= self.maybe(**{option.name: self.flag})
            if option.kind == "double":
                options[option.name] = self.rng.choice(
                    [1e-3, 0.25] if option.name == "epsilon" else [1, 0.3, -1.5, 2]
                )
            if option.kind == "enums":
                options |= self.maybe(
                    activations=lambda option=option: [
                        self.rng.choice(["relu", "sigmoid", "tanh"]) for _ in option.default
                    ]
                )
        if not signature.returns_list:
            return self.case.call(name, *arguments, **options)
        if name == "split":
            count = arguments[1] if isinstance(arguments[1], int) else len(arguments[1])
        elif name == "splitDynamic":
            count = self.case.inputs[arguments[1]["operand"]].values.size
        else:
            count = (2 if name.startswith("lstm") else 1) + options.get("returnSequence", False)
        return self.case.call(name, *arguments, results=count, **options)[0]
