"""Convolutions over any number of axes, as WebNN's over two. Channels come first."""

from typing import TYPE_CHECKING

from .dimensions import Size, greatest, is_always_less
from .windows import Window, fill_padding, has_open_padding, planar_options

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .tensor import Tensor


def _over_depth(image: Tensor, planes: Tensor, over_rest: Callable[[Tensor], Tensor]) -> Tensor:
    """Folds the result's first spatial axis into the batch, and the kernel's into the channels.

    `planes[d, k]` is the plane that tap `k` reads for depth `d`. Those outside the image are zero.
    """
    batch, channels, depth, *rest = image.shape
    count, taps = planes.shape
    with_zeros = image.pad_end(2, depth + 1)
    # -1 counts from the end, so it picks the plane of zeros too.
    stacked = with_zeros.gather(planes.clamp(-1, depth), 2).swap_axes(1, 2)
    y = over_rest(stacked.reshape([batch * count, channels * taps, *rest]))
    return y.reshape([batch, count, *y.shape[1:]]).swap_axes(1, 2)


def _grid(like: Tensor, count: Size, step: int, taps: Size, tap_step: int) -> Tensor:
    rows, columns = (like.emitter.positions(size, "int64") for size in (count, taps))
    return rows.unsqueeze(1) * step + columns * tap_step


def convolve(
    image: Tensor, kernel: Tensor, bias: Tensor | None, windows: Sequence[Window], groups: int
) -> Tensor:
    """The kernel's axes are outputs, inputs, and then the spatial ones."""
    if has_open_padding(windows):
        image, windows = fill_padding(image, windows)
    first, *others = windows
    if not others:
        y = convolve(image.unsqueeze(2), kernel.unsqueeze(2), bias, [Window(), first], groups)
        return y.squeeze(2)
    if len(others) == 1:
        return image.apply("conv2d", kernel, bias=bias, groups=groups, **planar_options(windows))
    count = first.count(image.shape[2])
    planes = _grid(image, count, first.stride, first.size, first.dilation) - first.before
    flat = kernel.reshape([kernel.shape[0], -1, *kernel.shape[3:]])
    return _over_depth(image, planes, lambda x: convolve(x, flat, bias, others, groups))


def convolve_transposed(
    image: Tensor, kernel: Tensor, bias: Tensor | None, windows: Sequence[Window], groups: int
) -> Tensor:
    """The kernel's axes are inputs, outputs, and then the spatial ones.

    Padding crops the result. A negative `after` lengthens it.
    """
    first, *others = windows
    if not others:
        image, kernel = image.unsqueeze(2), kernel.unsqueeze(2)
        return convolve_transposed(image, kernel, bias, [Window(), first], groups).squeeze(2)
    if len(others) == 1:
        return _convolve_planes_transposed(image, kernel, bias, windows, groups)
    count = first.extent(image.shape[2]) - first.before - first.after
    if is_always_less(count, 1):
        raise TypeError(f"padding of {first.before} and {first.after} leaves no result")
    reached = _grid(image, count, 1, first.size, -first.dilation) + first.before
    planes = reached / first.stride
    planes = (planes * first.stride).equals(reached).choose(planes, -1)
    flat = kernel.swap_axes(1, 2).reshape([-1, kernel.shape[1], *kernel.shape[3:]])
    return _over_depth(image, planes, lambda x: convolve_transposed(x, flat, bias, others, groups))


def _convolve_planes_transposed(
    image: Tensor, kernel: Tensor, bias: Tensor | None, windows: Sequence[Window], groups: int
) -> Tensor:
    if has_open_padding(windows):
        whole = [window._replace(before=0, after=0) for window in windows]
        y = _convolve_planes_transposed(image, kernel, None, whole, groups)
        before, after = zip(*((-each.before, -each.after) for each in windows), strict=True)
        return y.pad([0, 0, *before], [0, 0, *after]).plus(bias and bias.along(1, 4))
    added = [greatest(-window.after, 0) for window in windows]
    options = planar_options([each._replace(after=greatest(each.after, 0)) for each in windows])
    # WebNN's outputPadding must stay below the stride.
    if all(-window.after < window.stride for window in windows):
        return image.apply(
            "conv_transpose2d", kernel, bias=bias, groups=groups, output_padding=added, **options
        )
    y = image.apply("conv_transpose2d", kernel, groups=groups, **options)
    return y.pad([0] * 4, [0, 0, *added]).plus(bias and bias.along(1, 4))
