"""Layers for values of rank 4. Each takes a tracer and a value, and gives a value."""

import math

from tests.conformance.wide.parameters import channel_weights, parameter

WIDTHS = (3, 8, 16, 16, 24, 32, 32, 32, 33, 40, 48, 64, 72)
# The most elements that a layer should make.
ROOM = 24_000


def width(t, positions):
    return t.pick(*([each for each in WIDTHS if each * positions <= ROOM] or [2]))


def _window(t, x, size):
    """A window that fits `x`, and its options."""
    window = [size, size] if t.chance(0.85) else [t.rng.randint(1, 4), t.rng.randint(1, 4)]
    dilations = t.pick(*[[1, 1]] * 8, [2, 2], [1, 2], [3, 1])
    spans = [(n - 1) * d + 1 for n, d in zip(window, dilations, strict=True)]
    same = [side for span in spans for side in ((span - 1) // 2, span // 2)]
    uneven = [t.rng.randint(0, side) for side in same]
    fits = all(span <= n for span, n in zip(spans, x.image_size, strict=True))
    padding = t.pick(same, same, uneven, [0] * 4) if fits else same
    strides = t.pick(*[[1, 1]] * 5, *[[2, 2]] * 3, [1, 2], [3, 2])
    return window, {"padding": padding, "strides": strides, "dilations": dilations}


def _filter(t, sizes, layout, scale, quantized):
    shape = [sizes[axis] for axis in layout]
    if quantized:
        return channel_weights(t, shape, scale, layout.index("o"))
    return parameter(t, shape, scale)


def convolve(t, x, outputs, window, quantized=False, groups=1, **options):
    depth, layout = x.channels // groups, t.pick("oihw", "oihw", "hwio", "ohwi", "ihwo")
    sizes = dict(zip("oihw", [outputs, depth, *window], strict=True))
    scale = 1 / (math.sqrt(depth * math.prod(window)) * x.magnitude)
    weights = _filter(t, sizes, layout, scale, quantized)
    bias = parameter(t, [outputs], 0.5) if t.chance(0.6) else None
    return t.conv2d(
        x, weights, groups=groups, inputLayout=x.layout, filterLayout=layout, bias=bias, **options
    )


def _groups(t, x):
    return t.pick(*([n for n in (2, 3, 4, 8) if x.channels % n == 0] or [1]))


def convolution(t, x, quantized=False):
    outputs, groups = width(t, x.data.size // x.channels), 1
    kind = t.pick("pointwise", "pointwise", "dense", "dense", "grouped", "depthwise")
    if kind == "grouped":
        groups = _groups(t, x)
        outputs = max(outputs // groups, 1) * groups
    elif kind == "depthwise":
        groups, outputs = x.channels, x.channels * t.pick(1, 1, 1, 2)
    size = 1 if kind == "pointwise" else t.pick(3, 3, 3, 2, 5 if x.channels <= 32 * groups else 3)
    window, options = _window(t, x, size)
    return convolve(t, x, outputs, window, quantized, groups, **options)


def same_convolution(t, x, quantized=False):
    """It keeps the shape. With 32 channels or more, the dense 3 x 3 one suits Winograd's method."""
    size, groups = t.pick((1, 1), (1, 1), (3, 1), (3, 1), (3, x.channels))
    return convolve(t, x, x.channels, [size] * 2, quantized, groups, padding=[size // 2] * 4)


def transposed_convolution(t, x):
    window, options = _window(t, x, t.pick(2, 3, 3, 4))
    groups = t.pick(1, 1, 1, _groups(t, x), x.channels)
    positions = x.data.size // x.channels * math.prod(options["strides"])
    depth, outputs = x.channels // groups, max(width(t, positions) // groups, 1)
    sizes = dict(zip("iohw", [x.channels, outputs, *window], strict=True))
    layout = t.pick("iohw", "hwoi", "ohwi")
    scale = 1 / (math.sqrt(depth * window[0]) * x.magnitude)
    return t.convTranspose2d(
        x,
        _filter(t, sizes, layout, scale, quantized=t.chance(0.1)),
        outputPadding=[t.rng.randrange(stride) for stride in options["strides"]],
        groups=groups,
        inputLayout=x.layout,
        filterLayout=layout,
        bias=parameter(t, [outputs * groups], 0.5) if t.chance(0.5) else None,
        **options,
    )


def pool(t, x, name=None):
    operator = getattr(t, name or t.pick("maxPool2d", "maxPool2d", "averagePool2d", "l2Pool2d"))
    if t.chance(0.15):
        return operator(x, layout=x.layout)
    window, options = _window(t, x, t.pick(2, 3, 3))
    rounding = t.pick("floor", "floor", "ceil")
    return operator(
        x, windowDimensions=window, layout=x.layout, outputShapeRounding=rounding, **options
    )


def resample(t, x):
    # Whether a blend with an infinity is one or NaN depends on how the formula is arranged.
    has_infinity = math.inf in abs(x.data)
    mode = "linear" if t.chance(0.5) and not has_infinity else "nearest-neighbor"
    if t.chance(0.5):
        scale = 2 if x.data.size * 4 <= ROOM or min(x.image_size) < 2 else 0.5
        return t.resample2d(x, mode=mode, scales=[scale] * 2, axes=x.image_axes)
    sizes = [t.rng.randint(max(n // 2, 1), n + 4) for n in x.image_size]
    return t.resample2d(x, mode=mode, sizes=sizes, axes=x.image_axes)


def instance_norm(t, x):
    if x.is_flat(x.image_axes):
        return None
    scale, bias = (parameter(t, [x.channels]) if t.chance(0.7) else None for _ in range(2))
    return t.instanceNormalization(x, scale=scale, bias=bias, layout=x.layout)


def other_layout(t, x):
    other = "nhwc" if x.layout == "nchw" else "nchw"
    if t.chance(0.8):
        x = t.transpose(x, permutation=[x.layout.index(axis) for axis in other])
    return x.read_as(other)


def excitation(t, x):
    """Squeeze and excitation: a gate for each channel, from the image's mean."""
    if t.chance(0.5):
        mean = t.averagePool2d(x, layout=x.layout)
    else:
        mean = t.reduceMean(x, axes=x.image_axes, keepDimensions=True)
    hidden = t.relu(convolve(t, mean, 8, [1, 1]))
    return t.mul(x, t.sigmoid(convolve(t, hidden, x.channels, [1, 1])))


def shuffle(t, x):
    axis, groups = x.channel_axis, _groups(t, x)
    parted = t.reshape(x, [*x.shape[:axis], groups, x.channels // groups, *x.shape[axis + 1 :]])
    order = [*range(axis), axis + 1, axis, *range(axis + 2, 5)]
    return t.reshape(t.transpose(parted, permutation=order), x.shape)
