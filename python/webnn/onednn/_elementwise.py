"""Element-wise kinds."""

import math
from collections.abc import Callable
from typing import Literal, TypeAlias

from .._operand import MLOperand
from ._kinds import DataFormat, kind
from ._scope import Scope, channel_axis, require, require_broadcast

AutoBroadcast: TypeAlias = Literal["numpy", "none"]

_UNARY: dict[str, Callable[[Scope, MLOperand], MLOperand]] = {
    "Abs": Scope.abs,
    "Exp": Scope.exp,
    "HardSwish": Scope.hard_swish,
    "Log": Scope.log,
    "Mish": lambda b, x: b.mul(x, b.tanh(b.softplus(x))),
    "Reciprocal": Scope.reciprocal,
    "ReLU": Scope.relu,
    "Round": Scope.round_even,
    "Sigmoid": Scope.sigmoid,
    "Sqrt": Scope.sqrt,
    "Square": lambda b, x: b.mul(x, x),
    "Tanh": Scope.tanh,
}
_BINARY: dict[str, Callable[[Scope, MLOperand, MLOperand], MLOperand]] = {
    "Add": Scope.add,
    "Divide": Scope.div,
    "GreaterEqual": Scope.greater_or_equal,
    "Maximum": Scope.max,
    "Minimum": Scope.min,
    "Multiply": Scope.mul,
    "SquaredDifference": lambda b, x, y: _UNARY["Square"](b, b.sub(x, y)),
    "Subtract": Scope.sub,
}


def _check_shapes(auto_broadcast: AutoBroadcast, *inputs: MLOperand) -> None:
    require(
        auto_broadcast == "numpy" or len({x.shape for x in inputs}) == 1,
        f"auto_broadcast is none, but the shapes are {[list(x.shape) for x in inputs]}",
    )


def _register_binary(name: str) -> None:
    @kind(name)
    def binary(
        b: Scope, src_0: MLOperand, src_1: MLOperand, *, auto_broadcast: AutoBroadcast = "numpy"
    ) -> MLOperand:
        _check_shapes(auto_broadcast, src_0, src_1)
        return _BINARY[name](b, src_0, src_1)


def _register_unary(name: str) -> None:
    @kind(name)
    def unary(b: Scope, src: MLOperand) -> MLOperand:
        return _UNARY[name](b, src)


for _name in _UNARY:
    _register_unary(_name)
for _name in _BINARY:
    _register_binary(_name)


@kind("Select", keeps_types=True)
def select(
    b: Scope,
    cond: MLOperand,
    src_0: MLOperand,
    src_1: MLOperand,
    *,
    auto_broadcast: AutoBroadcast = "numpy",
) -> MLOperand:
    _check_shapes(auto_broadcast, cond, src_0, src_1)
    if src_0.data_type != src_1.data_type:
        src_0, src_1 = b.floats(src_0), b.floats(src_1)
    return b.where(cond, src_0, src_1)


@kind("BiasAdd")
def bias_add(
    b: Scope, src: MLOperand, bias: MLOperand, *, data_format: DataFormat = "NXC"
) -> MLOperand:
    return b.add(src, b.along(bias, channel_axis(src, data_format), src))


@kind("Clamp")
def clamp(b: Scope, src: MLOperand, *, min: float, max: float) -> MLOperand:
    # oneDNN applies the upper bound last, so it wins where the two cross.
    return b.clamp(src, min_value=max if min > max else min, max_value=max)


@kind("Elu")
def elu(b: Scope, src: MLOperand, *, alpha: float) -> MLOperand:
    return b.elu(src, alpha=alpha)


@kind("GELU")
def gelu(
    b: Scope, src: MLOperand, *, mode: Literal["gelu_erf", "gelu_tanh"] = "gelu_erf"
) -> MLOperand:
    if mode == "gelu_erf":
        return b.gelu(src)
    # (1 + tanh(u)) / 2 is sigmoid(2u), which does not cancel for negative u.
    gain = 2 * math.sqrt(2 / math.pi)
    slope = b.linear(b.mul(src, src), alpha=0.044715 * gain, beta=gain)
    return b.mul(src, b.sigmoid(b.mul(src, slope)))


@kind("HardSigmoid")
def hard_sigmoid(b: Scope, src: MLOperand, *, alpha: float, beta: float) -> MLOperand:
    return b.hard_sigmoid(src, alpha=alpha, beta=beta)


@kind("LeakyReLU")
def leaky_relu(b: Scope, src: MLOperand, *, alpha: float) -> MLOperand:
    return b.leaky_relu(src, alpha=alpha)


@kind("Pow")
def power(b: Scope, src: MLOperand, *, beta: float) -> MLOperand:
    return b.pow(src, b.scalar(beta))


@kind("PReLU")
def prelu(
    b: Scope,
    src: MLOperand,
    slope: MLOperand,
    *,
    data_format: DataFormat = "NXC",
    per_channel_broadcast: bool = True,
) -> MLOperand:
    if per_channel_broadcast and len(slope.shape) == 1 < len(src.shape) and slope.shape != (1,):
        slope = b.along(slope, channel_axis(src, data_format), src)
    require_broadcast(slope, src)
    return b.prelu(src, slope)


@kind("SoftPlus")
def softplus(b: Scope, src: MLOperand, *, beta: float = 1.0) -> MLOperand:
    return b.div(b.softplus(b.mul(src, b.scalar(beta))), b.scalar(beta))
