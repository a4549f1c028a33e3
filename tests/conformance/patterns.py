"""What each pass rewrites. The options make its variants, and its near misses."""

import math

import numpy as np


def transposes(b, back=(1, 2, 0), shared=False):
    moved = b.transpose(b.input(3, 4, 5), permutation=[2, 0, 1])
    y = b.exp(b.transpose(moved, permutation=list(back)))
    return [y, moved] if shared else y


def padded_convolution(b, before=(0, 0, 1, 2), **options):
    x = b.pad(b.input(1, 3, 9, 9), list(before), [0, 0, 2, 0], **options)
    return b.conv2d(x, b.weights(4, 3 + before[1], 3, 3), padding=[1, 0, 0, 1])


def constant_formula(b, constant=True):
    return b.add(b.input(4), b.exp(b.weights(4) if constant else b.input(4)))


def power(b, exponent=2.0):
    return b.pow(b.abs(b.input(5)), b.constant(exponent))


def gelu(b, root=2**0.5, one=1, half=0.5, same=True, power=None):
    """With a `power`, by tanh."""
    x = b.input(4, 9)
    ramp = b.erf(b.div(x, b.constant(root)))
    if power:
        higher = b.mul(b.constant(0.044715), b.pow(x, b.constant(power)))
        ramp = b.tanh(b.mul(b.add(x, higher), b.constant(0.79788456)))
    gate = b.add(ramp, b.constant(one))
    return b.mul(b.mul(x if same else b.input(4, 9), gate), b.constant(half))


def silu(b, same=True, gain=None, shift=0):
    x = b.input(7)
    argument = b.add(b.mul(x, b.constant(gain)), b.constant(shift)) if gain else x
    return b.mul(b.sigmoid(argument), x if same else b.input(7))


def hard_swish(b, shift=3, cap=6, divisor=6):
    x = b.linear(b.input(40), alpha=4)
    gate = b.clamp(b.add(x, b.constant(shift)), minValue=0, maxValue=cap)
    return b.div(b.mul(x, gate), b.constant(divisor))


def layer_norm(b, axis=2, variance_axis=2, exponent=2, scale=(6,)):
    x = b.input(2, 6, 6)
    centred = b.sub(x, b.reduceMean(x, axes=[axis], keepDimensions=True))
    squares = b.pow(centred, b.constant(exponent))
    variance = b.reduceMean(squares, axes=[variance_axis], keepDimensions=True)
    y = b.div(centred, b.sqrt(b.add(variance, b.constant(1e-5))))
    return b.add(b.mul(y, b.weights(*scale)), b.weights(6))


def attention(
    b,
    rows=19,
    length=37,
    depth=24,
    mask=(2, 1, 1),
    axis=3,
    shared=False,
    guard=None,
    cap=None,
    bias=None,
):
    def heads(count, order):
        return b.transpose(b.input(2, count, 3, depth), permutation=order)

    scores = b.matmul(heads(rows, [0, 2, 1, 3]), heads(length, [0, 2, 3, 1]))
    scores = b.div(scores, b.constant(math.sqrt(depth)))
    if cap:
        scores = b.mul(b.tanh(b.div(scores, b.constant(cap))), b.constant(cap))
    if bias:
        scores = b.add(scores, b.input(*bias))
    if mask:
        hidden = (b.numbers.random((*mask, length)) < 0.3) & (np.arange(length) > 0)
        hidden[0] |= guard is not None
        scores = b.add(scores, b.constant(np.where(hidden, -np.inf if axis == 3 else -9, 0)))
    weights = b.softmax(scores, axis)
    if guard is not None:
        weights = b.where(b.isNaN(weights), b.constant(guard), weights)
    y = b.transpose(b.matmul(weights, heads(length, [0, 2, 1, 3])), permutation=[0, 2, 1, 3])
    return [y, weights] if shared else y


def reshaped_gemm(b, shared=False):
    rows = b.reshape(b.gemm(b.input(6, 5), b.weights(5, 4)), [2, 3, 4])
    return [b.relu(rows), rows] if shared else b.relu(rows)


