"""Operators that move elements by rules that are known at import."""

import itertools
from collections.abc import Sequence

import numpy as np

from ..._importing.dimensions import (
    LONGEST_AXIS,
    Dim,
    OpenDimensionError,
    Size,
    broadcast,
    ceil_quotient,
    fixed,
    greatest,
    is_always_less,
    is_at_most_one,
    is_fixed,
    least,
    lesser,
    product,
    sources_of,
)
from ..._importing.spans import Span
from ..._importing.tensor import Tensor, concat
from .._registry import Node, Outputs, converts, integers, require_choice, sizes


@converts("Reshape", known=["shape"])
def reshape(node: Node, x: Tensor, shape: Tensor, *, allowzero: int = 0) -> Tensor:
    wanted = enumerate(shape.sizes("shape"))
    return x.reshape(size if size != 0 or allowzero else x.shape[axis] for axis, size in wanted)


@converts("Flatten")
def flatten(node: Node, x: Tensor, *, axis: int = 1) -> Tensor:
    axis = axis if axis == x.rank else x.axis(axis)
    return x.reshape([product(x.shape[:axis]), product(x.shape[axis:])])


@converts("Squeeze", known=["axes_input"])
def squeeze(
    node: Node, x: Tensor, axes_input: Tensor | None = None, *, axes: Sequence[int] = ()
) -> Tensor:
    dropped = {x.axis(axis) for axis in integers(axes_input or axes, "axes")}
    if not dropped:
        # A slice of one element from an open axis is taken to be there, and each call checks that.
        kept = [size for size in x.shape if size != 1 and not is_at_most_one(size)]
        if unsure := [size for size in kept if isinstance(size, Dim) and lesser(size, 2) != 0]:
            raise OpenDimensionError(sources_of(unsure), "it needs axes, or to know which are 1")
        return x.reshape(kept)
    return x.reshape(size for axis, size in enumerate(x.shape) if axis not in dropped)


@converts("Unsqueeze", known=["axes_input"])
def unsqueeze(
    node: Node, x: Tensor, axes_input: Tensor | None = None, *, axes: Sequence[int] = ()
) -> Tensor:
    added = integers(axes_input or axes, "axes")
    shape = list(x.shape)
    places = {x.axis(axis, len(added)) for axis in added}
    if len(places) < len(added):
        raise TypeError(f"the axes {added} name one twice")
    for axis in sorted(places):
        shape.insert(axis, 1)
    return x.reshape(shape)


@converts("Transpose")
def transpose(node: Node, x: Tensor, *, perm: Sequence[int] = ()) -> Tensor:
    return x.transpose(*(perm or reversed(range(x.rank))))


@converts("Expand", known=["shape"])
def expand(node: Node, x: Tensor, shape: Tensor) -> Tensor:
    return x.expand(broadcast(x.shape, shape.sizes("shape")))


@converts("Tile", known=["repeats"])
def tile(node: Node, x: Tensor, repeats: Tensor) -> Tensor:
    counts = repeats.sizes("repeats")
    if len(counts) != x.rank:
        raise TypeError(f"repeats must hold {x.rank} values; found {counts}")
    if 0 in counts:
        return x.expand([size * count for size, count in zip(x.shape, counts, strict=True)])
    return x.apply("tile", counts)


@converts("Concat")
def concatenate(node: Node, *parts: Tensor, axis: int) -> Tensor:
    return concat(parts, axis)


