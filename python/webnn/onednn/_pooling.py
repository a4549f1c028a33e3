"""Pools over one, two or three axes, as WebNN's over two."""

import math
from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from .._operand import MLOperand
from ._kinds import DataFormat, Ints, kind
from ._scope import Scope, require
from ._windows import AutoPad, Window, channels_first, in_format, options_2d, windows_over

Rounding: TypeAlias = Literal["floor", "ceil"]


def _rounded(image: MLOperand, windows: list[Window], rounding: Rounding) -> list[Window]:
    """The windows, with as much padding at the end as the last one reaches."""

    def fitted(window: Window, length: int) -> Window:
        spare = window.room(length) % window.stride
        change = window.stride - spare if spare and rounding == "ceil" else -spare
        return window._replace(after=max(window.after + change, 0))

    return list(map(fitted, windows, image.shape[2:]))


def _has_empty_window(windows: list[Window]) -> bool:
    return any(max(window.before, window.after) >= window.span for window in windows)


def _filled(
    b: Scope, image: MLOperand, windows: list[Window], value: float
) -> tuple[MLOperand, list[Window]]:
    """The image with its padding as elements, and the windows without it."""
    before, after = [w.before for w in windows], [w.after for w in windows]
    padded = b.pad(image, [0, 0, *before], [0, 0, *after], value=value)
    return padded, [window._replace(before=0, after=0) for window in windows]


def _pooled(
    b: Scope, pool: Callable[..., MLOperand], image: MLOperand, windows: list[Window]
) -> MLOperand:
    def planar(x: MLOperand, height: Window, width: Window) -> MLOperand:
        return pool(x, window_dimensions=[height.size, width.size], **options_2d(height, width))

    # Maxima and means are separable: the first of an odd number of axes is pooled on its own.
    batch, channels, first, *rest = image.shape
    if len(windows) == 2:
        return planar(image, *windows)
    image = planar(
        b.reshape(image, [batch, channels, first, math.prod(rest)]), windows[0], Window()
    )
    first = image.shape[2]
    if rest:
        image = planar(b.reshape(image, [batch, channels * first, *rest]), *windows[1:])
        rest = list(image.shape[2:])
    return b.reshape(image, [batch, channels, first, *rest])


@kind("AvgPool")
def average_pool(
    b: Scope,
    src: MLOperand,
    *,
    strides: Ints,
    kernel: Ints,
    exclude_pad: bool,
    pads_begin: Ints = (),
    pads_end: Ints = (),
    rounding_type: Rounding = "floor",
    auto_pad: AutoPad = "None",
    data_format: DataFormat = "NXC",
) -> MLOperand:
    image = channels_first(b, src, data_format)
    windows = windows_over(image, kernel, strides, (), (pads_begin, pads_end), auto_pad)
    windows = _rounded(image, windows, rounding_type)
    if not exclude_pad:
        image, windows = _filled(b, image, windows, 0)
    require(not _has_empty_window(windows), "a window holds nothing but excluded padding")
    return in_format(b, _pooled(b, b.average_pool2d, image, windows), data_format)


@kind("MaxPool")
def max_pool(
    b: Scope,
    src: MLOperand,
    *,
    strides: Ints,
    kernel: Ints,
    pads_begin: Ints = (),
    pads_end: Ints = (),
    dilations: Ints = (),
    rounding_type: Rounding = "floor",
    auto_pad: AutoPad = "None",
    data_format: DataFormat = "NXC",
) -> MLOperand:
    image = channels_first(b, src, data_format)
    windows = windows_over(image, kernel, strides, dilations, (pads_begin, pads_end), auto_pad)
    windows = _rounded(image, windows, rounding_type)
    # A window that misses the image is the lowest float to oneDNN, and zero to WebNN.
    skips_image = any(w.dilation > n for w, n in zip(windows, image.shape[2:], strict=True))
    if skips_image or _has_empty_window(windows):
        lowest = np.finfo("float16" if b.result_type == "float16" else "float32").min
        image, windows = _filled(b, image, windows, float(lowest))
    return in_format(b, _pooled(b, b.max_pool2d, image, windows), data_format)
