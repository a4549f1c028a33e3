"""Arithmetic, comparisons, activations and casts."""

import functools
import math

import numpy as np

from ..._importing.data_types import finite_range
from ..._importing.dimensions import broadcast
from ..._importing.formulas import gelu_by_tanh
from ..._importing.tensor import Tensor
from ..._names import snake_case
from .._data_types import numpy_type
from .._registry import MICROSOFT, Node, Outputs, Value, converts, require, require_choice
from .transcendental import expm1

_RENAMED = {
    "And": "logical_and",
    "Or": "logical_or",
    "Xor": "logical_xor",
    "Not": "logical_not",
    "Less": "lesser",
    "LessOrEqual": "lesser_or_equal",
    "Round": "round_even",
    "Sum": "add",
}


def _method(node: Node) -> str:
    return _RENAMED.get(node.op_type) or snake_case(node.op_type)


@converts("Abs", "Neg", "Sign", "Relu", "Ceil", "Floor", "Round", "Sqrt", "Reciprocal", "Exp")
@converts("Sin", "Cos", "Tan", "Erf", "Tanh", "Sigmoid", "HardSwish", "Softplus")
@converts("Softsign", "Not", "IsNaN")
def unary(node: Node, x: Tensor) -> Tensor:
    if x.dtype.kind == "u" and node.op_type in ("Abs", "Sign"):
        return x if node.op_type == "Abs" else x.binary("min", 1)
    return x.apply(_method(node))


@converts("Add", "Sub", "Mul", "Div", "And", "Or", "Xor")
@converts("Equal", "Greater", "GreaterOrEqual", "Less", "LessOrEqual")
def binary(node: Node, a: Tensor, b: Tensor) -> Tensor:
    return a + b if node.op_type == "Add" else a.apply(_method(node), b)


@converts("Sum", "Max", "Min")
def variadic(node: Node, first: Tensor, *others: Tensor) -> Tensor:
    return functools.reduce(lambda a, b: a.apply(_method(node), b), others, first)


@converts("Mean")
def mean(node: Node, first: Tensor, *others: Tensor) -> Tensor:
    return sum(others, first) / (1 + len(others))


def _fits_float32(integers: Tensor) -> bool:
    """Past 2^24, float32 makes every integer even."""
    return integers.is_known and bool((np.abs(integers.array().astype(float)) <= 2**24).all())


@converts("Pow")
def power(node: Node, base: Tensor, exponent: Tensor) -> Tensor:
    if base.follows and exponent.is_known and exponent.size == 1 and exponent.item("power") == 0.5:
        # The builder can work out a size from a root, but not from a power.
        root = base.cast("float32").apply("sqrt").cast(base.dtype)
        return root.expand(broadcast(base.shape, exponent.shape))
    if base.dtype == exponent.dtype:
        return base.apply("pow", exponent)
    if exponent.is_float and not base.is_float:
        values = exponent.array("floating-point exponent of an integer")
        if base.is_known:
            return base.like(np.power(base.array(), values.astype(np.float64)))
        require((values == np.trunc(values)).all(), "WebNN has no roots of integers")
    wide = base.widened()
    result = wide.apply("pow", exponent.cast(wide.dtype))
    if base.is_float and not exponent.is_float and not _fits_float32(exponent):
        is_odd = ~(exponent / 2 * 2).equals(exponent)
        result = (is_odd & (wide < 0)).choose(-abs(result), result)
    return result.cast(base.dtype)


@converts("Mod")
def modulo(node: Node, a: Tensor, b: Tensor, *, fmod: int = 0) -> Tensor:
    if a.is_known and b.is_known:
        with np.errstate(all="ignore"):
            return a.like((np.fmod if fmod else np.mod)(a.array(), b.array()))
    if a.has_elements and b.has_elements and not a.is_float:
        return a.apply("modulus_truncate" if fmod else "modulus_floor", b)
    if a.is_float:
        is_exact = b.is_known and (np.abs(np.frexp(b.array())[0]) == 0.5).all()
        require(is_exact, "a floating-point remainder is exact only by a constant power of two")
        quotient = a.widened() / b.widened()
        whole = quotient.apply("sign") * abs(quotient).apply("floor")
        remainder = (a.widened() - whole * b.widened()).cast(a.dtype)
        # A finite dividend whose quotient overflows is a multiple of the divisor.
        remainder = quotient.apply("is_infinite").choose(a * 0, remainder)
    else:
        remainder = a - a / b * b
    if fmod or a.dtype.kind == "u":
        return remainder
    has_other_sign = (remainder < 0).apply("logical_xor", b < 0) & ~remainder.equals(0)
    return has_other_sign.choose(remainder + b, remainder)


@converts("BitwiseNot")
def bitwise_not(node: Node, x: Tensor) -> Tensor:
    return x.like(~np.zeros((), x.dtype)) - x


@converts("BitwiseAnd", "BitwiseOr", "BitwiseXor")
def bitwise(node: Node, a: Tensor, b: Tensor) -> Tensor:
    require(a.is_known and b.is_known, "WebNN has no bitwise operators")
    return a.like(getattr(np, snake_case(node.op_type))(a.array(), b.array()))


