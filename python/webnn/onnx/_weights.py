"""The data of a model's tensors, in the model or in files beside it."""

import math
import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import onnx
from onnx import numpy_helper

from ._data_types import numpy_type
from ._wire import OWN_LENGTH, OWN_OFFSET

if TYPE_CHECKING:
    from .._arrays import Array


def _allowed_folders(model: Path) -> list[Path]:
    """Where links may lead: beside the model, or beside the file that the model links to."""
    folder = model.parent.resolve()
    folders = [folder, model.resolve().parent]
    # A Hugging Face snapshot links to its repository's blobs, and those to the whole cache's.
    for ancestor in folder.parents:
        if ancestor.name == "snapshots" and model.is_symlink():
            repository = ancestor.parent
            blobs = [repository / "blobs", repository.parent / "blobs"]
            if any(model.resolve().is_relative_to(each) for each in blobs):
                folders += blobs
    return folders


class Weights:
    def __init__(self, model_path: Path | None) -> None:
        self._model_path = model_path

    def read(self, tensor: onnx.TensorProto) -> Array:
        try:
            if any(size < 0 for size in tensor.dims):
                raise ValueError(f"its shape is {list(tensor.dims)}")
            entries = {entry.key: entry.value for entry in tensor.external_data}
            if tensor.data_location == onnx.TensorProto.EXTERNAL:
                location = entries.get("location", "")
                place = int(entries.get("offset", 0)), int(entries.get("length", 0))
                return _read_part(tensor, self.locate(location), location, *place)
            if self._model_path and OWN_OFFSET in entries:
                place = int(entries[OWN_OFFSET]), int(entries.get(OWN_LENGTH, 0))
                return _read_part(tensor, self._model_path, self._model_path.name, *place)
            return numpy_helper.to_array(tensor)
        except (ValueError, OSError) as error:
            raise TypeError(f"the data of {tensor.name!r} cannot be read: {error}") from None

    def read_sparse(self, tensor: onnx.SparseTensorProto) -> Array:
        values, indices = self.read(tensor.values), self.read(tensor.indices)
        dense = np.zeros(tuple(tensor.dims), values.dtype)
        if indices.ndim == 1:
            dense.flat[indices] = values
        else:
            dense[tuple(indices.T)] = values
        return dense

    def locate(self, location: str) -> Path:
        if self._model_path is None:
            raise ValueError(f"it is in the file {location!r}, so pass the model by its path")
        folder = self._model_path.parent.resolve()
        outside = ValueError(f"{location!r} is outside the model's folder")
        written = Path(os.path.normpath(folder / location))
        if Path(location).is_absolute() or not written.is_relative_to(folder):
            raise outside
        try:
            file = (folder / location).resolve()
        except RuntimeError:
            raise ValueError(f"{location!r} is a loop of links") from None
        if not any(map(file.is_relative_to, _allowed_folders(self._model_path))):
            raise outside
        if not file.is_file():
            raise ValueError(f"there is no file {location!r} in {folder}")
        return file


def _read_part(tensor: onnx.TensorProto, file: Path, name: str, offset: int, stated: int) -> Array:
    """A `stated` length of 0 says nothing."""
    dtype, count = numpy_type(tensor.data_type), math.prod(tensor.dims)
    is_packed = dtype.name in ("int4", "uint4")
    length = (count + 1) // 2 if is_packed else count * dtype.itemsize
    file_size = file.stat().st_size
    if stated not in (0, length):
        raise ValueError(f"its shape needs {length} bytes; found length {stated}")
    if not 0 <= offset <= file_size - length:
        raise ValueError(
            f"it takes {length} bytes at offset {offset}, and {name!r} has {file_size}"
        )
    data = np.fromfile(file, np.uint8, length, offset=offset)
    elements = unpack_nibbles(data)[:count] if is_packed else data
    return elements.view(dtype).reshape(tuple(tensor.dims))


def unpack_nibbles(packed: Array) -> Array:
    """Each byte of the last axis as two, its low half first."""
    return np.stack([packed & 15, packed >> 4], axis=-1).reshape(*packed.shape[:-1], -1)
