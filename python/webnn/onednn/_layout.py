"""Kinds that move or relabel elements."""

from .._importing.dimensions import all_fixed
from .._importing.tensor import Tensor, concat
from ._kinds import Ints, kind
from ._scope import Scope


@kind("End", keeps_types=True)
def end(scope: Scope, src: Tensor) -> list[Tensor]:
    return []


# Strides do not change values, and every result is converted to its declared type.
@kind("Reorder", keeps_types=True)
@kind("TypeCast", keeps_types=True)
def copy(scope: Scope, src: Tensor) -> Tensor:
    return src


@kind("Concat", keeps_types=True)
def concatenate(scope: Scope, src: Tensor, *others: Tensor, axis: int) -> Tensor:
    return concat([src, *others], axis)


@kind("GenIndex", keeps_types=True)
def gen_index(scope: Scope, src: Tensor, *, axis: int) -> Tensor:
    axis = src.axis(axis)
    return scope.emitter.positions(src.shape[axis]).along(axis, src.rank).expand(src.shape)


@kind("StaticReshape", keeps_types=True)
def static_reshape(scope: Scope, src: Tensor, *, shape: Ints, special_zero: bool) -> Tensor:
    sizes = list(shape)
    if special_zero:
        sizes[: src.rank] = [
            new or old for new, old in zip(sizes, all_fixed(src.shape), strict=False)
        ]
    return src.reshape(sizes)


@kind("StaticTranspose", keeps_types=True)
def static_transpose(scope: Scope, src: Tensor, *, order: Ints) -> Tensor:
    return src.transpose(*map(src.axis, order or range(src.rank)[::-1]))
