"""The values that importers work on: known at import, or operands of the builder."""

from __future__ import annotations

import math
import reprlib
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from .. import _arrays
from .data_types import (
    DType,
    UnsupportedError,
    is_computable,
    rounds_in_float16,
    webnn_type,
)
from .folding import MOST_FOLDED_ELEMENTS, PREDICATES

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from .._arrays import Array
    from .._builder import MLGraphBuilder
    from .._operand import MLOperand


def depends_on_data(role: str) -> str:
    return f"its {role} must be known at import, but depends on data"


class Emits(Protocol):
    """What tensors need of the emitter that makes them."""

    builder: MLGraphBuilder

    def constant(self, value: object, dtype: DType | str | None = None) -> Tensor: ...
    def positions(self, count: int, dtype: DType | str = ...) -> Tensor: ...
    def wrap(self, operand: MLOperand, dtype: DType | None = None) -> Tensor: ...
    def call(self, method: str, *arguments: Any, **options: Any) -> Any: ...
    def apply(self, method: str, *arguments: Any, **options: Any) -> Tensor: ...
    def later(self, method: str, *arguments: Any, **options: Any) -> Callable[[], MLOperand]: ...
    def deferred(
        self,
        dtype: DType,
        shape: tuple[int, ...],
        sources: Sequence[Tensor],
        read: Callable[[], Array],
        emit: Callable[[], MLOperand],
    ) -> Tensor: ...


