"""Operators that move elements by indices."""

from __future__ import annotations

import math

import numpy as np

from ..._importing.data_types import value_range
from ..._importing.tensor import Tensor, concat
from .._registry import Node, Outputs, converts, require

# These are converted only where the input that decides their shape is known.
DATA_DEPENDENT = ("NonZero", "Compress")
_MOST_TOP_K_STEPS = 512
_MOST_SCATTER_PAIRS = 1 << 24


@converts("Gather")
def gather(node: Node, x: Tensor, indices: Tensor, *, axis: int = 0) -> Tensor:
    return x.gather(indices, axis)


def _cropped_to(x: Tensor, indices: Tensor, axis: int) -> Tensor:
    """ONNX lets indices be smaller than the data along the other axes, and WebNN does not."""
    return x.select({each: range(size) for each, size in enumerate(indices.shape) if each != axis})


@converts("GatherElements")
def gather_elements(node: Node, x: Tensor, indices: Tensor, *, axis: int = 0) -> Tensor:
    axis = x.axis(axis)
    return _cropped_to(x, indices, axis).apply("gather_elements", indices, axis=axis)


def _coordinate(node: Node, like: Tensor, axis: int) -> Tensor:
    """Each element's own position along an axis."""
    return node.positions(like.shape[axis], like.dtype).along(axis, like.rank).expand(like.shape)


@converts("GatherND")
def gather_nd(node: Node, x: Tensor, indices: Tensor, *, batch_dims: int = 0) -> Tensor:
    column = indices.part(-1, 0, 1) if batch_dims else indices
    batch = [_coordinate(node, column, axis) for axis in range(batch_dims)]
    return x.apply("gather_nd", concat([*batch, indices], -1))


def _scatter_reduced(
    node: Node, x: Tensor, coordinates: Tensor, updates: Tensor, reduction: str
) -> Tensor:
    """WebNN's scatters only replace, so the updates to each place are first combined."""
    sizes = x.shape[: coordinates.shape[-1]]
    points = coordinates.reshape([-1, len(sizes)]).cast("int32")
    points = (points < 0).choose(points + sizes, points)
    strides = [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]
    places = (points * strides).reduce("sum", [1])
    count = places.size
    require(count * updates.size <= _MOST_SCATTER_PAIRS, f"too many updates to {reduction}")
    is_same = places.equals(places.reshape([1, count])).unsqueeze(2)
    rows = x.reshape([math.prod(sizes), -1])
    least, greatest = value_range(x.dtype)
    kind, neutral = {
        "add": ("sum", 0),
        "mean": ("sum", 0),
        "mul": ("product", 1),
        "max": ("max", least),
        "min": ("min", greatest),
    }[reduction]
    candidates = is_same.choose(updates.reshape([1, count, -1]), neutral)
    combined = concat([rows.gather(places), candidates], 1).reduce(kind, [1], keep=False)
    if reduction == "mean":
        require(x.is_float, "the mean of integers is not supported")
        combined = combined / (is_same.cast(x.dtype).reduce("sum", [1], keep=False) + 1)
    return rows.apply("scatter_nd", places, combined).reshape(x.shape)


@converts("ScatterND")
def scatter_nd(
    node: Node, x: Tensor, indices: Tensor, updates: Tensor, *, reduction: str = "none"
) -> Tensor:
    if updates.size == 0:
        return x
    if reduction != "none":
        return _scatter_reduced(node, x, indices, updates, reduction)
    return x.apply("scatter_nd", indices, updates)


@converts("Scatter", "ScatterElements")
def scatter_elements(
    node: Node,
    x: Tensor,
    indices: Tensor,
    updates: Tensor,
    *,
    axis: int = 0,
    reduction: str = "none",
) -> Tensor:
    axis = x.axis(axis)
    if updates.size == 0:
        return x
    covers_others = all(x.shape[i] == indices.shape[i] for i in range(x.rank) if i != axis)
    if reduction == "none" and covers_others:
        return x.apply("scatter_elements", indices, updates, axis=axis)
    columns = [indices if i == axis else _coordinate(node, indices, i) for i in range(x.rank)]
    coordinates = concat([column.unsqueeze(-1) for column in columns], -1)
    return scatter_nd(node, x, coordinates, updates, reduction=reduction)


@converts("TensorScatter")
def tensor_scatter(
    node: Node,
    cache: Tensor,
    update: Tensor,
    starts: Tensor | None = None,
    *,
    axis: int = -2,
    mode: str = "linear",
) -> Tensor:
    axis = cache.axis(axis)
    places = node.positions(update.shape[axis]).along(axis, cache.rank)
    if starts:
        places = places + starts.cast("int32").along(0, cache.rank)
    if mode == "circular":
        places = places - places / cache.shape[axis] * cache.shape[axis]
    return cache.apply("scatter_elements", places.expand(update.shape), update, axis=axis)


@converts("ReverseSequence")
def reverse_sequence(
    node: Node, x: Tensor, lengths: Tensor, *, batch_axis: int = 1, time_axis: int = 0
) -> Tensor:
    times = node.positions(x.shape[time_axis]).along(time_axis, x.rank)
    ends = lengths.cast("int32").along(batch_axis, x.rank)
    sources = (times < ends).choose(ends - 1 - times, times)
    return gather_elements(node, x, sources.expand(x.shape), axis=time_axis)


@converts("TopK")
def top_k(
    node: Node,
    x: Tensor,
    k_input: Tensor | None = None,
    *,
    k: int = 0,
    axis: int = -1,
    largest: int = 1,
    sorted: int = 1,
) -> Outputs:
    count, axis = k_input.item("k") if k_input else k, x.axis(axis)
    require(0 < count <= _MOST_TOP_K_STEPS, f"k must be from 1 to {_MOST_TOP_K_STEPS}")
    positions = node.positions(x.shape[axis]).along(axis, x.rank)
    worst = value_range(x.dtype)[0 if largest else 1]
    is_free = node.constant(True)
    found = []
    for _ in range(count):
        best = is_free.choose(x, worst).reduce("max" if largest else "min", [axis])
        is_best = is_free & ~(x < best if largest else x > best)
        found.append(is_best.apply("arg_max", axis, keep_dimensions=True))
        is_free = is_free & ~positions.equals(found[-1])
    indices = concat(found, axis)
    return gather_elements(node, x, indices, axis=axis), indices.cast("int64")


@converts("NonZero")
def non_zero(node: Node, x: Tensor) -> Tensor:
    require(x.is_known, "the shape of its result depends on data")
    return node.constant(np.argwhere(x.array()).T, "int64")


@converts("Compress")
def compress(node: Node, x: Tensor, condition: Tensor, *, axis: int | None = None) -> Tensor:
    require(condition.is_known, "the shape of its result depends on data")
    kept = np.flatnonzero(condition.array())
    return x.reshape([-1]).gather(kept) if axis is None else x.gather(kept, axis)
