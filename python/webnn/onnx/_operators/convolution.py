"""Convolution and pooling, which WebNN has in two dimensions only."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._registry import Node, converts, require
from .._tensor import Tensor, UnsupportedError


@dataclass
class _Window:
    """How a kernel moves along one axis."""

    size: int = 1
    stride: int = 1
    dilation: int = 1
    before: int = 0
    after: int = 0

    @property
    def span(self) -> int:
        return (self.size - 1) * self.dilation + 1

    def count(self, length: int, ceil: bool = False) -> int:
        room = length + self.before + self.after - self.span
        count = (room + (self.stride - 1) * ceil) // self.stride + 1
        starts_in_padding = (count - 1) * self.stride >= length + self.before
        return count - 1 if ceil and starts_in_padding else count

    def share_padding(self, total: int, more_after: bool) -> None:
        self.before = total // 2 if more_after else total - total // 2
        self.after = total - self.before


def _windows(
    lengths: Sequence[int],
    *,
    kernel_shape: Sequence[int],
    strides: Sequence[int] = (),
    dilations: Sequence[int] = (),
    pads: Sequence[int] = (),
    auto_pad: str = "NOTSET",
    **others: object,
) -> list[_Window]:
    if others:
        raise UnsupportedError(f"its attribute {next(iter(others))} is not supported")
    rank = len(lengths)
    pads = pads if pads and auto_pad != "VALID" else [0] * 2 * rank
    columns = kernel_shape, strides or [1] * rank, dilations or [1] * rank, pads[:rank], pads[rank:]
    windows = [_Window(*row) for row in zip(*columns, strict=True)]
    if auto_pad.startswith("SAME"):
        for window, length in zip(windows, lengths, strict=True):
            total = (length - 1) // window.stride * window.stride + window.span - length
            window.share_padding(max(total, 0), auto_pad == "SAME_UPPER")
    return windows


def _options(windows: Sequence[_Window]) -> dict[str, list[int]]:
    return {
        "padding": [edge for window in windows for edge in (window.before, window.after)],
        "strides": [window.stride for window in windows],
        "dilations": [window.dilation for window in windows],
    }


def _without_height(y: Tensor) -> Tensor:
    return y.reshape([*y.shape[:2], y.shape[3]])


def _convolve(
    x: Tensor, kernel: Tensor, bias: Tensor | None, windows: list[_Window], groups: int
) -> Tensor:
    if len(windows) == 1:
        y = _convolve(x.unsqueeze(2), kernel.unsqueeze(2), bias, [_Window(), *windows], groups)
        return _without_height(y)
    if len(windows) == 2:
        return x.apply("conv2d", kernel, bias=bias, groups=groups, **_options(windows))
    # The planes under the kernel become channels, and its positions in depth become the batch.
    depth, *others = windows
    batch, channels, length, *plane = x.shape
    count, rest = depth.count(length), range(4, x.rank + 1)
    padded = x.pad([0, 0, depth.before] + [0] * len(plane), [0, 0, depth.after] + [0] * len(plane))
    taps = np.add.outer(np.arange(count) * depth.stride, np.arange(depth.size) * depth.dilation)
    stacked = padded.gather(taps, 2).transpose(0, 2, 1, 3, *rest)
    y = _convolve(
        stacked.reshape([batch * count, channels * depth.size, *plane]),
        kernel.reshape([kernel.shape[0], -1, *kernel.shape[3:]]),
        bias,
        others,
        groups,
    )
    return y.reshape([batch, count, *y.shape[1:]]).transpose(0, 2, 1, *range(3, x.rank))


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
    return _convolve(x, kernel, bias, _windows(x.shape[2:], **geometry), group)


def _convolve_transposed(
    x: Tensor,
    kernel: Tensor,
    bias: Tensor | None,
    windows: list[_Window],
    extra: list[int],
    groups: int,
) -> Tensor:
    if len(windows) == 1:
        y = _convolve_transposed(
            x.unsqueeze(2), kernel.unsqueeze(2), bias, [_Window(), *windows], [0, *extra], groups
        )
        return _without_height(y)
    options = _options(windows)
    pairs = list(zip(windows, extra, strict=True))
    if min(options["padding"]) >= 0 and all(added < window.stride for window, added in pairs):
        return x.apply(
            "conv_transpose2d", kernel, bias=bias, groups=groups, output_padding=extra, **options
        )
    whole = x.apply("conv_transpose2d", kernel, groups=groups, **options | {"padding": [0] * 4})
    y = whole.pad(
        [0, 0, *(-window.before for window in windows)],
        [0, 0, *(added - window.after for window, added in pairs)],
    )
    return y.plus(bias.along(1, 4) if bias else None)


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
    require(len(lengths) <= 2, "WebNN has no transposed convolution in three dimensions")
    geometry["kernel_shape"] = kernel.shape[2:]
    windows = _windows(lengths, **geometry)
    extra = list(output_padding or [0] * len(lengths))
    if output_shape or auto_pad.startswith("SAME"):
        for axis, (window, length) in enumerate(zip(windows, lengths, strict=True)):
            wanted = output_shape[axis - len(lengths)] if output_shape else length * window.stride
            total = (length - 1) * window.stride + extra[axis] + window.span - wanted
            window.share_padding(max(total, 0), auto_pad == "SAME_UPPER")
            extra[axis] += max(-total, 0)
    return _convolve_transposed(x, kernel, bias, windows, extra, group)


def _pool_planes(x: Tensor, method: str, windows: Sequence[_Window]) -> Tensor:
    if len(windows) == 2:
        sizes = [window.size for window in windows]
        return x.apply(method, window_dimensions=sizes, **_options(windows))
    if len(windows) == 1:
        return _without_height(_pool_planes(x.unsqueeze(2), method, [_Window(), *windows]))
    # A box can be pooled one axis after another.
    for axis, window in enumerate(windows, 2):
        outer, inner = x.shape[:axis], x.shape[axis + 1 :]
        lines = x.reshape([1, math.prod(outer), x.shape[axis], math.prod(inner)])
        x = _pool_planes(lines, method, [window, _Window()]).reshape([*outer, -1, *inner])
    return x


def _pool(
    x: Tensor, method: str, ceil_mode: int, geometry: dict[str, Any], pad_with_zeros: bool = False
) -> Tensor:
    windows = _windows(x.shape[2:], **geometry)
    counts = [each.count(x.shape[axis], bool(ceil_mode)) for axis, each in enumerate(windows, 2)]
    if pad_with_zeros:
        x = x.pad([0, 0, *(w.before for w in windows)], [0, 0, *(w.after for w in windows)])
    # Padding just enough for the last window spares us WebNN's rounding, which is not ONNX's.
    for window, count, length in zip(windows, counts, x.shape[2:], strict=True):
        window.before = 0 if pad_with_zeros else window.before
        window.after = max((count - 1) * window.stride + window.span - length - window.before, 0)
        # PyTorch and ONNX Runtime do not count what a window overhangs, and ONNX's reference does.
        # Only for dilated windows, which PyTorch lacks, is there no exporter's intent to follow.
        is_ambiguous = pad_with_zeros and window.after and window.dilation > 1
        require(not is_ambiguous, "runtimes disagree on dilations with ceil_mode and counted pads")
    return _pool_planes(x, method, windows)


@converts("MaxPool")
def max_pool(
    node: Node, x: Tensor, *, ceil_mode: int = 0, storage_order: int = 0, **geometry: Any
) -> Tensor:
    return _pool(x, "max_pool2d", ceil_mode, geometry)


@converts("AveragePool")
def average_pool(
    node: Node, x: Tensor, *, ceil_mode: int = 0, count_include_pad: int = 0, **geometry: Any
) -> Tensor:
    return _pool(x, "average_pool2d", ceil_mode, geometry, bool(count_include_pad))


@converts("LpPool")
def lp_pool(node: Node, x: Tensor, *, p: int = 2, ceil_mode: int = 0, **geometry: Any) -> Tensor:
    if p == 2:
        return _pool(x, "l2_pool2d", ceil_mode, geometry)
    # The squares that l2Pool2d adds are then the powers that we want.
    roots = abs(x.widened()).binary("pow", p / 2)
    return _pool(roots, "l2_pool2d", ceil_mode, geometry).binary("pow", 2 / p).cast(x.dtype)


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
