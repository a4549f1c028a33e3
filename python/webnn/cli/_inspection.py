"""What `inspect` and `convert` report."""

from collections import Counter
from collections.abc import Mapping

from rich.filesize import decimal

from .._context import MLGraph
from .._display import descriptor_text
from .._operand import MLOperandDescriptor
from ._terminal import Report, print_line, print_table


def describe_ports(ports: Mapping[str, MLOperandDescriptor]) -> Report:
    return {name: port._asdict() for name, port in ports.items()}


def describe_graph(graph: MLGraph) -> Report:
    nodes, _ = graph._native.nodes()
    counts = Counter(operator for operator, *_ in nodes if operator != "input")
    constants = counts.pop("constant", 0)
    return {
        "inputs": describe_ports(graph.inputs),
        "outputs": describe_ports(graph.outputs),
        "operators": dict(counts.most_common()),
        "constants": constants,
        "weight_bytes": sum(size for *_, size in nodes),
    }


def show_graph(report: Report) -> None:
    for side, header in (("inputs", "Input"), ("outputs", "Output")):
        ports = report[side].items()
        print_table([header, "Type"], ((name, descriptor_text(**port)) for name, port in ports))
    print_table(["Operator", ">Count"], report["operators"].items())
    print_line(f"Engine: {report['engine']}")
    show_totals(report)


def show_totals(report: Report) -> None:
    print_line(
        f"Operators: {sum(report['operators'].values()):,}; constants: {report['constants']:,}; "
        f"weights: {decimal(report['weight_bytes'])}"
    )
    if "file" in report:
        print_line(f"Wrote {report['file']}")
