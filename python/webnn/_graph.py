"""Compiled graphs."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, cast

from ._arrays import PACKED
from ._errors import InvalidStateError
from ._operand import MLOperandDescriptor

if TYPE_CHECKING:
    from collections.abc import Mapping

    from . import _native
    from ._context import MLContext


class MLGraph:
    """Made by `MLGraphBuilder.build`, and computed through its `context`.

    It pickles. The copy compiles at its first use, for a context with the same options.
    """

    def __init__(self, context: MLContext, native: _native.Graph) -> None:
        self.context = context
        self._native = native

    @cached_property
    def inputs(self) -> Mapping[str, MLOperandDescriptor]:
        """The inputs that the outputs need, in the order in which they were declared."""
        return _descriptors(self._native.inputs)

    @cached_property
    def outputs(self) -> Mapping[str, MLOperandDescriptor]:
        return _descriptors(self._native.outputs)

    @cached_property
    def _has_packed_outputs(self) -> bool:
        return any(output.data_type in PACKED for output in self.outputs.values())

    @property
    def cache_hit(self) -> Literal["memory", "disk"] | None:
        """The cache that spared compiling this graph, if one did."""
        return cast("Literal['memory', 'disk'] | None", self._native.cache_hit or None)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a graph file, all or nothing, for `webnn.load` or JavaScript's `load`."""
        self._native.save(os.fsencode(path))

    def destroy(self) -> None:
        """Frees the graph once work in flight is done with it."""
        self._native.destroy()

    def __repr__(self) -> str:
        return f"<MLGraph {list(self.inputs)} -> {list(self.outputs)}>"

    def _repr_svg_(self) -> str | None:
        """The picture that notebooks show. A destroyed graph has none."""
        from ._picture import draw

        try:
            return draw(self, "svg").decode()
        except InvalidStateError:
            return None

    def __reduce__(self) -> tuple[Any, ...]:
        from ._pickling import UnpickledGraph

        return UnpickledGraph, (self.context, self._to_bytes())

    def _to_bytes(self) -> bytes:
        return self._native.to_bytes()


def _descriptors(ports: Mapping[str, _native.Descriptor]) -> Mapping[str, MLOperandDescriptor]:
    return {name: MLOperandDescriptor(*port) for name, port in ports.items()}
