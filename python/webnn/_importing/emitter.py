"""Makes the builder calls of an import, and folds those whose results are known."""

import contextlib
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from . import symbols
from .data_types import (
    DType,
    UnsupportedError,
    has_webnn_type,
    is_computable,
    rounds_in_float16,
    webnn_type,
)
from .dimensions import (
    Dim,
    Dimensions,
    Shape,
    Size,
    all_fixed,
    fixed,
    greatest,
    is_fixed,
    least,
    sources_of,
)
from .folding import FOLDS, MOST_FOLDED_ELEMENTS, PREDICATES, VIEWS, fold, work
from .tensor import Tensor

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from .._arrays import Array
    from .._builder import MLGraphBuilder
    from .._operand import MLOperand

# What the builder cannot take has no other way, and is folded up to this size.
_MOST_ELEMENTS_BEYOND_WEBNN = 1 << 27
# A value that is known but not folded is computed by recursion, through at most so many others.
_LONGEST_DEFERRAL = 32
# WebNN rounds these options to the input's type.
_FACTORS = ("alpha", "beta", "epsilon")
# More positions than this are counted by operators, so that a false size allocates nothing.
_MOST_LISTED_POSITIONS = 1 << 16
# These take the names of dimensions. The others have a form that takes sizes as operands, or none.
_TAKES_NAMES = ("reshape", "expand", "gru", "lstm")
_HAS_DYNAMIC_FORM = ("slice", "pad", "split", "tile", "resample2d")


def _each_tensor(value: Any, convert: Callable[[Tensor], Any]) -> Any:
    if isinstance(value, list):
        return [_each_tensor(item, convert) for item in value]
    return convert(value) if isinstance(value, Tensor) else value


