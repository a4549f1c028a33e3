"""oneDNN graphs evaluated with NumPy, in float64, from the formulas of the specification."""

import itertools
import math

import numpy as np
from scipy import special

DTYPES = {
    "f32": "float32",
    "f16": "float16",
    "s32": "int32",
    "s8": "int8",
    "u8": "uint8",
    "s4": "int8",
    "u4": "uint8",
    "boolean": "uint8",
}


def channels(vector, x, data_format="NXC", **_):
    return vector if data_format == "NXC" else vector.reshape(-1, *[1] * (x.ndim - 2))


def on_nxc(function):
    def wrapper(x, *others, data_format="NXC", **attributes):
        if data_format == "NXC":
            return function(x, *others, **attributes)
        return np.moveaxis(function(np.moveaxis(x, 1, -1), *others, **attributes), -1, 1)

    return wrapper


def padding(sizes, spans, strides, results, pads_begin, pads_end, auto_pad):
    if auto_pad == "None":
        return np.array(pads_begin), np.array(pads_end)
    total = np.maximum((results - 1) * strides + spans - sizes, 0) * (auto_pad != "VALID")
    small, large = total // 2, total - total // 2
    return (small, large) if auto_pad == "SAME_UPPER" else (large, small)


def strided(tap, dilations, strides, counts):
    steps = zip(tap, dilations, strides, counts, strict=True)
    return (slice(None), *(slice(t * d, t * d + (n - 1) * s + 1, s) for t, d, s, n in steps))


