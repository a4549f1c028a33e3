"""The result of an If whose condition differs from size to size."""

from typing import TYPE_CHECKING

from .._importing.dimensions import OpenDimensionError, choose, equal, greatest, is_at_most_one
from .._importing.spans import Span
from .._importing.tensor import Tensor
from ._registry import Unavailable

if TYPE_CHECKING:
    from ._registry import Value


def either(
    condition: Tensor, if_true: Value | Unavailable, if_false: Value | Unavailable
) -> Tensor | Unavailable:
    for value in (if_true, if_false):
        if isinstance(value, Unavailable):
            return value
    if isinstance(if_true, Tensor) and isinstance(if_false, Tensor):
        if if_true.rank == if_false.rank:
            return _of_equal_rank(condition.reshape([]), if_true, if_false)
        # PyTorch squeezes an axis if it is 1. A slice of one element is, or else the call fails.
        (flag,) = condition.sizes("condition")
        is_squeeze = any(is_at_most_one(size) and equal(size, 1) == flag for size in if_false.shape)
        if is_squeeze and if_true.rank == if_false.rank - 1:
            return if_true
    need = "its branches give different ranks, so its condition must be known at import"
    raise OpenDimensionError(condition.follows, need)


def _of_equal_rank(condition: Tensor, if_true: Tensor, if_false: Tensor) -> Tensor:
    """Both are padded to one shape, and the choice is cut back to its own."""
    spans = {}
    for axis, (a, b) in enumerate(zip(if_true.shape, if_false.shape, strict=True)):
        if a != b:
            if_true, if_false = (each.pad_end(axis, greatest(a, b)) for each in (if_true, if_false))
            spans[axis] = Span(0, choose(condition.sizes("condition")[0], a, b))
    return condition.choose(if_true, if_false).select(spans)
