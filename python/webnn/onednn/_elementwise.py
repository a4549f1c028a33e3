"""Element-wise kinds."""

import operator
from collections.abc import Callable
from typing import Literal

from .._importing.formulas import gelu_by_tanh
from .._importing.tensor import Tensor
from ._kinds import DataFormat, kind
from ._scope import Scope, as_float32, channel_axis, per_position, require, require_broadcast

type AutoBroadcast = Literal["numpy", "none"]

# The kinds that are one builder method.
_UNARY = {
    "Abs": "abs",
    "Exp": "exp",
    "HardSwish": "hard_swish",
    "Log": "log",
    "Reciprocal": "reciprocal",
    "ReLU": "relu",
    "Round": "round_even",
    "Sigmoid": "sigmoid",
    "Sqrt": "sqrt",
    "Tanh": "tanh",
}
_BINARY: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "Add": operator.add,
    "Divide": operator.truediv,
    "GreaterEqual": operator.ge,
    "Maximum": lambda x, y: x.apply("max", y),
    "Minimum": lambda x, y: x.apply("min", y),
    "Multiply": operator.mul,
    "SquaredDifference": lambda x, y: _squared(x - y),
    "Subtract": operator.sub,
}


def _squared(x: Tensor) -> Tensor:
    return x * x


def _check_shapes(auto_broadcast: AutoBroadcast, *inputs: Tensor) -> None:
    require(
        auto_broadcast == "numpy" or len({x.shape for x in inputs}) == 1,
        f"auto_broadcast is none, but the shapes are {[list(x.shape) for x in inputs]}",
    )


def _register_binary(name: str) -> None:
    @kind(name)
    def binary(
        scope: Scope, src_0: Tensor, src_1: Tensor, *, auto_broadcast: AutoBroadcast = "numpy"
    ) -> Tensor:
        _check_shapes(auto_broadcast, src_0, src_1)
        return _BINARY[name](src_0, src_1)


def _register_unary(name: str) -> None:
    @kind(name)
    def unary(scope: Scope, src: Tensor) -> Tensor:
        return src.apply(_UNARY[name])


for _name in _UNARY:
    _register_unary(_name)
for _name in _BINARY:
    _register_binary(_name)


@kind("Square")
def square(scope: Scope, src: Tensor) -> Tensor:
    return _squared(src)


@kind("Mish")
def mish(scope: Scope, src: Tensor) -> Tensor:
    return src * src.apply("softplus").apply("tanh")


@kind("Select", keeps_types=True)
def select(
    scope: Scope,
    cond: Tensor,
    src_0: Tensor,
    src_1: Tensor,
    *,
    auto_broadcast: AutoBroadcast = "numpy",
) -> Tensor:
    _check_shapes(auto_broadcast, cond, src_0, src_1)
    if src_0.dtype != src_1.dtype:
        src_0, src_1 = as_float32(src_0), as_float32(src_1)
    return cond.choose(src_0, src_1)


@kind("BiasAdd")
def bias_add(scope: Scope, src: Tensor, bias: Tensor, *, data_format: DataFormat = "NXC") -> Tensor:
    return src + per_position(bias, channel_axis(src, data_format), src)


@kind("Clamp")
def clamp(scope: Scope, src: Tensor, *, min: float, max: float) -> Tensor:
    # oneDNN applies the upper bound last, so it wins where the two cross.
    return src.clamp(max if min > max else min, max)


@kind("Elu")
def elu(scope: Scope, src: Tensor, *, alpha: float) -> Tensor:
    return src.apply("elu", alpha=alpha)


@kind("GELU")
def gelu(
    scope: Scope, src: Tensor, *, mode: Literal["gelu_erf", "gelu_tanh"] = "gelu_erf"
) -> Tensor:
    return src.apply("gelu") if mode == "gelu_erf" else gelu_by_tanh(src)


@kind("HardSigmoid")
def hard_sigmoid(scope: Scope, src: Tensor, *, alpha: float, beta: float) -> Tensor:
    return src.apply("hard_sigmoid", alpha=alpha, beta=beta)


@kind("LeakyReLU")
def leaky_relu(scope: Scope, src: Tensor, *, alpha: float) -> Tensor:
    return src.apply("leaky_relu", alpha=alpha)


@kind("Pow")
def power(scope: Scope, src: Tensor, *, beta: float) -> Tensor:
    return src.apply("pow", scope.emitter.constant(beta, "float32"))


@kind("PReLU")
def prelu(
    scope: Scope,
    src: Tensor,
    slope: Tensor,
    *,
    data_format: DataFormat = "NXC",
    per_channel_broadcast: bool = True,
) -> Tensor:
    if per_channel_broadcast and slope.rank == 1 < src.rank and slope.shape != (1,):
        slope = per_position(slope, channel_axis(src, data_format), src)
    require_broadcast(slope, src)
    return src.apply("prelu", slope)


@kind("SoftPlus")
def softplus(scope: Scope, src: Tensor, *, beta: float = 1.0) -> Tensor:
    return (src * beta).apply("softplus") / beta
