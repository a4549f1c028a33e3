"""Parses a model's file, but for its large weights. Protobuf would copy each three times."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped]

if TYPE_CHECKING:
    from pathlib import Path

# A tensor whose raw_data is left in the file has these two among its external_data.
OWN_OFFSET, OWN_LENGTH = "webnn offset", "webnn length"
_LARGE = 1 << 16
_VARINT, _SIZED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}
# The fields that lead to the weights.
_ROUTE = (
    onnx.ModelProto.GRAPH_FIELD_NUMBER,
    onnx.GraphProto.INITIALIZER_FIELD_NUMBER,
    onnx.TensorProto.RAW_DATA_FIELD_NUMBER,
)


class _Field(NamedTuple):
    number: int
    start: int
    payload: int
    end: int


def parse(path: Path) -> onnx.ModelProto:
    model = onnx.ModelProto()
    with path.open("rb") as file:
        _merge(model, file, 0, path.stat().st_size, _ROUTE)
    return model


def _merge(message: Any, file: BinaryIO, start: int, end: int, route: tuple[int, ...]) -> None:
    def merge_until(place: int) -> None:
        file.seek(start)
        message.MergeFromString(file.read(place - start))

    for field in _large_fields(file, start, end):
        if field.number != route[0]:
            continue
        merge_until(field.start)
        start = field.end
        if isinstance(message, onnx.TensorProto):
            message.external_data.add(key=OWN_OFFSET, value=str(field.payload))
            message.external_data.add(key=OWN_LENGTH, value=str(field.end - field.payload))
        else:
            is_model = isinstance(message, onnx.ModelProto)
            part = message.graph if is_model else message.initializer.add()
            _merge(part, file, field.payload, field.end, route[1:])
    merge_until(end)


def _large_fields(file: BinaryIO, start: int, end: int) -> Iterator[_Field]:
    while start < end:
        file.seek(start)
        number, kind = divmod(_varint(file), 8)
        if kind in (_VARINT, _SIZED):
            value = _varint(file)
            length = value if kind == _SIZED else 0
        elif (length := _FIXED_BYTES.get(kind, 0)) == 0:
            return  # Protobuf judges the rest.
        payload = file.tell()
        if payload + length > end:
            raise DecodeError
        if length >= _LARGE:
            yield _Field(number, start, payload, payload + length)
        start = payload + length


def _varint(file: BinaryIO) -> int:
    value = 0
    for shift in range(0, 70, 7):
        if not (byte := file.read(1)):
            break
        value |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return value
    raise DecodeError
