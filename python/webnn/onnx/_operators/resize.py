"""Resizing: resample2d where it means the same, and weighted gathers elsewhere."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..._arrays import Array
from ..._importing.data_types import UnsupportedError
from ..._importing.tensor import Tensor, depends_on_data
from .._registry import Node, converts, integers, require, require_choice, varies


@dataclass
class _Axis:
    index: int
    length: int
    new_length: int
    scale: float
    region: Sequence[float]

    def sources(self, transformation: str) -> Array:
        """Where in the input each element of the result lies."""
        places = np.arange(self.new_length, dtype=np.float64)
        centred = (places + 0.5) / self.scale - 0.5
        exact_length, last = self.scale * self.length, self.length - 1
        fractions = places / (self.new_length - 1) if self.new_length > 1 else None
        match transformation:
            case "half_pixel":
                return centred
            case "half_pixel_symmetric":
                return centred + self.length / 2 * (1 - self.new_length / exact_length)
            case "pytorch_half_pixel":
                return places if fractions is None else centred
            case "tf_half_pixel_for_nn":
                return centred + 0.5
            case "asymmetric":
                return places / self.scale
            case "align_corners":
                return places if fractions is None else fractions * last
            case "tf_crop_and_resize":
                start, end = self.region
                shares = places + 0.5 if fractions is None else fractions
                return (start + shares * (end - start)) * last
        raise UnsupportedError(f"the coordinate transformation {transformation} is not supported")

    @property
    def webnn_sources(self) -> Array:
        return (np.arange(self.new_length) + 0.5) * self.length / self.new_length - 0.5


def _nearest(sources: Array, rounding: str, length: int) -> Array:
    # A scale such as 0.1 is only as exact as float32, and its error must not decide a tie.
    sources = sources.astype(np.float32)
    rounded = {
        "round_prefer_floor": np.ceil(sources - 0.5),
        "round_prefer_ceil": np.floor(sources + 0.5),
        "floor": np.floor(sources),
        "ceil": np.ceil(sources),
    }[rounding]
    return np.asarray(rounded.clip(0, length - 1), np.int32)


def _kernel(distances: Array, cubic: float | None) -> Array:
    if cubic is None:
        return np.asarray(np.maximum(1 - distances, 0))
    near = ((cubic + 2) * distances - (cubic + 3)) * distances**2 + 1
    far = cubic * (((distances - 5) * distances + 8) * distances - 4)
    return np.where(distances <= 1, near, np.where(distances < 2, far, 0))


def _interpolate(
    x: Tensor, axis: _Axis, sources: Array, cubic: float | None, antialias: int, exclude: int
) -> Tensor:
    stretch = min(axis.scale, 1) if antialias else 1
    reach = math.ceil((1 if cubic is None else 2) / stretch)
    taps = np.floor(sources) + np.arange(1 - reach, reach + 1)[:, None]
    weights = _kernel(np.abs(taps - sources) * stretch, cubic)
    if exclude:
        weights = weights * ((taps >= 0) & (taps < axis.length))
    totals = weights.sum(axis=0)
    first, *others = (
        x.gather(tap.clip(0, axis.length - 1), axis.index)
        * x.like(weight).along(axis.index, x.rank)
        for tap, weight in zip(taps, weights / np.where(totals == 0, 1, totals), strict=True)
    )
    return sum(others, first)


def _resample(x: Tensor, axes: Sequence[_Axis], mode: str) -> Tensor:
    lengths = {axis.index: axis.new_length for axis in axes}
    sizes = [lengths.get(index, x.shape[index]) for index in (2, 3)]
    return x.apply("resample2d", mode=mode, sizes=sizes)


def _scales_and_lengths(
    lengths: Array, scales: Tensor | None, sizes: Tensor | None, policy: str
) -> tuple[Array, Array]:
    if scales and scales.size:
        factors = scales.array("scales")
        # The product is taken in float32, in which the scales were chosen.
        return factors.astype(np.float64), np.floor(factors * lengths.astype(np.float32))
    wanted = np.array(integers(sizes, "sizes"))
    factors = wanted / lengths
    if policy == "stretch":
        return factors, wanted
    factors = np.full_like(factors, factors.min() if policy == "not_larger" else factors.max())
    return factors, np.floor(factors * lengths + 0.5)


@converts("Resize", known=["scales", "sizes"])
def resize(
    node: Node,
    x: Tensor,
    roi: Tensor | None = None,
    scales: Tensor | None = None,
    sizes: Tensor | None = None,
    *,
    mode: str = "nearest",
    coordinate_transformation_mode: str = "half_pixel",
    nearest_mode: str = "round_prefer_floor",
    cubic_coeff_a: float = -0.75,
    antialias: int = 0,
    exclude_outside: int = 0,
    extrapolation_value: float = 0.0,
    keep_aspect_ratio_policy: str = "stretch",
    axes: Sequence[int] = (),
) -> Tensor:
    require_choice("mode", mode, "nearest", "linear", "cubic")
    transformation = coordinate_transformation_mode
    if node.opset < 11:
        require(not varies(roi), depends_on_data("scales"))
        scales, transformation = roi, "asymmetric"
    indices = [x.axis(axis) for axis in axes or range(x.rank)]
    lengths = np.array([x.shape[index] for index in indices])
    factors, new_lengths = _scales_and_lengths(lengths, scales, sizes, keep_aspect_ratio_policy)
    require(new_lengths.all(), "WebNN has no empty tensors")
    crops = transformation == "tf_crop_and_resize"
    regions = roi.array("roi").reshape(2, -1).T.tolist() if crops and roi else [(0, 1)] * x.rank
    changes = []
    for i, index in enumerate(indices):
        axis = _Axis(index, int(lengths[i]), int(new_lengths[i]), factors[i], regions[i])
        sources = axis.sources(transformation)
        # A transformation that shifts by half a pixel must not move the batch or the channels.
        is_kept = axis.scale == 1 and tuple(axis.region) == (0, 1)
        if not is_kept and not np.array_equal(sources, np.arange(axis.length)):
            changes.append((axis, sources))
    changed = [axis for axis, _ in changes]
    is_planar = changed and x.rank == 4 and x.is_float and all(axis.index >= 2 for axis in changed)

    y = x
    if mode == "nearest":
        picks = []
        for axis, sources in changes:
            old_rounding = "floor" if axis.scale >= 1 else "ceil"
            rounding = old_rounding if node.opset < 11 else nearest_mode
            picks.append((axis, _nearest(sources, rounding, axis.length)))
        if is_planar and all(_is_repetition(pick, axis.length) for axis, pick in picks):
            y = _resample(x, changed, "nearest-neighbor")
        else:
            for axis, pick in picks:
                y = y.gather(pick, axis.index)
    elif (
        mode == "linear"
        and is_planar
        and not antialias
        and all(np.allclose(each, axis.webnn_sources, 0, 1e-9) for axis, each in changes)
    ):
        y = _resample(x, changed, "linear")
    else:
        require(x.is_float, "the interpolation of integers is not supported")
        cubic = {"linear": None, "cubic": cubic_coeff_a}[mode]
        y = x.widened()
        for axis, sources in changes:
            y = _interpolate(y, axis, sources, cubic, antialias, exclude_outside)
        y = y.cast(x.dtype)
    for axis, sources in changes if crops else ():
        is_outside = node.constant((sources < 0) | (sources > axis.length - 1))
        y = is_outside.along(axis.index, x.rank).choose(extrapolation_value, y)
    return y


def _is_repetition(picks: Array, length: int) -> bool:
    return np.array_equal(picks, np.arange(length).repeat(len(picks) // length))


@converts("Upsample", known=["scales_input"])
def upsample(
    node: Node,
    x: Tensor,
    scales_input: Tensor | None = None,
    *,
    mode: str = "nearest",
    scales: Sequence[float] = (),
) -> Tensor:
    return resize(node, x, scales_input or node.constant(scales, "float32"), mode=mode)
