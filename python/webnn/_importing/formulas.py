"""Common operators that WebNN lacks, from those it has. Each computes in its input's type."""

import math
from typing import TYPE_CHECKING

from .data_types import UnsupportedError
from .dimensions import broadcast, is_always_less, is_fixed, product

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .tensor import Tensor

_MOST_INTEGER_PRODUCTS = 1 << 24


def matrix_product(
    a: Tensor, b: Tensor, transpose_a: bool = False, transpose_b: bool = False
) -> Tensor:
    """As NumPy's: either side may be a vector, or hold integers."""
    if not a.rank or not b.rank:
        raise TypeError("a matrix product takes no scalars")
    left = a.unsqueeze(0) if a.rank == 1 else a.swap_axes(-2, -1) if transpose_a else a
    right = b.unsqueeze(1) if b.rank == 1 else b.swap_axes(-2, -1) if transpose_b else b
    if a.dtype.kind in "iu":
        depth = left.shape[-1]
        if depth != right.shape[-2] and is_fixed([depth, right.shape[-2]]):
            raise TypeError(f"{list(left.shape)} cannot be multiplied by {list(right.shape)}")
        batch = broadcast(left.shape[:-2], right.shape[:-2])
        terms = product([*batch, *left.shape[-2:], right.shape[-1]])
        if is_always_less(_MOST_INTEGER_PRODUCTS, terms):
            raise UnsupportedError("WebNN's matmul does not take integers")
        columns_of = right.reshape([*right.shape[:-2], 1, depth, right.shape[-1]])
        result = (left.unsqueeze(-1) * columns_of).reduce("sum", [-2], keep=False)
    else:
        result = left @ right
    *batches, rows, columns = result.shape
    return result.reshape(batches + [rows] * (a.rank > 1) + [columns] * (b.rank > 1))


def moments(x: Tensor, axes: Sequence[int], keep: bool = True) -> tuple[Tensor, Tensor]:
    """The mean and the variance."""
    mean = x.reduce("mean", axes)
    variance = (x - mean).binary("pow", 2).reduce("mean", axes, keep)
    return mean.reshape(variance.shape), variance


def rms_normalized(x: Tensor, axes: Iterable[int], epsilon: float) -> Tensor:
    return x / (x.binary("pow", 2).reduce("mean", axes) + epsilon).apply("sqrt")


def log_softmax(x: Tensor, axis: int) -> Tensor:
    # Large inputs would otherwise round the result to their own last place.
    shifted = x - x.reduce("max", [axis])
    return shifted - shifted.apply("exp").reduce("log_sum", [axis])


def gelu_by_tanh(x: Tensor) -> Tensor:
    # (1 + tanh(u)) / 2 is sigmoid(2u), which does not cancel for negative u.
    gain = 2 * math.sqrt(2 / math.pi)
    return x * (x * (x * x * (0.044715 * gain) + gain)).apply("sigmoid")
