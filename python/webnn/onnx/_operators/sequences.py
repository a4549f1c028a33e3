"""Sequences and optionals, which exist only at import: as lists, and as a value or nothing."""

from ..._importing.dimensions import fixed
from ..._importing.tensor import Tensor, concat
from .._registry import Node, Value, converts


@converts("SequenceConstruct", "SequenceEmpty")
def construct(node: Node, *items: Tensor, dtype: int = 1) -> Value:
    return list(items)


@converts("SequenceAt", known=["position"])
def item_at(node: Node, items: list[Tensor], position: Tensor) -> Tensor:
    return items[int(position.item("position"))]


@converts("SequenceLength")
def length(node: Node, items: list[Tensor]) -> Tensor:
    return node.constant(len(items), "int64")


@converts("SequenceInsert", known=["position"])
def insert(node: Node, items: list[Tensor], item: Tensor, position: Tensor | None = None) -> Value:
    index = position.item("position") if position else len(items)
    if abs(index) > len(items):
        raise TypeError(f"position {index} is out of range for a sequence of {len(items)}")
    return [*items[:index], item, *items[index:]]


@converts("SequenceErase", known=["position"])
def erase(node: Node, items: list[Tensor], position: Tensor | None = None) -> Value:
    kept = list(items)
    del kept[position.item("position") if position else -1]
    return kept


@converts("SplitToSequence", known=["split"])
def split_to_sequence(
    node: Node, x: Tensor, split: Tensor | None = None, *, axis: int = 0, keepdims: int = 1
) -> Value:
    if split and split.rank:
        return x.split(axis, split.sizes("split"))
    total, chunk = fixed(x.shape[axis]), split.item("split") if split else 1
    parts = x.split(axis, [min(chunk, total - start) for start in range(0, total, chunk)])
    return parts if split or keepdims else [part.squeeze(axis) for part in parts]


@converts("ConcatFromSequence")
def concat_from_sequence(
    node: Node, items: list[Tensor], *, axis: int, new_axis: int = 0
) -> Tensor:
    return concat([item.unsqueeze(axis) for item in items] if new_axis else items, axis)


@converts("OptionalHasElement")
def has_element(node: Node, value: Value | None = None) -> Tensor:
    return node.constant(value is not None)


@converts("OptionalGetElement")
def get_element(node: Node, value: Value) -> Value:
    return value
