"""Model files of any kind, told apart by their content."""

import json
import re
import shlex
from pathlib import Path
from typing import Literal, NamedTuple

import webnn

from ._terminal import progress

Format = Literal["graph", "onednn", "onnx"]

_HEAD_BYTES = 4096
# Protocol buffers are written in the order of their fields, and ONNX's first is ir_version.
_ONNX_START = b"\x08"


class Model(NamedTuple):
    path: Path
    format: Format

    def compile(self, context: webnn.MLContext, dims: list[str]) -> webnn.MLGraph:
        builder = webnn.MLGraphBuilder(context)
        with progress("Loading"):
            outputs = self._load(builder, dict(map(_dimension, dims)))
        with progress("Compiling"):
            return builder.build_sync(outputs)

    def files(self) -> list[Path]:
        """The model's file, and those that hold its external data."""
        if self.format != "onnx":
            return [self.path]
        from ..onnx._model import read_model
        from ..onnx._source import external_files

        return [self.path, *external_files(read_model(self.path)[0], self.path).values()]

    def _load(
        self, builder: webnn.MLGraphBuilder, dims: dict[str, int | list[int]]
    ) -> dict[str, webnn.MLOperand]:
        if self.format == "onnx":
            try:
                return webnn.onnx.load(builder, self.path, dims=dims)
            except TypeError as error:
                raise TypeError(re.sub(r"dims=\{.*\}", _as_options, str(error))) from None
        if dims:
            raise ValueError(f'--dim is for ONNX models; every shape in "{self.path}" is fixed')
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


def _dimension(text: str) -> tuple[str, int | list[int]]:
    """Sizes with a comma are the whole shape of an input that declares none."""
    if not (match := re.fullmatch(r"(.+)=((?:\s*[0-9]+,)*(?:\s*[0-9]+)|[0-9]+,)", text)):
        raise ValueError(f'--dim takes NAME=SIZE with a whole number; found "{text}"')
    sizes = [int(size) for size in match[2].removesuffix(",").split(",")]
    return match[1].strip(), sizes if "," in match[2] else sizes[0]


def _as_options(advice: re.Match[str]) -> str:
    """The importer's advice, `dims={"batch": 1}`, as it is typed here."""
    pairs = re.findall(r'"(.+?)": \[?([0-9]+(?:, [0-9]+)*)', advice[0])
    options = (f"{name}={sizes.replace(' ', '')}" for name, sizes in pairs)
    return " ".join(f"--dim {shlex.quote(option)}" for option in options)
