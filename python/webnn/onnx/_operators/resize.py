"""Resizing: resample2d where it means the same, and weighted gathers elsewhere."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..._importing.data_types import UnsupportedError
from ..._importing.dimensions import (
    Dim,
    Size,
    ceil_quotient,
    fixed,
    greatest,
    is_fixed,
    lesser,
)
from ..._importing.tensor import Tensor, depends_on_data
from .._registry import Node, converts, require, require_choice, varies

# At a whole scale, these treat every pixel alike.
_PERIODIC = ("half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "asymmetric")


@dataclass
class _Axis:
    node: Node
    index: int
    length: Size
    new_length: Size
    # A tensor where it follows from open sizes, and None where it is new_length / length of such.
    scale: float | Tensor | None
    region: Sequence[float]

    @property
    def is_open(self) -> bool:
        return isinstance(self.scale, Tensor) or not is_fixed([self.length, self.new_length])

    @property
    def is_whole(self) -> bool:
        return isinstance(self.scale, float) and self.scale.is_integer()

    @property
    def known_scale(self) -> float:
        if isinstance(self.scale, Tensor):
            return float(self.scale.item("scales"))
        return self.scale or fixed(self.new_length) / fixed(self.length)

    def real(self, value: Size | float) -> Tensor:
        """Coordinates are folded in float64, or else computed by the graph."""
        return self.node.constant(value, "float32" if self.is_open else "float64")

    def real_scale(self) -> Tensor:
        length = self.real(self.length)
        return (
            self.real(self.new_length) / length if self.scale is None else length.like(self.scale)
        )

    def antialiasing(self, radius: int) -> tuple[float | Tensor, Size]:
        """The factor on distances that widens a filter, and how many elements it then reaches."""
        if self.is_open and not isinstance(self.scale, float):
            reach = ceil_quotient(radius * self.length, greatest(self.new_length, 1))
            return self.real_scale().clamp(None, 1), greatest(reach, radius)
        stretch = min(self.known_scale, 1)
        return stretch, math.ceil(radius / stretch)

    def sources(self, transformation: str) -> Tensor:
        """Where in the input each element of the result lies."""
        length, new_length = self.real(self.length), self.real(self.new_length)
        scale = self.real_scale()
        places = self.node.positions(self.new_length).cast(length.dtype)
        centred = (places + 0.5) / scale - 0.5
        is_lone = self.node.constant(lesser(self.new_length, 2), "bool")
        gaps = self.real(greatest(self.new_length - 1, 1))
        match transformation:
            case "half_pixel":
                return centred
            case "half_pixel_symmetric":
                return centred + length / 2 * (1 - new_length / (scale * length))
            case "pytorch_half_pixel":
                return is_lone.choose(places, centred)
            case "tf_half_pixel_for_nn":
                return centred + 0.5
            case "asymmetric":
                return places / scale
            case "align_corners":
                return places * (length - 1) / gaps
            case "tf_crop_and_resize":
                start, end = self.region
                return (is_lone.choose(0.5, places / gaps) * (end - start) + start) * (length - 1)
        raise UnsupportedError(f"the coordinate transformation {transformation} is not supported")

    def moves(self, transformation: str) -> bool:
        # A transformation that shifts by half a pixel must not move the batch or the channels.
        if self.scale == 1 and tuple(self.region) == (0, 1):
            return False
        return self.is_open or not np.array_equal(
            self.sources(transformation).array(), np.arange(fixed(self.length))
        )

    def repeats(self, transformation: str, rounding: str) -> bool:
        """Whether the nearest elements are each of the input's, equally often."""
        if self.is_open:
            if not self.is_whole or transformation not in _PERIODIC:
                return False
            sample = replace(self, length=3, new_length=3 * (self.new_length // self.length))
            return sample.repeats(transformation, rounding)
        picks = _nearest(self, self.sources(transformation), rounding).array()
        length = fixed(self.length)
        return np.array_equal(picks, np.arange(length).repeat(len(picks) // length))

    def is_webnn_linear(self, transformation: str) -> bool:
        if self.is_open:
            is_exact = self.is_whole or self.scale is None
            if transformation == "pytorch_half_pixel":
                return self.is_whole or (is_exact and lesser(self.new_length, 2) == 0)
            return transformation.startswith("half_pixel") and is_exact
        length, new_length = fixed(self.length), fixed(self.new_length)
        webnn_sources = (np.arange(new_length) + 0.5) * length / new_length - 0.5
        return np.allclose(self.sources(transformation).array(), webnn_sources, 0, 1e-9)

    def indices(self, places: Tensor) -> Tensor:
        return places.clamp(0, self.length - 1).cast("int32")


def _nearest(axis: _Axis, sources: Tensor, rounding: str) -> Tensor:
    # A scale such as 0.1 is only as exact as float32, and its error must not decide a tie.
    sources = sources.cast("float32").cast(sources.dtype)
    shift, method = {
        "round_prefer_floor": (-0.5, "ceil"),
        "round_prefer_ceil": (0.5, "floor"),
        "floor": (0, "floor"),
        "ceil": (0, "ceil"),
    }[rounding]
    return axis.indices((sources + shift).apply(method))


def _kernel(distances: Tensor, cubic: float | None) -> Tensor:
    if cubic is None:
        return (1 - distances).clamp(0, None)
    near = (distances * (cubic + 2) - (cubic + 3)) * (distances * distances) + 1
    far = (((distances - 5) * distances + 8) * distances - 4) * cubic
    return (distances <= 1).choose(near, (distances < 2).choose(far, 0))


def _interpolate(
    x: Tensor, axis: _Axis, sources: Tensor, cubic: float | None, antialias: int, exclude: int
) -> Tensor:
    radius = 1 if cubic is None else 2
    stretch, reach = axis.antialiasing(radius) if antialias else (1.0, radius)
    offsets = axis.node.positions(2 * reach) + (1 - reach)
    taps = sources.apply("floor") + offsets.cast(sources.dtype).unsqueeze(1)
    weights = _kernel(abs(taps - sources) * stretch, cubic)
    if exclude:
        weights = taps.clamp(0, axis.length - 1).equals(taps).choose(weights, 0)
    totals = weights.reduce("sum", [0])
    weights = weights / totals.equals(0).choose(1, totals)
    if isinstance(reach, Dim):
        weights = weights.reshape([*weights.shape, *[1] * (x.rank - axis.index - 1)])
        terms = x.gather(axis.indices(taps), axis.index) * weights
        return terms.reduce("sum", [axis.index], keep=False)
    first, *others = (
        x.gather(axis.indices(taps.part(0, row, row + 1).squeeze(0)), axis.index)
        * weights.part(0, row, row + 1).along(axis.index, x.rank).cast(x.dtype)
        for row in range(2 * reach)
    )
    return sum(others, first)


def _resample(x: Tensor, axes: Sequence[_Axis], mode: str) -> Tensor:
    lengths = {axis.index: axis.new_length for axis in axes}
    sizes = [lengths.get(index, x.shape[index]) for index in (2, 3)]
    return x.apply("resample2d", mode=mode, sizes=sizes)


def _scaled(length: Size, scale: Tensor) -> tuple[float | Tensor, Size]:
    """The scale and the new length. Their product is taken in float32, as exporters chose it."""
    is_one = scale.equals(1)
    if is_one.is_known and is_one.item("scales"):
        return 1.0, length
    (new_length,) = (scale * length).cast("int64").sizes("scales")
    return scale.item("scales") if scale.is_known else scale, new_length


def _scales_and_lengths(
    lengths: Sequence[Size], scales: Tensor | None, sizes: Tensor | None, policy: str
) -> list[tuple[float | Tensor | None, Size]]:
    if scales and not scales.is_empty:
        return list(map(_scaled, lengths, scales.split(0, [1] * len(lengths)), strict=False))
    if not sizes:
        raise TypeError("scales and sizes are both missing")
    changes = list(zip(lengths, sizes.sizes("sizes"), strict=True))
    if policy == "stretch":
        return [(_ratio(new, old), new) for old, new in changes]
    factors = [fixed(new) / fixed(old) for old, new in changes]
    scale = min(factors) if policy == "not_larger" else max(factors)
    return [(scale, math.floor(scale * fixed(length) + 0.5)) for length in lengths]


def _ratio(new: Size, old: Size) -> float | None:
    if is_fixed([new, old]):
        return fixed(new) / fixed(old)
    whole = 1 if new == old else new // old
    return float(whole) if isinstance(whole, int) and whole * old == new else None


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
    lengths = [x.shape[index] for index in indices]
    targets = _scales_and_lengths(lengths, scales, sizes, keep_aspect_ratio_policy)
    crops = transformation == "tf_crop_and_resize"
    regions = roi.array("roi").reshape(2, -1).T.tolist() if crops and roi else [(0, 1)] * x.rank
    resized = [
        _Axis(node, index, length, new_length, scale, region)
        for index, length, (scale, new_length), region in zip(
            indices, lengths, targets, regions, strict=False
        )
    ]
    new_lengths = {axis.index: axis.new_length for axis in resized}
    if 0 in new_lengths.values():
        return x.expand([new_lengths.get(index, size) for index, size in enumerate(x.shape)])
    changed = [axis for axis in resized if axis.moves(transformation)]
    is_planar = changed and x.rank == 4 and x.is_float and all(axis.index >= 2 for axis in changed)

    def rounding(axis: _Axis) -> str:
        return nearest_mode if node.opset >= 11 else "floor" if axis.known_scale >= 1 else "ceil"

    y = x
    if mode == "nearest":
        if is_planar and all(axis.repeats(transformation, rounding(axis)) for axis in changed):
            y = _resample(x, changed, "nearest-neighbor")
        else:
            for axis in changed:
                y = y.gather(
                    _nearest(axis, axis.sources(transformation), rounding(axis)), axis.index
                )
    elif (
        mode == "linear"
        and is_planar
        and not antialias
        and all(axis.is_webnn_linear(transformation) for axis in changed)
    ):
        y = _resample(x, changed, "linear")
    else:
        require(x.is_float, "the interpolation of integers is not supported")
        cubic = {"linear": None, "cubic": cubic_coeff_a}[mode]
        y = x.widened()
        for axis in changed:
            sources = axis.sources(transformation)
            y = _interpolate(y, axis, sources, cubic, antialias, exclude_outside)
        y = y.cast(x.dtype)
    for axis in changed if crops else ():
        sources = axis.sources(transformation)
        is_outside = sources.clamp(0, axis.length - 1).binary("not_equal", sources)
        y = is_outside.along(axis.index, x.rank).choose(extrapolation_value, y)
    return y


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
