"""Imports ONNX models as standard builder calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

try:
    import onnx
except ModuleNotFoundError as error:
    raise ImportError(
        "webnn.onnx needs the onnx package: install webnn-openvino with its extra, "
        "webnn-openvino[onnx]"
    ) from error

from .._builder import MLGraphBuilder
from ._importer import Importer
from ._model import input_shapes, read_model
from ._weights import Weights

if TYPE_CHECKING:
    import os
    from collections.abc import Mapping, Sequence

    from .._operand import MLOperand

__all__ = ["load"]


def load(
    builder: MLGraphBuilder,
    path_or_model: str | os.PathLike[str] | bytes | onnx.ModelProto,
    dims: Mapping[str, int | Sequence[int]] | None = None,
) -> dict[str, MLOperand]:
    """Adds an ONNX model to a builder, and returns its outputs.

    `dims` fixes what the inputs leave open: a named dimension (`"batch_size": 1`), an unnamed one
    (`"image[0]": 1`), or the shape of an input that declares none (`"image": [1, 3, 224, 224]`).

    Raises TypeError for a damaged model or an open dimension, and NotSupportedError, with a list
    of the nodes, for what WebNN cannot express.
    """
    if not isinstance(builder, MLGraphBuilder):
        raise TypeError("onnx.load: builder must be an MLGraphBuilder")
    model, path = read_model(path_or_model)
    shapes = input_shapes(model.graph, {} if dims is None else dims)
    return Importer(builder, model, Weights(path)).run(shapes)