def taps(x, kernel, fill, *, strides, pads_begin=(), pads_end=(), dilations=None, **options):
    """Each position in the window, with the elements that it meets."""
    sizes, strides = np.array(x.shape[1:-1]), np.array(strides)
    dilations = np.array(dilations or [1] * len(kernel))[: len(kernel)]
    spans = (np.array(kernel) - 1) * dilations + 1
    auto_pad = options.get("auto_pad", "None")
    begin, end = padding(
        sizes, spans, strides, -(-sizes // strides), pads_begin, pads_end, auto_pad
    )
    rounded = np.ceil if options.get("rounding_type") == "ceil" else np.floor
    counts = rounded((sizes + begin + end - spans) / strides).astype(int) + 1
    x = np.pad(x, [(0, 0), *zip(begin, end + strides, strict=True), (0, 0)], constant_values=fill)
    for tap in np.ndindex(*kernel):
        yield tap, x[strided(tap, dilations, strides, counts)]


@on_nxc
def convolution(x, w, bias=0, *, groups=1, weights_format="XIO", **window):
    w = w if weights_format == "XIO" else np.moveaxis(w, [0, 1], [-1, -2])
    total = bias
    for tap, seen in taps(x, w.shape[:-2], 0, **window):
        pairs = zip(np.split(seen, groups, -1), np.split(w[tap], groups, -1), strict=True)
        total = total + np.concatenate([np.tensordot(a, b, 1) for a, b in pairs], -1)
    return total


@on_nxc
def conv_transpose(x, w, bias=0, *, strides, dilations, pads_begin, pads_end, groups=1, **options):
    w = np.moveaxis(w, [0, 1], [-1, -2]) if options.get("weights_format") == "IOX" else w
    sizes, strides = np.array(x.shape[1:-1]), np.array(strides)
    spans = (np.array(w.shape[:-2]) - 1) * dilations + 1
    auto_pad = options.get("auto_pad", "None")
    begin, end = padding(sizes * strides, spans, strides, sizes, pads_begin, pads_end, auto_pad)
    extra = np.array(options.get("output_padding", [0] * 3)[: len(sizes)])
    full = (sizes - 1) * strides + spans + extra
    y = np.zeros([len(x), *full, w.shape[-2] * groups])
    for tap in np.ndindex(*w.shape[:-2]):
        pairs = zip(np.split(x, groups, -1), np.split(w[tap], groups, -1), strict=True)
        y[strided(tap, dilations, strides, sizes)] += np.concatenate(
            [a @ b.T for a, b in pairs], -1
        )
    return y[(slice(None), *map(slice, begin, full - end, strict=False))] + bias


@on_nxc
def max_pool(x, *, kernel, **window):
    best = np.finfo("float32").min
    for _, seen in taps(x, kernel, -np.inf, **window):
        best = np.maximum(best, seen)
    return best


@on_nxc
def average_pool(x, *, kernel, exclude_pad, **window):
    def summed(values):
        return sum(seen for _, seen in taps(values, kernel, 0, **window))

    return summed(x) / (summed(np.ones_like(x[:1, ..., :1])) if exclude_pad else math.prod(kernel))


@on_nxc
def interpolate(x, *, mode, sizes=None, scales=None, coordinate_transformation_mode="half_pixel"):
    sizes = sizes or [int(n * scale) for n, scale in zip(x.shape[1:-1], scales, strict=True)]
    for axis, size in enumerate(sizes, 1):
        length, at = x.shape[axis], np.arange(size)
        if coordinate_transformation_mode == "half_pixel":
            at = (at + 0.5) * length / size - 0.5
        else:
            at = at * (length - 1) / max(size - 1, 1)
        at = np.floor(at + 0.5) if mode == "nearest" else at
        x = np.apply_along_axis(lambda row, at=at: np.interp(at, range(len(row)), row), axis, x)
    return x


def standardised(x, axes, epsilon):
    mean, variance = x.mean(axes, keepdims=True), x.var(axes, keepdims=True)
    return (x - mean) / np.sqrt(variance + epsilon), mean.squeeze(axes), variance.squeeze(axes)


def layer_norm(x, gamma=1, beta=0, *, begin_norm_axis=-1, epsilon=1e-5, **_):
    y, *stats = standardised(x, tuple(range(x.ndim))[begin_norm_axis:], epsilon)
    flat = y.reshape(*x.shape[:begin_norm_axis], -1)
    return (flat * gamma + beta).reshape(x.shape), *stats


def group_norm(x, gamma=1, beta=0, *, groups, epsilon=1e-5, data_format="NXC", **_):
    axis = 1 if data_format == "NCX" else -1
    first = np.moveaxis(x, axis, 1)
    y, *stats = standardised(first.reshape(len(x), groups, -1), 2, epsilon)
    return np.moveaxis(np.moveaxis(y.reshape(first.shape), 1, -1) * gamma + beta, -1, axis), *stats


def rms_norm(x, gamma=1, *, begin_norm_axis=-1, epsilon=1e-5):
    axes = tuple(range(x.ndim))[begin_norm_axis:]
    return gamma * x / np.sqrt((x * x).mean(axes, keepdims=True) + epsilon)


@on_nxc
def batch_norm(x, gamma, beta, mean, variance, *, epsilon):
    return gamma * (x - mean) / np.sqrt(variance + epsilon) + beta


def batch_norm_training(x, mean, variance, gamma=1, beta=0, *, momentum=0.5, **attributes):
    last = np.moveaxis(x, 1, -1) if attributes.get("data_format") == "NCX" else x
    batch = [moment(last.reshape(-1, len(mean)), 0) for moment in (np.mean, np.var)]
    running = momentum * np.array([mean, variance]) + (1 - momentum) * np.array(batch)
    return batch_norm(x, gamma, beta, *batch, **attributes), *running, *batch


def softmax(x, *, axis=1, mode="none"):
    greatest = x.max(axis, keepdims=True)
    y = np.exp(x - greatest)
    total = y.sum(axis, keepdims=True)
    y /= total
    return np.nan_to_num(y) if mode == "inf_as_zero" else y, greatest + np.log(total)


def matmul(a, b, bias=None, *, transpose_a=False, transpose_b=False, accumulation_mode=None):
    y = (a.mT if transpose_a and a.ndim > 1 else a) @ (b.mT if transpose_b and b.ndim > 1 else b)
    return y if bias is None else y + bias


def gelu(x, *, mode="gelu_erf"):
    if mode == "gelu_erf":
        return x * special.ndtr(x)
    return x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))


