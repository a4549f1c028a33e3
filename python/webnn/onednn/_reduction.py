"""Reductions, softmax and the matrix product."""

import math
from collections.abc import Callable
from typing import Literal

from .._operand import MLOperand
from ._kinds import Ints, kind
from ._scope import Scope, axis_of, require, require_broadcast

_REDUCTIONS: dict[str, Callable[..., MLOperand]] = {
    "ReduceL1": Scope.reduce_l1,
    "ReduceL2": Scope.reduce_l2,
    "ReduceMax": Scope.reduce_max,
    "ReduceMean": Scope.reduce_mean,
    "ReduceMin": Scope.reduce_min,
    "ReduceProd": Scope.reduce_product,
    "ReduceSum": Scope.reduce_sum,
}


def _register_reduction(name: str) -> None:
    @kind(name, fixed_second_input="axes")
    def reduce(b: Scope, src: MLOperand, *, axes: Ints = (), keep_dims: bool = False) -> MLOperand:
        if not axes:
            return b.identity(src)
        axes = [axis_of(src, axis) for axis in axes]
        return _REDUCTIONS[name](b, src, axes=axes, keep_dimensions=keep_dims)


for _name in _REDUCTIONS:
    _register_reduction(_name)


@kind("SoftMax")
def softmax(
    b: Scope, src: MLOperand, *, axis: int = 1, mode: Literal["none", "inf_as_zero"] = "none"
) -> list[MLOperand]:
    axis = axis_of(src, axis)
    dst = b.softmax(src, axis)
    if mode == "inf_as_zero":
        greatest = b.reduce_max(src, axes=[axis], keep_dimensions=True)
        dst = b.where(b.equal(greatest, b.scalar(-math.inf)), b.scalar(0), dst)
    return [dst, b.reduce_log_sum_exp(src, axes=[axis], keep_dimensions=True)]


@kind("LogSoftmax")
def log_softmax(b: Scope, src: MLOperand, *, axis: int = -1) -> MLOperand:
    axes = [axis_of(src, axis)]
    # Large inputs would otherwise round the result to their own last place.
    shifted = b.sub(src, b.reduce_max(src, axes=axes, keep_dimensions=True))
    return b.sub(shifted, b.reduce_log_sum_exp(shifted, axes=axes, keep_dimensions=True))


@kind("MatMul")
def matmul(
    b: Scope,
    src: MLOperand,
    weights: MLOperand,
    bias: MLOperand | None = None,
    *,
    transpose_a: bool = False,
    transpose_b: bool = False,
) -> MLOperand:
    def matrix(x: MLOperand, transposed: bool, vector_shape: list[int]) -> MLOperand:
        rank = len(x.shape)
        if rank == 1:
            return b.reshape(x, vector_shape)
        return b.permuted(x, [*range(rank - 2), rank - 1, rank - 2]) if transposed else x

    require(bool(src.shape and weights.shape), "src and weights must not be scalars")
    product = b.matmul(
        matrix(src, transpose_a, [1, *src.shape]), matrix(weights, transpose_b, [*weights.shape, 1])
    )
    *batch, rows, columns = product.shape
    kept = [size for size, x in ((rows, src), (columns, weights)) if len(x.shape) > 1]
    product = b.reshaped(product, batch + kept)
    if bias is None:
        return product
    bias = b.reshaped(bias, []) if math.prod(bias.shape) == 1 else bias
    require_broadcast(bias, product)
    return b.add(product, bias)
