"""Turns a oneDNN graph into builder calls."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from .._arrays import numpy_type
from .._builder import MLGraphBuilder
from .._errors import NotSupportedError
from .._importing.data_types import UnsupportedError
from .._importing.dimensions import all_fixed
from .._importing.emitter import Emitter
from .._importing.tensor import Tensor
from .._operand import MLOperand
from .._operators import MLOperandDataType
from . import (  # noqa: F401  Each registers its kinds.
    _convolution,
    _elementwise,
    _interpolation,
    _layout,
    _normalization,
    _pooling,
    _quantization,
    _reduction,
)
from ._kinds import KINDS
from ._reader import Graph, LogicalTensor, Op, read
from ._scope import Scope, as_float32, require

_DATA_TYPES: dict[str, MLOperandDataType] = {
    "f32": "float32",
    "f16": "float16",
    "s64": "int64",
    "s32": "int32",
    "s8": "int8",
    "u8": "uint8",
    "s4": "int4",
    "u4": "uint4",
    "boolean": "uint8",
}


def load(builder: MLGraphBuilder, path: str | os.PathLike[str]) -> dict[str, MLOperand]:
    """Adds a oneDNN graph to `builder`, and returns its outputs.

    Inputs and outputs are named by their tensor ids, as strings. Raises NotSupportedError, listing
    all that WebNN cannot express, or TypeError for a malformed file.
    """
    if not isinstance(builder, MLGraphBuilder):
        raise TypeError("onednn.load: builder must be an MLGraphBuilder")
    data = Path(path).read_bytes()
    subject = f'onednn.load: "{os.fspath(path)}"'
    try:
        graph = read(data)
        _refuse_unsupported(graph, subject)
        return _add_graph(Emitter(builder), graph)
    except UnsupportedError as reason:
        raise NotSupportedError(f"{subject} needs what WebNN cannot express: {reason}") from None
    except TypeError as error:
        raise TypeError(f"{subject} is not a valid oneDNN graph: {error}") from None


def _refuse_unsupported(graph: Graph, subject: str) -> None:
    places: dict[str, dict[str, None]] = defaultdict(dict)
    for reason, place in _unsupported(graph):
        places[reason][place] = None
    if places:
        lines = [f"  {reason}: {', '.join(found)}" for reason, found in places.items()]
        raise NotSupportedError("\n".join([f"{subject} needs what WebNN cannot express:", *lines]))


def _unsupported(graph: Graph) -> Iterator[tuple[str, str]]:
    """Each reason for a refusal, with the op or tensor that gives it."""
    for op in graph.ops:
        if kind := KINDS.get(op.kind.lower()):
            for name in kind.unknown_attributes(op.attributes):
                yield f"the attribute {name} of {op.kind}", f"op {op.id}"
            if kind.fixed_second_input and len(op.inputs) == 2:
                yield f"{op.kind} with {kind.fixed_second_input} as an input", f"op {op.id}"
        else:
            is_backward = "Backward" in op.kind or "Backprop" in op.kind
            yield f"the {'backward ' if is_backward else ''}kind {op.kind}", f"op {op.id}"
        for tensor in op.inputs + op.outputs:
            if tensor.dtype not in _DATA_TYPES:
                yield f"the data type {tensor.dtype}", f"tensor {tensor.id}"
            if tensor.shape and 0 in tensor.shape:
                yield "a shape without elements", f"tensor {tensor.id}"
    # All other shapes follow from those of the inputs.
    for tensor in graph.inputs:
        if tensor.shape is None or None in tensor.shape:
            yield "an unknown shape", f"tensor {tensor.id}"


def _add_graph(emitter: Emitter, graph: Graph) -> dict[str, MLOperand]:
    values = {tensor.id: _add_input(emitter, tensor) for tensor in graph.inputs}
    for op in graph.ops:
        try:
            values |= _add_op(emitter, op, values)
        except UnsupportedError as reason:
            raise UnsupportedError(f"{op}: {reason}") from None
        except (TypeError, ValueError, OverflowError) as error:
            raise TypeError(f"{op}: {error}") from None
    return {str(id): emitter.output(values[id]) for id in graph.output_ids}


def _add_input(emitter: Emitter, tensor: LogicalTensor) -> Tensor:
    shape, data_type = [size for size in tensor.shape or () if size], _DATA_TYPES[tensor.dtype]
    operand = emitter.builder.input(str(tensor.id), shape, data_type)
    return emitter.wrap_input(operand, numpy_type(data_type))


def _add_op(emitter: Emitter, op: Op, values: dict[int, Tensor]) -> dict[int, Tensor]:
    emitter.label = op.name or f"{op.kind} {op.id}"
    scope = Scope(emitter, _DATA_TYPES[op.outputs[0].dtype] if op.outputs else "float32")
    inputs = [_checked(values[tensor.id], tensor) for tensor in op.inputs]
    results = KINDS[op.kind.lower()].apply(scope, inputs, op.attributes)
    require(
        min(len(results), 1) <= len(op.outputs) <= len(results),
        f"it lists {len(op.outputs)} outputs, but yields {len(results)}",
    )
    return {
        tensor.id: _as_declared(result, tensor)
        for tensor, result in zip(op.outputs, results, strict=False)
    }


def _as_declared(result: Tensor, tensor: LogicalTensor) -> Tensor:
    if (data_type := _DATA_TYPES[tensor.dtype]).startswith("float"):
        result = (result if result.is_float else as_float32(result)).cast(data_type)
    # Older writers have no scalars, and give them one axis.
    if tensor.shape == (1,) and result.size == 1:
        result = result.reshape([1])
    return _checked(result, tensor)


def _checked(value: Tensor, tensor: LogicalTensor) -> Tensor:
    declared, found = _DATA_TYPES[tensor.dtype], value.operand().data_type
    require(
        found == declared and tensor.admits(all_fixed(value.shape)),
        f"tensor {tensor.id} is declared as {declared}{list(tensor.shape or ())}, "
        f"but is {found}{list(value.shape)}",
    )
    return value
