"""Which nodes the outputs need, and in what order."""

import graphlib
from collections import defaultdict
from typing import TYPE_CHECKING

import onnx

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

type Readers = defaultdict[str, list[onnx.NodeProto | None]]


def _names_read(node: onnx.NodeProto) -> Iterator[str]:
    """Its inputs, and what its subgraphs take from around them."""
    yield from filter(None, node.input)
    for attribute in node.attribute:
        if attribute.type == onnx.AttributeProto.GRAPH:
            graph = attribute.g
            local = {value.name for value in (*graph.input, *graph.initializer)}
            local.update(name for inner in graph.node for name in inner.output)
            read = [name for inner in graph.node for name in _names_read(inner)]
            read += [port.name for port in graph.output]
            yield from (name for name in read if name not in local)


def all_nodes(graph: onnx.GraphProto) -> Iterator[onnx.NodeProto]:
    """Those of its subgraphs too."""
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            if attribute.type == onnx.AttributeProto.GRAPH:
                yield from all_nodes(attribute.g)


def inputs_behind(graph: onnx.GraphProto, value: str) -> list[str]:
    """The graph's inputs on whose data a value depends."""
    producers = {name: node for node in all_nodes(graph) for name in node.output}
    reached, pending = set(), [value]
    while pending:
        name = pending.pop()
        if name not in reached and name in producers and producers[name].op_type != "Shape":
            pending += _names_read(producers[name])
        reached.add(name)
    return [port.name for port in graph.input if port.name in reached]


def schedule(
    nodes: Sequence[onnx.NodeProto], outputs: Iterable[str]
) -> tuple[list[onnx.NodeProto], Readers]:
    """The needed nodes, each after those it reads, and the readers of each value."""
    producers = {name: index for index, node in enumerate(nodes) for name in node.output if name}
    readers: Readers = defaultdict(list, {name: [None] for name in outputs})
    sources: dict[int, list[int]] = {}
    pending = [producers[name] for name in readers if name in producers]
    while pending:
        index = pending.pop()
        if index not in sources:
            node = nodes[index]
            names = list(_names_read(node))
            for name in names:
                readers[name].append(node)
            sources[index] = [producers[name] for name in names if name in producers]
            pending += sources[index]
    order = sorted(sources)
    if any(source >= index for index in order for source in sources[index]):
        try:
            order = list(graphlib.TopologicalSorter(sources).static_order())
        except graphlib.CycleError:
            raise TypeError("onnx.load: the model's nodes form a cycle") from None
    return [nodes[index] for index in order], readers
