"""Reads graph files. docs/models.md describes the format."""

from __future__ import annotations

import contextlib
import os
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import NotSupportedError
from ._names import snake_case
from ._operand import MLOperand
from ._operators import Operators

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ._builder import MLGraphBuilder

_VERSION = 2
_MOST_HEADER_BYTES = 500_000_000
# An ONNX model starts with the tag of ir_version, that number, and the tag of another field.
_ONNX_VERSION_TAG = 0x08
_ONNX_FIELD_TAGS = (0x12, 0x1A, 0x22, 0x28, 0x32, 0x3A, 0x42)


def load(builder: MLGraphBuilder, path: str | os.PathLike[str] | bytes) -> dict[str, MLOperand]:
    """Adds a saved graph, from a file or its bytes, to `builder`, and returns its outputs.

    Raises TypeError for a truncated or damaged file, and NotSupportedError for a newer one.
    """
    if isinstance(path, bytes | bytearray | memoryview):
        data = memoryview(path).cast("B")
        return _Reader("the data", len(data), data).replay(builder)
    with open(os.fspath(path), "rb") as file:  # noqa: PTH123
        size = os.fstat(file.fileno()).st_size
        return _Reader(f'"{os.fspath(path)}"', size, file.fileno()).replay(builder)


class _BadFileError(Exception):
    """Its text completes "the file ..."."""


def _describe_foreign(lead: bytes) -> str:
    """What a file is whose first nine bytes start no graph file."""
    # The upper half of a header's length is zero, which no other model's start is.
    if any(lead[4:8]):
        advice = "not a WebNN graph file: load it with webnn.{}.load, or run `webnn convert` on it"
        if lead[0] == _ONNX_VERSION_TAG and lead[2] in _ONNX_FIELD_TAGS:
            return f"is an ONNX model, {advice.format('onnx')}"
        if lead.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
            return f"is JSON, perhaps a oneDNN graph, {advice.format('onednn')}"
    return "is not a WebNN graph file, or is damaged at its start"


def _declare_unneeded(builder: MLGraphBuilder, name: str) -> None:
    """An input that an operator reads leaves its name free. A name that is taken is declared."""
    with contextlib.suppress(TypeError):
        builder.identity(builder.input(name, []))


class _Reader:
    def __init__(self, name: str, size: int, file: int | memoryview) -> None:
        self._name = name
        self._size = size
        self._file = file
        self._operands: list[MLOperand] = []

    def _read(self, offset: int, size: int) -> bytes:
        if isinstance(self._file, int):
            return os.pread(self._file, size, offset)
        return bytes(self._file[offset : offset + size])

    def replay(self, builder: MLGraphBuilder) -> dict[str, MLOperand]:
        try:
            start, header = self._header()
            graph = self._graph(header)
            constants = self._constants(start, header, graph["nodes"])
            for node in graph["nodes"]:
                self._operands += self._add(builder, node, constants)
            for name in graph.get("unneededInputs", []):
                _declare_unneeded(builder, name)
            return {output["name"]: self._operand(output["operand"]) for output in graph["outputs"]}
        except _BadFileError as problem:
            raise TypeError(f"load: {self._name} {problem}") from None
        except TypeError as error:
            raise TypeError(f"load: {self._name} is damaged or does not fit: {error}") from None
        except (ValueError, LookupError, AttributeError, RecursionError, OverflowError) as error:
            raise TypeError(f"load: {self._name} is damaged: {error!r}") from None

    def _header(self) -> tuple[int, dict[str, Any]]:
        import json

        lead = self._read(0, 9)
        length = int.from_bytes(lead[:8], "little")
        if len(lead) == 9 and (lead[8:] != b"{" or length > _MOST_HEADER_BYTES):
            raise _BadFileError(_describe_foreign(lead))
        if len(lead) < 9 or 8 + length > self._size:
            raise _BadFileError(f"is truncated: its {self._size} bytes end within the header")
        return 8 + length, json.loads(self._read(8, length))

    def _graph(self, header: dict[str, Any]) -> Any:
        import json

        metadata = header.get("__metadata__", {})
        if metadata.get("format") != "webnn-graph":
            raise _BadFileError("is not a WebNN graph file, or is damaged: it names no such format")
        version = int(metadata["version"])
        if version > _VERSION:
            raise NotSupportedError(
                f"load: {self._name} has format version {version}, newer than this release's "
                f"{_VERSION}: upgrade webnn-openvino"
            )
        checksum = _native.checksum(metadata["graph"].encode())
        if version < 1 or str(checksum) != metadata["checksum"]:
            raise _BadFileError("is damaged: the graph does not match its checksum")
        return json.loads(metadata["graph"])

    def _constants(
        self, start: int, header: dict[str, Any], nodes: list[Any]
    ) -> Iterator[_native.FileConstant]:
        """Each byte belongs to one tensor, so no more is allocated than the file holds."""
        constants = [node for node in nodes if node["op"] == "constant"]
        spans = [header[node["tensor"]]["data_offsets"] for node in constants]
        end = 0
        for first, last in sorted(spans):
            if first != end or last <= first:
                raise _BadFileError("is damaged: its tensors overlap or leave gaps")
            end = last
        if start + end != self._size:
            problem = "truncated" if start + end > self._size else "damaged"
            raise _BadFileError(f"is {problem}: it has {self._size} bytes, not {start + end}")

        found = _native.read_constants(self._file, [start + end for span in spans for end in span])
        for node, constant in zip(constants, found, strict=True):
            if constant.checksum != node["checksum"]:
                raise _BadFileError(f"is damaged: {node['tensor']} does not match its checksum")
        return iter(found)

    def _add(
        self, builder: MLGraphBuilder, node: Any, constants: Iterator[_native.FileConstant]
    ) -> list[MLOperand]:
        if node["op"] == "input":
            return [builder.input(node["name"], node["shape"], node["dataType"])]
        if node["op"] == "constant":
            added = builder._native.constant(next(constants), node["dataType"], node["shape"])
            return [MLOperand(builder, *added)]
        method = snake_case(node["op"])
        if method.startswith("_") or method not in vars(Operators):
            raise _BadFileError(f"is damaged: {node['op']!r} is no operator")
        options = {snake_case(name): self._decode(value) for name, value in node["options"].items()}
        results = getattr(builder, method)(*self._decode(node["arguments"]), **options)
        return results if isinstance(results, list) else [results]

    def _operand(self, number: int) -> MLOperand:
        if not 0 <= number < len(self._operands):
            raise _BadFileError(f"is damaged: operand {number} is used before it is made")
        return self._operands[number]

    def _decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._decode(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "axis" in value:
            return self._operand(value["operand"]).shape[value["axis"]]
        if "operand" in value:
            return self._operand(value["operand"])
        return int(value["bigint"]) if "bigint" in value else float(value["number"])
