"""Writes graph files that say what they were made from."""

import json
import os
from pathlib import Path
from typing import Any, BinaryIO

import webnn

from .. import _native
from ._files import replace_file
from ._options import Job
from ._terminal import progress

# What safetensors reads, and so what `save` writes.
_MOST_HEADER_BYTES = 100_000_000


def convert_model(job: Job, target: Path) -> webnn.MLGraph:
    if job.model.format != "onnx":
        graph = job.compile()
        with progress("Writing"):
            graph.save(target)
        return graph
    from ..onnx._source import describe_files, describe_ports

    # First, so that a file that changes during the import will not match.
    with progress("Reading"):
        files = describe_files(job.model.path)
    graph = job.compile()
    with progress("Writing"):
        ports = describe_ports(job.model.path, graph, job.dims, job.constants)
        _save_with_source(graph, target, files | ports)
    return graph


def _save_with_source(graph: webnn.MLGraph, target: Path, record: dict[str, Any]) -> None:
    data = memoryview(graph._native.to_bytes())
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(bytes(data[8:start]))
    source = json.dumps(record, separators=(",", ":"))
    checksum = _native.checksum(source.encode())
    header["__metadata__"] |= {"source": source, "sourceChecksum": str(checksum)}
    text = json.dumps(header, separators=(",", ":")).encode()
    # The tensors stay aligned.
    text += b" " * (-len(text) % 8)
    if len(text) > _MOST_HEADER_BYTES:
        raise ValueError(
            f"the graph's operators, names and labels take a header of {len(text)} bytes; "
            f"the limit is {_MOST_HEADER_BYTES}"
        )

    def write(file: BinaryIO) -> None:
        file.writelines((len(text).to_bytes(8, "little"), text, data[start:]))
        file.flush()
        os.fsync(file.fileno())

    replace_file(target, write)
