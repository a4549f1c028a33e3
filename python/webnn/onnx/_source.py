"""The record that ties a graph file to its ONNX model. docs/models.md describes it."""

import base64
import contextlib
import functools
from typing import TYPE_CHECKING, Any

import onnx

from .. import _native
from .._arrays import PACKED, pack
from ._data_types import numpy_type
from ._inputs import input_shapes, input_values
from ._model import read_model
from ._weights import Weights

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence
    from pathlib import Path

    from .._context import MLGraph

Record = dict[str, Any]

_BLOCK_BYTES = 1 << 20


def _node_tensors(nodes: Iterable[onnx.NodeProto]) -> Iterator[onnx.TensorProto]:
    for attribute in (each for node in nodes for each in node.attribute):
        yield from _attribute_tensors(attribute)


def _attribute_tensors(attribute: onnx.AttributeProto) -> Iterator[onnx.TensorProto]:
    yield from (attribute.t, attribute.sparse_tensor.values, attribute.sparse_tensor.indices)
    if attribute.HasField("g"):
        yield from _graph_tensors(attribute.g)


def _graph_tensors(graph: onnx.GraphProto) -> Iterator[onnx.TensorProto]:
    yield from graph.initializer
    for sparse in graph.sparse_initializer:
        yield from (sparse.values, sparse.indices)
    yield from _node_tensors(graph.node)


def external_files(path: Path) -> dict[str, Path]:
    """The file for each location that the model names, if the importer would read it."""
    model, _ = read_model(path)
    tensors = list(_graph_tensors(model.graph))
    for function in model.functions:
        tensors += _node_tensors(function.node)
        tensors += (each for a in function.attribute_proto for each in _attribute_tensors(a))
    locations = {
        entry.value
        for tensor in tensors
        if tensor.data_location == onnx.TensorProto.EXTERNAL
        for entry in tensor.external_data
        if entry.key == "location"
    }
    files = {}
    for location in sorted(locations):
        with contextlib.suppress(ValueError, OSError):
            files[location] = Weights(path).locate(location)
    return files


def _fingerprint(path: Path) -> Record:
    """By blocks, so that JavaScript can do the same in little memory."""
    with path.open("rb") as file:
        blocks = iter(functools.partial(file.read, _BLOCK_BYTES), b"")
        checksums = b"".join(_native.checksum(block).to_bytes(4, "little") for block in blocks)
        return {"size": file.tell(), "checksum": _native.checksum(checksums)}


def _port(port: onnx.ValueInfoProto, shape: Sequence[int | str], data_type: str = "") -> Record:
    """Takes sizes from `shape` and names from the model, whose clients look for those."""
    declared = port.type.tensor_type
    names = [dim.dim_param for dim in declared.shape.dim]
    if len(names) == len(shape):
        shape = [
            size if isinstance(size, int) else name for size, name in zip(shape, names, strict=True)
        ]
    if declared.elem_type:
        dtype = numpy_type(declared.elem_type)
        data_type = "string" if dtype.kind == "O" else dtype.name
    return {"name": port.name, "type": data_type, "shape": list(shape)}


def describe_files(path: Path) -> Record:
    model = _fingerprint(path)
    external = external_files(path).items()
    data = [{"location": location, **_fingerprint(file)} for location, file in external]
    return {"model": model, "externalData": data}


def describe_ports(
    path: Path, graph: MLGraph, dims: Mapping[str, object], constants: Mapping[str, object]
) -> Record:
    """Those of the model, as they are in the graph that these options made of it."""
    declared = read_model(path)[0].graph
    values = input_values(declared, constants)
    shapes = input_shapes(declared, dims, values)
    inputs = []
    for port in declared.input:
        if port.name in values:
            value = values[port.name]
            stored = pack(value) if value.dtype.name in PACKED else value
            data = base64.b64encode(stored.tobytes()).decode()
            inputs.append(_port(port, value.shape) | {"value": data})
        elif port.name in shapes:
            inputs.append(_port(port, shapes[port.name]))
    outputs = [
        _port(port, graph.outputs[port.name].shape, graph.outputs[port.name].data_type)
        for port in declared.output
    ]
    return {"inputs": inputs, "outputs": outputs}
