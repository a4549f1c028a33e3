"""Operators that move elements by indices."""

import math
from collections.abc import Sequence

import numpy as np

from ..._importing.data_types import value_range
from ..._importing.dimensions import Dim, Size, fixed, is_always_less, least, product
from ..._importing.spans import Span
from ..._importing.tensor import Tensor, concat
from .._registry import Node, Outputs, converts, require, require_choice

# These are converted only where the input that decides their shape, given here, is known.
DATA_DEPENDENT = {"NonZero": 0, "Compress": 1}
_MOST_TOP_K_STEPS = 512
_MOST_SCATTER_PAIRS = 1 << 24


@converts("Gather")
def gather(node: Node, x: Tensor, indices: Tensor, *, axis: int = 0) -> Tensor:
    return x.gather(indices, axis)


def look_up(table: Tensor, rows: Tensor) -> Tensor:
    """By tokens or positions, which do not count from the end."""
    rows.require_indices(table.shape[0], from_end=False)
    return table.gather(rows)


def _cropped_to(x: Tensor, indices: Tensor, axis: int) -> Tensor:
    """ONNX lets indices be smaller than the data along the other axes, and WebNN does not."""
    return x.select(
        {each: Span(0, size) for each, size in enumerate(indices.shape) if each != axis}
    )


@converts("GatherElements")
def gather_elements(node: Node, x: Tensor, indices: Tensor, *, axis: int = 0) -> Tensor:
    axis = x.axis(axis)
    indices.require_indices(x.shape[axis])
    return _cropped_to(x, indices, axis).apply("gather_elements", indices, axis=axis)


def _coordinate(node: Node, like: Tensor, axis: int) -> Tensor:
    """Each element's own position along an axis."""
    return node.positions(like.shape[axis], like.dtype).along(axis, like.rank).expand(like.shape)


def _require_points(points: Tensor, sizes: Sequence[Size]) -> None:
    """The last axis holds coordinates, along the leading axes among `sizes`."""
    if fixed(points.shape[-1]) > len(sizes):
        raise TypeError(f"{points.shape[-1]} coordinates are too many for {len(sizes)} axes")
    for axis in range(points.shape[-1]) if points.is_known else ():
        points.like(points.array()[..., axis]).require_indices(sizes[axis])


@converts("GatherND")
def gather_nd(node: Node, x: Tensor, indices: Tensor, *, batch_dims: int = 0) -> Tensor:
    _require_points(indices, x.shape[batch_dims:])
    column = indices.part(-1, 0, 1) if batch_dims else indices
    batch = [_coordinate(node, column, axis) for axis in range(batch_dims)]
    return x.apply("gather_nd", concat([*batch, indices], -1))


