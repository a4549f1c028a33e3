"""Quantization, as oneDNN's formulas.

They differ from WebNN's operators: a zero point is added before rounding, and need not fit the
quantized type.
"""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from .._importing.data_types import value_range
from .._importing.tensor import Tensor
from ._kinds import Floats, Ints, kind
from ._scope import Scope, as_float32, per_position, require

type QuantizationType = Literal["per_tensor", "per_channel", "per_group"]
type Formula = Callable[[Scope, Tensor, Tensor, Tensor], Tensor]


def _quantize(scope: Scope, x: Tensor, scale: Tensor, zero: Tensor) -> Tensor:
    require(scope.result_type in ("int8", "uint8"), "dst must be s8 or u8")
    levels = (x / scale + zero).apply("round_even")
    return levels.clamp(*value_range(np.dtype(scope.result_type))).cast(scope.result_type)


def _dequantize(scope: Scope, x: Tensor, scale: Tensor, zero: Tensor) -> Tensor:
    return (x - zero) * scale


def _per_group(parameter: Tensor, src: Tensor, group_shape: Ints) -> Tensor:
    require(
        len(group_shape) == parameter.rank == src.rank
        and tuple(map(math.prod, zip(group_shape, parameter.shape, strict=True))) == src.shape,
        f"group_shape times the shape {list(parameter.shape)} must be {list(src.shape)}",
    )
    for axis, size in enumerate(group_shape):
        if 1 < size < src.shape[axis]:
            parameter = parameter.gather(src.emitter.positions(src.shape[axis]) / size, axis)
    return parameter


def _register(name: str, formula: Formula) -> None:
    @kind(f"Dynamic{name}", keeps_types=True)
    def dynamic(
        scope: Scope,
        src: Tensor,
        scales: Tensor,
        zps: Tensor | None = None,
        *,
        qtype: QuantizationType = "per_tensor",
        axis: int = 1,
        group_shape: Ints = (),
    ) -> Tensor:
        def spread(parameter: Tensor) -> Tensor:
            parameter = as_float32(parameter)
            count = parameter.size
            if count == 1:
                return parameter.reshape([])
            require(qtype != "per_tensor", f"per_tensor takes one scale and zp; found {count}")
            if qtype == "per_channel":
                return per_position(parameter, src.axis(axis), src)
            return _per_group(parameter, src, group_shape)

        return formula(
            scope,
            as_float32(src),
            spread(scales),
            spread(zps or scope.emitter.constant(0, "float32")),
        )

    @kind(name, keeps_types=True)
    def static(
        scope: Scope,
        src: Tensor,
        *,
        scales: Floats,
        zps: Ints = (),
        qtype: Literal["per_tensor", "per_channel"] = "per_tensor",
        axis: int = 1,
    ) -> Tensor:
        require(len(scales) > 0, "scales must not be empty")
        scale, zero = (scope.emitter.constant(v, "float32") for v in (scales, zps or [0]))
        return dynamic(scope, src, scale, zero, qtype=qtype, axis=axis)


_register("Quantize", _quantize)
_register("Dequantize", _dequantize)
