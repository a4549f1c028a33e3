"""How contexts and graphs pickle, and what they unpickle to.

Both put off all real work until they are used. A scheduler that only passes them on compiles
nothing, and an error reaches the task, where a pool reports it, instead of killing a worker.
"""

import copyreg
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _graph_file
from ._builder import MLGraphBuilder
from ._context import MLContext, MLGraph

if TYPE_CHECKING:
    from . import _native

_OPTION_COUNT = 8
_shared_contexts: dict[tuple[object, ...], MLContext] = {}


def shared_context(options: tuple[object, ...]) -> MLContext:
    """The process's one context with these options, so that it fits graphs unpickled apart."""
    if len(options) < _OPTION_COUNT:  # Pickles of 0.1.0 name no engine.
        options = (*options, "auto")
    if options in _shared_contexts and _shared_contexts[options]._is_lost:
        _shared_contexts.pop(options, None)
    return _shared_contexts.setdefault(options, MLContext(options))


class UnpickledGraph(MLGraph):
    def __init__(self, context: MLContext, file: bytes) -> None:
        self.context = context
        self._file: bytes | None = file

    @cached_property
    def _native(self) -> _native.Graph:  # type: ignore[override]
        builder = MLGraphBuilder(self.context)
        if (file := self._file) is not None:
            # Two threads may get here at once, and must end with the same graph.
            built = builder.build_sync(_graph_file.load(builder, file))._native
            vars(self).setdefault("_native", built)
            self._file = None
        native: _native.Graph = vars(self)["_native"]
        return native

    def _to_bytes(self) -> bytes:
        return self._file or super()._to_bytes()


def _reduce_context(context: MLContext) -> tuple[Any, ...]:
    return shared_context, (context._options,)


def _reduce_graph(graph: MLGraph) -> tuple[Any, ...]:
    return UnpickledGraph, (graph.context, graph._to_bytes())


copyreg.pickle(MLContext, _reduce_context)
copyreg.pickle(MLGraph, _reduce_graph)
copyreg.pickle(UnpickledGraph, _reduce_graph)