class Tensor:
    """A value with NumPy's data type. A known one enters the graph at its first use, if any."""

    __slots__ = ("_array", "_emit", "_operand", "_read", "depth", "dtype", "emitter", "shape")

    def __init__(
        self,
        emitter: Emits,
        dtype: DType,
        shape: tuple[int, ...],
        *,
        read: Callable[[], Array] | None = None,
        emit: Callable[[], MLOperand] | None = None,
        depth: int = 0,
        operand: MLOperand | None = None,
    ) -> None:
        self.emitter = emitter
        self.dtype = dtype
        self.shape = shape
        self.depth = depth
        self._read = read
        self._emit = emit
        self._operand = operand
        self._array: Array | None = None

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_known(self) -> bool:
        return self._read is not None

    @property
    def is_float(self) -> bool:
        return self.dtype.kind == "f"

    def array(self, role: str = "input") -> Array:
        """The values. Those of float16 arithmetic come as float32, not yet rounded."""
        if self._array is None:
            self._array = self.read(role)
        return self._array

    def read(self, role: str = "input") -> Array:
        """Like `array`, but what it reads is not kept. For weights, which the builder copies."""
        if self._read is None:
            raise UnsupportedError(depends_on_data(role))
        return self._read() if self._array is None else self._array

    def rounded(self) -> Array:
        with np.errstate(over="ignore"):
            return self.read().astype(self.dtype, copy=False)

    def integers(self, role: str) -> list[int]:
        return [int(value) for value in self.array(role).flat]

    def item(self, role: str) -> Any:
        return self.array(role).item()

    def operand(self) -> MLOperand:
        if self._operand is None and self._emit:
            self._operand = self._emit()
        if self._operand is None:
            data_type = webnn_type(self.dtype)
            if self.size == 0:
                raise UnsupportedError("WebNN has no empty tensors")
            elements = self.read().astype(_arrays.numpy_type(data_type), copy=False)
            self._operand = self.emitter.builder.constant(elements, data_type)
        return self._operand

    def axis(self, axis: int, added: int = 0) -> int:
        """An axis counted from the front, of this tensor or of one with `added` more axes."""
        rank = self.rank + added
        if not -rank <= axis < rank:
            raise TypeError(f"axis {axis} is out of range for rank {rank}")
        return axis % rank

    def like(self, value: object) -> Tensor:
        """A tensor as it is, or a constant of this one's type."""
        return value if isinstance(value, Tensor) else self.emitter.constant(value, self.dtype)

    def apply(self, method: str, *arguments: Any, **options: Any) -> Tensor:
        return self.emitter.apply(method, self, *arguments, **options)

    def binary(self, method: str, other: object) -> Tensor:
        if self.dtype == np.float16 and rounds_in_float16(other):
            result = self.widened().binary(method, other)
            return result if method in PREDICATES else result.cast(self.dtype)
        return self.apply(method, self.like(other))

    def __add__(self, other: object) -> Tensor:
        return self.binary("add", other)

    def __sub__(self, other: object) -> Tensor:
        return self.binary("sub", other)

    def __rsub__(self, other: object) -> Tensor:
        return self.like(other) - self

    def __mul__(self, other: object) -> Tensor:
        return self.binary("mul", other)

    def __truediv__(self, other: object) -> Tensor:
        return self.binary("div", other)

    def __matmul__(self, other: Tensor) -> Tensor:
        return self.apply("matmul", other)

    def __neg__(self) -> Tensor:
        return self.apply("neg")

    def __abs__(self) -> Tensor:
        return self.apply("abs")

    def __lt__(self, other: object) -> Tensor:
        return self.binary("lesser", other)

    def __le__(self, other: object) -> Tensor:
        return self.binary("lesser_or_equal", other)

    def __gt__(self, other: object) -> Tensor:
        return self.binary("greater", other)

    def __ge__(self, other: object) -> Tensor:
        return self.binary("greater_or_equal", other)

    def __and__(self, other: Tensor) -> Tensor:
        return self.apply("logical_and", other)

    def __invert__(self) -> Tensor:
        return self.apply("logical_not")

    def equals(self, other: object) -> Tensor:
        return self.binary("equal", other)

    def choose(self, if_true: Tensor | float, if_false: Tensor | float) -> Tensor:
        """`where`, on this condition. One of the values may be a number."""
        typed = if_true if isinstance(if_true, Tensor) else if_false
        if not isinstance(typed, Tensor):
            raise TypeError("one of the values must be a tensor")
        return self.apply("where", typed.like(if_true), typed.like(if_false))

    def clamp(self, least: float | None, greatest: float | None) -> Tensor:
        return self.apply("clamp", min_value=least, max_value=greatest)

    def plus(self, other: Tensor | None) -> Tensor:
        return self if other is None else self + other

    def scaled(self, factor: float) -> Tensor:
        return self if factor == 1 else self * factor

    def cast(self, dtype: DType | str) -> Tensor:
        target = np.dtype(dtype)
        if target == self.dtype:
            return self
        is_plain = target.kind in "biuf" and target.isbuiltin == 1 and self.dtype.kind != "O"
        if self.is_known and is_plain:
            is_castable = all(map(is_computable, (self.dtype, target)))
            if self.size <= MOST_FOLDED_ELEMENTS or not is_castable:
                return self.emitter.constant(self._converted(target))
        if target.kind == "b":
            return self.binary("not_equal", 0)
        if target.name in _arrays.PACKED:
            raise UnsupportedError(f"WebNN's cast does not make {target}")
        emit = self.emitter.later("cast", self, webnn_type(target))
        if not self.is_known:
            return self.emitter.wrap(emit())
        read = partial(self._converted, target)
        return self.emitter.deferred(target, self.shape, [self], read, emit)

    def _converted(self, target: DType) -> Array:
        with np.errstate(all="ignore"):
            return self.rounded().astype(target)

    def widened(self) -> Tensor:
        """float16 as float32, for formulas whose steps would overflow or lose digits."""
        return self.cast("float32") if self.dtype == np.float16 else self

    def widened_for(self, *factors: float) -> Tensor:
        """float16 as float32, if float16 would round one of the factors."""
        return self.widened() if any(map(rounds_in_float16, factors)) else self

    def reshape(self, shape: Iterable[int]) -> Tensor:
        """One size may be -1, for what the others leave."""
        given = list(shape)
        others = math.prod(size for size in given if size != -1)
        sizes = [self.size // max(others, 1) if size == -1 else size for size in given]
        if given.count(-1) > 1 or min(sizes, default=0) < 0 or math.prod(sizes) != self.size:
            raise TypeError(f"the shape {list(self.shape)} cannot become {reprlib.repr(given)}")
        return self if tuple(sizes) == self.shape else self.apply("reshape", sizes)

    def unsqueeze(self, axis: int) -> Tensor:
        axis = self.axis(axis, added=1)
        return self.reshape([*self.shape[:axis], 1, *self.shape[axis:]])

    def squeeze(self, axis: int) -> Tensor:
        axis = self.axis(axis)
        return self.reshape([*self.shape[:axis], *self.shape[axis + 1 :]])

    def along(self, axis: int, rank: int) -> Tensor:
        """This vector, shaped to broadcast along one axis of a tensor of `rank`."""
        return self.reshape(self.size if index == axis % rank else 1 for index in range(rank))

    def expand(self, shape: Sequence[int]) -> Tensor:
        if 0 in shape:
            return self.like(np.empty(shape, self.dtype))
        return self if tuple(shape) == self.shape else self.apply("expand", list(shape))

    def transpose(self, *permutation: int) -> Tensor:
        if permutation == tuple(range(self.rank)):
            return self
        return self.apply("transpose", permutation=permutation)

    def swap_axes(self, first: int, second: int) -> Tensor:
        order = list(range(self.rank))
        order[first], order[second] = order[second], order[first]
        return self.transpose(*order)

    def select(self, ranges: dict[int, range]) -> Tensor:
        """The positions in `ranges` along their axes, and all of the other axes."""
        ranges = {self.axis(axis): positions for axis, positions in ranges.items()}
        wanted = [ranges.get(axis, range(size)) for axis, size in enumerate(self.shape)]
        shape = tuple(map(len, wanted))
        if 0 in shape:
            return self.like(np.empty(shape, self.dtype))
        result = self
        if shape != self.shape:
            result = self.apply(
                "slice",
                [min(each[0], each[-1]) for each in wanted],
                [abs(each[-1] - each[0]) + 1 for each in wanted],
                strides=[abs(each.step) if len(each) > 1 else 1 for each in wanted],
            )
        backwards = [axis for axis, each in enumerate(wanted) if each[0] > each[-1]]
        return result.apply("reverse", axes=backwards) if backwards else result

    def part(self, axis: int, start: int, stop: int, step: int = 1) -> Tensor:
        return self.select({axis: range(start, stop, step)})

    def split(self, axis: int, sizes: Sequence[int]) -> list[Tensor]:
        axis = self.axis(axis)
        if sum(sizes) != self.shape[axis] or min(sizes) < 0:
            raise TypeError(f"the parts {list(sizes)} must add up to {self.shape[axis]}")
        if self.is_known or 0 in sizes:
            stops = zip(np.cumsum(sizes).tolist(), sizes, strict=True)
            return [self.part(axis, stop - size, stop) for stop, size in stops]
        parts = self.emitter.call("split", self, sizes, axis=axis)
        return [self.emitter.wrap(part, self.dtype) for part in parts]

    def pad(self, before: Sequence[int], after: Sequence[int], value: float = 0) -> Tensor:
        """With `value` around it. Negative padding crops."""
        added = [[max(width, 0) for width in side] for side in (before, after)]
        padded = self.apply("pad", *added, value=value) if any(map(any, added)) else self
        edges = enumerate(zip(padded.shape, before, after, strict=True))
        return padded.select(
            {axis: range(max(-low, 0), size + min(high, 0)) for axis, (size, low, high) in edges}
        )

    def pad_end(self, axis: int, size: int, value: float = 0) -> Tensor:
        """Padded or cropped to `size` along an axis."""
        after = [0] * self.rank
        after[axis] = size - self.shape[axis]
        return self.pad([0] * self.rank, after, value)

    def gather(self, indices: Tensor | Array, axis: int = 0) -> Tensor:
        axis = self.axis(axis)
        if not isinstance(indices, Tensor):
            indices = self.emitter.constant(indices, "int32")
        indices.require_indices(self.shape[axis])
        return self.apply("gather", indices, axis=axis)

    def require_indices(self, size: int, from_end: bool = True) -> None:
        """WebNN would clamp them, which hides a sequence that is too long for the model."""
        if self.is_known and self.size:
            for index in (self.array().min(), self.array().max()):
                if not -size * from_end <= index < size:
                    raise TypeError(f"index {index} is out of range for an axis of size {size}")

    def reduce(self, kind: str, axes: Iterable[int], keep: bool = True) -> Tensor:
        axes = sorted({self.axis(axis) for axis in axes})
        return self.apply(f"reduce_{kind}", axes=axes, keep_dimensions=keep)


def concat(parts: Sequence[Tensor], axis: int) -> Tensor:
    filled = [part for part in parts if part.size] or list(parts)
    first = filled[0]
    return first if len(filled) == 1 else first.emitter.apply("concat", filled, first.axis(axis))
