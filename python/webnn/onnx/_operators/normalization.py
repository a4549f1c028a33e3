"""Softmax and the normalisations."""

from collections.abc import Sequence

from ..._importing.dimensions import Dim, is_fixed, product
from ..._importing.formulas import log_softmax, moments, rms_normalized
from ..._importing.tensor import Tensor
from .._registry import Node, Outputs, converts, require
from .layout import flatten


@converts("Softmax", "LogSoftmax", "Hardmax")
def softmax(node: Node, x: Tensor, *, axis: int | None = None) -> Tensor:
    is_flattening = node.opset < 13
    axis = x.axis((1 if is_flattening else -1) if axis is None else axis)
    rows = x
    if is_flattening and axis != x.rank - 1:
        rows, axis = flatten(node, x, axis=axis), 1
    if node.op_type == "Hardmax":
        first = rows.apply("arg_max", axis, keep_dimensions=True)
        result = first.equals(node.positions(rows.shape[axis]).along(axis, rows.rank))
    elif node.op_type == "LogSoftmax":
        result = log_softmax(rows.widened(), axis)
    else:
        result = rows.apply("softmax", axis)
    return result.cast(x.dtype).reshape(x.shape)


@converts("BatchNormalization")
def batch_normalization(
    node: Node,
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    *,
    epsilon: float = 1e-5,
    momentum: float = 0.9,
    spatial: int = 1,
    training_mode: int = 0,
) -> Outputs:
    require(node.opset >= 14 or len(node.readers) == 1, "training needs opset 14 or later")
    rows = x.reshape([x.shape[0], -1]) if not spatial or x.rank == 1 else x
    used, running = [mean, variance], []
    if training_mode:
        used = list(moments(rows.widened(), [0, *range(2, rows.rank)], keep=False))
        for old, new in zip((mean, variance), used, strict=True):
            running.append(old * momentum + new.cast(old.dtype) * (1 - momentum))
    if any(each.dtype != x.dtype for each in (*used, scale, bias)):
        rows = rows.widened()
    mean, variance, scale, bias = (
        each.cast(rows.dtype).reshape([-1]) for each in (*used, scale, bias)
    )
    y = rows.apply("batch_normalization", mean, variance, scale=scale, bias=bias, epsilon=epsilon)
    return y.cast(x.dtype).reshape(x.shape), *running


@converts("InstanceNormalization")
def instance_normalization(
    node: Node, x: Tensor, scale: Tensor, bias: Tensor, *, epsilon: float = 1e-5
) -> Tensor:
    images = x if x.rank == 4 else x.reshape([*x.shape[:2], 1, -1])
    y = images.apply("instance_normalization", scale=scale, bias=bias, epsilon=epsilon)
    return y.reshape(x.shape)


@converts("GroupNormalization")
def group_normalization(
    node: Node,
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    *,
    num_groups: int,
    epsilon: float = 1e-5,
    stash_type: int = 1,
) -> Tensor:
    groups = x.reshape([x.shape[0], num_groups, -1])
    y = groups.apply("layer_normalization", axes=[2], epsilon=epsilon)
    # Before opset 21, scale and bias have a value for each group, not each channel.
    is_sure = is_fixed([scale.size, x.shape[1]])
    is_per_channel = scale.size == x.shape[1] if is_sure else node.opset >= 21
    y = y.reshape(x.shape if is_per_channel else groups.shape)
    return (y * scale.along(1, y.rank) + bias.along(1, y.rank)).reshape(x.shape)


@converts("LayerNormalization")
def layer_normalization(
    node: Node,
    x: Tensor,
    scale: Tensor,
    bias: Tensor | None = None,
    *,
    axis: int = -1,
    epsilon: float = 1e-5,
    stash_type: int = 1,
) -> Outputs:
    axis = x.axis(axis)
    axes = range(axis, x.rank)
    y = normalize_layer(x, scale, bias, axis, epsilon)
    if not (node.wants(1) or node.wants(2)):
        return (y,)
    require(stash_type == 1, "its statistics must be float32")
    mean, variance = moments(x.widened(), axes)
    return y, mean, (variance + epsilon).apply("sqrt").apply("reciprocal")


def _covers(parameter: Tensor, x: Tensor, axis: int) -> bool:
    """Whether it has the sizes of `x` from that axis on, in every valid call."""
    sizes = x.shape[axis:]
    return parameter.rank == len(sizes) and all(
        own == size or (isinstance(size, Dim) and isinstance(own, int) and own > 1)
        for own, size in zip(parameter.shape, sizes, strict=True)
    )


def normalize_layer(
    x: Tensor, scale: Tensor, bias: Tensor | None, axis: int, epsilon: float
) -> Tensor:
    axes = list(range(x.axis(axis), x.rank))
    if all(_covers(each, x, axis) for each in (scale, bias) if each):
        return x.apply("layer_normalization", scale=scale, bias=bias, axes=axes, epsilon=epsilon)
    return (x.apply("layer_normalization", axes=axes, epsilon=epsilon) * scale).plus(bias)


@converts("RMSNormalization", "SimplifiedLayerNormalization")
def rms_normalization(
    node: Node,
    x: Tensor,
    scale: Tensor,
    *,
    axis: int = -1,
    epsilon: float = 1e-5,
    stash_type: int = 1,
) -> Tensor:
    y = rms_normalized(x.widened(), range(x.axis(axis), x.rank), epsilon)
    return y.cast(scale.dtype) * scale


@converts("MeanVarianceNormalization")
def mean_variance_normalization(
    node: Node, x: Tensor, *, axes: Sequence[int] = (0, 2, 3), epsilon: float = 1e-9
) -> Tensor:
    wide = x.widened()
    mean, variance = moments(wide, axes or range(x.rank))
    return ((wide - mean) / (variance.apply("sqrt") + epsilon)).cast(x.dtype)


@converts("LpNormalization")
def lp_normalization(node: Node, x: Tensor, *, axis: int = -1, p: int = 2) -> Tensor:
    wide = x.widened()
    norm = wide.reduce({1: "l1", 2: "l2"}[p], [axis])
    return (wide / norm.equals(0).choose(1, norm)).cast(x.dtype)


@converts("LRN")
def local_response_normalization(
    node: Node, x: Tensor, *, size: int, alpha: float = 1e-4, beta: float = 0.75, bias: float = 1.0
) -> Tensor:
    wide = x.widened()
    squares = (wide * wide).reshape([x.shape[0], 1, x.shape[1], product(x.shape[2:])])
    padded = squares.pad([0, 0, (size - 1) // 2, 0], [0, 0, size // 2, 0])
    means = padded.apply("average_pool2d", window_dimensions=[size, 1]).reshape(x.shape)
    return (wide / (means * alpha + bias).binary("pow", beta)).cast(x.dtype)
