"""Convolutions."""

from typing import Literal

from .._importing.convolution import convolve, convolve_transposed
from .._importing.dimensions import all_fixed
from .._importing.tensor import Tensor
from ._kinds import DataFormat, Ints, kind
from ._scope import Scope, require
from ._windows import AutoPad, as_image, in_format, per_axis, windows_over


def _weights_as(weights: Tensor, given: str, wanted: str, src: Tensor) -> Tensor:
    rank = src.rank
    require(weights.rank == rank, f"weights must have {rank} axes; found {list(weights.shape)}")
    given, wanted = (layout.replace("X", "DHW"[: rank - 2]) for layout in (given, wanted))
    return weights.transpose(*(given.index(axis) for axis in wanted))


@kind("Convolution")
def convolution(
    scope: Scope,
    src: Tensor,
    weights: Tensor,
    bias: Tensor | None = None,
    *,
    strides: Ints,
    pads_begin: Ints = (),
    pads_end: Ints = (),
    dilations: Ints = (),
    auto_pad: AutoPad = "None",
    groups: int = 1,
    data_format: DataFormat = "NXC",
    weights_format: Literal["XIO", "OIX"] = "XIO",
) -> Tensor:
    image = as_image(src, data_format)
    weights = _weights_as(weights, weights_format, "OIX", src)
    pads = (pads_begin, pads_end)
    windows = windows_over(image, all_fixed(weights.shape[2:]), strides, dilations, pads, auto_pad)
    return in_format(convolve(image, weights, bias, windows, groups), data_format)


@kind("ConvTranspose")
def conv_transpose(
    scope: Scope,
    src: Tensor,
    weights: Tensor,
    bias: Tensor | None = None,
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
) -> Tensor:
    image = as_image(src, data_format)
    weights = _weights_as(weights, weights_format, "IOX", src)
    kernel, pads = all_fixed(weights.shape[2:]), (pads_begin, pads_end)
    windows = windows_over(image, kernel, strides, dilations, pads, auto_pad, transposed=True)
    extras = per_axis("output_padding", output_padding, len(kernel), 0)
    windows = [w._replace(after=w.after - extra) for w, extra in zip(windows, extras, strict=True)]
    return in_format(convolve_transposed(image, weights, bias, windows, groups), data_format)
