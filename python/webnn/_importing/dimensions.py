"""Whole numbers that follow from open dimensions. The builder says which of them are equal."""

import functools
import math
import operator
from typing import TYPE_CHECKING, NoReturn, TypeGuard

import numpy as np

from .data_types import UnsupportedError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from .._builder import MLGraphBuilder
    from .._operand import MLOperand

type Size = int | Dim
type Shape = tuple[Size, ...]
type Bounds = tuple[int, int]

LONGEST_AXIS = 2**31 - 1


class OpenDimensionError(UnsupportedError):
    """A number is needed at import, where there is only a name."""

    def __init__(self, sources: Iterable[str], need: str = "it needs a fixed size") -> None:
        names = sorted(sources)
        listed = ", ".join(map(repr, names))
        example = ", ".join(f'"{name}": 1' for name in names)
        verb, pronoun = ("is", "it") if len(names) == 1 else ("are", "them")
        super().__init__(
            f"{need}, but {listed} {verb} open; fix {pronoun}, as in dims={{{example}}}"
        )


class Dim:
    """A number that each call settles. `==` is true only of those that are equal in every call.

    Any other question is answered if all calls agree, and otherwise raises OpenDimensionError.
    """

    __slots__ = ("bounds", "name", "operand", "sources", "table")
    __array_ufunc__ = None

    def __init__(
        self, table: Dimensions, operand: MLOperand, bounds: Bounds, sources: frozenset[str]
    ) -> None:
        self.table = table
        # One int64, as a vector.
        self.operand = operand
        self.bounds = bounds
        # The inputs' dimensions that it follows from.
        self.sources = sources
        self.name: str | None = None

    def __repr__(self) -> str:
        return repr(self.name) if self.name else f"f({', '.join(sorted(self.sources))})"

    def _refuse(self, other: object = None) -> NoReturn:
        raise OpenDimensionError(sources_of([self, other]))

    __index__ = __int__ = __float__ = __truediv__ = __rtruediv__ = __pow__ = _refuse

    def __add__(self, other: Size) -> Size:
        return combine("add", self, other)

    def __sub__(self, other: Size) -> Size:
        return combine("sub", self, other)

    def __rsub__(self, other: Size) -> Size:
        return combine("sub", other, self)

    def __mul__(self, other: Size) -> Size:
        return combine("mul", self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __floordiv__(self, other: Size) -> Size:
        return _floor_quotient(self, other)

    def __rfloordiv__(self, other: Size) -> Size:
        return _floor_quotient(other, self)

    def __mod__(self, other: Size) -> Size:
        return combine("modulus_floor", self, other)

    def __rmod__(self, other: Size) -> Size:
        return combine("modulus_floor", other, self)

    def __neg__(self) -> Size:
        return 0 - self

    def __abs__(self) -> Size:
        return greatest(self, 0) + greatest(-self, 0)

    def __bool__(self) -> bool:
        return abs(self) > 0

    def __lt__(self, other: Size) -> bool:
        return bool(fixed(lesser(self, other)))

    def __gt__(self, other: Size) -> bool:
        return bool(fixed(lesser(other, self)))

    def __le__(self, other: Size) -> bool:
        return not self > other

    def __ge__(self, other: Size) -> bool:
        return not self < other


def _bounds(size: Size) -> Bounds:
    return size.bounds if isinstance(size, Dim) else (size, size)


def _result_bounds(method: str, a: Bounds, b: Bounds) -> Bounds:
    if method.startswith("modulus"):
        most = max(map(abs, b)) - 1
        signed = b if method == "modulus_floor" else a
        return -most * (signed[0] < 0), most * (signed[1] > 0)
    # A quotient is extreme at the divisor's ends, or next to 0.
    others = [y for y in (*b, -1, 1) if y and b[0] <= y <= b[1]] if method == "div" else b
    corners = [ARITHMETIC[method](x, y) for x in a for y in others]
    return min(corners), max(corners)


def _truncated_quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": _truncated_quotient,
    "modulus_floor": operator.mod,
    "modulus_truncate": lambda a, b: a - _truncated_quotient(a, b) * b,
    "min": min,
    "max": max,
}
_RIGHT_IDENTITIES = {"add": 0, "sub": 0, "mul": 1, "div": 1}


