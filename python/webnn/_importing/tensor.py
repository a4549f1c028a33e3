"""The values that importers work on: known at import, symbols, or operands of the builder."""

import itertools
import reprlib
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from .. import _arrays
from . import symbols
from .data_types import (
    DType,
    UnsupportedError,
    is_computable,
    rounds_in_float16,
    value_range,
    webnn_type,
)
from .dimensions import (
    Dim,
    OpenDimensionError,
    Shape,
    Size,
    choose,
    greatest,
    is_always_less,
    is_fixed,
    least,
    lesser,
    product,
    quotient,
)
from .folding import MOST_FOLDED_ELEMENTS, PREDICATES
from .spans import Span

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
    def symbolic(self, elements: Array, dtype: DType) -> Tensor: ...
    def resolved(self, tensor: Tensor) -> Tensor: ...
    def empty(self, shape: Sequence[Size], dtype: DType) -> Tensor: ...
    def empty_operand(self, shape: Shape, data_type: str) -> MLOperand: ...
    def positions(self, count: Size, dtype: DType | str = ...) -> Tensor: ...
    def count(self, first: Size, length: Size, dtype: DType) -> Tensor: ...
    def wrap(
        self, operand: MLOperand, dtype: DType | None = None, arguments: Iterable[Any] = ()
    ) -> Tensor: ...
    def call(self, method: str, *arguments: Any, **options: Any) -> Any: ...
    def apply(self, method: str, *arguments: Any, **options: Any) -> Tensor: ...
    def later(self, method: str, *arguments: Any, **options: Any) -> Callable[[], MLOperand]: ...
    def deferred(
        self,
        dtype: DType,
        shape: Shape,
        sources: Sequence[Tensor],
        read: Callable[[], Array],
        emit: Callable[[], MLOperand],
    ) -> Tensor: ...


