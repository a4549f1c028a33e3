import math

import numpy as np


def split(x, splits, axis=0):
    return np.split(x, splits if isinstance(splits, int) else np.cumsum(splits)[:-1], axis)


def slice_(x, starts, sizes, strides=None):
    steps = strides or [1] * x.ndim
    return x[tuple(slice(a, a + n, step) for a, n, step in zip(starts, sizes, steps, strict=True))]


def pad(x, before, after, mode="constant", value=0):
    if x.ndim == 0:
        return x
    widths = list(zip(before, after, strict=True))
    if mode == "constant":
        return np.pad(x, widths, constant_values=x.dtype.type(value))
    return np.pad(x, widths, "edge" if mode == "edge" else "reflect")


def _places(indices, size):
    indices = indices.astype(np.int64)
    return np.clip(indices, -size, size - 1) % size


def _coordinates(x, indices):
    return tuple(_places(indices[..., axis], x.shape[axis]) for axis in range(indices.shape[-1]))


def scatter_elements(x, indices, updates, axis=0):
    result = x.copy()
    for at, place in np.ndenumerate(_places(indices, x.shape[axis])):
        result[(*at[:axis], place, *at[axis + 1 :])] = updates[at]
    return result


def scatter_nd(x, indices, updates):
    result = x.copy()
    for at in np.ndindex(indices.shape[:-1]):
        result[_coordinates(x, indices[at])] = updates[at]
    return result


def range_(start, limit, delta):
    count = math.ceil((limit.item() - start.item()) / delta.item())
    return (start.item() + delta.item() * np.arange(count)).astype(start.dtype)


def with_sizes_as_lists(function):
    def call(x, *sizes, **options):
        options = {key: np.asarray(value).tolist() for key, value in options.items()}
        return function(x, *(each.tolist() for each in sizes), **options)

    return call


OPERATORS = {
    "identity": lambda x: x,
    "reshape": np.reshape,
    "expand": np.broadcast_to,
    "transpose": lambda x, permutation=None: x.transpose(permutation),
    "concat": np.concatenate,
    "split": split,
    "slice": slice_,
    "pad": pad,
    "reverse": lambda x, axes=None: np.flip(x, axes),
    "tile": np.tile,
    "triangular": lambda x, upper=True, diagonal=0: (np.triu if upper else np.tril)(x, diagonal),
    "gather": lambda x, indices, axis=0: np.take(x, _places(indices, x.shape[axis]), axis),
    "gatherElements": lambda x, indices, axis=0: np.take_along_axis(
        x, _places(indices, x.shape[axis]), axis
    ),
    "gatherND": lambda x, indices: x[_coordinates(x, indices)],
    "scatterElements": scatter_elements,
    "scatterND": scatter_nd,
    "shape": lambda x: np.array(x.shape, np.uint32),
    "range": range_,
    "squeeze": lambda x, axes=None: x.squeeze(None if axes is None else tuple(axes)),
    "unsqueeze": np.expand_dims,
    "reshapeTo2d": lambda x, axis=1: x.reshape(
        math.prod(x.shape[:axis]), math.prod(x.shape[axis:])
    ),
}