class Dimensions:
    """The open dimensions of one import, with one Dim for each value."""

    def __init__(self, builder: MLGraphBuilder) -> None:
        self._builder = builder
        self.any_open = False
        self._by_name: dict[str, Size] = {}
        self._by_value: dict[tuple[int | str, ...], Dim] = {}
        self._results: dict[tuple[str, Size, Size], Size] = {}
        self._constants: dict[tuple[int, ...], MLOperand] = {}

    @functools.cached_property
    def _point(self) -> MLOperand:
        """Expanding it shows how the builder names a shape. No output needs the result."""
        return self._builder.constant(0, "uint8")

    def named(self, size: int | str, sources: frozenset[str] = frozenset()) -> Size:
        """An element of an operand's shape. One without `sources` is an input's."""
        if isinstance(size, int):
            return size
        if size not in self._by_name:
            self.any_open = True
            shape = self._builder.shape(self._builder.expand(self._point, [size]))
            operand = self._builder.cast(shape, "int64")
            found = self._intern(operand, (0, LONGEST_AXIS), sources or frozenset([size]))
            if isinstance(found, Dim):
                found.name = size
            self._by_name[size] = found
        return self._by_name[size]

    def name(self, size: Size) -> int | str:
        """As the builder takes it in a shape."""
        if not isinstance(size, Dim):
            return size
        if size.name is None:
            size.name = str(self._builder.expand_dynamic(self._point, size.operand).shape[0])
        return size.name

    def vector(self, sizes: Sequence[Size]) -> MLOperand:
        if is_fixed(sizes):
            key = tuple(sizes)
            if key not in self._constants:
                self._constants[key] = self._builder.constant(np.array(key, np.int64))
            return self._constants[key]
        parts = [each.operand if isinstance(each, Dim) else self.vector([each]) for each in sizes]
        return parts[0] if len(parts) == 1 else self._builder.concat(parts, 0)

    def elements(self, operand: MLOperand, count: int, sources: frozenset[str]) -> list[Size]:
        """Raises the builder's TypeError if they cannot be computed before a run."""
        flat = self._builder.reshape(self._builder.cast(operand, "int64"), [count])
        bounds = (0, 1) if operand.data_type == "uint8" else (-(2**63), 2**63 - 1)
        return [self._intern(each, bounds, sources) for each in self._builder.split(flat, count)]

    def combine(self, method: str, a: Size, b: Size) -> Size:
        if (method, a, b) not in self._results:
            self._results[method, a, b] = self._combine(method, a, b)
        return self._results[method, a, b]

    def where(self, condition: Dim, if_one: Size, if_zero: Size) -> Size:
        """For values whose difference would overflow, such as the ends of int64."""
        flag = self._builder.cast(condition.operand, "uint8")
        operand = self._builder.where(flag, self.vector([if_one]), self.vector([if_zero]))
        ends = *_bounds(if_one), *_bounds(if_zero)
        return Dim(self, operand, (min(ends), max(ends)), sources_of([condition, if_one, if_zero]))

    def _combine(self, method: str, a: Size, b: Size) -> Size:
        if method == "broadcast":
            sides = (self._builder.expand(self._point, [self.name(each)]) for each in (a, b))
            return self.named(self._builder.max(*sides).shape[0], sources_of([a, b]))
        if method in ("min", "max"):
            for low, high in ((a, b), (b, a)):
                if _bounds(low)[1] <= _bounds(high)[0]:
                    return low if method == "min" else high
        operand = getattr(self._builder, method)(self.vector([a]), self.vector([b]))
        bounds = _result_bounds(method, _bounds(a), _bounds(b))
        return self._intern(operand, bounds, sources_of([a, b]))

    def _intern(self, operand: MLOperand, bounds: Bounds, sources: frozenset[str]) -> Size:
        low, high = bounds
        if low == high:
            return low
        if low >= LONGEST_AXIS or high <= -LONGEST_AXIS:
            return Dim(self, operand, bounds, sources)
        # The value may be negative, and no shape is. Its parts above and below 0 tell it as well.
        builder = self._builder
        parts = builder.max(builder.mul(operand, self.vector([1, -1])), self.vector([0]))
        key = builder.expand_dynamic(self._point, builder.add(parts, self.vector([1]))).shape
        above, below = key
        if isinstance(above, int) and isinstance(below, int):
            return above - below
        dim = self._by_value.setdefault(key, Dim(self, operand, bounds, sources))
        low, high = max(low, 0) if below == 1 else low, min(high, 0) if above == 1 else high
        dim.bounds = max(low, dim.bounds[0]), min(high, dim.bounds[1])
        return dim


