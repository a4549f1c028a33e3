"""Grids of coordinates, and sampling at them."""

import itertools
from typing import NamedTuple

import numpy as np

from ..._importing.dimensions import Dim, Size, greatest, is_fixed, product
from ..._importing.tensor import Tensor
from .._registry import Node, converts, require, require_choice


def _reflected(position: Tensor, low: float, width: Size) -> Tensor:
    if width == 0:
        return position * 0
    # A width of 0 in some calls gives 0 too.
    periods = (position - low) / (2 * greatest(width, 1))
    return abs(periods - periods.apply("round_even")) * (2 * width) + low


class _Tap(NamedTuple):
    place: Tensor
    weight: Tensor
    is_inside: Tensor

    def within(self, outer: _Tap, stride: Size) -> _Tap:
        """Joined with a tap along an outer axis, whose elements lie `stride` apart."""
        place = self.place + outer.place * stride
        return _Tap(place, self.weight * outer.weight, self.is_inside & outer.is_inside)


def _taps(
    coordinate: Tensor, length: Size, is_nearest: bool, padding: str, align_corners: int
) -> list[_Tap]:
    """What a coordinate from -1 to 1 reads along an axis."""
    low, width = (0.0, length - 1) if align_corners else (-0.5, length)
    position = (coordinate + 1) * (coordinate.like(width) / 2) + low
    if padding == "reflection":
        # A tie is settled before the reflection, which could turn it.
        position = _reflected(position.apply("round_even") if is_nearest else position, low, width)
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
        taps.append(_Tap(inside.cast("int32"), weight, inside.equals(place)))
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
    require_choice("mode", mode, "linear", "bilinear", "nearest")
    require_choice("padding_mode", padding_mode, "zeros", "border", "reflection")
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
        tap = corner[-1]
        for axis, outer in enumerate(corner[:-1]):
            tap = tap.within(outer, product(lengths[axis + 1 :]))
        places = tap.place.expand([batch, channels, tap.place.shape[2]])
        # Not a weight of zero, which an infinite pixel on the edge would turn into NaN.
        values = flat.apply("gather_elements", places, axis=2)
        terms.append(tap.is_inside.choose(values * tap.weight, 0))
    return sum(terms[1:], terms[0]).cast(x.dtype).reshape([batch, channels, *grid.shape[1:-1]])


def _centres(node: Node, length: Size, align_corners: int) -> Tensor:
    """Those of an axis's pixels, from -1 to 1."""
    if not isinstance(length, Dim):
        if not align_corners:
            return node.constant((2 * np.arange(length) + 1) / length - 1, "float32")
        # A lone pixel is at both ends. ONNX Runtime takes the far one.
        return node.constant(np.linspace(1, -1, length)[::-1], "float32")
    from_end = (node.constant(length - 1, "int32") - node.positions(length)).cast("float32") * 2
    return 1 - (from_end / greatest(length - 1, 1) if align_corners else (from_end + 1) / length)


@converts("AffineGrid", known=["size"])
def affine_grid(node: Node, theta: Tensor, size: Tensor, *, align_corners: int = 0) -> Tensor:
    batch, _, *lengths = size.sizes("size")
    rank = len(lengths)
    if theta.shape != (batch, rank, rank + 1) and is_fixed([batch, *theta.shape]):
        raise TypeError(f"theta must be {[batch, rank, rank + 1]}; found {list(theta.shape)}")
    # Its columns multiply the last axis first, and end with the offset.
    *columns, grid = (
        column.reshape([batch, *[1] * rank, rank])
        for column in theta.widened().split(2, [1] * (rank + 1))
    )
    for axis, (column, length) in enumerate(zip(reversed(columns), lengths, strict=True), 1):
        grid = grid + column * _centres(node, length, align_corners).along(axis, grid.rank)
    return grid.cast(theta.dtype)
