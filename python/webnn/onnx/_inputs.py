"""The shapes and values that a model's inputs get, from the model, `dims` and `constants`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ._data_types import numpy_type
from ._schedule import all_nodes

if TYPE_CHECKING:
    from collections.abc import Iterable

    import onnx

    from .._arrays import Array

type InputShape = tuple[int | str, ...]

# Exporters write these for any size, and not for the same size.
_PLACEHOLDER = re.compile(r"[\W\d_]*|none|null|unk|unknown|dyn|dynamic", re.IGNORECASE)


class _OpenAxis(NamedTuple):
    port: str
    axis: int
    rank: int
    # The exporter's name for it, which may be empty.
    written: str

    @property
    def position(self) -> str:
        return f"{self.port}[{self.axis}]"


def _declared_shape(port: onnx.ValueInfoProto) -> list[int | _OpenAxis] | None:
    if not port.type.tensor_type.HasField("shape"):
        return None
    dims = port.type.tensor_type.shape.dim
    return [
        dim.dim_value
        if dim.HasField("dim_value") and dim.dim_value >= 0
        else _OpenAxis(port.name, axis, len(dims), "" if dim.dim_param == "?" else dim.dim_param)
        for axis, dim in enumerate(dims)
    ]


def _growing(graph: onnx.GraphProto, axes: Sequence[_OpenAxis]) -> set[_OpenAxis]:
    """The axes to which the model appends, as it does to a cache."""
    appended = {
        (node.input[0], attribute.i)
        for node in all_nodes(graph)
        if node.op_type == "Concat" and len(node.input) > 1
        for attribute in node.attribute
    }
    return {
        each
        for each in axes
        if {(each.port, each.axis), (each.port, each.axis - each.rank)} & appended
    }


def _names(graph: onnx.GraphProto, axes: Sequence[_OpenAxis]) -> dict[_OpenAxis, str]:
    """ONNX's names promise nothing, and ours are checked. Those that cannot hold are replaced."""
    names = {each: each.position for each in axes if _PLACEHOLDER.fullmatch(each.written)}
    namesakes = defaultdict(list)
    for each in axes:
        if each not in names:
            namesakes[each.written].append(each)
    growing = _growing(graph, axes) if namesakes else set()
    for written, group in namesakes.items():
        names |= dict.fromkeys(group, written)
        # A cache has not the length of the new tokens, nor that of the encoder's output.
        caches = [each for each in group if each in growing]
        if 0 < len(caches) < len(group):
            names |= dict.fromkeys(caches, caches[0].position)
        # Beside a cache, the tokens' mask covers the past too.
        lengths = [each for each in group if each.axis == each.rank - 1 == 1]
        masks = [each for each in lengths if "mask" in each.port.lower()]
        if growing and len(masks) < len(lengths):
            names |= {each: each.position for each in masks}
    return names


def _size(key: str, value: object) -> int | str:
    if isinstance(value, str) and value:
        return value
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise TypeError(
            f"onnx.load: dims[{key!r}] must be an integer, 0 or more, or a name; found {value!r}"
        )
    return int(value)


def _whole_shape(key: str, value: object) -> InputShape:
    if isinstance(value, str) or not isinstance(value, Sequence):
        raise TypeError(f"onnx.load: dims[{key!r}] must be a whole shape; found {value!r}")
    return tuple(_size(key, size) for size in value)


def _fed_ports(graph: onnx.GraphProto) -> list[onnx.ValueInfoProto]:
    initialized = {tensor.name for tensor in graph.initializer}
    return [
        port
        for port in graph.input
        if port.name not in initialized and port.type.HasField("tensor_type")
    ]


def input_shapes(
    graph: onnx.GraphProto, dims: Mapping[str, object], constants: Mapping[str, Array]
) -> dict[str, InputShape]:
    """The shape of each tensor that the caller feeds."""
    if not isinstance(dims, Mapping):
        raise TypeError(f"onnx.load: dims must map names to sizes; found {type(dims).__name__}")
    declared = {port.name: _declared_shape(port) for port in _fed_ports(graph)}
    axes = [
        each for shape in declared.values() for each in shape or () if not isinstance(each, int)
    ]
    shapeless = [name for name, shape in declared.items() if shape is None]
    names = _names(graph, axes)

    keys = [*dict.fromkeys(each.written or each.position for each in axes), *shapeless]
    positions = {each.position for each in axes}
    if unknown := [key for key in dims if key not in keys and key not in positions]:
        raise TypeError(
            f"onnx.load: dims names {_listed(unknown)}, but the inputs' open dimensions are "
            f"{_listed(keys) or 'none'}"
        )
    if missing := [name for name in shapeless if name not in dims and name not in constants]:
        example = ", ".join(f'"{name}": [1, 2]' for name in missing)
        raise TypeError(
            f"onnx.load: the model declares no shape for {_listed(missing)}; "
            f"give sizes or names, as in dims={{{example}}}"
        )

    def size(each: int | _OpenAxis) -> int | str:
        if isinstance(each, int):
            return each
        given = [key for key in (each.position, names[each], each.written) if key in dims]
        return _size(given[0], dims[given[0]]) if given else names[each]

    return {
        name: _whole_shape(name, dims[name]) if shape is None else tuple(map(size, shape))
        for name, shape in declared.items()
        if name not in constants
    }


def _value(port: onnx.ValueInfoProto, value: object) -> Array:
    subject = f"onnx.load: constants[{port.name!r}]"
    dtype, shape = numpy_type(port.type.tensor_type.elem_type), _declared_shape(port)
    try:
        given = np.asarray(value)
        with np.errstate(all="ignore"):
            array = given.astype(dtype)
        is_number = given.dtype.kind in "biuf" or given.dtype == dtype
        fits = is_number and (dtype.kind == "f" or np.array_equal(array, given))
    except TypeError, ValueError, OverflowError:
        fits = False
    if not fits:
        raise TypeError(f"{subject} must hold {dtype} values; found {value!r}")
    if shape is None:
        return array
    if array.size == 1 and array.ndim != len(shape):
        array = array.reshape([1] * len(shape))
    pairs = zip(shape, array.shape, strict=False)
    if len(shape) != array.ndim or any(isinstance(a, int) and a != b for a, b in pairs):
        wanted = [each if isinstance(each, int) else each.written or "?" for each in shape]
        raise TypeError(f"{subject} must have the shape {wanted}; found {list(given.shape)}")
    return array


def input_values(graph: onnx.GraphProto, constants: Mapping[str, object]) -> dict[str, Array]:
    """Each in its input's type and shape."""
    if not isinstance(constants, Mapping):
        found = type(constants).__name__
        raise TypeError(f"onnx.load: constants must map inputs to values; found {found}")
    ports = {port.name: port for port in _fed_ports(graph)}
    if unknown := [name for name in constants if name not in ports]:
        raise TypeError(
            f"onnx.load: constants names {_listed(unknown)}, but the inputs are "
            f"{_listed(ports) or 'none'}"
        )
    return {name: _value(ports[name], value) for name, value in constants.items()}


def _listed(keys: Iterable[str]) -> str:
    return ", ".join(map(repr, keys))