def combine(method: str, a: Size, b: Size) -> Size:
    """The builder's method of this name, on two numbers."""
    if isinstance(b, Dim):
        return b.table.combine(method, a if isinstance(a, Dim) else int(a), b)
    if isinstance(a, Dim):
        return a if _RIGHT_IDENTITIES.get(method) == b else a.table.combine(method, a, fixed(b))
    return ARITHMETIC[method](a, b)


def _floor_quotient(a: Size, b: Size) -> Size:
    is_natural = _bounds(a)[0] >= 0 and _bounds(b)[0] >= 0
    return combine("div", a if is_natural else a - a % b, b)


def least(a: Size, b: Size) -> Size:
    return combine("min", a, b)


def greatest(a: Size, b: Size) -> Size:
    return combine("max", a, b)


def lesser(a: Size, b: Size) -> Size:
    """1 in the calls where a < b, and 0 in the others."""
    (lowest, highest), (other_lowest, other_highest) = _bounds(a), _bounds(b)
    if highest < other_lowest:
        return 1
    if lowest >= other_highest:
        return 0
    return least(greatest(b - a, 0), 1)


def equal(a: Size, b: Size) -> Size:
    """1 in the calls where a == b, and 0 in the others."""
    return 1 - greatest(lesser(a, b), lesser(b, a))


def choose(condition: Size, if_one: Size, if_zero: Size) -> Size:
    if not isinstance(condition, Dim):
        return if_one if condition else if_zero
    if any(isinstance(each, int) and abs(each) > LONGEST_AXIS for each in (if_one, if_zero)):
        return condition.table.where(condition, if_one, if_zero)
    return if_zero + condition * (if_one - if_zero)


def is_always_less(a: Size, b: Size) -> bool:
    return lesser(a, b) == 1


def is_at_most_one(size: Size) -> bool:
    """Whether it is open, but only between 0 and 1."""
    return isinstance(size, Dim) and is_always_less(size, 2)


def ceil_quotient(a: Size, b: Size) -> Size:
    """For a positive b."""
    return (a + b - 1) // b


def product(sizes: Iterable[Size]) -> Size:
    return math.prod(sizes)


def quotient(factors: Iterable[Size], divisors: Iterable[Size]) -> Size:
    """Dimensions on both sides cancel, even in a call where they are 0."""
    kept, left = list(factors), []
    for divisor in divisors:
        if divisor in kept:
            kept.remove(divisor)
        else:
            left.append(divisor)
    return product(kept) // product(left)


def broadcast(*shapes: Sequence[Size]) -> Shape:
    def both(a: Size, b: Size) -> Size:
        if a == b or 1 in (a, b):
            return b if a == 1 else a
        if is_fixed([a, b]):
            raise TypeError(f"the shapes {[list(each) for each in shapes]} do not broadcast")
        return combine("broadcast", a, b)

    rank = max(map(len, shapes))
    aligned = ((1,) * (rank - len(shape)) + tuple(shape) for shape in shapes)
    return tuple(functools.reduce(both, sizes) for sizes in zip(*aligned, strict=True))


def is_fixed(sizes: Sequence[object]) -> TypeGuard[Sequence[int]]:
    return Dim not in map(type, sizes)


def fixed(size: Size) -> int:
    """For what cannot be done with an open dimension."""
    return operator.index(size)


def all_fixed(sizes: Iterable[Size]) -> tuple[int, ...]:
    return tuple(map(fixed, sizes))


def sources_of(values: Iterable[object]) -> frozenset[str]:
    return frozenset().union(*(each.sources for each in values if isinstance(each, Dim)))