@converts("Split", known=["split_input"])
def split_(
    node: Node,
    x: Tensor,
    split_input: Tensor | None = None,
    *,
    axis: int = 0,
    split: Sequence[int] = (),
    num_outputs: int = 0,
) -> Outputs:
    parts = sizes(split_input or split, "split")
    if not parts:
        count, total = num_outputs or len(node.readers), x.shape[axis]
        chunk = ceil_quotient(total, count)
        if num_outputs or isinstance(total, int):
            stops = [least(chunk * index, total) for index in range(count)] + [total]
            parts = [stop - start for start, stop in itertools.pairwise(stops)]
        else:
            parts = [total // count] * count
    return tuple(x.split(axis, parts))


@converts("Slice", known=["starts_input", "ends_input", "axes_input", "steps"])
def slice_(
    node: Node,
    x: Tensor,
    starts_input: Tensor | None = None,
    ends_input: Tensor | None = None,
    axes_input: Tensor | None = None,
    steps: Tensor | None = None,
    *,
    starts: Sequence[int] = (),
    ends: Sequence[int] = (),
    axes: Sequence[int] = (),
) -> Tensor:
    firsts = sizes(starts_input or starts, "starts")
    strides = integers(steps, "steps") or [1] * len(firsts)
    if 0 in strides:
        raise TypeError("a step must not be 0")
    windows = zip(
        integers(axes_input or axes, "axes") or range(len(firsts)),
        firsts,
        sizes(ends_input or ends, "ends"),
        strides,
        strict=True,
    )
    return x.select(
        {
            axis: Span.within(x.shape[x.axis(axis)], first, end, step)
            for axis, first, end, step in windows
        }
    )


def _pad_from_content(
    node: Node, x: Tensor, before: list[Size], after: list[Size], mode: str
) -> Tensor:
    x = x.pad([least(low, 0) for low in before], [least(high, 0) for high in after])
    before, after = [greatest(low, 0) for low in before], [greatest(high, 0) for high in after]
    axes = list(zip(x.shape, before, after, strict=True))
    fits = not any(is_always_less(size - 1, greatest(low, high)) for size, low, high in axes)
    is_listed = x.is_known and is_fixed(before + after)
    if not is_listed and (mode == "edge" or (mode == "reflect" and fits)):
        return x.apply("pad", before, after, mode="edge" if mode == "edge" else "reflection")
    for axis, (size, low, high) in enumerate(axes):
        if (low, high) == (0, 0):
            continue
        if mode == "wrap" and not is_fixed([size, low, high]):
            places = node.positions(size + low + high) - low
            x = x.gather(places.binary("modulus_floor", size), axis)
        else:
            widths = fixed(low), fixed(high)
            x = x.gather(np.pad(np.arange(fixed(size)), widths, mode), axis)  # type: ignore[call-overload]
    return x


@converts("Pad", known=["pads_input", "axes"])
def pad(
    node: Node,
    x: Tensor,
    pads_input: Tensor | None = None,
    fill: Tensor | None = None,
    axes: Tensor | None = None,
    *,
    mode: str = "constant",
    pads: Sequence[int] = (),
    value: float = 0.0,
) -> Tensor:
    require_choice("mode", mode, "constant", "reflect", "edge", "wrap")
    widths = sizes(pads_input or pads, "pads")
    padded = axes.integers("axes") if axes else range(x.rank)
    before: list[Size] = [0] * x.rank
    after = before.copy()
    for axis, low, high in zip(padded, widths[: len(padded)], widths[len(padded) :], strict=True):
        before[x.axis(axis)], after[x.axis(axis)] = low, high
    if mode != "constant":
        return _pad_from_content(node, x, before, after, mode)
    if fill and not fill.is_known:
        is_inside = node.filled(x.shape, True, "bool").pad(before, after)
        return is_inside.choose(x.pad(before, after), fill.reshape([]))
    return x.pad(before, after, fill.item("value") + 0 if fill and not fill.is_empty else value)


@converts("DepthToSpace")
def depth_to_space(node: Node, x: Tensor, *, blocksize: int, mode: str = "DCR") -> Tensor:
    require_choice("mode", mode, "DCR", "CRD")
    batch, _, height, width = x.shape
    if mode == "DCR":
        x = x.reshape([batch, blocksize, blocksize, -1, height, width]).transpose(0, 3, 4, 1, 5, 2)
    else:
        x = x.reshape([batch, -1, blocksize, blocksize, height, width]).transpose(0, 1, 4, 2, 5, 3)
    return x.reshape([batch, -1, height * blocksize, width * blocksize])


@converts("SpaceToDepth")
def space_to_depth(node: Node, x: Tensor, *, blocksize: int, mode: str = "DCR") -> Tensor:
    require_choice("mode", mode, "DCR", "CRD")
    batch, channels, height, width = x.shape
    rows, columns = height // blocksize, width // blocksize
    blocks = x.reshape([batch, channels, rows, blocksize, columns, blocksize])
    order = (0, 3, 5, 1, 2, 4) if mode == "DCR" else (0, 1, 3, 5, 2, 4)
    return blocks.transpose(*order).reshape([batch, -1, rows, columns])


@converts("Trilu")
def trilu(node: Node, x: Tensor, k: Tensor | None = None, *, upper: int = 1) -> Tensor:
    rows, columns = x.shape[-2:]
    if k and not k.is_known:
        diagonals = node.positions(columns, "int64") - node.positions(rows, "int64").unsqueeze(1)
        return (diagonals >= k if upper else diagonals <= k).choose(x, 0)
    lowest, highest = (each if isinstance(each, int) else LONGEST_AXIS for each in (rows, columns))
    diagonal = min(max(k.item("k"), -lowest), highest) if k else 0
    return x.apply("triangular", upper=bool(upper), diagonal=diagonal)
