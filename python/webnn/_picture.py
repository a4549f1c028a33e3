"""Draws a graph, with the Graphviz that is inside the pygraphviz wheel."""

import html
from typing import TYPE_CHECKING, NamedTuple

import pygraphviz

from ._display import descriptor_text, printable

if TYPE_CHECKING:
    from . import _native

MOST_BOXES = 500
# The time for a layout grows faster than the number of rows that the edges cross.
_CROSSED_ROWS_PER_BOX = 6
_MOST_CHARACTERS = 48
_MOST_DETAILS = 5
_COLOURS = {"input": "#d8ecd4", "operator": "#e3ecf8", "output": "#fbe6c8", "gap": "#eeeeee"}


class _Box(NamedTuple):
    role: str
    title: str
    details: list[str]
    sources: set[int]


def draw(graph: _native.Graph, file_format: str, most_boxes: int = MOST_BOXES) -> bytes:
    """The picture as the bytes of a file. One box stands for the middle of a large graph."""
    boxes = _boxes(graph)
    count = min(most_boxes, len(boxes))
    while _crossed_rows(shown := _shortened(boxes, count)) > most_boxes * _CROSSED_ROWS_PER_BOX:
        count = count * 3 // 4

    picture = pygraphviz.AGraph(name="MLGraph", directed=True, ranksep=0.3, nslimit=5, mclimit=0.5)
    picture.node_attr.update(
        shape="box", style="rounded,filled", fontname="sans-serif", fontsize=11, color="#8895a7"
    )
    picture.edge_attr.update(color="#56606e", arrowsize=0.7)
    for index, box in enumerate(shown):
        picture.add_node(index, label=_label(box), fillcolor=_COLOURS[box.role])
        picture.add_edges_from((source, index) for source in sorted(box.sources))
    return bytes(picture.draw(format=file_format, prog="dot"))


def _boxes(graph: _native.Graph) -> list[_Box]:
    """Each box after its sources. A constant is a line in the boxes that read it."""
    nodes, outputs = graph.nodes()
    boxes: list[_Box] = []
    box_of: dict[int, int] = {}
    constants: dict[int, str] = {}

    def add(role: str, title: str, details: list[str], sources: list[int]) -> None:
        details += [f"constant {constants[value]}" for value in sources if value in constants]
        boxes.append(_Box(role, title, details, {box_of[v] for v in sources if v in box_of}))

    for operator, label, sources, results, _ in nodes:
        types = {value: descriptor_text(*descriptor) for value, descriptor in results}
        if operator == "constant":
            constants |= types
            continue
        box_of |= dict.fromkeys(types, len(boxes))
        if operator == "input":
            add("input", label, list(types.values()), [])
        else:
            add("operator", operator, [label, *types.values()], sources)
    descriptors = graph.outputs
    for name, value in outputs.items():
        add("output", name, [descriptor_text(*descriptors[name])], [value])
    return boxes


def _shortened(boxes: list[_Box], count: int) -> list[_Box]:
    """The first and last boxes, `count` in all, around one that stands for the others."""
    if count >= len(boxes):
        return boxes
    head, hidden = count // 2, len(boxes) - count

    def moved(index: int) -> int:
        return min(index, head) if index < head + hidden else index - hidden + 1

    into_gap = {s for box in boxes[head : head + hidden] for s in box.sources if s < head}
    tail = [box._replace(sources=set(map(moved, box.sources))) for box in boxes[head + hidden :]]
    return [*boxes[:head], _Box("gap", f"{hidden:,} more nodes", [], into_gap), *tail]


def _crossed_rows(boxes: list[_Box]) -> int:
    rows: list[int] = []
    for box in boxes:
        rows.append(max((rows[source] + 1 for source in box.sources), default=0))
    return sum(row - rows[s] for row, box in zip(rows, boxes, strict=True) for s in box.sources)


def _label(box: _Box) -> str:
    details = [line for line in box.details if line]
    if len(details) > _MOST_DETAILS:
        details[_MOST_DETAILS - 1 :] = [f"and {len(details) - _MOST_DETAILS + 1:,} more"]
    small = "".join(f'<br/><font point-size="9">{_escaped(line)}</font>' for line in details)
    return f"<<b>{_escaped(box.title)}</b>{small}>"


def _escaped(text: str) -> str:
    if len(text) > _MOST_CHARACTERS:
        text = f"{text[: _MOST_CHARACTERS // 2]}…{text[1 - _MOST_CHARACTERS // 2 :]}"
    # Graphviz gives backslashes a meaning even in HTML labels.
    return html.escape(printable(text)).replace("\\", "\\\\")
