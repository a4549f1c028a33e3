"""Quantized operators, in the forms that backends recognise and fuse."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnx

from ..._importing.data_types import DType
from ..._importing.dimensions import Size, broadcast, fixed, is_fixed, product
from ..._importing.formulas import matrix_product
from ..._importing.tensor import Tensor, depends_on_data
from .._data_types import numpy_type
from .._registry import MICROSOFT, Node, converts, require
from .._weights import unpack_nibbles
from .convolution import conv

# So many products of two 8-bit differences add up to less than 2^24, which float32 holds exactly.
_EXACT_TERMS = 256
_UINT4 = numpy_type(onnx.TensorProto.UINT4)


def _spread(parameter: Tensor, x: Tensor, axis: int, block_size: int) -> Tensor:
    """A scale or zero point with the rank of `x`, and sizes that divide its sizes."""
    if parameter.size == 1 or (parameter.is_open and axis >= x.rank):
        return parameter.reshape([1] * x.rank)
    if not block_size:
        if parameter.rank == 1:
            return parameter.along(x.axis(axis), x.rank)
        return parameter.reshape([1] * (x.rank - parameter.rank) + list(parameter.shape))
    if parameter.shape[axis] * block_size == x.shape[axis]:
        return parameter
    if not is_fixed([x.shape[axis]]):
        return parameter.gather(x.emitter.positions(x.shape[axis]) / block_size, axis)
    blocks = np.arange(fixed(x.shape[axis])) // block_size
    if parameter.is_known:
        return parameter.like(parameter.array().take(blocks, axis))
    return parameter.gather(blocks, axis)


def _full(node: Node, shape: Sequence[Size], value: int, dtype: DType | str) -> Tensor:
    """Listed where it can be, since 4-bit data cannot be expanded."""
    if is_fixed(shape):
        return node.constant(np.full(shape, value, dtype))
    return node.filled(shape, value, dtype)


def _linear(
    method: str, x: Tensor, scale: Tensor, zero_point: Tensor, axis: int, block_size: int
) -> Tensor:
    scale, zero_point = (_spread(each, x, axis, block_size) for each in (scale, zero_point))
    shape = broadcast(scale.shape, zero_point.shape)
    return x.apply(method, scale.expand(shape), zero_point.expand(shape))


@converts("QuantizeLinear")
@converts("QuantizeLinear", domain=MICROSOFT)
def quantize(
    node: Node,
    x: Tensor,
    scale: Tensor,
    zero_point: Tensor | None = None,
    *,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: int = 0,
    precision: int = 0,
    saturate: int = 1,
) -> Tensor:
    stored = numpy_type(output_dtype or onnx.TensorProto.UINT8)
    zero_point = zero_point or _full(node, scale.shape, 0, stored)
    dtype = numpy_type(precision) if precision else scale.dtype
    return _linear(
        "quantize_linear", x.cast(dtype), scale.cast(dtype), zero_point, axis, block_size
    )


@converts("DequantizeLinear")
@converts("DequantizeLinear", domain=MICROSOFT)
def dequantize(
    node: Node,
    x: Tensor,
    scale: Tensor,
    zero_point: Tensor | None = None,
    *,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: int = 0,
) -> Tensor:
    zero_point = zero_point or _full(node, scale.shape, 0, x.dtype)
    dtype = numpy_type(output_dtype) if output_dtype else scale.dtype
    scale = scale if dtype == scale.dtype else scale.cast("float32")
    return _linear("dequantize_linear", x, scale, zero_point, axis, block_size).cast(dtype)


@converts("DynamicQuantizeLinear")
def dynamic_quantize(node: Node, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    least = x.reduce("min", range(x.rank), keep=False).binary("min", 0)
    greatest = x.reduce("max", range(x.rank), keep=False).binary("max", 0)
    scale = (greatest - least) / 255
    scale = scale.equals(0).choose(1, scale)
    zero = (0 - least / scale).clamp(0, 255)
    zero_point = zero.apply("round_even").cast("uint8")
    return quantize(node, x, scale, zero_point), scale, zero_point


def centred(node: Node, x: Tensor, zero_point: Tensor | None, axis: int) -> Tensor:
    """x - zero_point, as float32."""
    ones = _full(node, zero_point.shape if zero_point else (), 1, "float32")
    return dequantize(node, x, ones, zero_point, axis=axis)


def _is_only_cast_to_float(node: Node) -> bool:
    floats = onnx.TensorProto.FLOAT, onnx.TensorProto.FLOAT16
    return all(
        reader is not None
        and reader.op_type == "Cast"
        and any(each.name == "to" and each.i in floats for each in reader.attribute)
        for reader in node.readers[0]
    )


def _integer_sum(
    node: Node, length: Size, step: int, part: Callable[[Size, Size], Tensor]
) -> Tensor:
    """Adds in int32 the parts of a sum of products, each short enough to be exact in float32."""
    if _is_only_cast_to_float(node):
        return part(0, length).cast("int32")
    require(step, f"a kernel of over {_EXACT_TERMS} taps has no exact sum in float32")
    end = fixed(length)
    first, *others = (
        part(start, min(start + step, end)).cast("int32") for start in range(0, end, step)
    )
    return sum(others, first)


@converts("MatMulInteger")
def matmul_integer(
    node: Node, a: Tensor, b: Tensor, a_zero: Tensor | None = None, b_zero: Tensor | None = None
) -> Tensor:
    depth_axis = max(b.rank - 2, 0)
    if is_fixed([b.shape[depth_axis]]):
        a = a.reshape([*a.shape[:-1], b.shape[depth_axis]])
    else:
        b = b.reshape([*b.shape[:depth_axis], a.shape[-1], *b.shape[depth_axis + 1 :]])

    def part(start: Size, stop: Size) -> Tensor:
        left = centred(node, a.part(-1, start, stop), a_zero, -2)
        right = centred(node, b.part(depth_axis, start, stop), b_zero, -1)
        return matrix_product(left, right)

    return _integer_sum(node, a.shape[-1], _EXACT_TERMS, part)


@converts("ConvInteger")
def conv_integer(
    node: Node,
    x: Tensor,
    kernel: Tensor,
    x_zero: Tensor | None = None,
    kernel_zero: Tensor | None = None,
    **attributes: Any,
) -> Tensor:
    channels = kernel.shape[1]

    def part(start: Size, stop: Size) -> Tensor:
        image = x
        if stop - start != channels:
            inputs = fixed(channels) * attributes.get("group", 1)
            in_each_group = np.arange(inputs).reshape(-1, fixed(channels))[:, start:stop]
            image = x.reshape([x.shape[0], inputs, *x.shape[2:]]).gather(in_each_group.ravel(), 1)
        taps = centred(node, kernel.part(1, start, stop), kernel_zero, 0)
        return conv(node, centred(node, image, x_zero, 1), taps, **attributes)

    return _integer_sum(node, channels, _EXACT_TERMS // fixed(product(kernel.shape[2:])), part)


@converts("QLinearMatMul")
def quantized_matmul(
    node: Node,
    a: Tensor,
    a_scale: Tensor,
    a_zero: Tensor,
    b: Tensor,
    b_scale: Tensor,
    b_zero: Tensor,
    y_scale: Tensor,
    y_zero: Tensor,
) -> Tensor:
    left = dequantize(node, a, a_scale.widened(), a_zero, axis=-2)
    right = dequantize(node, b, b_scale.widened(), b_zero, axis=-1)
    return quantize(node, matrix_product(left, right), y_scale.widened(), y_zero, axis=-2)


@converts("QLinearConv")
def quantized_conv(
    node: Node,
    x: Tensor,
    x_scale: Tensor,
    x_zero: Tensor,
    kernel: Tensor,
    kernel_scale: Tensor,
    kernel_zero: Tensor,
    y_scale: Tensor,
    y_zero: Tensor,
    bias: Tensor | None = None,
    **attributes: Any,
) -> Tensor:
    y = conv(
        node,
        dequantize(node, x, x_scale, x_zero),
        dequantize(node, kernel, kernel_scale, kernel_zero, axis=0),
        bias and dequantize(node, bias, x_scale * kernel_scale, axis=0),
        **attributes,
    )
    return quantize(node, y, y_scale, y_zero)


def _require_bits(bits: int) -> None:
    require(bits in (4, 8), f"WebNN has no {bits}-bit type")


def _unpacked(node: Node, packed: Tensor, bits: int, rows: int, shape: list[int]) -> Tensor:
    """Bytes as their elements, less the spare ones at the end of each row."""
    if bits == 8 and packed.size == math.prod(shape):
        return packed.reshape(shape)
    require(packed.is_known, depends_on_data("packed data"))

    def read() -> Any:
        elements = packed.read().reshape(rows, -1)
        elements = unpack_nibbles(elements).view(_UINT4) if bits == 4 else elements
        return elements[:, : math.prod(shape) // rows].reshape(shape)

    dtype = _UINT4 if bits == 4 else packed.dtype
    elements = Tensor(packed.emitter, dtype, tuple(shape), read=read)
    return node.memo.unpacked.setdefault((packed, bits, *shape), elements)


def _zero_points(
    node: Node, packed: Tensor | None, data: Tensor, bits: int, shape: list[int], rows: int
) -> Tensor:
    if packed:
        return _unpacked(node, packed, bits, rows, shape)
    return data.like(np.full(shape, 1 << (bits - 1), np.uint8).view(data.dtype))


@converts("MatMulNBits", domain=MICROSOFT, known=["group_indices"])
def matmul_n_bits(
    node: Node,
    a: Tensor,
    packed: Tensor,
    scales: Tensor,
    zero_points: Tensor | None = None,
    group_indices: Tensor | None = None,
    bias: Tensor | None = None,
    *,
    k: int,
    n: int,
    block_size: int,
    bits: int = 4,
    accuracy_level: int = 0,
) -> Tensor:
    _require_bits(bits)
    if group_indices:
        is_in_order = np.array_equal(group_indices.array("g_idx")[:k], np.arange(k) // block_size)
        require(is_in_order, "WebNN's blocks are runs of neighbours, and g_idx reorders them")
    blocks = -(-k // block_size)
    data = _unpacked(node, packed, bits, n, [n, blocks, block_size])
    scales = scales.reshape([n, blocks, 1])
    if zero_points and zero_points.is_float:
        weights = dequantize(node, data, scales) - zero_points.reshape(scales.shape) * scales
    else:
        zeros = _zero_points(node, zero_points, data, bits, [n, blocks, 1], n)
        weights = dequantize(node, data, scales, zeros)
    return matrix_product(a, weights.reshape([n, -1]).part(1, 0, k), transpose_b=True).plus(bias)


@converts("GatherBlockQuantized", domain=MICROSOFT)
def gather_block_quantized(
    node: Node,
    data: Tensor,
    indices: Tensor,
    scales: Tensor,
    zero_points: Tensor | None = None,
    *,
    bits: int = 4,
    block_size: int = 128,
    gather_axis: int = 0,
    quantize_axis: int = 1,
) -> Tensor:
    _require_bits(bits)
    if data.dtype == np.uint8:
        *outer, width = map(fixed, data.shape)
        rows, blocks = math.prod(outer), list(map(fixed, scales.shape))
        data = _unpacked(node, data, bits, rows, [*outer, width * 8 // bits])
        zero_points = _zero_points(node, zero_points, data, bits, blocks, rows)
    table = dequantize(node, data, scales, zero_points, axis=quantize_axis, block_size=block_size)
    return table.gather(indices, gather_axis)
