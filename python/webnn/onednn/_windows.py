"""What convolutions and pools share: the layout of images, and how a window moves over them."""

import reprlib
from typing import Literal, NamedTuple, TypeAlias, TypedDict

from .._operand import MLOperand
from ._kinds import DataFormat, Ints
from ._scope import Scope, require

AutoPad: TypeAlias = Literal["None", "SAME_UPPER", "SAME_LOWER", "VALID"]


class Window(NamedTuple):
    """Along one axis. The default leaves the axis as it is."""

    size: int = 1
    stride: int = 1
    dilation: int = 1
    before: int = 0
    after: int = 0

    @property
    def span(self) -> int:
        return (self.size - 1) * self.dilation + 1

    def room(self, length: int) -> int:
        """How far the window can move over an axis of this length."""
        room = length + self.before + self.after - self.span
        require(room >= 0, f"a window that spans {self.span} does not fit the padded src")
        return room


class WindowOptions(TypedDict):
    padding: list[int]
    strides: list[int]
    dilations: list[int]


def options_2d(height: Window, width: Window) -> WindowOptions:
    return {
        "padding": [height.before, height.after, width.before, width.after],
        "strides": [height.stride, width.stride],
        "dilations": [height.dilation, width.dilation],
    }


def spatial_rank(src: MLOperand) -> int:
    require(3 <= len(src.shape) <= 5, f"src must have 3 to 5 axes; found {list(src.shape)}")
    return len(src.shape) - 2


def channels_first(b: Scope, src: MLOperand, data_format: DataFormat) -> MLOperand:
    rank = spatial_rank(src)
    return src if data_format == "NCX" else b.permuted(src, [0, rank + 1, *range(1, rank + 1)])


def in_format(b: Scope, image: MLOperand, data_format: DataFormat) -> MLOperand:
    """Undoes `channels_first`."""
    return image if data_format == "NCX" else b.permuted(image, [0, *range(2, len(image.shape)), 1])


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
    image: MLOperand,
    kernel: Ints,
    strides: Ints,
    dilations: Ints,
    pads: tuple[Ints, Ints],
    auto_pad: AutoPad,
    *,
    transposed: bool = False,
) -> list[Window]:
    lengths = image.shape[2:]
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
    )

    def keeping_size(window: Window, length: int) -> Window:
        last_step = window.stride if transposed else (length - 1) % window.stride + 1
        total = max(window.span - last_step, 0)
        before = total // 2 if auto_pad == "SAME_UPPER" else total - total // 2
        return window._replace(before=before, after=total - before)

    return list(map(keeping_size, windows, lengths) if auto_pad.startswith("SAME") else windows)
