"""Reading a model, and fixing the shapes of its inputs."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from numbers import Integral
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]


def read_model(source: object) -> tuple[onnx.ModelProto, Path | None]:
    """The model without its external data, and its path if it has one."""
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    subject = f"onnx.load: {path or 'the data'}"
    if isinstance(source, onnx.ModelProto):
        model = source
    elif path or isinstance(source, bytes | bytearray | memoryview):
        try:
            model = onnx.ModelProto.FromString(path.read_bytes() if path else source)
        except (DecodeError, UnicodeDecodeError):
            raise TypeError(f"{subject} is not an ONNX model, or is truncated") from None
    else:
        raise TypeError(
            f"onnx.load: expected a path, bytes or a ModelProto; found {type(source).__name__}"
        )
    # A file that is cut between two fields still parses.
    if not model.graph.output or not model.opset_import:
        raise TypeError(f"{subject} is not an ONNX model, or is truncated: no outputs or no opset")
    return model, path


def _size(key: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise TypeError(f"onnx.load: dims[{key!r}] must be an integer, 0 or more; found {value!r}")
    return int(value)


def _sizes(key: str, value: object) -> tuple[int, ...]:
    if not isinstance(value, Sequence):
        raise TypeError(f"onnx.load: dims[{key!r}] must be a whole shape; found {value!r}")
    return tuple(_size(key, size) for size in value)


def _declared_shape(port: onnx.ValueInfoProto) -> list[int | str] | str:
    """Each size or its key in `dims`; without a shape, the key of the whole."""
    if not port.type.tensor_type.HasField("shape"):
        return str(port.name)
    shape: list[int | str] = []
    for axis, dim in enumerate(port.type.tensor_type.shape.dim):
        if dim.HasField("dim_value") and dim.dim_value >= 0:
            shape.append(dim.dim_value)
        else:
            is_named = dim.dim_param not in ("", "?")
            shape.append(dim.dim_param if is_named else f"{port.name}[{axis}]")
    return shape


def input_shapes(graph: onnx.GraphProto, dims: Mapping[str, object]) -> dict[str, tuple[int, ...]]:
    """The shape of each tensor that the caller feeds."""
    if not isinstance(dims, Mapping):
        raise TypeError(f"onnx.load: dims must map names to sizes; found {type(dims).__name__}")
    initialized = {tensor.name for tensor in graph.initializer}
    declared = {
        port.name: _declared_shape(port)
        for port in graph.input
        if port.name not in initialized and port.type.HasField("tensor_type")
    }
    examples: dict[str, str] = {}
    for shape in declared.values():
        if isinstance(shape, str):
            examples[shape] = "[1, 2]"
        else:
            examples.update({key: "1" for key in shape if isinstance(key, str)})

    problems = []
    if unknown := [key for key in dims if key not in examples]:
        problems.append(
            f"dims names {_listed(unknown)}, but the inputs' open dimensions are "
            f"{_listed(list(examples)) or 'none'}"
        )
    if missing := [key for key in examples if key not in dims]:
        example = ", ".join(f'"{key}": {dims.get(key, size)}' for key, size in examples.items())
        problems.append(
            f"WebNN needs fixed shapes, and the model leaves {_listed(missing)} open; "
            f"give each its size, as in dims={{{example}}}"
        )
    if problems:
        raise TypeError("onnx.load: " + ". ".join(problems))
    return {
        name: _sizes(shape, dims[shape])
        if isinstance(shape, str)
        else tuple(_size(dim, dims[dim]) if isinstance(dim, str) else dim for dim in shape)
        for name, shape in declared.items()
    }


def _listed(keys: Sequence[str]) -> str:
    return ", ".join(map(repr, keys))
