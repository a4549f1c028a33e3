"""Interpolate, one axis at a time."""

import math
from typing import Literal

import numpy as np

from .._operand import MLOperand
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


def _nearest(b: Scope, x: MLOperand, axis: int, size: int, align_corners: bool) -> MLOperand:
    """Ties go up, where resample2d's go down. Whole numbers find them exactly."""
    length = x.shape[axis]
    if align_corners:
        steps = max(size - 1, 1)
        numerators, divisor = b.counting(size, 2 * (length - 1), steps), 2 * steps
    else:
        numerators, divisor = b.counting(size, 2 * length, length), 2 * size
    return b.gather(x, b.div(numerators, b.scalar(divisor, "int64")), axis=axis)


def _linear(b: Scope, x: MLOperand, axis: int, size: int, align_corners: bool) -> MLOperand:
    before, length, after = x.shape[:axis], x.shape[axis], x.shape[axis + 1 :]
    if not align_corners:
        planes = b.reshape(x, [1, math.prod(before), length, math.prod(after)])
        resized = b.resample2d(planes, mode="linear", sizes=[size, planes.shape[3]])
        return b.reshape(resized, [*before, size, *after])
    numerators, steps = b.counting(size, length - 1), b.scalar(max(size - 1, 1), "int64")
    below = b.div(numerators, steps)
    above = b.clamp(b.add(below, b.scalar(1, "int64")), max_value=length - 1)
    fraction = b.div(b.floats(b.sub(numerators, b.mul(below, steps))), b.floats(steps))
    low, high = (b.gather(x, indices, axis=axis) for indices in (below, above))
    return b.add(low, b.mul(b.sub(high, low), b.along(fraction, axis, low)))


@kind("Interpolate", fixed_second_input="sizes")
def interpolate(
    b: Scope,
    src: MLOperand,
    *,
    mode: Literal["nearest", "linear", "bilinear", "trilinear"],
    coordinate_transformation_mode: Literal["half_pixel", "align_corners"] = "half_pixel",
    sizes: Ints = (),
    scales: Floats = (),
    data_format: DataFormat = "NXC",
) -> MLOperand:
    rank = spatial_rank(src)
    first = 2 if data_format == "NCX" else 1
    require(len(sizes or scales) == rank, f"sizes or scales must hold {rank} values")
    sizes = sizes or list(map(_scaled, src.shape[first:], scales))
    resize = _nearest if mode == "nearest" else _linear
    for axis, size in enumerate(sizes, first):
        src = resize(b, src, axis, size, coordinate_transformation_mode == "align_corners")
    return src
