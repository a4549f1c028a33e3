"""Operands and their descriptors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from ._enums import MLOperandDataType

# Each element is an int, or the name of a dimension. Code for fixed shapes need not say which.
type Shape = tuple[int | Any, ...]


class MLOperandDescriptor(NamedTuple):
    data_type: MLOperandDataType
    shape: Shape


class _Arithmetic(Protocol):
    """What Python's operators need of an operand's builder."""

    def constant(self, value: object, data_type: MLOperandDataType) -> MLOperand: ...
    def neg(self, input: MLOperand, /) -> MLOperand: ...
    def abs(self, input: MLOperand, /) -> MLOperand: ...
    def add(self, a: MLOperand, b: MLOperand, /) -> MLOperand: ...
    def sub(self, a: MLOperand, b: MLOperand, /) -> MLOperand: ...
    def mul(self, a: MLOperand, b: MLOperand, /) -> MLOperand: ...
    def div(self, a: MLOperand, b: MLOperand, /) -> MLOperand: ...
    def matmul(self, a: MLOperand, b: MLOperand, /) -> MLOperand: ...
    def pow(self, a: MLOperand, b: MLOperand, /) -> MLOperand: ...


class MLOperand:
    """A value in a graph that is being built.

    `+ - * / @ **` add operators, and make constants of numbers and arrays.
    """

    __slots__ = ("_builder", "_operand_id", "data_type", "shape")
    # An array on the left of an operator then leaves the work to us.
    __array_ufunc__ = None

    def __init__(
        self,
        builder: _Arithmetic,
        operand_id: int,
        data_type: MLOperandDataType,
        shape: Shape,
    ) -> None:
        self._builder = builder
        self._operand_id = operand_id
        self.data_type = data_type
        self.shape = shape

    def __repr__(self) -> str:
        return f"<MLOperand {self.data_type}{list(self.shape)}>"

    def _peer(self, other: object) -> MLOperand:
        if isinstance(other, MLOperand):
            return other
        return self._builder.constant(other, self.data_type)

    def __neg__(self) -> MLOperand:
        return self._builder.neg(self)

    def __abs__(self) -> MLOperand:
        return self._builder.abs(self)

    def __add__(self, other: object) -> MLOperand:
        return self._builder.add(self, self._peer(other))

    def __radd__(self, other: object) -> MLOperand:
        return self._builder.add(self._peer(other), self)

    def __sub__(self, other: object) -> MLOperand:
        return self._builder.sub(self, self._peer(other))

    def __rsub__(self, other: object) -> MLOperand:
        return self._builder.sub(self._peer(other), self)

    def __mul__(self, other: object) -> MLOperand:
        return self._builder.mul(self, self._peer(other))

    def __rmul__(self, other: object) -> MLOperand:
        return self._builder.mul(self._peer(other), self)

    def __truediv__(self, other: object) -> MLOperand:
        return self._builder.div(self, self._peer(other))

    def __rtruediv__(self, other: object) -> MLOperand:
        return self._builder.div(self._peer(other), self)

    def __matmul__(self, other: object) -> MLOperand:
        return self._builder.matmul(self, self._peer(other))

    def __rmatmul__(self, other: object) -> MLOperand:
        return self._builder.matmul(self._peer(other), self)

    def __pow__(self, other: object) -> MLOperand:
        return self._builder.pow(self, self._peer(other))

    def __rpow__(self, other: object) -> MLOperand:
        return self._builder.pow(self._peer(other), self)
