"""Reductions, softmax and the matrix product."""

import math
from typing import Literal

from .._importing import formulas
from .._importing.tensor import Tensor
from ._kinds import Ints, kind
from ._scope import Scope, require_broadcast

_REDUCTIONS = {
    "ReduceL1": "l1",
    "ReduceL2": "l2",
    "ReduceMax": "max",
    "ReduceMean": "mean",
    "ReduceMin": "min",
    "ReduceProd": "product",
    "ReduceSum": "sum",
}


def _register_reduction(name: str) -> None:
    @kind(name, fixed_second_input="axes")
    def reduce(scope: Scope, src: Tensor, *, axes: Ints = (), keep_dims: bool = False) -> Tensor:
        return src.reduce(_REDUCTIONS[name], axes, keep_dims) if axes else src


for _name in _REDUCTIONS:
    _register_reduction(_name)


@kind("SoftMax")
def softmax(
    scope: Scope, src: Tensor, *, axis: int = 1, mode: Literal["none", "inf_as_zero"] = "none"
) -> list[Tensor]:
    dst = src.apply("softmax", src.axis(axis))
    if mode == "inf_as_zero":
        dst = src.reduce("max", [axis]).equals(-math.inf).choose(0, dst)
    return [dst, src.reduce("log_sum_exp", [axis])]


@kind("LogSoftmax")
def log_softmax(scope: Scope, src: Tensor, *, axis: int = -1) -> Tensor:
    return formulas.log_softmax(src, axis)


@kind("MatMul")
def matmul(
    scope: Scope,
    src: Tensor,
    weights: Tensor,
    bias: Tensor | None = None,
    *,
    transpose_a: bool = False,
    transpose_b: bool = False,
) -> Tensor:
    product = formulas.matrix_product(src, weights, transpose_a, transpose_b)
    if bias is None:
        return product
    bias = bias.reshape([]) if bias.size == 1 else bias
    require_broadcast(bias, product)
    return product + bias
