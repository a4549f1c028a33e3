"""Layers that move data, for values of any rank."""

import math

import numpy as np

from tests.conformance.wide.parameters import parameter


def any_axis(t, x):
    return t.pick(x.channel_axis, *range(x.rank))


def concat(t, x):
    """Joins `x` with earlier values that fit, with itself, or with new ones."""
    axis = any_axis(t, x)

    def resized(shape, size):
        return [*shape[:axis], size, *shape[axis + 1 :]]

    fitting = [
        each
        for each in t.earlier
        if each.rank == x.rank and resized(each.shape, 1) == resized(x.shape, 1)
    ]
    parts = [x]
    for _ in range(t.pick(1, 1, 2)):
        shape = resized(x.shape, t.rng.randint(1, x.shape[axis]))
        parts.append(t.pick(x, *fitting) if t.chance(0.7) else parameter(t, shape))
    t.rng.shuffle(parts)
    return t.concat(parts, axis).read_as(x.layout)


def split(t, x, axis, equal):
    size = x.shape[axis]
    if equal and (counts := [n for n in (2, 3, 4) if size % n == 0]):
        count = t.pick(*counts)
        return t.split(x, count, axis=axis, results=count)
    cuts = sorted(t.rng.sample(range(1, size), min(t.pick(1, 2), size - 1)))
    sizes = np.diff([0, *cuts, size]).tolist()
    return t.split(x, sizes, axis=axis, results=len(sizes))


def pad(t, x):
    mode = t.pick("constant", "constant", "edge", "reflection")
    axes = x.image_axes if x.rank == 4 and t.chance(0.7) else [any_axis(t, x)]
    before, after = (
        [t.rng.randint(0, min(2, n - 1)) if axis in axes else 0 for axis, n in enumerate(x.shape)]
        for _ in range(2)
    )
    return t.pad(x, before, after, mode=mode, value=t.pick(0, 0, -1.5))


def slice_(t, x):
    sizes = [t.pick(n, t.rng.randint((n + 1) // 2, n)) for n in x.shape]
    starts = [t.rng.randint(0, n - size) for n, size in zip(x.shape, sizes, strict=True)]
    return t.slice(x, starts, sizes, strides=[t.pick(1, 1, 1, 2) for _ in sizes])


def transpose(t, x):
    return t.transpose(x, permutation=t.rng.sample(range(x.rank), x.rank))


def reshape(t, x):
    """Merges two neighbouring axes, or parts one."""
    if x.rank == 4 and t.chance(0.7):
        axis = x.image_axes[0]
    elif x.rank == 4 or (x.rank == 3 and t.chance(0.3)):
        axis = t.rng.randrange(x.rank - 1)
    else:
        axis = max(range(x.rank), key=x.shape.__getitem__)
        size = x.shape[axis]
        factor = max(n for n in range(1, math.isqrt(size) + 1) if size % n == 0)
        shape = [*x.shape[:axis], factor, size // factor, *x.shape[axis + 1 :]]
        return t.reshape(x, shape).read_as("nchw" if axis == 2 else "nhwc")
    return t.reshape(x, [*x.shape[:axis], math.prod(x.shape[axis:][:2]), *x.shape[axis + 2 :]])


def rearrangement(t, x):
    axis = any_axis(t, x)
    size = x.shape[axis]

    def gather():
        places = t.numbers.integers(-size, size, t.rng.randint(1, size + 2), "int32")
        return t.gather(x, t.tensor(places, constant=t.chance(0.7)), axis=axis)

    return t.pick(
        gather,
        lambda: t.reverse(x, axes=[axis]),
        lambda: t.tile(x, [1 + (each == axis) for each in range(x.rank)]),
        lambda: t.expand(x, [t.pick(2, 3) if n == 1 else n for n in x.shape]),
        lambda: t.identity(x),
    )()
