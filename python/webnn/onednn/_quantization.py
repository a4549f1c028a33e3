"""Quantization, as oneDNN's formulas.

They differ from WebNN's operators: a zero point is added before rounding, and need not fit the
quantized type.
"""

import math
from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from .._operand import MLOperand
from ._kinds import Floats, Ints, kind
from ._scope import Scope, axis_of, require

QuantizationType: TypeAlias = Literal["per_tensor", "per_channel", "per_group"]
Formula: TypeAlias = Callable[[Scope, MLOperand, MLOperand, MLOperand], MLOperand]


def _quantize(b: Scope, x: MLOperand, scale: MLOperand, zero: MLOperand) -> MLOperand:
    require(b.result_type in ("int8", "uint8"), "dst must be s8 or u8")
    levels = b.round_even(b.add(b.div(x, scale), zero))
    limits = np.iinfo(b.result_type)
    return b.cast(b.clamp(levels, min_value=limits.min, max_value=limits.max), b.result_type)


def _dequantize(b: Scope, x: MLOperand, scale: MLOperand, zero: MLOperand) -> MLOperand:
    return b.mul(b.sub(x, zero), scale)


def _per_group(b: Scope, parameter: MLOperand, src: MLOperand, group_shape: Ints) -> MLOperand:
    require(
        len(group_shape) == len(parameter.shape) == len(src.shape)
        and tuple(map(math.prod, zip(group_shape, parameter.shape, strict=True))) == src.shape,
        f"group_shape times the shape {list(parameter.shape)} must be {list(src.shape)}",
    )
    for axis, size in enumerate(group_shape):
        if 1 < size < src.shape[axis]:
            groups = b.div(b.counting(src.shape[axis]), b.scalar(size, "int64"))
            parameter = b.gather(parameter, groups, axis=axis)
    return parameter


def _register(name: str, formula: Formula) -> None:
    @kind(f"Dynamic{name}", keeps_types=True)
    def dynamic(
        b: Scope,
        src: MLOperand,
        scales: MLOperand,
        zps: MLOperand | None = None,
        *,
        qtype: QuantizationType = "per_tensor",
        axis: int = 1,
        group_shape: Ints = (),
    ) -> MLOperand:
        def spread(parameter: MLOperand) -> MLOperand:
            parameter = b.floats(parameter)
            count = math.prod(parameter.shape)
            if count == 1:
                return b.reshaped(parameter, [])
            require(qtype != "per_tensor", f"per_tensor takes one scale and zp; found {count}")
            if qtype == "per_channel":
                return b.along(parameter, axis_of(src, axis), src)
            return _per_group(b, parameter, src, group_shape)

        return formula(b, b.floats(src), spread(scales), spread(zps or b.scalar(0)))

    @kind(name, keeps_types=True)
    def static(
        b: Scope,
        src: MLOperand,
        *,
        scales: Floats,
        zps: Ints = (),
        qtype: Literal["per_tensor", "per_channel"] = "per_tensor",
        axis: int = 1,
    ) -> MLOperand:
        require(len(scales) > 0, "scales must not be empty")
        scale, zero = (b.builder.constant(np.array(v, np.float64)) for v in (scales, zps or [0]))
        return dynamic(b, src, scale, zero, qtype=qtype, axis=axis)


_register("Quantize", _quantize)
_register("Dequantize", _dequantize)