def _flattened(values: Iterable[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


class Emitter:
    """Makes the builder calls, under the label of the node that is being converted."""

    def __init__(self, builder: MLGraphBuilder) -> None:
        self.builder = builder
        self.dimensions = Dimensions(builder)
        self.label = ""
        # WebNN wants each output to be the result of an operator, and no other output.
        self._ports: set[Tensor] = set()
        self._counts: dict[tuple[Size, Size, DType], Tensor] = {}

    def constant(self, value: object, dtype: DType | str | None = None) -> Tensor:
        """An open dimension may stand for a number, alone or in a list."""
        sizes = value if isinstance(value, list | tuple) else [value]
        if not is_fixed(sizes):
            vector = self.symbolic(symbols.as_symbols(sizes), np.dtype("int64"))
            return (vector if sizes is value else vector.reshape([])).cast(dtype or vector.dtype)
        with np.errstate(over="ignore"):
            array = np.asarray(value, dtype)
        return Tensor(self, array.dtype, array.shape, read=lambda: array)

    def symbolic(self, elements: Array, dtype: DType) -> Tensor:
        sizes = list(elements.flat)
        if is_fixed(sizes):
            return self.constant(np.reshape(sizes, elements.shape), dtype)

        def emit() -> MLOperand:
            flat = self.builder.cast(self.dimensions.vector(sizes), webnn_type(dtype))
            return self.builder.reshape(flat, elements.shape)

        tensor = Tensor(self, dtype, elements.shape, emit=emit)
        tensor.symbols, tensor.follows = elements, sources_of(sizes)
        return tensor

    def resolved(self, tensor: Tensor) -> Tensor:
        """As symbols, if it is a few whole numbers that the builder can work out from the sizes."""
        if not tensor.follows or tensor.is_open or tensor.dtype.name not in symbols.TYPES:
            return tensor
        count = fixed(tensor.size)
        if 0 < count <= symbols.MOST_SYMBOLS:
            with contextlib.suppress(TypeError):
                sizes = self.dimensions.elements(tensor.operand(), count, tensor.follows)
                shaped = symbols.as_symbols(sizes).reshape(all_fixed(tensor.shape))
                return self.symbolic(shaped, tensor.dtype)
        return tensor

    def empty(self, shape: Sequence[Size], dtype: DType) -> Tensor:
        if is_fixed(shape):
            return self.constant(np.empty(shape, dtype))
        return Tensor(self, dtype, tuple(shape))

    def empty_operand(self, shape: Shape, data_type: str) -> MLOperand:
        sizes = self.dimensions.vector(shape)
        return self.builder.expand_dynamic(self.builder.constant(data_type, 0), sizes)

    def inputs(self, ports: Mapping[str, tuple[DType, Sequence[int | str]]]) -> dict[str, Tensor]:
        # All are declared first, lest a derived dimension take the name of a later input's.
        operands = {name: self._declare(name, *port) for name, port in ports.items()}

        def tensor(name: str, dtype: DType, shape: Sequence[int | str]) -> Tensor:
            if operand := operands[name]:
                return self.wrap_input(operand, dtype)
            sizes = tuple(map(self.dimensions.named, shape))
            return self.empty(sizes, dtype) if 0 in shape else Tensor(self, dtype, sizes)

        return {name: tensor(name, *port) for name, port in ports.items()}

    def _declare(self, name: str, dtype: DType, shape: Sequence[int | str]) -> MLOperand | None:
        """None for an input that the graph cannot read."""
        if has_webnn_type(dtype) and 0 not in shape:
            return self.builder.input(name, shape, webnn_type(dtype))
        is_open = str in map(type, shape)
        if is_open or has_webnn_type(dtype):
            # Calls may pass it all the same, and it makes its dimensions known.
            sizes = [size or (f"{name}[{i}]" if is_open else 1) for i, size in enumerate(shape)]
            self.builder.input(name, sizes, webnn_type(dtype) if has_webnn_type(dtype) else "uint8")
        return None

    def wrap_input(self, operand: MLOperand, dtype: DType) -> Tensor:
        tensor = self.wrap(operand, dtype)
        self._ports.add(tensor)
        return tensor

    def output(self, tensor: Tensor) -> MLOperand:
        if tensor.is_known or tensor in self._ports:
            tensor = self.wrap(self.call("identity", tensor), tensor.dtype)
        self._ports.add(tensor)
        return tensor.operand()

    def positions(self, count: Size, dtype: DType | str = "int32") -> Tensor:
        if isinstance(count, Dim):
            return self.count(0, count, np.dtype(dtype))
        if count <= _MOST_LISTED_POSITIONS:
            return self.constant(np.arange(count), dtype)
        return self.constant(1, dtype).expand([count]).apply("cumulative_sum", 0, exclusive=True)

    def count(self, first: Size, length: Size, dtype: DType) -> Tensor:
        """So many numbers, in steps of 1."""
        if not isinstance(length, Dim):
            return self.positions(length, dtype) + first
        key = first, length, dtype
        if key not in self._counts:
            counted = dtype if dtype == np.int32 else np.dtype("int64")
            ends = (self.constant(each, counted) for each in (first, first + length, 1))
            run = self.apply("range", *ends).reshape([length])
            run.counts_from = first
            self._counts[key] = run.cast(dtype)
        return self._counts[key]

    def wrap(
        self, operand: MLOperand, dtype: DType | None = None, arguments: Iterable[Any] = ()
    ) -> Tensor:
        """The result of a call with these arguments, or an input."""
        dtype = np.dtype(operand.data_type) if dtype is None else dtype
        if not self.dimensions.any_open and str not in map(type, operand.shape):
            return Tensor(self, dtype, cast("Shape", operand.shape), operand=operand)
        given = _flattened(arguments)
        tensors = [each for each in given if isinstance(each, Tensor)]
        is_data = any(each.is_data for each in tensors)
        settling = sources_of(given).union(*(each.follows for each in tensors))
        # A size that is passed on as it is has seldom a part in the new ones.
        sizes = [size for each in tensors for size in each.shape if isinstance(size, Dim)]
        changed = settling | sources_of(size for size in sizes if size.name not in operand.shape)
        shape = (
            self.dimensions.named(each, changed or sources_of(sizes)) for each in operand.shape
        )
        result = Tensor(self, dtype, tuple(shape), operand=operand)
        result.follows = frozenset() if is_data else settling
        return result

    def call(self, method: str, *arguments: Any, **options: Any) -> Any:
        """A builder call that is never folded."""
        operands = _each_tensor(list(arguments), Tensor.operand)
        options = {name: _each_tensor(value, Tensor.operand) for name, value in options.items()}
        if self.dimensions.any_open and not is_fixed(_flattened([*operands, *options.values()])):
            method, operands, options = self._with_open_sizes(method, operands, options)
        try:
            return getattr(self.builder, method)(*operands, **{"label": self.label} | options)
        except TypeError:
            self._require_within_limits(method, operands)
            raise

    def _with_open_sizes(
        self, method: str, arguments: list[Any], options: dict[str, Any]
    ) -> tuple[str, list[Any], dict[str, Any]]:
        if method in _HAS_DYNAMIC_FORM:
            if "sizes" in options:
                options["sizes"] = self.dimensions.vector(options["sizes"])
            vectors = map(self.dimensions.vector, arguments[1:])
            return f"{method}_dynamic", [arguments[0], *vectors], options

        def convert(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(convert, value))
            if isinstance(value, Dim):
                return self.dimensions.name(value) if method in _TAKES_NAMES else fixed(value)
            return value

        return method, convert(arguments), {name: convert(each) for name, each in options.items()}

    @cached_property
    def _limits(self) -> dict[str, Any]:
        return self.builder.context.op_support_limits()

    def _require_within_limits(self, method: str, operands: Sequence[Any]) -> None:
        """Tells a valid node that is beyond WebNN from an invalid one."""
        for limit, operand in zip(self._limits[method].values(), operands, strict=False):
            first = operand[0] if isinstance(operand, list) and operand else operand
            data_type = getattr(first, "data_type", None)
            if data_type and data_type not in limit["data_types"]:
                raise UnsupportedError(f"WebNN's {method} does not take {data_type}")
        most_axes = self._limits["input"]["rank_range"]["max"]
        if method in ("reshape", "expand") and len(operands[1]) > most_axes:
            raise UnsupportedError(f"WebNN's tensors have at most {most_axes} axes")

    def apply(self, method: str, *arguments: Any, **options: Any) -> Tensor:
        """A builder call, or its result where that is known and small."""
        given = _flattened(arguments)
        tensors = [each for each in given if isinstance(each, Tensor)]
        data = tensors[1 if method == "where" else 0]
        if data.dtype == np.float16 and any(map(rounds_in_float16, map(options.get, _FACTORS))):
            wide = {name: _each_tensor(value, Tensor.widened) for name, value in options.items()}
            result = self.apply(method, *_each_tensor(list(arguments), Tensor.widened), **wide)
            return result.cast(data.dtype)
        if self.dimensions.any_open and any(each.follows and each.is_float for each in tensors):
            arguments = tuple(_each_tensor(list(arguments), _narrowed))
        dtype = np.dtype(bool) if method in PREDICATES else data.dtype
        if not self.dimensions.any_open or (
            is_fixed(given) and not any(each.is_open for each in tensors)
        ):
            # With an empty argument, the values of the others do not matter.
            is_known = any(each.is_empty for each in tensors) or all(e.is_known for e in tensors)
            if method in FOLDS and is_known:
                return self._apply_to_known(method, dtype, tensors, list(arguments), options)
            if self.dimensions.any_open and any(each.symbols is not None for each in tensors):
                with contextlib.suppress(symbols.NotSymbolicError):
                    elements = _each_tensor(list(arguments), _elements)
                    return self.symbolic(symbols.fold(method, elements, options), dtype)
        operand = self.call(method, *arguments, **options)
        is_bool = dtype.kind == "b" and operand.data_type == "uint8"
        kept_type = dtype if is_bool or method == "reshape" else None
        result = self.wrap(operand, kept_type, [*given, *options.values()])
        if result.is_open and not result.is_data:
            result.fill = _fill(method, tensors, options)
            if method == "lesser":
                result.leading_trues = _leading_trues(result, *tensors)
        return self.resolved(result)

    def _apply_to_known(
        self,
        method: str,
        dtype: DType,
        tensors: list[Tensor],
        arguments: list[Any],
        options: dict[str, Any],
    ) -> Tensor:
        is_taken = has_webnn_type if method == "reshape" else is_computable
        is_within_webnn = all(is_taken(each.dtype) for each in tensors)
        most = MOST_FOLDED_ELEMENTS if is_within_webnn else _MOST_ELEMENTS_BEYOND_WEBNN
        is_empty = any(each.is_empty for each in tensors)
        folds_now = is_empty or work(method, arguments, options) <= most

        def values(tensor: Tensor) -> Array:
            if not tensor.is_known:
                return _zeros(tensor)
            if method == "is_infinite":
                return tensor.rounded()
            # Weights that are only rearranged are not kept.
            return tensor.read() if method in VIEWS and not folds_now else tensor.array()

        def read() -> Array:
            return fold(method, dtype, _each_tensor(arguments, values), options)

        if folds_now:
            result = read()
            folded = self.constant(result, dtype)
            if dtype != np.float16 or np.array_equal(folded.array(), result, equal_nan=True):
                return folded
        if method in VIEWS:
            shape = fold(method, dtype, _each_tensor(arguments, _zeros), options).shape
            emit = self.later(method, *arguments, **options)
            return self.deferred(dtype, shape, tensors, read, emit)
        operand = self.call(method, *arguments, **options)
        return self.deferred(dtype, operand.shape, tensors, read, lambda: operand)

    def later(self, method: str, *arguments: Any, **options: Any) -> Callable[[], MLOperand]:
        """A builder call to make if its result is needed, under the present label."""
        return partial(self.call, method, *arguments, **options, label=self.label)

    def deferred(
        self,
        dtype: DType,
        shape: Shape,
        sources: Sequence[Tensor],
        read: Callable[[], Array],
        emit: Callable[[], MLOperand],
    ) -> Tensor:
        """A known value that the graph gets from operators, and that is computed only if read."""
        depth = 1 + max(source.depth for source in sources)
        if depth > _LONGEST_DEFERRAL:
            return self.wrap(emit(), dtype)
        return Tensor(self, dtype, shape, read=read, emit=emit, depth=depth)


def _narrowed(tensor: Tensor) -> Tensor:
    """Open sizes that are cast to float64 are held in float32, and so is what they meet."""
    if tensor.dtype != np.float64 or not tensor.is_known:
        return tensor
    narrow = tensor.cast("float32")
    return narrow if np.array_equal(narrow.array(), tensor.array()) else tensor


def _fill(method: str, tensors: Sequence[Tensor], options: dict[str, Any]) -> Size | None:
    """What all elements of a result equal, if that follows from the same of its arguments."""
    if method in VIEWS:
        return tensors[0].common_element()
    if method not in symbols.ELEMENTWISE or all(each.fill is None for each in tensors):
        return None
    fills = [each.common_element() for each in tensors if each.dtype.name in symbols.TYPES]
    if len(fills) < len(tensors) or None in fills:
        return None
    return symbols.ELEMENTWISE[method](*fills, **options)


def _leading_trues(mask: Tensor, run: Tensor, limit: Tensor) -> Size | None:
    """Of the mask `run < limit`."""
    if run.counts_from is None or limit.fill is None or run.shape != mask.shape[-1:]:
        return None
    return least(greatest(limit.fill - run.counts_from, 0), run.size)


def _elements(tensor: Tensor) -> Array:
    if tensor.symbols is not None:
        return tensor.symbols
    if not tensor.is_known or tensor.size > symbols.MOST_SYMBOLS:
        raise symbols.NotSymbolicError
    return symbols.from_numbers(tensor.rounded())


def _zeros(tensor: Tensor) -> Array:
    return np.broadcast_to(np.zeros((), tensor.dtype), all_fixed(tensor.shape))
