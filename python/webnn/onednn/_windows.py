"""The attributes that convolutions and pools share: the layout of images, and their windows."""

import reprlib
from typing import Literal

from .._importing.dimensions import all_fixed
from .._importing.tensor import Tensor
from .._importing.windows import Window, channels_first, channels_last
from ._kinds import DataFormat, Ints
from ._scope import require

type AutoPad = Literal["None", "SAME_UPPER", "SAME_LOWER", "VALID"]


def spatial_rank(src: Tensor) -> int:
    require(3 <= src.rank <= 5, f"src must have 3 to 5 axes; found {list(src.shape)}")
    return src.rank - 2


def as_image(src: Tensor, data_format: DataFormat) -> Tensor:
    """With its channels first."""
    spatial_rank(src)
    return src if data_format == "NCX" else channels_first(src)


def in_format(image: Tensor, data_format: DataFormat) -> Tensor:
    return image if data_format == "NCX" else channels_last(image)


def per_axis(name: str, values: Ints, rank: int, least: int) -> Ints:
    """One value for each spatial axis. oneDNN writes a default as twelve of the least value."""
    if set(values) <= {least}:
        return [least] * rank
    require(
        len(values) == rank and min(values) >= least,
        f"{name} must hold {rank} values of at least {least}; found {reprlib.repr(values)}",
    )
    return values


def windows_over(
    image: Tensor,
    kernel: Ints,
    strides: Ints,
    dilations: Ints,
    pads: tuple[Ints, Ints],
    auto_pad: AutoPad,
    *,
    transposed: bool = False,
) -> list[Window]:
    lengths = all_fixed(image.shape[2:])
    rank = len(lengths)
    require(len(kernel) == rank, f"the kernel must have {rank} spatial axes; found {len(kernel)}")
    pads_begin, pads_end = pads if auto_pad == "None" else ((), ())
    windows = map(
        Window,
        per_axis("kernel", kernel, rank, 1),
        per_axis("strides", strides, rank, 1),
        per_axis("dilations", dilations, rank, 1),
        per_axis("pads_begin", pads_begin, rank, 0),
        per_axis("pads_end", pads_end, rank, 0),
        strict=True,
    )

    def keeping_size(window: Window, length: int) -> Window:
        if transposed:
            return window.padded_by(window.span - window.stride, auto_pad == "SAME_UPPER")
        return window.padded_to_keep(length, auto_pad == "SAME_UPPER")

    return list(
        map(keeping_size, windows, lengths, strict=True) if auto_pad.startswith("SAME") else windows
    )
