"""NumPy's data types, as WebNN has or lacks them."""

import functools
import math
from typing import Any

import numpy as np

from .._arrays import PACKED

type DType = np.dtype[Any]

_WEBNN_TYPES = {"float32", "float16", "int32", "uint32", "int64", "uint64", "int8", "uint8"}
_WEBNN_TYPES |= set(PACKED)


class UnsupportedError(Exception):
    """WebNN cannot express a valid operator. The message says why."""


# Nearly every call asks, and NumPy is slow to name a type.
@functools.cache
def has_webnn_type(dtype: DType) -> bool:
    return dtype.kind == "b" or dtype.name in _WEBNN_TYPES


@functools.cache
def is_computable(dtype: DType) -> bool:
    """4-bit data can only be reshaped and dequantized."""
    return has_webnn_type(dtype) and dtype.name not in PACKED


@functools.cache
def webnn_type(dtype: DType) -> str:
    if not has_webnn_type(dtype):
        raise UnsupportedError(f"WebNN has no {'string' if dtype.kind == 'O' else dtype} type")
    return "uint8" if dtype.kind == "b" else dtype.name


def value_range(dtype: DType) -> tuple[float, float]:
    if dtype.kind in "iu":
        return np.iinfo(dtype).min, np.iinfo(dtype).max
    return (False, True) if dtype.kind == "b" else (-math.inf, math.inf)


def finite_range(dtype: DType) -> tuple[float, float]:
    if dtype.kind == "f":
        return float(np.finfo(dtype).min), float(np.finfo(dtype).max)
    return value_range(dtype)


def rounds_in_float16(number: object) -> bool:
    with np.errstate(over="ignore"):
        return isinstance(number, int | float) and float(np.float16(number)) != number