def prelu(x, slope, *, per_channel_broadcast=True, **layout):
    slope = channels(slope, x, **layout) if per_channel_broadcast and slope.ndim == 1 else slope
    return np.where(x < 0, slope * x, x)


def reshape(x, *, shape, special_zero):
    return x.reshape([x.shape[i] if special_zero and not n else n for i, n in enumerate(shape)])


def reduction(function):
    return lambda x, axes=(), keep_dims=False: (
        function(x, axis=tuple(axes), keepdims=bool(keep_dims)) if axes else x
    )


def quantization(formula):
    def evaluate(x, scales, zps=0, *, qtype="per_tensor", axis=1, group_shape=None):
        def spread(values):
            if np.size(values) == 1:
                return np.ravel(values)[0]
            if qtype == "per_group":
                return np.kron(values, np.ones(group_shape))
            return np.reshape(values, [-1] + [1] * (x.ndim - axis % x.ndim - 1))

        return formula(x, spread(scales), spread(zps))

    return evaluate


def binary(function):
    return lambda *inputs, auto_broadcast=None: function(*inputs)


quantize = quantization(lambda x, scale, zero: np.rint(x / scale + zero))
dequantize = quantization(lambda x, scale, zero: (x - zero) * scale)

MOVES = {
    "Concat": lambda *inputs, axis: np.concatenate(inputs, axis),
    "End": lambda x: (),
    "Reorder": lambda x: x,
    "StaticReshape": reshape,
    "StaticTranspose": lambda x, order: x.transpose(order),
    "TypeCast": lambda x: x,
}
FORMULAS = MOVES | {
    "Abs": np.abs,
    "Add": binary(np.add),
    "AvgPool": average_pool,
    "BatchNormForwardTraining": batch_norm_training,
    "BatchNormInference": batch_norm,
    "BiasAdd": lambda x, bias, **layout: x + channels(bias, x, **layout),
    "Clamp": lambda x, min, max: np.minimum(np.maximum(x, min), max),
    "Convolution": convolution,
    "ConvTranspose": conv_transpose,
    "Dequantize": dequantize,
    "Divide": binary(np.divide),
    "DynamicDequantize": dequantize,
    "DynamicQuantize": quantize,
    "Elu": lambda x, alpha: np.maximum(x, 0) + alpha * np.expm1(np.minimum(x, 0)),
    "Exp": np.exp,
    "GELU": gelu,
    "GenIndex": lambda x, axis: np.indices(x.shape)[axis],
    "GreaterEqual": binary(np.greater_equal),
    "GroupNorm": group_norm,
    "HardSigmoid": lambda x, alpha, beta: np.clip(alpha * x + beta, 0, 1),
    "HardSwish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
    "Interpolate": interpolate,
    "LayerNorm": layer_norm,
    "LeakyReLU": lambda x, alpha: np.where(x < 0, alpha * x, x),
    "Log": np.log,
    "LogSoftmax": lambda x, axis=-1: special.log_softmax(x, axis),
    "MatMul": matmul,
    "Maximum": binary(np.maximum),
    "MaxPool": max_pool,
    "Minimum": binary(np.minimum),
    "Mish": lambda x: x * np.tanh(np.logaddexp(0, x)),
    "Multiply": binary(np.multiply),
    "Pow": lambda x, beta: x**beta,
    "PReLU": prelu,
    "Quantize": quantize,
    "Reciprocal": np.reciprocal,
    "ReduceL1": reduction(lambda x, **over: np.abs(x).sum(**over)),
    "ReduceL2": reduction(lambda x, **over: np.sqrt((x * x).sum(**over))),
    "ReduceMax": reduction(np.max),
    "ReduceMean": reduction(np.mean),
    "ReduceMin": reduction(np.min),
    "ReduceProd": reduction(np.prod),
    "ReduceSum": reduction(np.sum),
    "ReLU": lambda x: np.maximum(x, 0),
    "RMSNorm": rms_norm,
    "Round": np.rint,
    "Select": binary(np.where),
    "Sigmoid": special.expit,
    "SoftMax": softmax,
    "SoftPlus": lambda x, beta=1: np.logaddexp(0, beta * x) / beta,
    "Sqrt": np.sqrt,
    "Square": np.square,
    "SquaredDifference": binary(lambda a, b: (a - b) ** 2),
    "Subtract": binary(np.subtract),
    "Tanh": np.tanh,
}


