import numpy as np


def _reduction(function):
    def reduce(x, axes=None, keepDimensions=False):
        axis = None if axes is None else tuple(axes)
        return np.asarray(function(x, axis=axis, keepdims=keepDimensions)).astype(x.dtype)

    return reduce


def _extreme(function, of_floats, of_integers):
    def extreme(x, axis, keepdims):
        initial = of_floats if x.dtype.kind == "f" else getattr(np.iinfo(x.dtype), of_integers)
        return function(x, axis, keepdims=keepdims, initial=initial)

    return extreme


_greatest, _least = _extreme(np.max, -np.inf, "min"), _extreme(np.min, np.inf, "max")


def _log_sum_exp(x, axis, keepdims):
    shift = np.nan_to_num(_greatest(x, axis, keepdims=True))
    result = np.log(np.sum(np.exp(x - shift), axis, keepdims=True)) + shift
    return result if keepdims else np.squeeze(result, axis)


def _position(function):
    return lambda x, axis, keepDimensions=False, outputDataType="int32": function(
        x, axis, keepdims=keepDimensions
    ).astype(outputDataType)


def cumulative_sum(x, axis, exclusive=False, reversed=False):
    x = np.moveaxis(x, axis, 0)[:: -1 if reversed else 1]
    sums = np.cumsum(x, 0, x.dtype)
    if exclusive:
        sums = np.concatenate([np.zeros_like(x[:1]), sums[:-1]])
    return np.moveaxis(sums[:: -1 if reversed else 1], 0, axis)


def softmax(x, axis):
    terms = np.exp(x - _greatest(x, axis, keepdims=True))
    return terms / terms.sum(axis, keepdims=True)


def _along(parameter, axes, rank):
    expanded = parameter.reshape(parameter.shape + (1,) * (rank - len(axes)))
    return np.moveaxis(expanded, range(len(axes)), axes)


def _normalise(x, mean, variance, axes, scale=None, bias=None, epsilon=1e-5):
    y = (x - mean) / np.sqrt(variance + epsilon)
    y = y if scale is None else y * _along(scale, axes, x.ndim)
    return y if bias is None else y + _along(bias, axes, x.ndim)


def _moments(x, axes):
    return x.mean(tuple(axes), keepdims=True), x.var(tuple(axes), keepdims=True)


def batch_normalization(x, mean, variance, axis=1, **rest):
    return _normalise(
        x, _along(mean, [axis], x.ndim), _along(variance, [axis], x.ndim), [axis], **rest
    )


def instance_normalization(x, layout="nchw", **rest):
    return _normalise(
        x, *_moments(x, [layout.index("h"), layout.index("w")]), [layout.index("c")], **rest
    )


def layer_normalization(x, axes=None, **rest):
    axes = list(range(1, x.ndim)) if axes is None else axes
    return _normalise(x, *_moments(x, axes), axes, **rest)


OPERATORS = {
    "reduceSum": _reduction(np.sum),
    "reduceL1": _reduction(lambda x, **along: np.sum(np.abs(x), **along)),
    "reduceSumSquare": _reduction(lambda x, **along: np.sum(x * x, **along)),
    "reduceProduct": _reduction(np.prod),
    "reduceMean": _reduction(np.mean),
    "reduceL2": _reduction(lambda x, **along: np.sqrt(np.sum(x * x, **along))),
    "reduceLogSum": _reduction(lambda x, **along: np.log(np.sum(x, **along))),
    "reduceLogSumExp": _reduction(_log_sum_exp),
    "reduceMax": _reduction(_greatest),
    "reduceMin": _reduction(_least),
    "argMin": _position(np.argmin),
    "argMax": _position(np.argmax),
    "cumulativeSum": cumulative_sum,
    "softmax": softmax,
    "batchNormalization": batch_normalization,
    "instanceNormalization": instance_normalization,
    "layerNormalization": layer_normalization,
}
