"""Model files of any kind, told apart by their content."""

import contextlib
import json
import re
import shlex
from pathlib import Path
from typing import Any, Literal, NamedTuple

import webnn

from ._terminal import progress

Format = Literal["graph", "onednn", "onnx"]
Dimension = int | str | list[int | str]

_HEAD_BYTES = 4096
# Protocol buffers are written in the order of their fields, and ONNX's first is ir_version.
_ONNX_START = b"\x08"


class Model(NamedTuple):
    path: Path
    format: Format

    def compile(
        self, context: webnn.MLContext, dims: dict[str, Dimension], constants: dict[str, Any]
    ) -> webnn.MLGraph:
        builder = webnn.MLGraphBuilder(context)
        with progress("Loading"):
            outputs = self._load(builder, dims, constants)
        with progress("Compiling"):
            return builder.build_sync(outputs)

    def files(self) -> list[Path]:
        """The model's file, and those that hold its external data."""
        if self.format != "onnx":
            return [self.path]
        from ..onnx._source import external_files

        return [self.path, *external_files(self.path).values()]

    def _load(
        self, builder: webnn.MLGraphBuilder, dims: dict[str, Dimension], constants: dict[str, Any]
    ) -> dict[str, webnn.MLOperand]:
        if self.format == "onnx":
            try:
                return webnn.onnx.load(builder, self.path, dims=dims, constants=constants)
            except (TypeError, webnn.NotSupportedError) as error:
                message = re.sub(r"(dim|constant)s=\{.*\}", _as_options, str(error))
                raise type(error)(message) from None
        if dims or constants:
            option = "--dim" if dims else "--constant"
            raise ValueError(f'{option} is for ONNX models, and "{self.path}" is not one')
        return (webnn.load if self.format == "graph" else webnn.onednn.load)(builder, self.path)


def open_model(path: Path) -> Model:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    # A graph file starts with the 64-bit length of a JSON object.
    if head[4:9] == b"\0\0\0\0{":
        return Model(path, "graph")
    if head.startswith(_ONNX_START):
        return Model(path, "onnx")
    if head.decode(json.detect_encoding(head), "replace").lstrip().startswith("{"):
        return Model(path, "onednn")
    raise ValueError(f'"{path}" is not an ONNX model, a oneDNN graph or a graph file')


def parse_dimension(text: str) -> tuple[str, Dimension]:
    """Sizes with a comma are the whole shape of an input that declares none."""
    name, _, value = text.rpartition("=")
    words = [word.strip() for word in value.removesuffix(",").split(",")]
    if not name or not all(re.fullmatch(r"[0-9]+|[^\W\d].*", word) for word in words):
        raise ValueError(f'--dim takes NAME=SIZE with a whole number or a new name; found "{text}"')
    sizes = [int(word) if word.isdecimal() else word for word in words]
    return name.strip(), sizes if "," in value else sizes[0]


def parse_constant(text: str) -> tuple[str, Any]:
    name, _, value = text.rpartition("=")
    with contextlib.suppress(ValueError):
        if name:
            return name.strip(), json.loads(value.replace("True", "true").replace("False", "false"))
    raise ValueError(
        f'--constant takes NAME=VALUE with a number, true, false or a JSON list; found "{text}"'
    )


def _as_options(advice: re.Match[str]) -> str:
    """The importer's advice, such as `dims={"batch": 1}`, as it is typed here."""
    pairs = re.findall(r'"(.+?)": \[?([0-9]+(?:, [0-9]+)*)?', advice[0])
    options = (f"{name}={sizes.replace(' ', '') or 'VALUE'}" for name, sizes in pairs)
    return " ".join(f"--{advice[1]} {shlex.quote(option)}" for option in options)