class Tensor:
    """A value with NumPy's data type. A known one enters the graph at its first use, if any."""

    __slots__ = (
        "_array",
        "_emit",
        "_operand",
        "_read",
        "counts_from",
        "depth",
        "dtype",
        "emitter",
        "fill",
        "follows",
        "is_open",
        "leading_trues",
        "shape",
        "symbols",
    )

    def __init__(
        self,
        emitter: Emits,
        dtype: DType,
        shape: Shape,
        *,
        read: Callable[[], Array] | None = None,
        emit: Callable[[], MLOperand] | None = None,
        depth: int = 0,
        operand: MLOperand | None = None,
    ) -> None:
        self.emitter = emitter
        self.dtype = dtype
        self.shape = shape
        self.is_open = not is_fixed(shape)
        self.depth = depth
        # The open dimensions that settle its values, if no data has a part in them.
        self.follows: frozenset[str] = frozenset()
        # Its elements, if it is small and some are open.
        self.symbols: Array | None = None
        # Its first element, if it counts up from there in steps of 1 over an open length.
        self.counts_from: Size | None = None
        # The whole number that all its elements equal, if its shape is open.
        self.fill: Size | None = None
        # If it is a mask whose rows are all true for so many elements, and false from there on.
        self.leading_trues: Size | None = None
        self._read = read
        self._emit = emit
        self._operand = operand
        self._array: Array | None = None

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> Size:
        return product(self.shape)

    @property
    def is_empty(self) -> bool:
        """In every call."""
        return 0 in self.shape

    @property
    def is_known(self) -> bool:
        return self._read is not None

    @property
    def is_data(self) -> bool:
        return not (self.is_known or self.follows or self.is_empty)

    @property
    def has_elements(self) -> bool:
        """Whether each element is at hand, as a number or a symbol."""
        return self.is_known or self.symbols is not None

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
        if self.follows:
            raise OpenDimensionError(self.follows, f"its {role} must be known at import")
        if self._read is None:
            raise UnsupportedError(depends_on_data(role))
        return self._read() if self._array is None else self._array

    def rounded(self) -> Array:
        with np.errstate(over="ignore"):
            return self.read().astype(self.dtype, copy=False)

    def integers(self, role: str) -> list[int]:
        return [int(value) for value in self.array(role).flat]

    def sizes(self, role: str) -> list[Size]:
        """Like `integers`, but they may be open."""
        return list(self.integers(role) if self.symbols is None else self.symbols.flat)

    def common_element(self) -> Size | None:
        """The whole number that each element is known to equal, if any."""
        if self.is_open or self.size != 1 or not self.has_elements:
            return self.fill
        is_whole = self.dtype.kind in "biu" or (self.is_float and self.item("fill").is_integer())
        return self.sizes("fill")[0] if is_whole else None

    def item(self, role: str) -> Any:
        return self.array(role).item()

    def operand(self) -> MLOperand:
        if self._operand is None and self._emit:
            self._operand = self._emit()
        if self._operand is None:
            data_type = webnn_type(self.dtype)
            if self.is_empty:
                self._operand = self.emitter.empty_operand(self.shape, data_type)
            else:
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
        total = self.binary("add", other)
        for run, offset in ((self, other), (other, self)):
            if isinstance(run, Tensor) and run.counts_from is not None:
                offset = self.like(offset)
                if offset.has_elements and offset.size == 1:
                    total.counts_from = run.counts_from + offset.sizes("offset")[0]
        return total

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

    def choose(self, if_true: Tensor | float | Dim, if_false: Tensor | float | Dim) -> Tensor:
        """`where`, on this condition. One of the values may be a number."""
        typed = if_true if isinstance(if_true, Tensor) else if_false
        if not isinstance(typed, Tensor):
            raise TypeError("one of the values must be a tensor")
        return self.apply("where", typed.like(if_true), typed.like(if_false))

    def clamp(self, low: float | None, high: float | Dim | None) -> Tensor:
        if isinstance(high, Dim):
            return self.clamp(low, None).binary("min", high)
        return self.apply("clamp", min_value=low, max_value=high)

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
        if self.is_empty and self.is_open:
            return self.emitter.empty(self.shape, target)
        if target.kind == "b":
            return self.binary("not_equal", 0)
        if self.symbols is not None and target.name in symbols.TYPES:
            return self.emitter.symbolic(self.symbols, target)
        if self.follows and target == np.float64 and not self.is_open:
            # WebNN has no float64, and float32 holds the sizes of real tensors as well.
            return self.cast("float32")
        if target.name in _arrays.PACKED:
            raise UnsupportedError(f"WebNN's cast does not make {target}")
        emit = self.emitter.later("cast", self, webnn_type(target))
        if not self.is_known:
            result = self.emitter.wrap(emit(), arguments=[self])
            result.counts_from = self.counts_from if target.name in ("int32", "int64") else None
            return self.emitter.resolved(result)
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

    def reshape(self, shape: Iterable[Size]) -> Tensor:
        """One size may be -1, for what the others leave."""
        given = list(shape)
        others = [size for size in given if size not in (-1, 0)]
        sizes = [quotient(self.shape, others) if size == -1 else size for size in given]
        is_open = self.is_open or not is_fixed(sizes)
        if (
            given.count(-1) > 1
            or any(isinstance(size, int) and size < 0 for size in sizes)
            or not (is_open or product(sizes) == self.size)
        ):
            raise TypeError(f"the shape {list(self.shape)} cannot become {reprlib.repr(given)}")
        if tuple(sizes) == self.shape:
            return self
        if is_open and self.is_empty and 0 in sizes:
            return self.emitter.empty(sizes, self.dtype)
        result = self.apply("reshape", sizes)
        result.counts_from = self.counts_from
        return result

    def unsqueeze(self, axis: int) -> Tensor:
        axis = self.axis(axis, added=1)
        return self.reshape([*self.shape[:axis], 1, *self.shape[axis:]])

    def squeeze(self, axis: int) -> Tensor:
        axis = self.axis(axis)
        return self.reshape([*self.shape[:axis], *self.shape[axis + 1 :]])

    def along(self, axis: int, rank: int) -> Tensor:
        """This vector, shaped to broadcast along one axis of a tensor of `rank`."""
        return self.reshape(self.size if index == axis % rank else 1 for index in range(rank))

    def expand(self, shape: Sequence[Size]) -> Tensor:
        if 0 in shape:
            return self.emitter.empty(shape, self.dtype)
        return self if tuple(shape) == self.shape else self.apply("expand", list(shape))

    def transpose(self, *permutation: int) -> Tensor:
        if permutation == tuple(range(self.rank)):
            return self
        return self.apply("transpose", permutation=permutation)

    def swap_axes(self, first: int, second: int) -> Tensor:
        order = list(range(self.rank))
        order[first], order[second] = order[second], order[first]
        return self.transpose(*order)

    def select(self, spans: dict[int, Span]) -> Tensor:
        """The positions in `spans` along their axes, and all of the other axes."""
        spans = {self.axis(axis): span for axis, span in spans.items()}
        wanted = [spans.get(axis, Span(0, size)) for axis, size in enumerate(self.shape)]
        shape = tuple(span.length for span in wanted)
        if 0 in shape:
            return self.emitter.empty(shape, self.dtype)
        result = self
        if shape != self.shape:
            starts, sizes, strides = map(
                list, zip(*(each.window() for each in wanted), strict=True)
            )
            result = self.apply("slice", starts, sizes, strides=strides)
        backwards = [axis for axis, span in enumerate(wanted) if span.step < 0 and shape[axis] != 1]
        if backwards:
            return result.apply("reverse", axes=backwards)
        if self.counts_from is not None and self.rank == 1 and wanted[0].step == 1:
            return self.emitter.count(self.counts_from + wanted[0].start, shape[0], self.dtype)
        return result

    def part(self, axis: int, start: Size, stop: Size, step: int = 1) -> Tensor:
        return self.select({axis: Span(start, stop, step)})

    def split(self, axis: int, sizes: Sequence[Size]) -> list[Tensor]:
        axis = self.axis(axis)
        stops = list(itertools.accumulate(sizes))
        excess = stops[-1] - self.shape[axis]
        if (isinstance(excess, int) and excess) or any(is_always_less(each, 0) for each in sizes):
            raise TypeError(f"the parts {list(sizes)} must add up to {self.shape[axis]}")
        if self.has_elements or self.is_empty or 0 in sizes:
            pairs = zip(stops, sizes, strict=True)
            return [self.part(axis, stop - size, stop) for stop, size in pairs]
        parts = self.emitter.call("split", self, list(sizes), axis=axis)
        return [self.emitter.wrap(part, self.dtype, [self, list(sizes)]) for part in parts]

    def pad(self, before: Sequence[Size], after: Sequence[Size], value: float = 0) -> Tensor:
        """With `value` around it. Negative padding crops."""
        added = [[greatest(width, 0) for width in side] for side in (before, after)]
        is_padded = any(width != 0 for side in added for width in side)
        padded = self.apply("pad", *added, value=value) if is_padded else self
        edges = enumerate(zip(padded.shape, before, after, strict=True))
        return padded.select(
            {
                axis: Span(greatest(-low, 0), size + least(high, 0))
                for axis, (size, low, high) in edges
            }
        )

    def pad_end(self, axis: int, size: Size, value: float = 0) -> Tensor:
        """Padded or cropped to `size` along an axis."""
        after: list[Size] = [0] * self.rank
        after[axis] = greatest(size - self.shape[axis], 0)
        return self.pad([0] * self.rank, after, value).part(axis, 0, size)

    def gather(self, indices: Tensor | Array, axis: int = 0) -> Tensor:
        axis = self.axis(axis)
        if not isinstance(indices, Tensor):
            indices = self.emitter.constant(indices, "int32")
        length = self.shape[axis]
        indices.require_indices(length)
        first = indices.counts_from
        if (
            indices.has_elements
            and indices.size == 1
            and not (indices.is_known and is_fixed([length]))
        ):
            (index,) = indices.sizes("index")
            first = index + lesser(index, 0) * length
        elif first is None or lesser(first, 0) != 0:
            return self.apply("gather", indices, axis=axis)
        # Each call checks that a slice is in range, where a gather would clamp.
        shape = [*self.shape[:axis], *indices.shape, *self.shape[axis + 1 :]]
        return self.part(axis, first, first + indices.size).reshape(shape)

    def require_indices(self, size: Size, from_end: bool = True) -> None:
        """WebNN would clamp them, which hides a sequence that is too long for the model."""
        if self.is_known and self.size:
            for index in (int(self.array().min()), int(self.array().max())):
                if is_always_less(index, -size * from_end) or is_always_less(size - 1, index):
                    raise TypeError(f"index {index} is out of range for an axis of size {size}")

    def reduce(self, kind: str, axes: Iterable[int], keep: bool = True) -> Tensor:
        axes = sorted({self.axis(axis) for axis in axes})
        if self.fill is not None and self.dtype.kind == "i" and len(axes) == self.rank:
            total = _reduced_fill(kind, self.fill, self.size, self.dtype)
            if total is not None:
                return self.like(total).reshape([1] * self.rank * keep)
        return self.apply(f"reduce_{kind}", axes=axes, keep_dimensions=keep)


def _reduced_fill(kind: str, fill: Size, count: Size, dtype: DType) -> Size | None:
    """The reduction of so many equal integers, which the builder cannot work out as a size."""
    if kind == "sum":
        return fill * count
    if kind not in ("min", "max"):
        return None
    lowest, highest = map(int, value_range(dtype))
    # Of no elements, each gives the far end of its type.
    return choose(least(count, 1), fill, lowest if kind == "max" else highest)


def concat(parts: Sequence[Tensor], axis: int) -> Tensor:
    filled = [part for part in parts if not part.is_empty] or list(parts)
    first = filled[0]
    return first if len(filled) == 1 else first.emitter.apply("concat", filled, first.axis(axis))