def _stored(value, dtype):
    """As a tensor of `dtype` holds it. float32 results keep their float64 digits."""
    if dtype == "f32":
        return np.asarray(value)
    if dtype in ("s8", "u8"):
        value = np.clip(value, np.iinfo(DTYPES[dtype]).min, np.iinfo(DTYPES[dtype]).max)
    return np.asarray(value).astype(DTYPES[dtype])


def evaluate(document, inputs):
    """Every tensor of the graph, by its id as a string."""
    values, waiting = dict(inputs), list(document["graph"])
    while waiting:
        op = next(op for op in waiting if all(str(t["id"]) in values for t in op["inputs"]))
        waiting.remove(op)
        kind = next(name for name in FORMULAS if name.lower() == op["kind"].lower())
        arguments = [values[str(t["id"])] for t in op["inputs"]]
        if kind not in MOVES:
            arguments = [np.asarray(argument, np.float64) for argument in arguments]
        attributes = {name: entry["value"] for name, entry in op.get("attrs", {}).items()}
        with np.errstate(all="ignore"):
            results = FORMULAS[kind](*arguments, **attributes)
        results = results if isinstance(results, tuple) else [results]
        for tensor, result in zip(op["outputs"], results, strict=False):
            values[str(tensor["id"])] = _stored(result, tensor["dtype"])
    return values


def _summed_size(matmul):
    shape = matmul["inputs"][0]["shape"]
    transposed = matmul.get("attrs", {}).get("transpose_a", {}).get("value")
    return shape[-2 if transposed and len(shape) > 1 else -1]


def random_inputs(document):
    """Floats have magnitudes from 0.25 to 2, and are positive where a formula needs that.

    Weights of products are scaled as networks initialise them, so that sums stay near 1.
    """
    random = np.random.default_rng(0)
    ops = document["graph"]
    produced = {t["id"] for op in ops for t in op["outputs"]}
    places = {"Sqrt": 0, "Log": 0, "Pow": 0, "BatchNormInference": 4}
    positive = {op["inputs"][places[op["kind"]]]["id"] for op in ops if op["kind"] in places}
    fan_in = {op["inputs"][1]["id"]: _summed_size(op) for op in ops if op["kind"] == "MatMul"}
    ranges = {"boolean": (0, 2), "s4": (-8, 8), "u4": (0, 16), "s8": (-128, 128), "u8": (0, 256)}
    inputs = {}
    for tensor in itertools.chain.from_iterable(op["inputs"] for op in ops):
        if tensor["id"] in produced:
            continue
        # Large tensors repeat, at a period that no axis shares.
        count = min(math.prod(tensor["shape"]), 100_003)
        if tensor["dtype"].startswith("f"):
            signs = 1 if tensor["id"] in positive else random.choice([-1, 1], count)
            values = random.uniform(0.25, 2, count) * signs / math.sqrt(fan_in.get(tensor["id"], 1))
        else:
            values = random.integers(*ranges.get(tensor["dtype"], (-200, 200)), count)
        inputs[str(tensor["id"])] = np.resize(
            values.astype(DTYPES[tensor["dtype"]]), tensor["shape"]
        )
    return inputs


def assert_matches(actual, expected):
    """Within 1e-5 for float32 and one unit for float16, of the element plus the largest one."""
    assert actual.shape == expected.shape
    if np.array_equal(actual, expected):
        return
    tolerance = {"float32": 1e-5, "float16": 2**-10}.get(actual.dtype.name, 0)
    parts = 1 + actual.size // 100_000
    for ours, theirs in zip(
        *(np.array_split(array.ravel(), parts) for array in (actual, expected)), strict=True
    ):
        largest = np.abs(theirs[np.abs(theirs) < np.finfo("float32").max]).max(initial=0)
        np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance * largest)
