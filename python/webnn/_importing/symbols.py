"""Builder methods on small tensors that hold open dimensions, one element at a time.

So the fixed elements of a shape stay known. The elements are Sizes, or Ratios in a float tensor.
"""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .dimensions import ARITHMETIC, Dim, Size, choose, combine, equal, greatest, least, lesser
from .folding import FOLDS, VIEWS

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .._arrays import Array
    from .data_types import DType

MOST_SYMBOLS = 64
# With terms up to this, float32 computes with the sizes of real tensors without rounding.
_LARGEST_TERM = 1 << 12
_TYPES = ("bool", "int32", "int64", "float32", "float64")


class NotSymbolicError(Exception):
    """The result is left to the graph's operators."""


@dataclass(frozen=True)
class Ratio:
    """A float, as exporters use them to scale a size or to round a quotient up."""

    numerator: Size
    # It is never negative.
    denominator: Size = 1

    def exact(self) -> Ratio:
        """Only to be rounded to a whole number may a float differ from its ratio."""
        if isinstance(self.denominator, Dim) or self.denominator.bit_count() != 1:
            raise NotSymbolicError
        return self

    def __neg__(self) -> Ratio:
        return Ratio(-self.numerator, self.denominator)

    def __add__(self, other: Ratio) -> Ratio:
        # Adding a whole number moves no quotient across another.
        a, b = (self, other) if 1 in (self.denominator, other.denominator) else _exact(self, other)
        numerator = a.numerator * b.denominator + b.numerator * a.denominator
        return Ratio(numerator, a.denominator * b.denominator)

    def __mul__(self, other: Ratio) -> Ratio:
        a, b = _exact(self, other)
        return Ratio(a.numerator * b.numerator, a.denominator * b.denominator)

    def __truediv__(self, other: Ratio) -> Ratio:
        a, b = _exact(self, other)
        if b.numerator == 0 or lesser(b.numerator, 0) != 0:
            raise NotSymbolicError
        return Ratio(a.numerator * b.denominator, a.denominator * b.numerator)

    def floor(self) -> Ratio:
        return Ratio(self.numerator // self.denominator)

    def ceil(self) -> Ratio:
        return Ratio((self.numerator + self.denominator - 1) // self.denominator)

    def excess(self, other: Ratio) -> Size:
        """A number with the sign of their difference."""
        return (self + -other).numerator


def _exact(a: Ratio, b: Ratio) -> tuple[Ratio, Ratio]:
    return a.exact(), b.exact()


def _ratio(number: float) -> Ratio:
    if not abs(number) <= _LARGEST_TERM or number * _LARGEST_TERM % 1:
        raise NotSymbolicError
    return Ratio(*number.as_integer_ratio())


def _each(function: Callable[..., Any], *arrays: Array) -> Array:
    together = np.broadcast(*arrays)
    if together.size > MOST_SYMBOLS:
        raise NotSymbolicError
    columns = [np.broadcast_to(array, together.shape).ravel().tolist() for array in arrays]
    return as_symbols(list(map(function, *columns))).reshape(together.shape)


def as_symbols(elements: Sequence[object]) -> Array:
    return np.fromiter(elements, object, len(elements))


def from_numbers(array: Array) -> Array:
    if array.dtype.name not in _TYPES:
        raise NotSymbolicError
    return _each(_ratio if array.dtype.kind == "f" else int, array)


def terms(symbols: Array) -> tuple[list[Size], list[Size]]:
    """The numerators and the denominators."""
    ratios = [each if isinstance(each, Ratio) else Ratio(each) for each in symbols.flat]
    return [each.numerator for each in ratios], [each.denominator for each in ratios]


def cast(symbols: Array, target: DType) -> Array:
    def convert(element: Size | Ratio) -> Size | Ratio:
        ratio = element if isinstance(element, Ratio) else Ratio(element)
        if target.kind == "b":
            return 1 - equal(ratio.numerator, 0)
        return ratio if target.kind == "f" else combine("div", ratio.numerator, ratio.denominator)

    if target.name not in _TYPES:
        raise NotSymbolicError
    return _each(convert, symbols)


def _excess(a: Size | Ratio, b: Size | Ratio) -> tuple[Size, Size]:
    """Two whole numbers that compare as these do."""
    if isinstance(a, Ratio) and isinstance(b, Ratio):
        return a.excess(b), 0
    assert not isinstance(a, Ratio) and not isinstance(b, Ratio)
    return a, b


def _choose_ratio(condition: Size, a: Ratio, b: Ratio) -> Ratio:
    return Ratio(
        choose(condition, a.numerator, b.numerator), choose(condition, a.denominator, b.denominator)
    )


def _clamp(x: Size, min_value: int | None, max_value: int | None) -> Size:
    x = x if min_value is None else greatest(x, int(min_value))
    return x if max_value is None else least(x, int(max_value))


_COMPARISONS: dict[str, Callable[..., Size]] = {
    "equal": lambda a, b: equal(*_excess(a, b)),
    "not_equal": lambda a, b: 1 - equal(*_excess(a, b)),
    "lesser": lambda a, b: lesser(*_excess(a, b)),
    "greater": lambda a, b: lesser(*_excess(b, a)),
    "lesser_or_equal": lambda a, b: 1 - lesser(*_excess(b, a)),
    "greater_or_equal": lambda a, b: 1 - lesser(*_excess(a, b)),
}
_ON_SIZES: dict[str, Callable[..., Size]] = {
    **_COMPARISONS,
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
_ON_RATIOS: dict[str, Callable[..., Size | Ratio]] = {
    **_COMPARISONS,
    "add": Ratio.__add__,
    "sub": lambda a, b: a + -b,
    "mul": Ratio.__mul__,
    "div": Ratio.__truediv__,
    "neg": Ratio.__neg__,
    "reciprocal": Ratio(1).__truediv__,
    "floor": Ratio.floor,
    "ceil": Ratio.ceil,
    "where": _choose_ratio,
    "min": lambda a, b: _choose_ratio(lesser(a.excess(b), 0), a, b),
    "max": lambda a, b: _choose_ratio(lesser(a.excess(b), 0), b, a),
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


def fold(method: str, is_float: bool, arguments: list[Any], options: dict[str, Any]) -> Array:
    functions = _ON_RATIOS if is_float else _ON_SIZES
    if method in functions:
        return _each(functools.partial(functions[method], **options), *arguments)
    if method in _REDUCTIONS:
        step = np.frompyfunc(functions[_REDUCTIONS[method]], 2, 1)
        result: Array = arguments[0]
        for axis in options["axes"]:
            result = step.reduce(result, axis, keepdims=True)
        return result if options["keep_dimensions"] else result.squeeze(tuple(options["axes"]))
    if method in _INDEXED:
        arguments[1] = _indices(arguments[1])
    elif method not in (*VIEWS, "concat", "tile"):
        raise NotSymbolicError
    moved = FOLDS[method](*arguments, **options)
    return moved if isinstance(moved, np.ndarray) else as_symbols([moved]).reshape(())
