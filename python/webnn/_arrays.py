"""From what users pass as data to arrays of a WebNN data type, without changing a value."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from collections.abc import Sequence

type Array = np.ndarray[Any, Any]
type DataTypeLike = str | np.dtype[Any] | type[np.generic]

# Each 4-bit type's least value, and the NumPy type that holds its elements one to a byte.
PACKED = {"int4": (-8, "int8"), "uint4": (0, "uint8")}
_NEAREST_TYPE = {"float64": "float32", "bool": "uint8", "int16": "int32", "uint16": "uint32"}
# What NumPy raises for a list that is ragged, or that holds tensors which it cannot read.
_NO_ARRAY = (ValueError, TypeError, BufferError, RuntimeError)


def data_type_name(data_type: object) -> object:
    """The standard's name for a NumPy type. Anything else is for the core to judge."""
    is_scalar_type = isinstance(data_type, type) and issubclass(data_type, np.generic)
    if is_scalar_type or isinstance(data_type, np.dtype):
        return np.dtype(data_type).name  # type: ignore[call-overload]
    return data_type


def numpy_type(data_type: str) -> np.dtype[Any]:
    """The type of the arrays that hold `data_type`."""
    return np.dtype(PACKED[data_type][1] if data_type in PACKED else data_type)


class _RefusedTensorError(ValueError):
    """Its text says what was found."""


def _from_dlpack(tensor: Any) -> Array:
    try:
        return np.from_dlpack(tensor)
    # Each library refuses in its own way: for the type, the device, the layout or a gradient.
    except Exception as error:
        traits = [
            str(getattr(tensor, name)) for name in ("dtype", "device") if hasattr(tensor, name)
        ]
        kind = ", ".join([type(tensor).__name__, *traits])
        cause = " ".join(str(error).split())
        raise _RefusedTensorError(
            f"a DLPack tensor ({kind}) that NumPy cannot read: {cause}"
        ) from None


def as_array(value: Any) -> Array:
    if not isinstance(value, np.ndarray) and hasattr(value, "__dlpack__"):
        return _from_dlpack(value)
    return np.asarray(value)


def describe(value: object, data_type: object) -> tuple[object, object, Sequence[int]]:
    """Data for a constant, with its data type and shape."""
    try:
        array = as_array(value)
    except _NO_ARRAY as error:
        raise TypeError(f"constant: the data must be an array of numbers; {error}") from None
    is_plain = isinstance(value, list | tuple | int)
    if data_type is None:
        data_type = _NEAREST_TYPE.get(array.dtype.name, array.dtype.name)
        if is_plain and data_type == "int64" and not isinstance(convert(array, "int32"), str):
            data_type = "int32"
    return value if is_plain else array, data_type_name(data_type), array.shape


def _integer_range(data_type: str) -> tuple[int, int]:
    if data_type in PACKED:
        return PACKED[data_type][0], PACKED[data_type][0] + 15
    return np.iinfo(data_type).min, np.iinfo(data_type).max


def _changed(array: Array, converted: Array, data_type: str) -> Array:
    """Where converting changed a value."""
    if converted.dtype.kind == "f":
        changed = (converted.astype(array.dtype) != array) & (array == array)
        return np.asarray(changed | (np.isinf(converted) & (np.abs(array) != math.inf)))
    least, greatest = _integer_range(data_type)
    if array.dtype.kind == "f":
        array = array.astype(np.longdouble)
        return np.asarray((array != np.trunc(array)) | (array < least) | (array > greatest))
    return np.asarray((array < least) | (array > greatest))


def convert(value: object, data_type: str) -> Array | str:
    """`value` as a contiguous array of `data_type`, or else what was found in its place."""
    target = numpy_type(data_type)
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        return "an array with masked elements"
    try:
        array = as_array(value)
    except _RefusedTensorError as error:
        return str(error)
    except _NO_ARRAY as error:
        return f"a {type(value).__name__} that makes no array ({error})"
    if array.dtype.kind == "f" and target.kind != "f" and isinstance(value, list | tuple):
        # NumPy makes doubles of some mixes of integers, and they lose digits.
        array = np.asarray(value, np.longdouble)
    if array.dtype.kind == "V" and np.can_cast(array.dtype, np.float32):
        array = array.astype(np.float32)  # The types of ml_dtypes, such as bfloat16.
    if array.dtype.kind not in "biuf":
        is_array = isinstance(value, np.ndarray)
        return array.dtype.name if is_array else f"a {type(value).__name__} that is not numeric"
    with np.errstate(all="ignore"):
        converted = array.astype(target, order="C", copy=False)
        is_rounded = array.dtype.name == "float64" and target.kind == "f"
        is_same = array.dtype.name in (data_type, "bool")
        if is_rounded or is_same:
            return converted
        changed = _changed(array, converted, data_type)
    if changed.any():
        found = "float64" if array.dtype == np.longdouble else array.dtype.name
        culprit = array[changed].flat[0]
        if isinstance(value, np.ndarray) and found not in _NEAREST_TYPE and data_type not in PACKED:
            return f"{found}\n{data_type} cannot hold its value {culprit}"
        return f"{found} with the value {culprit}, which {data_type} cannot hold"
    return converted


def pack(elements: Array) -> Array:
    """Two 4-bit elements to a byte, the first in the low bits."""
    flat = elements.reshape(-1).view(np.uint8)
    packed = flat[::2] & 15
    packed[: flat.size // 2] |= flat[1::2] << 4
    return np.asarray(packed)


def deliver(result: Array, data_type: str, shape: Sequence[int], target: Array | None) -> Array:
    """What the core wrote, as the user gets it: unpacked, and in `target` if there is one."""
    if data_type in PACKED:
        # Each nibble is shifted down from the top, which extends its sign.
        pairs = np.stack([result << 4, result], axis=-1).view(numpy_type(data_type)) >> 4
        result = pairs.reshape(-1)[: math.prod(shape)].reshape(shape)
    if target is None or target is result:
        return result
    if target.shape != result.shape or not target.flags.writeable:
        raise TypeError("the array for a result was resized or made read-only before it was filled")
    target[...] = result
    return target
