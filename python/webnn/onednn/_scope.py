"""The builder as the lowering of one op sees it."""

from collections.abc import Sequence

import numpy as np

from .._arrays import PACKED
from .._builder import MLGraphBuilder
from .._operand import MLOperand
from .._operators import MLOperandDataType, Operators


class Scope(Operators):
    """Gives the op's label to each operator that is added."""

    def __init__(self, builder: MLGraphBuilder, label: str, result_type: MLOperandDataType) -> None:
        self.builder = builder
        self.result_type = result_type
        self._label = label

    def _call(self, operator: str, label: str, *values: object) -> list[MLOperand]:
        return self.builder._call(operator, self._label, *values)

    def scalar(self, value: float, data_type: MLOperandDataType = "float32") -> MLOperand:
        return self.builder.constant(data_type, value)

    def converted(self, x: MLOperand, data_type: MLOperandDataType) -> MLOperand:
        return x if x.data_type == data_type else self.cast(x, data_type)

    def floats(self, x: MLOperand) -> MLOperand:
        if x.data_type not in PACKED:
            return self.converted(x, "float32")
        # WebNN cannot cast 4-bit data.
        one = np.ones([1] * len(x.shape), np.int8)
        constant = self.builder.constant
        return self.dequantize_linear(x, constant(one, "float32"), constant(one - 1, x.data_type))

    def reshaped(self, x: MLOperand, shape: Sequence[int]) -> MLOperand:
        return x if x.shape == tuple(shape) else self.reshape(x, shape)

    def permuted(self, x: MLOperand, order: Sequence[int]) -> MLOperand:
        return (
            x if list(order) == list(range(len(x.shape))) else self.transpose(x, permutation=order)
        )

    def counting(self, count: int, step: int = 1, start: int = 0) -> MLOperand:
        """`count` int64 values. They are operators, so that a false size allocates nothing."""
        steps = self.expand(self.scalar(step, "int64"), [count])
        return self.add(self.cumulative_sum(steps, 0, exclusive=True), self.scalar(start, "int64"))

    def along(self, vector: MLOperand, axis: int, like: MLOperand) -> MLOperand:
        """A vector with one value for each position of an axis, shaped to broadcast."""
        size = like.shape[axis]
        require(
            vector.shape == (size,),
            f"one value is needed for each of the {size} positions of axis {axis}; "
            f"found the shape {list(vector.shape)}",
        )
        return self.reshaped(vector, [size] + [1] * (len(like.shape) - axis - 1))


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise TypeError(problem)


def axis_of(x: MLOperand, axis: int) -> int:
    rank = len(x.shape)
    require(-rank <= axis < rank, f"axis {axis} is out of range for the shape {list(x.shape)}")
    return axis % rank


def channel_axis(x: MLOperand, data_format: str) -> int:
    return axis_of(x, 1 if data_format == "NCX" else -1)


def require_broadcast(x: MLOperand, target: MLOperand) -> None:
    """WebNN would broadcast both ways, and so make the result larger than `target`."""
    pairs = zip(reversed(x.shape), reversed(target.shape), strict=False)
    require(
        len(x.shape) <= len(target.shape) and all(ours in (1, theirs) for ours, theirs in pairs),
        f"the shape {list(x.shape)} does not broadcast to {list(target.shape)}",
    )
