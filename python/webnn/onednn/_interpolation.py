"""Interpolate, one axis at a time."""

import math
from typing import Literal

import numpy as np

from .._importing.dimensions import all_fixed
from .._importing.tensor import Tensor
from ._kinds import DataFormat, Floats, Ints, kind
from ._scope import Scope, require
from ._windows import spatial_rank


def _scaled(length: int, scale: float) -> int:
    # oneDNN multiplies in float32, and then truncates.
    with np.errstate(over="ignore"):
        size = np.float32(length) * np.float32(scale)
    require(
        bool(1 <= size < math.inf), f"a scale of {scale} leaves no size for an axis of {length}"
    )
    return int(size)


def _nearest(x: Tensor, axis: int, size: int, align_corners: bool) -> Tensor:
    """Ties go up, where resample2d's go down. Whole numbers find them exactly."""
    length, places = x.shape[axis], x.emitter.positions(size, "int64")
    if align_corners:
        steps = max(size - 1, 1)
        return x.gather((places * (2 * (length - 1)) + steps) / (2 * steps), axis)
    return x.gather((places * (2 * length) + length) / (2 * size), axis)


def _linear(x: Tensor, axis: int, size: int, align_corners: bool) -> Tensor:
    before, length, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    if not align_corners:
        planes = x.reshape([1, math.prod(before), length, math.prod(after)])
        resized = planes.apply("resample2d", mode="linear", sizes=[size, planes.shape[3]])
        return resized.reshape([*before, size, *after])
    numerators, steps = x.emitter.positions(size, "int64") * (length - 1), max(size - 1, 1)
    below = numerators / steps
    fraction = (numerators - below * steps).cast("float32") / steps
    low, high = x.gather(below, axis), x.gather((below + 1).clamp(0, length - 1), axis)
    return low + (high - low) * fraction.along(axis, x.rank)


@kind("Interpolate", fixed_second_input="sizes")
def interpolate(
    scope: Scope,
    src: Tensor,
    *,
    mode: Literal["nearest", "linear", "bilinear", "trilinear"],
    coordinate_transformation_mode: Literal["half_pixel", "align_corners"] = "half_pixel",
    sizes: Ints = (),
    scales: Floats = (),
    data_format: DataFormat = "NXC",
) -> Tensor:
    rank = spatial_rank(src)
    first = 2 if data_format == "NCX" else 1
    require(len(sizes or scales) == rank, f"sizes or scales must hold {rank} values")
    sizes = sizes or list(map(_scaled, all_fixed(src.shape[first:][:rank]), scales, strict=True))
    require(min(sizes) > 0, f"sizes must be positive; found {list(sizes)}")
    resize = _nearest if mode == "nearest" else _linear
    for axis, size in enumerate(sizes, first):
        src = resize(src, axis, size, coordinate_transformation_mode == "align_corners")
    return src