def _scatter_reduced(
    node: Node, x: Tensor, coordinates: Tensor, updates: Tensor, reduction: str
) -> Tensor:
    """WebNN's scatters only replace, so the updates to each place are first combined."""
    sizes = x.shape[: coordinates.shape[-1]]
    points = coordinates.reshape([-1, len(sizes)])
    points = (points < 0).choose(points + sizes, points)
    # Clamped as WebNN's scatters do, where a flat place would spill into the next row.
    points = points.clamp(0, None).binary("min", [size - 1 for size in sizes]).cast("int32")
    strides = [product(sizes[axis + 1 :]) for axis in range(len(sizes))]
    places = (points * strides).reduce("sum", [1])
    count = places.size
    require(count * updates.size <= _MOST_SCATTER_PAIRS, f"too many updates to {reduction}")
    is_same = places.equals(places.reshape([1, count])).unsqueeze(2)
    rows = x.reshape([product(sizes), -1])
    lowest, highest = value_range(x.dtype)
    kind, neutral = {
        "add": ("sum", 0),
        "mean": ("sum", 0),
        "mul": ("product", 1),
        "max": ("max", lowest),
        "min": ("min", highest),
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
    require_choice("reduction", reduction, "none", "add", "mul", "max", "min", "mean")
    if updates.is_empty:
        return x
    _require_points(indices, x.shape)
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
    if updates.is_empty:
        return x
    indices.require_indices(x.shape[axis])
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
    require_choice("mode", mode, "linear", "circular")
    axis = cache.axis(axis)
    places = node.positions(update.shape[axis], "int64").along(axis, cache.rank)
    if starts:
        places = places + starts.cast("int64").along(0, cache.rank)
    if mode == "circular":
        places = places - places / cache.shape[axis] * cache.shape[axis]
    places.require_indices(cache.shape[axis], from_end=False)
    return cache.apply("scatter_elements", places.expand(update.shape), update, axis=axis)


@converts("ReverseSequence")
def reverse_sequence(
    node: Node, x: Tensor, lengths: Tensor, *, batch_axis: int = 1, time_axis: int = 0
) -> Tensor:
    steps = x.shape[time_axis]
    known = lengths.integers("sequence_lens") if lengths.is_known else []
    if any(each < 0 or is_always_less(steps, each) for each in known):
        raise TypeError(f"each length must be from 0 to {steps}; found {lengths.array()}")
    times = node.positions(steps).along(time_axis, x.rank)
    ends = lengths.cast("int32").along(batch_axis, x.rank)
    sources = (times < ends).choose(ends - 1 - times, times)
    return gather_elements(node, x, sources.expand(x.shape), axis=time_axis)


def _best_in_turn(
    node: Node, keys: Tensor, precedence: Tensor, axis: int, steps: int, largest: int
) -> Tensor:
    """The places of the best keys, found one at a time."""
    positions = node.positions(keys.shape[axis]).along(axis, keys.rank)
    worst = value_range(keys.dtype)[0 if largest else 1]
    is_free, found = node.constant(True), []
    for _ in range(steps):
        best = is_free.choose(keys, worst).reduce("max" if largest else "min", [axis])
        candidates = (is_free & keys.equals(best)).choose(precedence, 0)
        found.append(candidates.apply("arg_max", axis, keep_dimensions=True))
        is_free = is_free & ~positions.equals(found[-1])
    return concat(found, axis)


def _sorted_by_pairs(
    node: Node, keys: Tensor, precedence: Tensor, axis: int, largest: int
) -> Tensor:
    """The places of all keys, best first. Each goes behind as many as beat it."""
    positions = node.positions(keys.shape[axis]).along(axis, keys.rank)

    def paired(values: Tensor) -> tuple[Tensor, Tensor]:
        return values.unsqueeze(axis), values.unsqueeze(axis + 1)

    rival, own = paired(positions)
    is_beaten = rival < own
    for values, is_descending in ((precedence.expand(keys.shape), 1), (keys, largest)):
        rival, own = paired(values)
        is_beaten = rival.equals(own).choose(
            is_beaten, rival > own if is_descending else rival < own
        )
    ranks = is_beaten.cast("int32").reduce("sum", [axis + 1], keep=False)
    places = positions.expand(keys.shape)
    return places.apply("scatter_elements", ranks, places, axis=axis)


@converts("TopK", known=["k_input"])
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
    (count,) = k_input.sizes("k") if k_input else [k]
    most = count.bounds[1] if isinstance(count, Dim) else count
    is_few = most <= _MOST_TOP_K_STEPS
    require(is_few or isinstance(count, Dim), f"k must be at most {_MOST_TOP_K_STEPS}")
    axis = x.axis(axis)
    if most < 0 or is_always_less(x.shape[axis], count):
        raise TypeError(f"k must be from 0 to {x.shape[axis]}; found {count}")
    if not most:
        return x.part(axis, 0, 0), x.part(axis, 0, 0).cast("int64")
    keys, precedence = x.widened(), node.constant(1, "uint8")
    if x.is_float:
        # NaN ranks above infinity: the two tie as keys, and precedence tells them apart.
        is_nan = keys.apply("is_nan")
        keys = is_nan.choose(math.inf, keys)
        precedence = (is_nan if largest else ~is_nan).cast("uint8") + 1
    if is_few:
        indices = _best_in_turn(node, keys, precedence, axis, most, largest)
        # Written so, a call fails if the axis is shorter than k.
        indices = indices.part(axis, 0, least(most, x.shape[axis]))
    else:
        indices = _sorted_by_pairs(node, keys, precedence, axis, largest)
    indices = indices.part(axis, 0, count)
    return gather_elements(node, x, indices, axis=axis), indices.cast("int64")


@converts("NonZero")
def non_zero(node: Node, x: Tensor) -> Tensor:
    require(not x.is_data, "the shape of its result depends on data")
    # PyTorch writes some ranges and repeats as the places of so many ones.
    width = x.leading_trues if x.fill is None else least(abs(x.fill), 1) * x.shape[-1]
    if width is None:
        return node.constant(np.argwhere(x.array()).T, "int64")
    ones = node.filled([*x.shape[:-1], width], 1, "int64")
    rows = [_coordinate(node, ones, axis).reshape([1, ones.size]) for axis in range(x.rank)]
    return node.filled([x.rank, 0], 0, "int64") if ones.is_empty else concat(rows, 0)


@converts("Compress")
def compress(node: Node, x: Tensor, condition: Tensor, *, axis: int | None = None) -> Tensor:
    require(not condition.is_data, "the shape of its result depends on data")
    kept = np.flatnonzero(condition.array())
    return x.reshape([-1]).gather(kept) if axis is None else x.gather(kept, axis)
