"""Contexts and their compiled graphs, which refer to each other."""

from __future__ import annotations

import os
import threading
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

from . import _arrays, _futures, _native
from ._errors import InvalidStateError
from ._operand import MLOperandDescriptor
from ._state import MLState
from ._tensor import MLTensor

if TYPE_CHECKING:
    import asyncio
    from collections.abc import Mapping, Sequence

    from ._arrays import Array, DataTypeLike
    from ._reads import ReadQueue


class MLContextLostInfo(NamedTuple):
    message: str


def create_context(
    *,
    power_preference: Literal["default", "high-performance", "low-power"] = "default",
    accelerated: bool = True,
    device_type: Literal["cpu", "gpu", "npu"] = "cpu",
    precision: Literal["highest", "high", "medium"] = "highest",
    performance: Literal["latency", "throughput"] = "latency",
    threads: int | None = None,
    cache_dir: str | os.PathLike[str] | None = None,
    engine: Literal["auto", "native", "openvino"] = "auto",
) -> MLContext:
    """A new context.

    `precision="high"` keeps about four digits in products, and "medium" at least two.
    `performance="throughput"` gives each compute in flight cores of its own. `cache_dir` keeps
    compiled graphs for later processes.
    `engine` says what runs the graphs; "auto" heeds WEBNN_ENGINE, or else chooses for each graph.
    """
    is_path = isinstance(cache_dir, str | os.PathLike)
    folder = os.path.expanduser(cache_dir) if cache_dir and is_path else cache_dir  # noqa: PTH111
    context = MLContext(
        (
            power_preference,
            accelerated,
            device_type,
            precision,
            performance,
            threads,
            folder,
            engine,
        )
    )
    context._native  # noqa: B018  Bad options fail here.
    return context


def _native_graph(graph: MLGraph, method: str) -> _native.Graph:
    if not isinstance(graph, MLGraph):
        raise TypeError(f"{method}: graph must be an MLGraph")
    return graph._native


def _native_tensor(tensor: MLTensor, method: str) -> _native.Tensor:
    if not isinstance(tensor, MLTensor):
        raise TypeError(f"{method}: tensor must be an MLTensor")
    return tensor._native_tensor


def _native_state(state: MLState) -> _native.State:
    if not isinstance(state, MLState):
        raise TypeError("compute: state must be an MLState")
    return state._native


def _deliver(
    graph: MLGraph, results: dict[str, Any], targets: Mapping[str, Array] | None
) -> dict[str, Array]:
    delivered = {}
    for name, result in results.items():
        data_type = graph.outputs[name].data_type
        array, shape = result if data_type in _arrays.PACKED else (result, result.shape)
        target = targets.get(name) if targets else None
        delivered[name] = _arrays.deliver(array, data_type, shape, target)
    return delivered


