"""Normalisations."""

import math

from .._operand import MLOperand
from ._kinds import DataFormat, Ints, kind
from ._scope import Scope, axis_of, channel_axis, require, require_broadcast


def _moments(b: Scope, x: MLOperand, axes: Ints) -> list[MLOperand]:
    """The mean and the variance, without `axes`."""
    mean = b.reduce_mean(x, axes=axes, keep_dimensions=True)
    centred = b.sub(x, mean)
    variance = b.reduce_mean(b.mul(centred, centred), axes=axes)
    return [b.reshaped(mean, variance.shape), variance]


def _affine(gamma: MLOperand | None, beta: MLOperand | None) -> tuple[MLOperand, MLOperand] | None:
    require((gamma is None) == (beta is None), "gamma and beta must be given together")
    return (gamma, beta) if gamma and beta else None


def _trailing_axes(x: MLOperand, first: int) -> list[int]:
    return list(range(axis_of(x, first), len(x.shape)))


def _over_axes(b: Scope, parameter: MLOperand, x: MLOperand, axes: Ints) -> MLOperand:
    """A parameter that broadcasts to `x`. A vector may run through all the normalised axes."""
    sizes = x.shape[axes[0] :]
    if parameter.shape == (math.prod(sizes),):
        return b.reshaped(parameter, sizes)
    require_broadcast(parameter, x)
    return parameter


@kind("BatchNormInference")
def batch_norm_inference(
    b: Scope,
    src: MLOperand,
    gamma: MLOperand,
    beta: MLOperand,
    mean: MLOperand,
    variance: MLOperand,
    *,
    epsilon: float,
    data_format: DataFormat = "NXC",
) -> MLOperand:
    axis = channel_axis(src, data_format)
    return b.batch_normalization(
        src, mean, variance, scale=gamma, bias=beta, axis=axis, epsilon=epsilon
    )


@kind("BatchNormForwardTraining")
def batch_norm_training(
    b: Scope,
    src: MLOperand,
    mean: MLOperand,
    variance: MLOperand,
    gamma: MLOperand | None = None,
    beta: MLOperand | None = None,
    *,
    epsilon: float,
    momentum: float = 0.5,
    data_format: DataFormat = "NXC",
) -> list[MLOperand]:
    axis = channel_axis(src, data_format)
    batch = _moments(b, src, [other for other in range(len(src.shape)) if other != axis])
    scale, bias = _affine(gamma, beta) or (None, None)
    dst = b.batch_normalization(
        src, batch[0], batch[1], scale=scale, bias=bias, axis=axis, epsilon=epsilon
    )
    running = [
        b.add(b.linear(b.along(old, 0, new), alpha=momentum), b.linear(new, alpha=1 - momentum))
        for old, new in zip((mean, variance), batch, strict=True)
    ]
    return [dst, *running, *batch]


@kind("LayerNorm")
def layer_norm(
    b: Scope,
    src: MLOperand,
    gamma: MLOperand | None = None,
    beta: MLOperand | None = None,
    *,
    keep_stats: bool = True,
    begin_norm_axis: int = -1,
    use_affine: bool = True,
    epsilon: float = 1e-5,
) -> list[MLOperand]:
    axes = _trailing_axes(src, begin_norm_axis)
    dst = b.layer_normalization(src, axes=axes, epsilon=epsilon)
    if use_affine and (affine := _affine(gamma, beta)):
        scale, bias = (_over_axes(b, parameter, src, axes) for parameter in affine)
        dst = b.add(b.mul(dst, scale), bias)
    return [dst, *_moments(b, src, axes)] if keep_stats else [dst]


@kind("GroupNorm")
def group_norm(
    b: Scope,
    src: MLOperand,
    gamma: MLOperand | None = None,
    beta: MLOperand | None = None,
    *,
    groups: int,
    keep_stats: bool = True,
    use_affine: bool = True,
    epsilon: float = 1e-5,
    data_format: DataFormat = "NXC",
) -> list[MLOperand]:
    require(len(src.shape) >= 2, "src must have a batch axis and a channel axis")
    axis = channel_axis(src, data_format)
    channels = src.shape[axis]
    require(
        groups > 0 and channels % groups == 0,
        f"groups must divide the {channels} channels; found {groups}",
    )
    before, after = math.prod(src.shape[1:axis]), math.prod(src.shape[axis + 1 :])
    grouped = b.reshape(src, [src.shape[0], before, groups, channels // groups * after])
    dst = b.reshape(b.layer_normalization(grouped, axes=[1, 3], epsilon=epsilon), src.shape)
    if use_affine and (affine := _affine(gamma, beta)):
        scale, bias = (b.along(parameter, axis, src) for parameter in affine)
        dst = b.add(b.mul(dst, scale), bias)
    return [dst, *_moments(b, grouped, [1, 3])] if keep_stats else [dst]


@kind("RMSNorm")
def rms_norm(
    b: Scope,
    src: MLOperand,
    gamma: MLOperand | None = None,
    *,
    begin_norm_axis: int = -1,
    epsilon: float = 1e-5,
) -> MLOperand:
    axes = _trailing_axes(src, begin_norm_axis)
    mean_square = b.reduce_mean(b.mul(src, src), axes=axes, keep_dimensions=True)
    dst = b.div(src, b.sqrt(b.add(mean_square, b.scalar(epsilon))))
    return b.mul(dst, _over_axes(b, gamma, src, axes)) if gamma else dst
