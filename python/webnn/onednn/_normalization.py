"""Normalisations."""

import math

from .._importing.formulas import moments, rms_normalized
from .._importing.tensor import Tensor
from ._kinds import DataFormat, Ints, kind
from ._scope import Scope, channel_axis, per_position, require, require_broadcast


def _affine(gamma: Tensor | None, beta: Tensor | None) -> tuple[Tensor, Tensor] | None:
    require((gamma is None) == (beta is None), "gamma and beta must be given together")
    return (gamma, beta) if gamma and beta else None


def _trailing_axes(x: Tensor, first: int) -> list[int]:
    return list(range(x.axis(first), x.rank))


def _over_axes(parameter: Tensor, x: Tensor, axes: Ints) -> Tensor:
    """A parameter that broadcasts to `x`. A vector may run through all the normalised axes."""
    sizes = x.shape[axes[0] :]
    if parameter.shape == (math.prod(sizes),):
        return parameter.reshape(sizes)
    require_broadcast(parameter, x)
    return parameter


@kind("BatchNormInference")
def batch_norm_inference(
    scope: Scope,
    src: Tensor,
    gamma: Tensor,
    beta: Tensor,
    mean: Tensor,
    variance: Tensor,
    *,
    epsilon: float,
    data_format: DataFormat = "NXC",
) -> Tensor:
    axis = channel_axis(src, data_format)
    return src.apply(
        "batch_normalization", mean, variance, scale=gamma, bias=beta, axis=axis, epsilon=epsilon
    )


@kind("BatchNormForwardTraining")
def batch_norm_training(
    scope: Scope,
    src: Tensor,
    mean: Tensor,
    variance: Tensor,
    gamma: Tensor | None = None,
    beta: Tensor | None = None,
    *,
    epsilon: float,
    momentum: float = 0.5,
    data_format: DataFormat = "NXC",
) -> list[Tensor]:
    axis = channel_axis(src, data_format)
    batch = moments(src, [other for other in range(src.rank) if other != axis], keep=False)
    scale, bias = _affine(gamma, beta) or (None, None)
    dst = src.apply(
        "batch_normalization", *batch, scale=scale, bias=bias, axis=axis, epsilon=epsilon
    )
    running = [
        per_position(old, 0, new) * momentum + new * (1 - momentum)
        for old, new in zip((mean, variance), batch, strict=True)
    ]
    return [dst, *running, *batch]


@kind("LayerNorm")
def layer_norm(
    scope: Scope,
    src: Tensor,
    gamma: Tensor | None = None,
    beta: Tensor | None = None,
    *,
    keep_stats: bool = True,
    begin_norm_axis: int = -1,
    use_affine: bool = True,
    epsilon: float = 1e-5,
) -> list[Tensor]:
    axes = _trailing_axes(src, begin_norm_axis)
    dst = src.apply("layer_normalization", axes=axes, epsilon=epsilon)
    if use_affine and (affine := _affine(gamma, beta)):
        scale, bias = (_over_axes(parameter, src, axes) for parameter in affine)
        dst = dst * scale + bias
    return [dst, *moments(src, axes, keep=False)] if keep_stats else [dst]


@kind("GroupNorm")
def group_norm(
    scope: Scope,
    src: Tensor,
    gamma: Tensor | None = None,
    beta: Tensor | None = None,
    *,
    groups: int,
    keep_stats: bool = True,
    use_affine: bool = True,
    epsilon: float = 1e-5,
    data_format: DataFormat = "NXC",
) -> list[Tensor]:
    require(src.rank >= 2, "src must have a batch axis and a channel axis")
    axis = channel_axis(src, data_format)
    channels = src.shape[axis]
    require(
        groups > 0 and channels % groups == 0,
        f"groups must divide the {channels} channels; found {groups}",
    )
    before, after = math.prod(src.shape[1:axis]), math.prod(src.shape[axis + 1 :])
    grouped = src.reshape([src.shape[0], before, groups, channels // groups * after])
    dst = grouped.apply("layer_normalization", axes=[1, 3], epsilon=epsilon).reshape(src.shape)
    if use_affine and (affine := _affine(gamma, beta)):
        scale, bias = (per_position(parameter, axis, src) for parameter in affine)
        dst = dst * scale + bias
    return [dst, *moments(grouped, [1, 3], keep=False)] if keep_stats else [dst]


@kind("RMSNorm")
def rms_norm(
    scope: Scope,
    src: Tensor,
    gamma: Tensor | None = None,
    *,
    begin_norm_axis: int = -1,
    epsilon: float = 1e-5,
) -> Tensor:
    axes = _trailing_axes(src, begin_norm_axis)
    dst = rms_normalized(src, axes, epsilon)
    return dst * _over_axes(gamma, src, axes) if gamma else dst
