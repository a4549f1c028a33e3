"""Sampling at coordinates that are data."""

from __future__ import annotations

import itertools
import math

from ..._importing.tensor import Tensor
from .._registry import Node, converts, require


def _reflected(position: Tensor, low: float, high: float) -> Tensor:
    if low == high:
        return position * 0
    periods = (position - low) / (2 * (high - low))
    return abs(periods - periods.apply("round_even")) * (2 * (high - low)) + low


def _taps(
    coordinate: Tensor, length: int, is_nearest: bool, padding: str, align_corners: int
) -> list[tuple[Tensor, Tensor]]:
    """The indices that a coordinate from -1 to 1 reads along an axis, and their weights."""
    low, high = (0.0, length - 1.0) if align_corners else (-0.5, length - 0.5)
    position = (coordinate + 1) * ((high - low) / 2) + low
    if padding == "reflection":
        position = _reflected(position, low, high)
    if padding != "zeros":
        position = position.clamp(0, length - 1)
    if is_nearest:
        weighted = [(position.apply("round_even"), position.like(1))]
    else:
        below = position.apply("floor")
        weighted = [(below, below + 1 - position), (below + 1, position - below)]
    taps = []
    for place, weight in weighted:
        inside = place.clamp(0, length - 1)
        taps.append((inside.cast("int32"), inside.equals(place).choose(weight, 0)))
    return taps


@converts("GridSample")
def grid_sample(
    node: Node,
    x: Tensor,
    grid: Tensor,
    *,
    mode: str = "linear",
    padding_mode: str = "zeros",
    align_corners: int = 0,
) -> Tensor:
    require("cubic" not in mode, "cubic sampling is not supported")
    require(x.is_float, "the sampling of integers is not supported")
    batch, channels, *lengths = x.shape
    flat = x.widened().reshape([batch, channels, -1])
    # The grid has the last axis first.
    coordinates = grid.widened().reshape([batch, 1, -1, len(lengths)]).split(3, [1] * len(lengths))
    axes = [
        _taps(each.reshape([batch, 1, -1]), length, mode == "nearest", padding_mode, align_corners)
        for each, length in zip(reversed(coordinates), lengths, strict=True)
    ]
    terms = []
    for corner in itertools.product(*axes):
        place, weight = corner[-1]
        for axis, (index, factor) in enumerate(corner[:-1]):
            place, weight = place + index * math.prod(lengths[axis + 1 :]), weight * factor
        places = place.expand([batch, channels, place.shape[2]])
        terms.append(flat.apply("gather_elements", places, axis=2) * weight)
    return sum(terms[1:], terms[0]).cast(x.dtype).reshape([batch, channels, *grid.shape[1:-1]])
