"""How the window of a convolution or a pool moves over an image, and how the image is padded."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .tensor import Tensor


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

    def count(self, length: int, ceil: bool = False) -> int:
        """How many places the window takes on an axis. With `ceil`, the last may overhang."""
        room = length + self.before + self.after - self.span
        count = (room + (self.stride - 1) * ceil) // self.stride + 1
        if count < 1:
            raise TypeError(f"a window that spans {self.span} does not fit the padded input")
        return count

    def extent(self, count: int) -> int:
        """The length that `count` places cover, with the padding."""
        return (count - 1) * self.stride + self.span

    def padded_by(self, total: int, more_after: bool) -> Window:
        """With `total` shared between the two ends."""
        total = max(total, 0)
        before = total // 2 if more_after else total - total // 2
        return self._replace(before=before, after=total - before)

    def padded_to_keep(self, length: int, more_after: bool) -> Window:
        """Padded so that only the stride shrinks the axis."""
        return self.padded_by(self.extent(-(-length // self.stride)) - length, more_after)

    def padded_to_take(self, count: int, length: int) -> Window:
        """With just the padding at the end that the last of `count` places reaches."""
        return self._replace(after=max(self.extent(count) - length - self.before, 0))


def planar_options(windows: Sequence[Window]) -> dict[str, list[int]]:
    return {
        "padding": [edge for window in windows for edge in (window.before, window.after)],
        "strides": [window.stride for window in windows],
        "dilations": [window.dilation for window in windows],
    }


def fill_padding(
    image: Tensor, windows: Sequence[Window], value: float = 0
) -> tuple[Tensor, list[Window]]:
    """The image with its padding as elements, and the windows without it."""
    before, after = [each.before for each in windows], [each.after for each in windows]
    padded = image.pad([0, 0, *before], [0, 0, *after], value)
    return padded, [window._replace(before=0, after=0) for window in windows]


def channels_first(image: Tensor) -> Tensor:
    return image.transpose(0, image.rank - 1, *range(1, image.rank - 1))


def channels_last(image: Tensor) -> Tensor:
    return image.transpose(0, *range(2, image.rank), 1)
