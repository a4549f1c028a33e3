"""Convolution and pooling."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._importing.convolution import convolve, convolve_transposed
from ..._importing.data_types import UnsupportedError, finite_range
from ..._importing.dimensions import Dim, Size, greatest, is_fixed, least, lesser
from ..._importing.pooling import pool, pool_maxima
from ..._importing.tensor import Tensor
from ..._importing.windows import Window, fill_padding
from .._registry import Node, converts, require, require_choice


def _windows(
    lengths: Sequence[Size],
    *,
    kernel_shape: Sequence[Size],
    strides: Sequence[int] = (),
    dilations: Sequence[int] = (),
    pads: Sequence[int] = (),
    auto_pad: str = "NOTSET",
    **others: object,
) -> list[Window]:
    if others:
        raise UnsupportedError(f"its attribute {next(iter(others))} is not supported")
    require_choice("auto_pad", auto_pad or "NOTSET", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER")
    rank = len(lengths)
    pads = pads if pads and auto_pad != "VALID" else [0] * 2 * rank
    columns = kernel_shape, strides or [1] * rank, dilations or [1] * rank, pads[:rank], pads[rank:]
    windows = [Window(*row) for row in zip(*columns, strict=True)]
    if not auto_pad.startswith("SAME"):
        return windows
    pairs = zip(windows, lengths, strict=True)
    return [window.padded_to_keep(length, auto_pad == "SAME_UPPER") for window, length in pairs]


@converts("Conv")
def conv(
    node: Node,
    x: Tensor,
    kernel: Tensor,
    bias: Tensor | None = None,
    *,
    group: int = 1,
    **geometry: Any,
) -> Tensor:
    geometry["kernel_shape"] = kernel.shape[2:]
    return convolve(x, kernel, bias, _windows(x.shape[2:], **geometry), group)


@converts("ConvTranspose")
def conv_transpose(
    node: Node,
    x: Tensor,
    kernel: Tensor,
    bias: Tensor | None = None,
    *,
    group: int = 1,
    auto_pad: str = "NOTSET",
    output_padding: Sequence[int] = (),
    output_shape: Sequence[int] = (),
    **geometry: Any,
) -> Tensor:
    lengths = x.shape[2:]
    geometry["kernel_shape"] = kernel.shape[2:]
    extras = output_padding or [0] * len(lengths)
    windows = []
    for axis, window in enumerate(_windows(lengths, auto_pad=auto_pad, **geometry)):
        length = lengths[axis]
        extra: Size = extras[axis]
        if output_shape or auto_pad.startswith("SAME"):
            wanted = output_shape[axis - len(lengths)] if output_shape else length * window.stride
            total = window.extent(length) + extra - wanted
            window = window.padded_by(total, auto_pad == "SAME_UPPER")
            extra += greatest(-total, 0)
        windows.append(window._replace(after=window.after - extra))
    return convolve_transposed(x, kernel, bias, windows, group)


@converts("Col2Im", known=["image_shape", "block_shape"])
def columns_to_image(
    node: Node, x: Tensor, image_shape: Tensor, block_shape: Tensor, **geometry: Any
) -> Tensor:
    """A transposed convolution, whose kernel puts each row of a block in its place."""
    lengths, block = image_shape.sizes("image_shape"), block_shape.integers("block_shape")
    windows = _windows(lengths, kernel_shape=block, **geometry)
    counts = [window.count(length) for window, length in zip(windows, lengths, strict=True)]
    cropping = [
        window._replace(after=window.extent(count) - window.before - length)
        for window, count, length in zip(windows, counts, lengths, strict=True)
    ]
    taps = math.prod(block)
    batch, channels = x.shape[0], x.shape[1] // taps
    kernel = x.like(np.eye(taps).reshape(taps, 1, *block))
    blocks = x.reshape([batch * channels, taps, *counts])
    return convolve_transposed(blocks, kernel, None, cropping, 1).reshape(
        [batch, channels, *lengths]
    )


def _fitted(window: Window, length: Size, ceil_mode: int) -> Window:
    """Padding just enough for the last window spares us WebNN's rounding, which is not ONNX's."""
    if not ceil_mode and isinstance(length, Dim):
        return window
    if isinstance(length, Dim) and is_fixed([window.after]) and window.after < window.span:
        # At any length, this lets the last window overhang but not start in the padding.
        return window._replace(after=least(window.after + window.stride, window.span) - 1)
    count = window.count(length, bool(ceil_mode))
    if ceil_mode:
        count -= 1 - lesser((count - 1) * window.stride, length + window.before)
    return window.padded_to_take(count, length)


def _pool_windows(x: Tensor, ceil_mode: int, geometry: dict[str, Any]) -> list[Window]:
    pairs = zip(_windows(x.shape[2:], **geometry), x.shape[2:], strict=True)
    return [_fitted(window, length, ceil_mode) for window, length in pairs]


@converts("MaxPool")
def max_pool(
    node: Node, x: Tensor, *, ceil_mode: int = 0, storage_order: int = 0, **geometry: Any
) -> Tensor:
    require(not node.wants(1), "WebNN's pools give no indices")
    return pool_maxima(x, _pool_windows(x, ceil_mode, geometry), finite_range(x.dtype)[0])


@converts("AveragePool")
def average_pool(
    node: Node, x: Tensor, *, ceil_mode: int = 0, count_include_pad: int = 0, **geometry: Any
) -> Tensor:
    windows = _pool_windows(x, ceil_mode, geometry)
    if count_include_pad:
        counted = _windows(x.shape[2:], **geometry)
        x, _ = fill_padding(x, counted)
        windows = [
            whole._replace(before=0, after=greatest(whole.after - part.after, 0))
            for whole, part in zip(windows, counted, strict=True)
        ]
    # PyTorch and ONNX Runtime do not count what a window overhangs, and ONNX's reference does.
    # Only for dilated windows, which PyTorch lacks, is there no exporter's intent to follow.
    is_ambiguous = count_include_pad and any(each.dilation > 1 and each.after for each in windows)
    require(not is_ambiguous, "runtimes disagree on dilations with ceil_mode and counted pads")
    return pool(x, "average_pool2d", windows)


@converts("LpPool")
def lp_pool(node: Node, x: Tensor, *, p: int = 2, ceil_mode: int = 0, **geometry: Any) -> Tensor:
    windows = _pool_windows(x, ceil_mode, geometry)
    if p == 2:
        return pool(x, "l2_pool2d", windows)
    # The squares that l2Pool2d adds are then the powers that we want.
    roots = abs(x.widened()).binary("pow", p / 2)
    return pool(roots, "l2_pool2d", windows).binary("pow", 2 / p).cast(x.dtype)


@converts("GlobalAveragePool")
def global_average_pool(node: Node, x: Tensor) -> Tensor:
    return x.apply("average_pool2d") if x.rank == 4 else x.reduce("mean", range(2, x.rank))


@converts("GlobalMaxPool")
def global_max_pool(node: Node, x: Tensor) -> Tensor:
    return x.reduce("max", range(2, x.rank))


@converts("GlobalLpPool")
def global_lp_pool(node: Node, x: Tensor, *, p: int = 2) -> Tensor:
    total = abs(x.widened()).binary("pow", p).reduce("sum", range(2, x.rank))
    return total.binary("pow", 1 / p).cast(x.dtype)
