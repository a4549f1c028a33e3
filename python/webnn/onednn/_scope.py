"""What the lowering of one op sees, and its checks of operands."""

from typing import NamedTuple

import numpy as np

from .._arrays import PACKED
from .._importing.emitter import Emitter
from .._importing.tensor import Tensor
from .._operators import MLOperandDataType


class Scope(NamedTuple):
    emitter: Emitter
    result_type: MLOperandDataType


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise TypeError(problem)


def as_float32(x: Tensor) -> Tensor:
    if x.is_known or (data_type := x.operand().data_type) not in PACKED:
        return x.cast("float32")
    # WebNN cannot cast 4-bit data.
    one, constant = np.ones([1] * x.rank, np.int8), x.emitter.builder.constant
    return x.apply("dequantize_linear", constant(one, "float32"), constant(one - 1, data_type))


def per_position(vector: Tensor, axis: int, like: Tensor) -> Tensor:
    """A vector with one value for each position of an axis, shaped to broadcast."""
    size = like.shape[axis]
    require(
        vector.shape == (size,),
        f"one value is needed for each of the {size} positions of axis {axis}; "
        f"found the shape {list(vector.shape)}",
    )
    return vector.along(axis, like.rank)


def channel_axis(x: Tensor, data_format: str) -> int:
    return x.axis(1 if data_format == "NCX" else -1)


def require_broadcast(x: Tensor, target: Tensor) -> None:
    """WebNN would broadcast both ways, and so make the result larger than `target`."""
    pairs = zip(reversed(x.shape), reversed(target.shape), strict=False)
    require(
        x.rank <= target.rank and all(ours in (1, theirs) for ours, theirs in pairs),
        f"the shape {list(x.shape)} does not broadcast to {list(target.shape)}",
    )
