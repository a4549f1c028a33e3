"""Makes the builder calls of an import, and folds those whose results are known."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .data_types import (
    DType,
    UnsupportedError,
    has_webnn_type,
    is_computable,
    rounds_in_float16,
    webnn_type,
)
from .folding import FOLDS, MOST_FOLDED_ELEMENTS, PREDICATES, VIEWS, fold, work
from .tensor import Tensor

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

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


def _each_tensor(value: Any, convert: Callable[[Tensor], Any]) -> Any:
    if isinstance(value, list):
        return [_each_tensor(item, convert) for item in value]
    return convert(value) if isinstance(value, Tensor) else value


class Emitter:
    """Makes the builder calls, under the label of the node that is being converted."""

    def __init__(self, builder: MLGraphBuilder) -> None:
        self.builder = builder
        self.label = ""
        # WebNN wants each output to be the result of an operator, and no other output.
        self._ports: set[Tensor] = set()

    def constant(self, value: object, dtype: DType | str | None = None) -> Tensor:
        with np.errstate(over="ignore"):
            array = np.asarray(value, dtype)
        return Tensor(self, array.dtype, array.shape, read=lambda: array)

    def input(self, name: str, dtype: DType, shape: tuple[int, ...]) -> Tensor:
        if 0 in shape:
            return self.constant(np.empty(shape, dtype))
        if not has_webnn_type(dtype):
            return Tensor(self, dtype, shape)
        return self.wrap_input(self.builder.input(name, shape, webnn_type(dtype)), dtype)

    def wrap_input(self, operand: MLOperand, dtype: DType) -> Tensor:
        tensor = self.wrap(operand, dtype)
        self._ports.add(tensor)
        return tensor

    def output(self, tensor: Tensor) -> MLOperand:
        if tensor.is_known or tensor in self._ports:
            tensor = self.wrap(self.call("identity", tensor), tensor.dtype)
        self._ports.add(tensor)
        return tensor.operand()

    def positions(self, count: int, dtype: DType | str = "int32") -> Tensor:
        if count <= _MOST_LISTED_POSITIONS:
            return self.constant(np.arange(count), dtype)
        return self.constant(1, dtype).expand([count]).apply("cumulative_sum", 0, exclusive=True)

    def wrap(self, operand: MLOperand, dtype: DType | None = None) -> Tensor:
        dtype = np.dtype(operand.data_type) if dtype is None else dtype
        return Tensor(self, dtype, operand.shape, operand=operand)

    def call(self, method: str, *arguments: Any, **options: Any) -> Any:
        """A builder call that is never folded."""
        operands = _each_tensor(list(arguments), Tensor.operand)
        options = {name: _each_tensor(value, Tensor.operand) for name, value in options.items()}
        try:
            return getattr(self.builder, method)(*operands, **{"label": self.label} | options)
        except TypeError:
            self._require_within_limits(method, operands)
            raise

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
        tensors: list[Tensor] = []
        _each_tensor(list(arguments), tensors.append)
        data = tensors[1 if method == "where" else 0]
        if data.dtype == np.float16 and any(map(rounds_in_float16, map(options.get, _FACTORS))):
            wide = {name: _each_tensor(value, Tensor.widened) for name, value in options.items()}
            result = self.apply(method, *_each_tensor(list(arguments), Tensor.widened), **wide)
            return result.cast(data.dtype)
        dtype = np.dtype(bool) if method in PREDICATES else data.dtype
        # With an empty argument, the values of the others do not matter.
        is_known = any(not each.size for each in tensors) or all(each.is_known for each in tensors)
        if method in FOLDS and is_known:
            return self._apply_to_known(method, dtype, tensors, list(arguments), options)
        operand = self.call(method, *arguments, **options)
        is_bool = dtype.kind == "b" and operand.data_type == "uint8"
        return self.wrap(operand, dtype if is_bool or method == "reshape" else None)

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
        is_empty = any(not each.size for each in tensors)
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
        shape: tuple[int, ...],
        sources: Sequence[Tensor],
        read: Callable[[], Array],
        emit: Callable[[], MLOperand],
    ) -> Tensor:
        """A known value that the graph gets from operators, and that is computed only if read."""
        depth = 1 + max(source.depth for source in sources)
        if depth > _LONGEST_DEFERRAL:
            return self.wrap(emit(), dtype)
        return Tensor(self, dtype, shape, read=read, emit=emit, depth=depth)


def _zeros(tensor: Tensor) -> Array:
    return np.broadcast_to(np.zeros((), tensor.dtype), tensor.shape)
