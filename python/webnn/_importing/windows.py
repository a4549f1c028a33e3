"""How the window of a convolution or a pool moves over an image, and how the image is padded."""

from typing import TYPE_CHECKING, NamedTuple

from .dimensions import Size, ceil_quotient, greatest, is_always_less, is_fixed

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .tensor import Tensor


class Window(NamedTuple):
    """Along one axis. The default leaves the axis as it is."""

    size: Size = 1
    stride: int = 1
    dilation: int = 1
    before: Size = 0
    after: Size = 0

    @property
    def span(self) -> Size:
        return (self.size - 1) * self.dilation + 1

    def count(self, length: Size, ceil: bool = False) -> Size:  # type: ignore[override]
        """How many places the window takes on an axis. With `ceil`, the last may overhang."""
        room = length + self.before + self.after - self.span
        count = (room + (self.stride - 1) * ceil) // self.stride + 1
        if is_always_less(count, 1):
            raise TypeError(f"a window that spans {self.span} does not fit the padded input")
        return count

    def extent(self, count: Size) -> Size:
        """The length that `count` places cover, with the padding."""
        return (count - 1) * self.stride + self.span

    def padded_by(self, total: Size, more_after: bool) -> Window:
        """With `total` shared between the two ends."""
        total = greatest(total, 0)
        before = total // 2 if more_after else total - total // 2
        return self._replace(before=before, after=total - before)

    def padded_to_keep(self, length: Size, more_after: bool) -> Window:
        """Padded so that only the stride shrinks the axis."""
        return self.padded_by(self.extent(ceil_quotient(length, self.stride)) - length, more_after)

    def padded_to_take(self, count: Size, length: Size) -> Window:
        """With just the padding at the end that the last of `count` places reaches."""
        return self._replace(after=greatest(self.extent(count) - length - self.before, 0))


def _padding(windows: Sequence[Window]) -> list[Size]:
    return [edge for window in windows for edge in (window.before, window.after)]


def has_open_padding(windows: Sequence[Window]) -> bool:
    """WebNN's windows take only numbers."""
    return not is_fixed(_padding(windows))


def planar_options(windows: Sequence[Window]) -> dict[str, list[Size]]:
    return {
        "padding": _padding(windows),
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
