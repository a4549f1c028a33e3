"""Convolutions over one, two or three axes, as WebNN's over two."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from .._operand import MLOperand
from ._kinds import DataFormat, Ints, kind
from ._scope import Scope, require
from ._windows import (
    AutoPad,
    Window,
    channels_first,
    in_format,
    options_2d,
    per_axis,
    windows_over,
)

Planar: TypeAlias = Callable[[MLOperand, MLOperand, Window, Window], MLOperand]


def _weights_as(b: Scope, weights: MLOperand, given: str, wanted: str, src: MLOperand) -> MLOperand:
    rank = len(src.shape)
    require(
        len(weights.shape) == rank, f"weights must have {rank} axes; found {list(weights.shape)}"
    )
    given, wanted = (layout.replace("X", "DHW"[: rank - 2]) for layout in (given, wanted))
    return b.permuted(weights, [given.index(axis) for axis in wanted])


def _over_planes(
    b: Scope, planar: Planar, image: MLOperand, weights: MLOperand, windows: list[Window]
) -> MLOperand:
    if len(windows) == 2:
        return planar(image, weights, *windows)
    image, weights = (b.reshape(x, [*x.shape, 1]) for x in (image, weights))
    column = planar(image, weights, windows[0], Window())
    return b.reshape(column, column.shape[:3])


def _over_volume(
    b: Scope, image: MLOperand, planes: MLOperand, convolve: Callable[[MLOperand], MLOperand]
) -> MLOperand:
    """Folds the result's depth into the batch, and the kernel's into the channels.

    `planes[d, k]` is the plane that tap `k` reads for depth `d`. Those outside the image are zero.
    """
    batch, channels, depth, height, width = image.shape
    count, taps = planes.shape
    padded = b.pad(image, [0, 0, 1, 0, 0], [0, 0, 1, 0, 0])
    indices = b.clamp(b.add(planes, b.scalar(1, "int64")), min_value=0, max_value=depth + 1)
    stacked = b.permuted(b.gather(padded, indices, axis=2), [0, 2, 1, 3, 4, 5])
    flat = convolve(b.reshape(stacked, [batch * count, channels * taps, height, width]))
    return b.permuted(b.reshape(flat, [batch, count, *flat.shape[1:]]), [0, 2, 1, 3, 4])


def _grid(b: Scope, rows: MLOperand, columns: MLOperand) -> MLOperand:
    return b.add(b.reshape(rows, [*rows.shape, 1]), columns)


def _finish(
    b: Scope, image: MLOperand, bias: MLOperand | None, data_format: DataFormat
) -> MLOperand:
    return in_format(b, b.add(image, b.along(bias, 1, image)) if bias else image, data_format)


@kind("Convolution")
def convolution(
    b: Scope,
    src: MLOperand,
    weights: MLOperand,
    bias: MLOperand | None = None,
    *,
    strides: Ints,
    pads_begin: Ints = (),
    pads_end: Ints = (),
    dilations: Ints = (),
    auto_pad: AutoPad = "None",
    groups: int = 1,
    data_format: DataFormat = "NXC",
    weights_format: Literal["XIO", "OIX"] = "XIO",
) -> MLOperand:
    def planar(x: MLOperand, kernel: MLOperand, height: Window, width: Window) -> MLOperand:
        return b.conv2d(x, kernel, groups=groups, **options_2d(height, width))

    image = channels_first(b, src, data_format)
    weights = _weights_as(b, weights, weights_format, "OIX", src)
    outputs, inputs, *kernel = weights.shape
    windows = windows_over(image, kernel, strides, dilations, (pads_begin, pads_end), auto_pad)
    if len(windows) < 3:
        return _finish(b, _over_planes(b, planar, image, weights, windows), bias, data_format)

    depth, height, width = windows
    starts = b.counting(depth.room(image.shape[2]) // depth.stride + 1, depth.stride, -depth.before)
    planes = _grid(b, starts, b.counting(depth.size, depth.dilation))
    weights = b.reshape(weights, [outputs, inputs * depth.size, height.size, width.size])
    volume = _over_volume(b, image, planes, lambda x: planar(x, weights, height, width))
    return _finish(b, volume, bias, data_format)


@kind("ConvTranspose")
def conv_transpose(
    b: Scope,
    src: MLOperand,
    weights: MLOperand,
    bias: MLOperand | None = None,
    *,
    strides: Ints,
    pads_begin: Ints = (),
    pads_end: Ints = (),
    dilations: Ints = (),
    output_padding: Ints = (),
    auto_pad: AutoPad = "None",
    groups: int = 1,
    data_format: DataFormat = "NXC",
    weights_format: Literal["XOI", "IOX", "OIX"] = "XOI",
) -> MLOperand:
    def planar(x: MLOperand, kernel: MLOperand, *pair: Window) -> MLOperand:
        cropping = (window._replace(after=max(window.after, 0)) for window in pair)
        y = b.conv_transpose2d(x, kernel, groups=groups, **options_2d(*cropping))
        added = [max(-window.after, 0) for window in pair]
        return b.pad(y, [0] * 4, [0, 0, *added]) if any(added) else y

    image = channels_first(b, src, data_format)
    weights = _weights_as(b, weights, weights_format, "IOX", src)
    inputs, outputs, *kernel = weights.shape
    pads = (pads_begin, pads_end)
    windows = windows_over(image, kernel, strides, dilations, pads, auto_pad, transposed=True)
    # WebNN's outputPadding must stay below the stride, so this is a negative pads_end instead.
    extras = per_axis("output_padding", output_padding, len(kernel), 0)
    windows = [w._replace(after=w.after - extra) for w, extra in zip(windows, extras, strict=True)]
    if len(windows) < 3:
        return _finish(b, _over_planes(b, planar, image, weights, windows), bias, data_format)

    depth, height, width = windows
    count = (image.shape[2] - 1) * depth.stride + depth.span - depth.before - depth.after
    reached = _grid(b, b.counting(count, 1, depth.before), b.counting(depth.size, -depth.dilation))
    stride = b.scalar(depth.stride, "int64")
    planes = b.div(reached, stride)
    planes = b.where(b.equal(b.mul(planes, stride), reached), planes, b.scalar(-1, "int64"))
    weights = b.reshape(
        b.permuted(weights, [0, 2, 1, 3, 4]),
        [inputs * depth.size, outputs, height.size, width.size],
    )
    volume = _over_volume(b, image, planes, lambda x: planar(x, weights, height, width))
    return _finish(b, volume, bias, data_format)
