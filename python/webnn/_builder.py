"""The graph builder."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _arrays, _futures, _native
from ._context import MLContext, MLGraph
from ._operand import MLOperand
from ._operators import Operators
from ._tensor import MLTensor

if TYPE_CHECKING:
    import asyncio
    from collections.abc import Mapping, Sequence

    from ._arrays import DataTypeLike


class MLGraphBuilder(Operators):
    """Builds one graph for a context. Each call is checked at once."""

    def __init__(self, context: MLContext) -> None:
        if not isinstance(context, MLContext):
            raise TypeError("MLGraphBuilder: context must be an MLContext")
        self.context = context
        self._native = _native.Builder(context._native)

    def _call(self, operator: str, label: str, *values: object) -> list[MLOperand]:
        return [MLOperand(self, *result) for result in self._native.add(operator, label, values)]

    def input(
        self, name: str, shape: Sequence[int | str], data_type: DataTypeLike = "float32"
    ) -> MLOperand:
        """An input of the graph. A dimension that is a name takes its size from each call."""
        return MLOperand(self, *self._native.input(name, _arrays.data_type_name(data_type), shape))

    def constant(self, value: object, data_type: DataTypeLike | float | None = None) -> MLOperand:
        """A constant with a copy of an array, list or number, or a constant tensor's own bytes.

        Without `data_type`, float64 becomes float32 and Python's integers int32 where they fit. The
        standard's form, `constant("uint8", 300)`, makes a scalar and saturates.
        """
        if isinstance(value, MLTensor):
            return MLOperand(self, *self._native.tensor(value._native_tensor))
        if isinstance(value, str):
            return MLOperand(self, *self._native.scalar(value, data_type))
        return MLOperand(self, *self._native.constant(*_arrays.describe(value, data_type)))

    def build(self, outputs: Mapping[str, MLOperand]) -> asyncio.Future[MLGraph]:
        """Starts to compile what the outputs need, on another thread.

        Cancelling the future drops a build that still waits for its turn.
        """

        def finish(native: _native.Graph) -> MLGraph:
            self.context._native.require_alive("build")
            return MLGraph(self.context, native)

        return _futures.start(lambda done: self._native.build(outputs, done), finish)

    def build_sync(self, outputs: Mapping[str, MLOperand]) -> MLGraph:
        """Compiles what the outputs need."""
        return MLGraph(self.context, self._native.build_sync(outputs))
