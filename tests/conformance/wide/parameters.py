"""Weights, biases and quantized pairs, in the forms that models give them."""

import math

import numpy as np

LEVELS = {"int4": (-8, 7), "uint4": (0, 15), "int8": (-128, 127), "uint8": (0, 255)}


def parameter(t, shape, scale=1.0):
    """Mostly a constant, but also an input or the result of a constant subgraph."""
    if t.chance(0.8):
        return t.constant(t.normal(shape, scale))
    form = t.pick("input", "input", "scaled", "sum", "reshaped", "transposed", "joined", "half")
    if form == "input":
        return t.input(shape, scale)
    if form == "scaled":
        return t.mul(t.tanh(parameter(t, shape)), t.constant(1.5 * scale))
    if form == "sum":
        return t.add(parameter(t, shape, 0.7 * scale), parameter(t, shape[-1:], 0.7 * scale))
    if form == "transposed":
        return t.transpose(parameter(t, shape[::-1], scale))
    if form == "joined" and shape and shape[0] > 1:
        return t.concat([parameter(t, [rows, *shape[1:]], scale) for rows in (1, shape[0] - 1)], 0)
    if form == "half":
        return t.cast(t.constant(t.normal(shape, scale), "float16"), "float32")
    return t.reshape(parameter(t, [math.prod(shape)], scale), shape)


def _dequantized(t, shape, scale, data_type, blocks, symmetric):
    least, greatest = LEVELS[data_type]
    middle = (least + greatest + 1) // 2
    zero_points = np.full(blocks, middle)
    if not symmetric:
        zero_points += t.numbers.integers(-3, 4, t.pick(blocks, []))
    levels = t.numbers.integers(least, greatest + 1, shape)
    scales = t.numbers.uniform(0.5, 1.5, blocks) * scale * 3.5 / (greatest - least)
    return t.dequantizeLinear(
        t.constant(levels, data_type), t.constant(scales), t.constant(zero_points, data_type)
    )


def channel_weights(t, shape, scale, output_axis):
    """8-bit weights, with a scale for each output channel or one for all."""
    blocks = [1] * len(shape)
    blocks[output_axis] = shape[output_axis] if t.chance(0.75) else 1
    data_type = "int8" if t.chance(0.85) else "uint8"
    return _dequantized(t, shape, scale, data_type, blocks, symmetric=t.chance(0.85))


def block_weights(t, shape, scale, depth_axis):
    """4-bit or 8-bit weights, with a scale for each block along the depth."""
    depth, blocks = shape[depth_axis], list(shape)
    blocks[depth_axis] = depth // t.pick(depth, *(n for n in (8, 16, 32, 64) if depth % n == 0))
    return _dequantized(t, shape, scale, t.pick(*LEVELS), blocks, symmetric=t.chance(0.5))


def _scale_far_from_ties(t, values, rough):
    """Of some scales near `rough`, the one with which rounding is least in doubt."""
    scales = (rough * t.numbers.uniform(0.8, 1.25, 12)).astype(np.float32)
    steps = values.astype(np.float32) / scales[:, None]
    return scales[np.abs(steps - np.rint(steps)).max(1, initial=0).argmin()]


def grid(t, x):
    """A scale and a zero point for `x`. Some leave its extremes to saturate."""
    data_type = t.pick("uint8", "uint8", "int8")
    values, least = x.finite, LEVELS[data_type][0]
    low, high = values.min(initial=0), values.max(initial=0.05)
    scale = _scale_far_from_ties(t, values, (high - low) / 255 * t.pick(0.6, 1, 1, 2))
    fitted = min(round(-low / scale), 255)
    zero_point = least + t.pick(fitted, fitted, fitted | 1, 128, 0, t.rng.randrange(256))
    ones = [1] * x.rank
    return t.constant(np.full(ones, scale)), t.constant(np.full(ones, zero_point), data_type)


def pair(t, x, on=None):
    """`x`, quantized and dequantized."""
    on = on or grid(t, x)
    return t.dequantizeLinear(t.quantizeLinear(x, *on), *on)