@converts("Where")
def where(node: Node, condition: Tensor, if_true: Tensor, if_false: Tensor) -> Tensor:
    return condition.choose(if_true, if_false)


@converts("IsInf")
def is_infinite(
    node: Node, x: Tensor, *, detect_negative: int = 1, detect_positive: int = 1
) -> Tensor:
    if detect_negative and detect_positive:
        return x.apply("is_infinite")
    if detect_negative or detect_positive:
        return x.equals(math.inf if detect_positive else -math.inf)
    return node.filled(x.shape, False, "bool")


@converts("Clip")
def clip(
    node: Node,
    x: Tensor,
    low: Tensor | None = None,
    high: Tensor | None = None,
    *,
    min: float | None = None,
    max: float | None = None,
) -> Tensor:
    # An absent bound is the type's last finite value, so that infinities are clipped too.
    least, greatest = finite_range(np.dtype("float32") if node.opset < 11 else x.dtype)
    low = (low or x.like(least if min is None else min)).reshape([])
    high = (high or x.like(greatest if max is None else max)).reshape([])
    if low.is_known and high.is_known and low.item("min") <= high.item("max"):
        return x.clamp(low.item("min"), high.item("max"))
    return x.apply("max", low).apply("min", high)


@converts("Elu")
def elu(node: Node, x: Tensor, *, alpha: float = 1.0) -> Tensor:
    return x.apply("elu", alpha=alpha)


@converts("Selu")
def selu(
    node: Node, x: Tensor, *, alpha: float = 1.6732632423543772, gamma: float = 1.0507009873554805
) -> Tensor:
    return (x.widened_for(alpha, gamma).apply("elu", alpha=alpha) * gamma).cast(x.dtype)


@converts("Celu")
def celu(node: Node, x: Tensor, *, alpha: float = 1.0) -> Tensor:
    wide = x.widened()
    return (wide > 0).choose(wide, expm1(wide / alpha) * alpha).cast(x.dtype)


@converts("ThresholdedRelu")
def thresholded_relu(node: Node, x: Tensor, *, alpha: float = 1.0) -> Tensor:
    return (x > alpha).choose(x, 0)


@converts("Shrink")
def shrink(node: Node, x: Tensor, *, bias: float = 0.0, lambd: float = 0.5) -> Tensor:
    real = x.cast("float32")
    # Wide integers would lose digits in float32.
    stays_whole = not x.is_float and x.dtype.itemsize >= 4 and bias % 1 == 0 and bias >= 0
    values = x if stays_whole else real
    return (
        (real < -lambd).choose(values + bias, (real > lambd).choose(values - bias, 0)).cast(x.dtype)
    )


@converts("LeakyRelu")
def leaky_relu(node: Node, x: Tensor, *, alpha: float = 0.01) -> Tensor:
    return x.apply("leaky_relu", alpha=alpha)


@converts("HardSigmoid")
def hard_sigmoid(node: Node, x: Tensor, *, alpha: float = 0.2, beta: float = 0.5) -> Tensor:
    return x.apply("hard_sigmoid", alpha=alpha, beta=beta)


@converts("PRelu")
def prelu(node: Node, x: Tensor, slope: Tensor) -> Tensor:
    return x.apply("prelu", slope)


@converts("Gelu")
@converts("Gelu", domain=MICROSOFT)
def gelu(node: Node, x: Tensor, *, approximate: str = "none") -> Tensor:
    require_choice("approximate", approximate, "none", "tanh")
    if approximate == "none":
        return x.apply("gelu")
    return gelu_by_tanh(x.widened()).cast(x.dtype)


@converts("Swish")
def swish(node: Node, x: Tensor, *, alpha: float = 1.0) -> Tensor:
    wide = x.widened_for(alpha)
    return (wide * wide.scaled(alpha).apply("sigmoid")).cast(x.dtype)


# `saturate` and `round_mode` concern only 8-bit floats, which are refused.
@converts("Cast")
def cast(node: Node, x: Tensor, *, to: int, saturate: int = 1, round_mode: str = "up") -> Tensor:
    return x.cast(numpy_type(to))


@converts("CastLike")
def cast_like(
    node: Node, x: Tensor, target: Tensor, *, saturate: int = 1, round_mode: str = "up"
) -> Tensor:
    return x.cast(target.dtype)


@converts("Identity")
def identity(node: Node, x: Value) -> Value:
    return x


@converts("Dropout", known=["training_mode"])
def dropout(
    node: Node,
    x: Tensor,
    drop_ratio: Tensor | None = None,
    training_mode: Tensor | None = None,
    *,
    ratio: float = 0.5,
    seed: int = 0,
) -> Outputs:
    if training_mode and training_mode.item("training_mode"):
        require(drop_ratio and drop_ratio.item("ratio") == 0, "WebNN has no random numbers")
    mask_type = "bool" if node.opset >= 10 else x.dtype
    return x, node.filled(x.shape, 1, mask_type) if node.wants(1) else None
