"""Pools."""

from typing import Literal

import numpy as np

from .._importing.pooling import has_window_in_padding, pool, pool_maxima
from .._importing.tensor import Tensor
from .._importing.windows import Window, fill_padding
from ._kinds import DataFormat, Ints, kind
from ._scope import Scope, require
from ._windows import AutoPad, as_image, in_format, windows_over

type Rounding = Literal["floor", "ceil"]


def _rounded(image: Tensor, windows: list[Window], rounding: Rounding) -> list[Window]:
    return [
        window.padded_to_take(window.count(length, rounding == "ceil"), length)
        for window, length in zip(windows, image.shape[2:], strict=True)
    ]


@kind("AvgPool")
def average_pool(
    scope: Scope,
    src: Tensor,
    *,
    strides: Ints,
    kernel: Ints,
    exclude_pad: bool,
    pads_begin: Ints = (),
    pads_end: Ints = (),
    rounding_type: Rounding = "floor",
    auto_pad: AutoPad = "None",
    data_format: DataFormat = "NXC",
) -> Tensor:
    image = as_image(src, data_format)
    windows = windows_over(image, kernel, strides, (), (pads_begin, pads_end), auto_pad)
    windows = _rounded(image, windows, rounding_type)
    if not exclude_pad:
        image, windows = fill_padding(image, windows)
    require(not has_window_in_padding(windows), "a window holds nothing but excluded padding")
    return in_format(pool(image, "average_pool2d", windows), data_format)


@kind("MaxPool")
def max_pool(
    scope: Scope,
    src: Tensor,
    *,
    strides: Ints,
    kernel: Ints,
    pads_begin: Ints = (),
    pads_end: Ints = (),
    dilations: Ints = (),
    rounding_type: Rounding = "floor",
    auto_pad: AutoPad = "None",
    data_format: DataFormat = "NXC",
) -> Tensor:
    image = as_image(src, data_format)
    windows = windows_over(image, kernel, strides, dilations, (pads_begin, pads_end), auto_pad)
    windows = _rounded(image, windows, rounding_type)
    lowest = np.finfo("float16" if scope.result_type == "float16" else "float32").min
    return in_format(pool_maxima(image, windows, float(lowest)), data_format)
