"""Operators that make values from attributes and shapes."""

import math

import numpy as np

from ..._importing.dimensions import greatest
from ..._importing.tensor import Tensor
from .._data_types import numpy_type
from .._registry import Node, converts


@converts("Constant")
def constant(node: Node, **attributes: object) -> Tensor:
    ((name, value),) = attributes.items()
    if isinstance(value, Tensor):
        return value
    types = {"value_float": "float32", "value_int": "int64", "value_string": "object"}
    return node.constant(value, types[name.removesuffix("s")])


@converts("ConstantOfShape", known=["shape"])
def constant_of_shape(node: Node, shape: Tensor, *, value: Tensor | None = None) -> Tensor:
    fill = value.reshape([]) if value else node.constant(0, "float32")
    return fill.expand(shape.sizes("shape"))


@converts("Shape")
def shape(node: Node, x: Tensor, *, start: int = 0, end: int | None = None) -> Tensor:
    return node.constant(x.shape[start:end], "int64")


@converts("Size")
def size(node: Node, x: Tensor) -> Tensor:
    return node.constant(x.size, "int64")


def _open_range(node: Node, start: Tensor, limit: Tensor, delta: Tensor) -> Tensor:
    if start.has_elements and limit.has_elements and not start.is_float:
        (first,), (last,) = start.sizes("start"), limit.sizes("limit")
        if delta.is_known and delta.item("delta") == 1:
            return node.emitter.count(first, greatest(last - first, 0), start.dtype)
    return start.widened().apply("range", limit.widened(), delta.widened()).cast(start.dtype)


@converts("Range", known=["start", "limit", "delta"])
def range_(
    node: Node, start: Tensor, limit: Tensor, delta: Tensor, *, stash_type: int = 1
) -> Tensor:
    if not (start.is_known and limit.is_known and delta.is_known):
        return _open_range(node, start, limit, delta)
    first, last, step = start.item("start"), limit.item("limit"), delta.item("delta")
    if isinstance(first, int):
        return start.like(np.arange(first, last, step))
    return start.like(first + np.arange(max(math.ceil((last - first) / step), 0)) * step)


@converts("EyeLike")
def eye_like(node: Node, x: Tensor, *, k: int = 0, dtype: int | None = None) -> Tensor:
    rows, columns = x.shape
    diagonal = (node.positions(rows).unsqueeze(1) + k).equals(node.positions(columns))
    return diagonal.cast(numpy_type(dtype) if dtype else x.dtype)


@converts("OneHot", known=["depth"])
def one_hot(
    node: Node, indices: Tensor, depth: Tensor, values: Tensor, *, axis: int = -1
) -> Tensor:
    (count,), axis = depth.cast("int64").sizes("depth"), indices.axis(axis, added=1)
    index = indices.cast("int64").unsqueeze(axis)
    if node.opset >= 11:
        index = (index < 0).choose(index + count, index)
    is_on = index.equals(node.positions(count, "int64").along(axis, index.rank))
    return is_on.choose(values.part(0, 1, 2), values.part(0, 0, 1))
