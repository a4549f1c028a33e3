"""Pools over any number of axes, as WebNN's over two. Channels come first."""

from typing import TYPE_CHECKING

from .dimensions import lesser, product
from .windows import Window, fill_padding, has_open_padding, planar_options

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .tensor import Tensor


def pool(image: Tensor, method: str, windows: Sequence[Window]) -> Tensor:
    if has_open_padding(windows):
        return _pool_filled(image, method, windows)
    if len(windows) == 1:
        return pool(image.unsqueeze(2), method, [Window(), *windows]).squeeze(2)
    if len(windows) == 2:
        sizes = [window.size for window in windows]
        return image.apply(method, window_dimensions=sizes, **planar_options(windows))
    # A box can be pooled along its first axis, and then along the others.
    batch, channels, depth, *rest = image.shape
    lines = image.reshape([batch, channels, depth, product(rest)])
    planes = pool(lines, method, [windows[0], Window()]).reshape([batch, -1, *rest])
    pooled = pool(planes, method, windows[1:])
    return pooled.reshape([batch, channels, -1, *pooled.shape[2:]])


def _pool_filled(image: Tensor, method: str, windows: Sequence[Window]) -> Tensor:
    """With zeros for padding, which an average then leaves out of its count."""

    def pooled(x: Tensor) -> Tensor:
        filled, bare = fill_padding(x, windows)
        return pool(filled, method, bare)

    if method != "average_pool2d":
        return pooled(image)
    return pooled(image) / pooled(image.like(1).expand([1, 1, *image.shape[2:]]))


def has_window_in_padding(windows: Sequence[Window]) -> bool:
    return any(max(window.before, window.after) >= window.span for window in windows)


def pool_maxima(image: Tensor, windows: Sequence[Window], lowest: float) -> Tensor:
    """A window that misses the image gives `lowest`, where WebNN's would give zero."""
    pairs = zip(windows, image.shape[2:], strict=True)
    may_straddle = any(
        each.dilation > 1 and lesser(size, each.dilation) != 0 for each, size in pairs
    )
    if has_open_padding(windows) or has_window_in_padding(windows) or may_straddle:
        image, windows = fill_padding(image, windows, lowest)
    return pool(image, "max_pool2d", windows)
