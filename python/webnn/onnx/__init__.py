"""Imports ONNX models as builder calls."""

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
from ._inputs import input_shapes, input_values
from ._model import read_model
from ._weights import Weights

if TYPE_CHECKING:
    import os
    from collections.abc import Mapping, Sequence

    from numpy.typing import ArrayLike

    from .._operand import MLOperand

__all__ = ["load"]


def load(
    builder: MLGraphBuilder,
    path_or_model: str | os.PathLike[str] | bytes | onnx.ModelProto,
    dims: Mapping[str, int | str | Sequence[int | str]] | None = None,
    *,
    constants: Mapping[str, ArrayLike] | None = None,
) -> dict[str, MLOperand]:
    """Adds an ONNX model to a builder, and returns its outputs. Open dimensions stay open.

    `dims` fixes or renames one, by its name (`"batch_size": 1`) or position (`"mask[1]": "total"`),
    and gives the shape of an input that declares none (`"image": [1, 3, "height", "width"]`).
    `constants` gives inputs their values, so that the graph has no such inputs.

    Raises TypeError for a damaged model or a bad option, and NotSupportedError, with a list of the
    nodes, for what WebNN cannot express.
    """
    if not isinstance(builder, MLGraphBuilder):
        raise TypeError("onnx.load: builder must be an MLGraphBuilder")
    model, path = read_model(path_or_model)
    values = input_values(model.graph, {} if constants is None else constants)
    shapes = input_shapes(model.graph, {} if dims is None else dims, values)
    return Importer(builder, model, Weights(path)).run(shapes, values)