def image_block(b, layout="nchw"):
    def convolve(x):
        return b.conv2d(x, b.weights(8, 8, 3, 3), padding=[1] * 4, inputLayout=layout)

    x = b.relu(b.norm(convolve(b.input(2, 8, 8, 8)), 8, axis=layout.index("c")))
    x = b.add(b.mul(convolve(x), b.weights(8, *[1] * (3 - layout.index("c")))), x)
    return b.maxPool2d(x, windowDimensions=[2, 2], layout=layout)


def image_as_tokens(b):
    """As vision transformers go from pixels to tokens and back."""
    x = b.conv2d(b.input(2, 3, 5, 6), b.weights(8, 3, 1, 1))
    x = b.transpose(b.reshape(x, [2, 8, 30]), permutation=[0, 2, 1])
    x = b.transpose(b.matmul(x, b.weights(8, 4)), permutation=[0, 2, 1])
    x = b.resample2d(b.reshape(x, [2, 4, 5, 6]), mode="linear", sizes=[10, 6])
    return b.conv2d(x, b.weights(7, 4, 1, 1))


def sound_block(b):
    """One-dimensional convolutions, as they are imported."""

    def convolve(x):
        y = b.conv2d(b.reshape(x, [2, 8, 1, 20]), b.weights(8, 8, 1, 3), padding=[0, 0, 1, 1])
        return b.reshape(y, [2, 8, 20])

    x = b.gelu(b.mul(convolve(b.input(2, 8, 20)), b.weights(8, 1)))
    return convolve(b.add(convolve(x), x))


def wide_convolution(b, image=(1, 40, 13, 15), channels=72, size=3, tail="", **options):
    options.setdefault("padding", [1] * 4)
    depth = image[1] // options.get("groups", 1)
    x = b.input(*image)
    kernel = b.weights(channels, depth, size, size, scale=0.1)
    y = b.conv2d(x, kernel, bias=b.weights(channels), **options)
    steps = {
        "norm": lambda: b.norm(y, channels),
        "shift": lambda: b.add(b.weights(channels, 1, 1), y),
        "residual": lambda: b.add(y, x),
        "twice": lambda: b.add(y, y),
        "clamp": lambda: b.clamp(y, minValue=-1, maxValue=2),
    }
    for step in tail.split():
        y = steps[step]() if step in steps else getattr(b, step)(y)
    return y


def _dequantized(b, values, scale, zero_point, data_type):
    zero_points = b.constant(np.full(np.shape(scale), zero_point), data_type)
    return b.dequantizeLinear(values, b.constant(scale), zero_points)


def integer_matmul(b, types=("uint8", "int8"), zero_point=0, by_column=True, by_row=False):
    scale = np.linspace([0.01], 0.02, 33 if by_row else 1)
    x = _dequantized(b, b.levels(33, 160, data_type=types[0]), scale, 101, types[0])
    scale = [np.linspace(0.01, 0.02, 200 if by_column else 1)]
    levels = b.levels(160, 200, data_type=types[1], constant=True)
    product = b.matmul(x, _dequantized(b, levels, scale, zero_point, types[1]))
    return b.add(product, b.weights(200))


def packed_matmul(b, data_type, groups, zero_point, rows=1, columns=48, columns_first=False):
    """Without a `zero_point`, each group has its own."""
    least = -8 if data_type.startswith("int") else 0

    def levels(shape, fill=None):
        values = (
            b.numbers.integers(least, least + 16, shape) if fill is None else np.full(shape, fill)
        )
        return b.case.add_input(
            values.astype(data_type.replace("4", "8")), data_type, constant=True
        )

    order = -1 if columns_first else 1
    blocks = [groups, columns][::order]
    values = levels([256, columns][::order])
    weights = b.dequantizeLinear(values, b.positive(*blocks), levels(blocks, zero_point))
    return b.gemm(b.input(rows, 256), weights, bTranspose=columns_first)


def integer_convolution(b, data_type="uint8", zero_point=0, scale_axis=0):
    x = _dequantized(b, b.levels(1, 16, 20, 20, data_type=data_type), [[[[0.03]]]], 7, data_type)
    levels = b.levels(24, 16, 3, 3, data_type="int8", constant=True)
    scale = np.linspace(0.01, 0.02, [24, 16][scale_axis]).reshape(
        np.roll([-1, 1, 1, 1], scale_axis)
    )
    return b.conv2d(x, _dequantized(b, levels, scale, zero_point, "int8"), padding=[1] * 4)
