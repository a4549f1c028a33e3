"""Random arithmetic on shapes, whose symbols must come to what Python's integers do."""

import operator
import random

import numpy as np
import pytest

import webnn

NAMES = ["a", "b", "c"]


def truncated(x, y):
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def by_way_of_floats(b, x, y):
    third = b.cast(x, "float32") / 3 + b.cast(y, "float32") * 2
    return b.cast(b.ceil(third), x.data_type)


def flag(method):
    return lambda b, x, y: b.cast(getattr(b, method)(x, y), x.data_type)


# How each is built, and what it gives.
STEPS = [
    *[("add", operator.add), ("sub", operator.sub), ("mul", operator.mul)] * 3,
    *[("div", truncated), ("modulus_floor", operator.mod), ("min", min), ("max", max)] * 2,
    ("modulus_truncate", lambda x, y: x - truncated(x, y) * y),
    (flag("lesser"), lambda x, y: int(x < y)),
    (flag("greater_or_equal"), lambda x, y: int(x >= y)),
    (flag("not_equal"), lambda x, y: int(x != y)),
    (lambda b, x, y: b.where(b.equal(x, y), y, -x), lambda x, y: y if x == y else -x),
    (lambda b, x, y: b.where(b.greater(x, y), x, y + 1), lambda x, y: x if x > y else y + 1),
    (lambda b, x, y: abs(x) * b.sign(y), lambda x, y: abs(x) * int(np.sign(y))),
    (lambda b, x, y: x * y / y, lambda x, y: truncated(x * y, y)),
    (by_way_of_floats, lambda x, y: int(np.ceil(np.float32(x) / 3 + np.float32(y) * 2))),
]
OFFSET = 1 << 20


def random_formulas(builder, rng, data_type):
    """Operands, and a function from the sizes to their values."""
    sizes = builder.cast(builder.shape(builder.input("x", NAMES)), data_type)
    numbers = [rng.choice([-7, -2, -1, 0, 1, 2, 3, 4, 6, 32]) for _ in range(3)]
    operands = builder.split(sizes, 3) + [builder.constant([n], data_type) for n in numbers]
    steps = []
    for _ in range(rng.randint(2, 9)):
        how, what = rng.choice(STEPS)
        sources = [rng.randrange(len(operands)), rng.randrange(-2, 0) % len(operands)]
        rng.shuffle(sources)
        add = (
            getattr(builder, how)
            if isinstance(how, str)
            else lambda x, y, how=how: how(builder, x, y)
        )
        operands.append(add(*(operands[i] for i in sources)))
        steps.append((what, sources))

    def values_at(sizes):
        values = [*sizes, *numbers]
        for what, sources in steps:
            values.append(what(*(values[i] for i in sources)))
        return values

    return operands, values_at


def trials(values_at, rng):
    """Sizes at which nothing is divided by 0 or is huge, with the values there."""
    for _ in range(20):
        sizes = [rng.choice([0, 1, 1, 2, 3, 4, 5, 6, 12, 37]) for _ in NAMES]
        try:
            values = values_at(sizes)
        except ZeroDivisionError:
            continue
        if max(map(abs, values)) < 1 << 15:
            yield sizes, values


@pytest.mark.parametrize("data_type", ["int32", "int64"])
def test_as_sizes_and_as_data(context, data_type):
    for seed in range(400):
        rng, builder = random.Random(seed), webnn.MLGraphBuilder(context)
        operands, values_at = random_formulas(builder, rng, data_type)
        if not (found := list(trials(values_at, rng))):
            continue
        data = builder.concat(operands, 0)
        empty = builder.constant([0], data_type)
        outputs = {
            str(i): builder.expand_dynamic(
                builder.constant(0, "uint8"), builder.concat([each + OFFSET, empty], 0)
            )
            for i, each in enumerate(operands)
        }
        graph = builder.build_sync(outputs | {"data": data})
        for sizes, values in found:
            results = context.compute_sync(graph, {"x": np.empty(sizes, np.float32)})
            assert [len(results[name]) - OFFSET for name in outputs] == values, (seed, sizes)
            assert results["data"].tolist() == values, (seed, sizes)


def test_a_condition_refuses_just_the_sizes_that_break_it(context):
    """Conditions narrow bounds and unify symbols, which must change no other size."""
    for seed in range(600):
        rng, builder = random.Random(seed), webnn.MLGraphBuilder(context)
        operands, values_at = random_formulas(builder, rng, "int64")
        chosen = [rng.randrange(len(operands)) for _ in range(4)]
        found = list(trials(values_at, rng))
        valid = [min(v[i] for i in chosen) >= 0 and v[chosen[0]] == v[chosen[1]] for _, v in found]
        if not any(valid):
            continue
        one = builder.constant(1, "int64")
        rows = [builder.expand_dynamic(one, operands[i]) for i in chosen]
        pair = builder.concat([builder.unsqueeze(row, [0]) for row in rows[:2]], 0)
        counts = [builder.reduce_sum(each, keep_dimensions=True) for each in rows[2:]]
        graph = builder.build_sync({"pair": pair, "counts": builder.concat(counts, 0)})
        for (sizes, values), is_valid in zip(found, valid, strict=True):
            inputs = {"x": np.empty(sizes, np.float32)}
            if not is_valid:
                with pytest.raises(TypeError, match=r"expandDynamic: |concat: "):
                    context.compute_sync(graph, inputs)
                continue
            results = context.compute_sync(graph, inputs)
            assert results["pair"].shape == (2, values[chosen[0]]), (seed, sizes)
            assert results["counts"].tolist() == [values[i] for i in chosen[2:]], (seed, sizes)
