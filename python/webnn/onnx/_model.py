"""Reading a model."""

import os
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]

from . import _wire


def read_model(source: object) -> tuple[onnx.ModelProto, Path | None]:
    """The model, and its path if it has one. Large weights are left in their files."""
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    subject = f"onnx.load: {path or 'the data'}"
    if isinstance(source, onnx.ModelProto):
        model = source
    elif path or isinstance(source, bytes | bytearray | memoryview):
        try:
            if path and path.is_file():
                model = _wire.parse(path)
            else:
                model = onnx.ModelProto.FromString(path.read_bytes() if path else source)
        except DecodeError, UnicodeDecodeError:
            raise TypeError(f"{subject} is not an ONNX model, or is truncated") from None
    else:
        raise TypeError(
            f"onnx.load: expected a path, bytes or a ModelProto; found {type(source).__name__}"
        )
    # A file that is cut between two fields still parses.
    if not model.graph.output or not model.opset_import:
        raise TypeError(f"{subject} is not an ONNX model, or is truncated: no outputs or no opset")
    return model, path
