"""Kinds that move or relabel elements."""

import math

from .._operand import MLOperand
from ._kinds import Ints, kind
from ._scope import Scope, axis_of, require


@kind("End", keeps_types=True)
def end(b: Scope, src: MLOperand) -> list[MLOperand]:
    return []


# Strides do not change values, and every result is converted to its declared type.
@kind("Reorder", keeps_types=True)
@kind("TypeCast", keeps_types=True)
def copy(b: Scope, src: MLOperand) -> MLOperand:
    return b.identity(src)


@kind("Concat", keeps_types=True)
def concat(b: Scope, src: MLOperand, *others: MLOperand, axis: int) -> MLOperand:
    return b.concat([src, *others], axis_of(src, axis))


@kind("GenIndex", keeps_types=True)
def gen_index(b: Scope, src: MLOperand, *, axis: int) -> MLOperand:
    axis = axis_of(src, axis)
    return b.expand(b.along(b.cast(b.counting(src.shape[axis]), "int32"), axis, src), src.shape)


@kind("StaticReshape", keeps_types=True)
def static_reshape(b: Scope, src: MLOperand, *, shape: Ints, special_zero: bool) -> MLOperand:
    sizes = list(shape)
    if special_zero:
        sizes[: len(src.shape)] = [new or old for new, old in zip(sizes, src.shape, strict=False)]
    require(
        sizes.count(-1) <= 1 and all(size > 0 or size == -1 for size in sizes),
        "shape must hold positive sizes, and -1 at most once",
    )
    if -1 in sizes:
        rest = math.prod(src.shape)
        for size in sizes:
            rest //= abs(size)
        sizes[sizes.index(-1)] = max(rest, 1)
    return b.reshape(src, sizes)


@kind("StaticTranspose", keeps_types=True)
def static_transpose(b: Scope, src: MLOperand, *, order: Ints) -> MLOperand:
    return b.transpose(src, permutation=[axis_of(src, axis) for axis in order] or None)
