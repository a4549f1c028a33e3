"""Builder methods in NumPy, for values that are known at import."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .data_types import DType, value_range

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .._arrays import Array

# Larger results are left to the builder, so that folding never copies or inflates weights.
MOST_FOLDED_ELEMENTS = 4096

PREDICATES: dict[str, Callable[..., Any]] = {
    "equal": np.equal,
    "not_equal": np.not_equal,
    "greater": np.greater,
    "greater_or_equal": np.greater_equal,
    "lesser": np.less,
    "lesser_or_equal": np.less_equal,
    "logical_and": np.logical_and,
    "logical_or": np.logical_or,
    "logical_xor": np.logical_xor,
    "logical_not": np.logical_not,
    "is_nan": np.isnan,
    "is_infinite": np.isinf,
}


def _divide(a: Array, b: Array) -> Any:
    return (a - np.fmod(a, b)) // b if a.dtype.kind in "iu" else a / b


def _power(a: Array, b: Array) -> Any:
    return np.power(a, b) if a.dtype.kind in "iu" and (b >= 0).all() else np.float_power(a, b)


_ELEMENTWISE: dict[str, Callable[..., Any]] = {
    **PREDICATES,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": _divide,
    "max": np.maximum,
    "min": np.minimum,
    "pow": _power,
    "where": np.where,
    "abs": np.abs,
    "neg": np.negative,
    "sign": np.sign,
    "relu": lambda x: np.maximum(x, 0),
    "ceil": np.ceil,
    "floor": np.floor,
    "round_even": np.rint,
    "sqrt": np.sqrt,
    "reciprocal": np.reciprocal,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "clamp": lambda x, min_value, max_value: np.clip(x, min_value, max_value),
}


def _slice(x: Array, starts: Sequence[int], sizes: Sequence[int], strides: Sequence[int]) -> Any:
    windows = zip(starts, sizes, strides, strict=True)
    return x[tuple(slice(start, start + size, stride) for start, size, stride in windows)]


def _pad(x: Array, before: Sequence[int], after: Sequence[int], value: float) -> Any:
    return np.pad(x, list(zip(before, after, strict=True)), constant_values=value)


def _scatter_nd(x: Array, indices: Array, updates: Array) -> Array:
    result = x.copy()
    result[tuple(np.moveaxis(indices, -1, 0))] = updates
    return result


def _reduction(reduce: Callable[..., Any]) -> Callable[..., Any]:
    def fold(x: Array, axes: Sequence[int], keep_dimensions: bool) -> Any:
        # Along an outer axis NumPy adds one by one, which drifts in float32.
        wide = x.astype(np.float64) if x.dtype.kind == "f" else x
        return reduce(wide, axis=tuple(axes), keepdims=keep_dimensions)

    return fold


# These copy nothing, so they tell their result's shape at no cost.
VIEWS: dict[str, Callable[..., Any]] = {
    "reshape": np.reshape,
    "expand": np.broadcast_to,
    "transpose": lambda x, permutation: x.transpose(permutation),
    "slice": _slice,
    "reverse": lambda x, axes: np.flip(x, axes),
}
FOLDS: dict[str, Callable[..., Any]] = {
    **_ELEMENTWISE,
    **VIEWS,
    "concat": np.concatenate,
    "pad": _pad,
    "tile": np.tile,
    "triangular": lambda x, upper, diagonal: (np.triu if upper else np.tril)(x, diagonal),
    "gather": np.take,
    "gather_elements": np.take_along_axis,
    "gather_nd": lambda x, indices: x[tuple(np.moveaxis(indices, -1, 0))],
    "scatter_nd": _scatter_nd,
    "matmul": np.matmul,
    "reduce_sum": _reduction(np.sum),
    "reduce_product": _reduction(np.prod),
    "reduce_max": _reduction(lambda x, **how: x.max(initial=value_range(x.dtype)[0], **how)),
    "reduce_min": _reduction(lambda x, **how: x.min(initial=value_range(x.dtype)[1], **how)),
    "reduce_l1": _reduction(lambda x, **how: np.abs(x).sum(**how)),
    "reduce_l2": _reduction(lambda x, **how: np.sqrt(np.square(x).sum(**how))),
    "reduce_sum_square": _reduction(lambda x, **how: np.square(x).sum(**how)),
    "reduce_log_sum": _reduction(lambda x, **how: np.log(x.sum(**how))),
    "reduce_log_sum_exp": _reduction(np.logaddexp.reduce),
}


def fold(method: str, dtype: DType, arguments: Sequence[Any], options: dict[str, Any]) -> Array:
    """A result of type `dtype`. As in a graph, float16 is computed in float32 and not rounded."""
    with np.errstate(all="ignore"):
        if method in VIEWS:
            return np.asarray(VIEWS[method](*arguments, **options))
        result = np.asarray(FOLDS[method](*map(_widened, arguments), **options))
        return result.astype(np.float32 if dtype == np.float16 else dtype, copy=False)


def _widened(argument: Any) -> Any:
    is_half = isinstance(argument, np.ndarray) and argument.dtype == np.float16
    return argument.astype(np.float32) if is_half else argument


def work(method: str, arguments: Sequence[Any], options: dict[str, Any]) -> int:
    """About how many elements folding a call would make. Only shapes are read."""
    x = arguments[0]
    if method in _ELEMENTWISE:
        return math.prod(np.broadcast_shapes(*(argument.shape for argument in arguments)))
    match method:
        case "expand":
            size = math.prod(arguments[1])
        case "slice":
            size = math.prod(arguments[2])
        case "concat":
            size = sum(part.size for part in x)
        case "tile":
            size = x.size * math.prod(arguments[1])
        case "pad":
            size = math.prod(map(sum, zip(x.shape, *arguments[1:], strict=True)))
        case "gather":
            size = x.size // max(x.shape[options["axis"]], 1) * arguments[1].size
        case "gather_elements":
            size = arguments[1].size
        case "matmul" | "gather_nd":
            size = x.size * arguments[1].size
        case _:
            size = x.size
    return int(size)
