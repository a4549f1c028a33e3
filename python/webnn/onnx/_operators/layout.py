"""Operators that move elements by rules that are known at import."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..._importing.tensor import Tensor, concat
from .._registry import Node, Outputs, converts, integers, require_choice


@converts("Reshape", known=["shape"])
def reshape(node: Node, x: Tensor, shape: Tensor, *, allowzero: int = 0) -> Tensor:
    sizes = enumerate(shape.integers("shape"))
    return x.reshape(size if size or allowzero else x.shape[axis] for axis, size in sizes)


@converts("Flatten")
def flatten(node: Node, x: Tensor, *, axis: int = 1) -> Tensor:
    axis = axis if axis == x.rank else x.axis(axis)
    return x.reshape([math.prod(x.shape[:axis]), math.prod(x.shape[axis:])])


@converts("Squeeze", known=["axes_input"])
def squeeze(
    node: Node, x: Tensor, axes_input: Tensor | None = None, *, axes: Sequence[int] = ()
) -> Tensor:
    dropped = {x.axis(axis) for axis in integers(axes_input or axes, "axes")}
    if not dropped:
        return x.reshape(size for size in x.shape if size != 1)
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
    return x.expand(np.broadcast_shapes(x.shape, shape.integers("shape")))


@converts("Tile", known=["repeats"])
def tile(node: Node, x: Tensor, repeats: Tensor) -> Tensor:
    counts = repeats.integers("repeats")
    if len(counts) != x.rank:
        raise TypeError(f"repeats must hold {x.rank} values; found {counts}")
    if 0 in counts:
        return x.like(np.empty(np.multiply(x.shape, counts)))
    return x.apply("tile", counts)


@converts("Concat")
def concatenate(node: Node, *parts: Tensor, axis: int) -> Tensor:
    return concat(parts, axis)


def chunk_sizes(total: int, chunk: int) -> list[int]:
    return [min(chunk, total - start) for start in range(0, total, chunk)]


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
    sizes = integers(split_input or split, "split")
    if not sizes:
        count, total = num_outputs or len(node.readers), x.shape[axis]
        sizes = chunk_sizes(total, -(-total // count) or 1)
        sizes += [0] * (count - len(sizes))
    return tuple(x.split(axis, sizes))


def _positions(size: int, start: int, end: int, step: int) -> range:
    start, end = (index + size if index < 0 else index for index in (start, end))
    if step > 0:
        return range(max(start, 0), min(end, size), step)
    return range(min(max(start, 0), size - 1), max(end, -1), step)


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
    starts = integers(starts_input or starts, "starts")
    windows = zip(
        integers(axes_input or axes, "axes") or range(len(starts)),
        starts,
        integers(ends_input or ends, "ends"),
        integers(steps, "steps") or [1] * len(starts),
        strict=True,
    )
    return x.select({axis: _positions(x.shape[x.axis(axis)], *window) for axis, *window in windows})


def _pad_from_content(x: Tensor, before: list[int], after: list[int], mode: str) -> Tensor:
    x = x.pad([min(low, 0) for low in before], [min(high, 0) for high in after])
    before, after = [max(low, 0) for low in before], [max(high, 0) for high in after]
    widths = list(zip(before, after, strict=True))
    fits = all(max(width) < size for width, size in zip(widths, x.shape, strict=True))
    if not x.is_known and (mode == "edge" or (mode == "reflect" and fits)):
        return x.apply("pad", before, after, mode="edge" if mode == "edge" else "reflection")
    for axis, width in enumerate(widths):
        if any(width):
            sources = np.pad(np.arange(x.shape[axis]), width, mode)  # type: ignore[call-overload]
            x = x.gather(sources, axis)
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
    widths = integers(pads_input or pads, "pads")
    padded = axes.integers("axes") if axes else range(x.rank)
    before, after = [0] * x.rank, [0] * x.rank
    for axis, low, high in zip(padded, widths[: len(padded)], widths[len(padded) :], strict=True):
        before[x.axis(axis)], after[x.axis(axis)] = low, high
    if mode != "constant":
        return _pad_from_content(x, before, after, mode)
    if fill and not fill.is_known:
        is_inside = node.filled(x.shape, True, "bool").pad(before, after)
        return is_inside.choose(x.pad(before, after), fill.reshape([]))
    return x.pad(before, after, fill.item("value") + 0 if fill and fill.size else value)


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
    diagonal = min(max(k.item("k"), -rows), columns) if k else 0
    return x.apply("triangular", upper=bool(upper), diagonal=diagonal)