class MLContext:
    """Made by `create_context`. Any thread may use it. Leaving a `with` block destroys it."""

    def __init__(self, options: tuple[object, ...]) -> None:
        self._options = options
        self._is_lost = False
        self._lost_waiters: list[_futures.Done] = []
        self._lost_lock = threading.RLock()

    @cached_property
    def _native(self) -> _native.Context:
        native: _native.Context = vars(self).setdefault("_native", _native.Context(self._options))
        return native

    @cached_property
    def _reads(self) -> ReadQueue:
        from ._reads import ReadQueue

        reads: ReadQueue = vars(self).setdefault("_reads", ReadQueue())
        return reads

    @property
    def accelerated(self) -> bool:
        return self._native.accelerated

    @property
    def lost(self) -> asyncio.Future[MLContextLostInfo]:
        """Settles when the context is destroyed."""

        def wait(done: _futures.Done) -> None:
            with self._lost_lock:
                if not self._is_lost:
                    self._lost_waiters.append(done)
                    return
            done(None, _native.LOST_MESSAGE)

        return _futures.start(wait, MLContextLostInfo)

    def destroy(self) -> None:
        """Destroys the context with its graphs and tensors. Work that has not ended fails."""
        self._native.destroy()
        with self._lost_lock:
            self._is_lost = True
            waiters, self._lost_waiters = self._lost_waiters, []
        for done in waiters:
            done(None, _native.LOST_MESSAGE)

    def __enter__(self) -> MLContext:
        return self

    def __exit__(self, *_: object) -> None:
        self.destroy()

    def op_support_limits(self) -> dict[str, Any]:
        """The standard's MLOpSupportLimits. Like all its names here, the keys are in snake_case."""
        from ._support_limits import support_limits

        return support_limits()

    def compute_sync(
        self,
        graph: MLGraph,
        inputs: Mapping[str, object],
        outputs: Mapping[str, Array] | None = None,
        *,
        state: MLState | None = None,
    ) -> dict[str, Array]:
        """Runs the graph on this thread. Results are new arrays, except those in `outputs`.

        The inputs and outputs that a `state` pairs are left out.
        """
        native = graph._native if type(graph) is MLGraph else _native_graph(graph, "compute")
        if state is None:
            results = self._native.compute_sync(native, inputs, outputs)
        else:
            results = _native_state(state).compute_sync(self._native, native, inputs, outputs)
        if outputs is None and not graph._has_packed_outputs:
            return results
        return _deliver(graph, results, outputs)

    def compute(
        self,
        graph: MLGraph,
        inputs: Mapping[str, object],
        outputs: Mapping[str, Array] | None = None,
        *,
        state: MLState | None = None,
    ) -> asyncio.Future[dict[str, Array]]:
        """Reads the inputs now, and starts to run the graph on another thread.

        Cancelling the future drops a run that still waits for its turn. It leaves a `state` as it
        was, and so is refused once something else has been done to that.
        """
        targets = dict(outputs) if outputs is not None and hasattr(outputs, "keys") else outputs

        def finish(results: dict[str, Any]) -> dict[str, Array]:
            self._native.require_alive("compute")
            if targets is None and not graph._has_packed_outputs:
                return results
            return _deliver(graph, results, targets)

        def begin(done: _futures.Done) -> _futures.Work | None:
            native = _native_graph(graph, "compute")
            if state is None:
                return self._native.compute(native, inputs, targets, done)
            return _native_state(state).compute(self._native, native, inputs, targets, done)

        return _futures.start(begin, finish, keeps_order=state is not None)

    def create_state(self, graph: MLGraph, pairs: Mapping[str, str]) -> MLState:
        """Feeds each input that `pairs` names from that output of the call before.

        It starts as zeros, with a size of 0 for a named dimension that no other input settles.
        """
        return MLState(_native.State(self._native, _native_graph(graph, "createState"), pairs))

    def create_tensor(
        self,
        shape: Sequence[int],
        data_type: DataTypeLike = "float32",
        *,
        readable: bool = False,
        writable: bool = False,
    ) -> MLTensor:
        """A tensor of zeros."""
        readable, writable = bool(readable), bool(writable)
        native = self._native.create_tensor(
            _arrays.data_type_name(data_type), shape, readable, writable
        )
        return MLTensor(native, readable=readable, writable=writable, constant=False)

    def create_constant_tensor(
        self, data: object, data_type: DataTypeLike | None = None
    ) -> MLTensor:
        """A copy of `data` that any number of graphs can share, through `builder.constant`."""
        native = self._native.create_constant_tensor(*_arrays.describe(data, data_type))
        return MLTensor(native, readable=False, writable=False, constant=True)

    def write_tensor(self, tensor: MLTensor, data: object) -> None:
        """Copies `data` now. Writes, dispatches and reads take effect in the order of the calls."""
        self._native.write_tensor(_native_tensor(tensor, "writeTensor"), data)

    def dispatch(
        self, graph: MLGraph, inputs: Mapping[str, MLTensor], outputs: Mapping[str, MLTensor]
    ) -> None:
        """Queues a run of the graph. If it fails, so does the next read of its outputs."""
        self._native.dispatch(_native_graph(graph, "dispatch"), inputs, outputs)

    def read_tensor(self, tensor: MLTensor, out: Array | None = None) -> asyncio.Future[Array]:
        """The tensor's contents after the calls before this one: a new array, or `out`.

        Reads settle in the order of their calls.
        """

        def finish(result: Array) -> Array:
            tensor._native_tensor.require_still_there()
            return _arrays.deliver(result, tensor.data_type, tensor.shape, out)

        return self._reads.start(
            lambda done: self._native.read_tensor(_native_tensor(tensor, "readTensor"), out, done),
            finish,
            fills_array=out is not None,
        )

    def read_tensor_sync(self, tensor: MLTensor, out: Array | None = None) -> Array:
        """Like `read_tensor`, but blocks."""
        native = _native_tensor(tensor, "readTensor")
        # An earlier read that is still to fill the same array must do so first.
        earlier = 0 if out is None else self._reads.count_if_pending()
        result = self._native.read_tensor_sync(native, out, not earlier)
        if earlier:
            self._reads.fill_arrays(earlier)
        return _arrays.deliver(result, tensor.data_type, tensor.shape, out)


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
        return any(output.data_type in _arrays.PACKED for output in self.outputs.values())

    @property
    def cache_hit(self) -> Literal["memory", "disk"] | None:
        """The cache that spared compiling this graph, if one did."""
        return cast("Literal['memory', 'disk'] | None", self._native.cache_hit or None)

    @property
    def engine(self) -> Literal["native", "openvino"]:
        """The engine that runs this graph."""
        return cast("Literal['native', 'openvino']", self._native.engine)

    def compute_shapes(
        self, input_shapes: Mapping[str, Sequence[int]]
    ) -> dict[str, tuple[int, ...]]:
        """The outputs' shapes for inputs of these. Raises the TypeError that a call would."""
        return self._native.compute_shapes(input_shapes)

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
            return draw(self._native, "svg").decode()
        except InvalidStateError:
            return None

    def _to_bytes(self) -> bytes:
        return self._native.to_bytes()


def _descriptors(ports: Mapping[str, _native.Descriptor]) -> Mapping[str, MLOperandDescriptor]:
    return {name: MLOperandDescriptor(*port) for name, port in ports.items()}
