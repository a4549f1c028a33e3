"""What `run` reports."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from .._arrays import Array
from .._context import MLGraph
from .._display import descriptor_text
from ._inspection import describe_ports
from ._terminal import Report, print_line


def describe_results(graph: MLGraph, results: Mapping[str, Array], file: Path | None) -> Report:
    """Values are reported unless they went to a file."""
    outputs = {
        name: port | {"shape": results[name].shape}
        for name, port in describe_ports(graph.outputs).items()
    }
    if file:
        return {"outputs": outputs, "file": str(file)}
    return {"outputs": {name: port | {"values": results[name]} for name, port in outputs.items()}}


def show_results(report: Report) -> None:
    for name, output in report["outputs"].items():
        print_line(f"{name}: {descriptor_text(output['data_type'], output['shape'])}")
        if "values" in output:
            print(np.array2string(output["values"]))
    if "file" in report:
        print_line(f"Wrote {report['file']}")
