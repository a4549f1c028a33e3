"""Builder methods on small tensors that hold open dimensions, one element at a time.

So the fixed elements of a shape stay known. The elements are Sizes, and a bool is 0 or 1.
"""

import functools
from typing import TYPE_CHECKING, Any

import numpy as np

from .dimensions import ARITHMETIC, Dim, Size, choose, combine, equal, greatest, least, lesser
from .folding import FOLDS, VIEWS

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .._arrays import Array

MOST_SYMBOLS = 64
TYPES = ("bool", "int32", "int64")


class NotSymbolicError(Exception):
    """The result is left to the graph's operators."""


def _each(function: Callable[..., Any], *arrays: Array) -> Array:
    together = np.broadcast(*arrays)
    if together.size > MOST_SYMBOLS:
        raise NotSymbolicError
    columns = [np.broadcast_to(array, together.shape).ravel().tolist() for array in arrays]
    return as_symbols(list(map(function, *columns, strict=True))).reshape(together.shape)


def as_symbols(elements: Sequence[object]) -> Array:
    return np.fromiter(elements, object, len(elements))


def from_numbers(array: Array) -> Array:
    if array.dtype.name not in TYPES:
        raise NotSymbolicError
    return _each(int, array)


def _clamp(x: Size, min_value: int | None, max_value: int | None) -> Size:
    x = x if min_value is None else greatest(x, int(min_value))
    return x if max_value is None else least(x, int(max_value))


ELEMENTWISE: dict[str, Callable[..., Size]] = {
    "equal": equal,
    "not_equal": lambda a, b: 1 - equal(a, b),
    "lesser": lesser,
    "greater": lambda a, b: lesser(b, a),
    "lesser_or_equal": lambda a, b: 1 - lesser(b, a),
    "greater_or_equal": lambda a, b: 1 - lesser(a, b),
    **{method: functools.partial(combine, method) for method in ARITHMETIC},
    "neg": lambda x: -x,
    "abs": abs,
    "sign": lambda x: _clamp(x, -1, 1),
    "relu": lambda x: greatest(x, 0),
    "clamp": _clamp,
    "where": choose,
    "logical_and": least,
    "logical_or": greatest,
    "logical_xor": lambda a, b: 1 - equal(a, b),
    "logical_not": lambda x: 1 - x,
}
_REDUCTIONS = {
    "reduce_sum": "add",
    "reduce_product": "mul",
    "reduce_min": "min",
    "reduce_max": "max",
}
# These only move elements. Their second argument holds indices.
_INDEXED = ("gather", "gather_elements", "gather_nd", "scatter_nd")


def _indices(symbols: Array) -> Array:
    if Dim in map(type, symbols.flat):
        raise NotSymbolicError
    return symbols.astype(np.int64)


def fold(method: str, arguments: list[Any], options: dict[str, Any]) -> Array:
    if method in ELEMENTWISE:
        return _each(functools.partial(ELEMENTWISE[method], **options), *arguments)
    if method in _REDUCTIONS:
        step = np.frompyfunc(ELEMENTWISE[_REDUCTIONS[method]], 2, 1)
        result: Array = arguments[0]
        for axis in options["axes"]:
            result = step.reduce(result, axis, keepdims=True)
        return result if options["keep_dimensions"] else result.squeeze(tuple(options["axes"]))
    if method in _INDEXED:
        arguments[1] = _indices(arguments[1])
    elif method not in (*VIEWS, "concat"):
        raise NotSymbolicError
    moved = FOLDS[method](*arguments, **options)
    if np.size(moved) > MOST_SYMBOLS:
        raise NotSymbolicError
    return moved if isinstance(moved, np.ndarray) else as_symbols([moved]).reshape(())
