"""Common operators that WebNN lacks, from those it has. Each computes in its input's type."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from .data_types import UnsupportedError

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
        if left.shape[-1] != right.shape[-2]:
            raise TypeError(f"{list(left.shape)} cannot be multiplied by {list(right.shape)}")
        batch = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])
        if math.prod([*batch, *left.shape[-2:], right.shape[-1]]) > _MOST_INTEGER_PRODUCTS:
            raise UnsupportedError("WebNN's matmul does not take integers")
        product = (left.unsqueeze(-1) * right.unsqueeze(-3)).reduce("sum", [-2], keep=False)
    else:
        product = left @ right
    *batches, rows, columns = product.shape
    return product.reshape(batches + [rows] * (a.rank > 1) + [columns] * (b.rank > 1))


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
