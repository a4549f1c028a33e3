"""Layers of matrix products, for values of rank 2 or more."""

import math

import numpy as np

from tests.conformance.wide.images import width
from tests.conformance.wide.parameters import block_weights, channel_weights, parameter


def swap_last_axes(t, x):
    return t.transpose(x, permutation=[*range(x.rank - 2), x.rank - 1, x.rank - 2])


def _weights(t, x, depth, columns, quantized, transposed=False):
    shape = [columns, depth] if transposed else [depth, columns]
    scale = 1 / (math.sqrt(depth) * x.magnitude)
    if quantized or t.chance(0.05):
        return channel_weights(t, shape, scale, int(not transposed))
    if t.chance(0.2):
        return block_weights(t, shape, scale, int(transposed))
    return parameter(t, shape, scale)


def dense(t, x, quantized=False, columns=None):
    depth = x.shape[-1]
    columns = columns or (1 if t.chance(0.03) else width(t, x.data.size // depth))
    transposed = t.chance(0.2)
    weights = _weights(t, x, depth, columns, quantized, transposed)
    y = t.matmul(x, t.transpose(weights) if transposed else weights)
    return t.add(y, parameter(t, [columns], 0.5)) if t.chance(0.5) else y


def gemm(t, x, quantized=False):
    if x.rank != 2:
        x = t.reshape(x, [x.data.size // x.shape[-1], x.shape[-1]])
    a_transposed, b_transposed = t.chance(0.2) and x.shape[0] <= 512, t.chance(0.5)
    rows, depth = x.shape[::-1] if a_transposed else x.shape
    columns = width(t, rows)
    addend = t.pick(None, [columns], [columns], [1, columns], [rows, 1], [rows, columns], [])
    return t.gemm(
        x,
        _weights(t, x, depth, columns, quantized, b_transposed),
        c=None if addend is None else parameter(t, addend, 0.5),
        alpha=t.pick(1, 1, 0.5, -1.25),
        beta=t.pick(1, 1, 0.75),
        aTranspose=a_transposed,
        bTranspose=b_transposed,
    )


def batched_matmul(t, x):
    """The other side may vary, broadcast its batches, and stand on the left."""
    x = swap_last_axes(t, x) if t.chance(0.3) else x
    batches = [t.pick(n, n, 1) for n in x.shape[t.rng.randint(0, x.rank - 2) : -2]]
    on_left = t.chance(0.25)
    depth = x.shape[-2 if on_left else -1]
    sizes = [depth, width(t, x.data.size // depth)][:: -1 if on_left else 1]
    scale, transposed = 1 / (math.sqrt(depth) * x.magnitude), t.chance(0.3)
    shape = [*batches, *sizes[:: -1 if transposed else 1]]
    other = t.input(shape, scale) if t.chance(0.6) else parameter(t, shape, scale)
    other = swap_last_axes(t, other) if transposed else other
    return t.matmul(other, x).read_as(x.layout) if on_left else t.matmul(x, other)


def gram(t, x):
    """A value times its own transpose."""
    sides = [x, swap_last_axes(t, x)][:: 1 if x.shape[-2] <= x.shape[-1] else -1]
    return t.mul(t.matmul(*sides), t.constant(1 / (max(x.shape[-2:]) * x.magnitude**2)))


def _mask(t, batch, length):
    hidden = t.pick(-np.inf, -1e4, np.finfo(np.float32).min)
    if t.chance(0.5):
        return t.constant(np.triu(np.full((length, length), hidden), 1))
    is_padding = np.arange(length) >= t.numbers.integers(1, length + 1, (batch, 1, 1, 1))
    return t.tensor(np.where(is_padding, hidden, 0).astype(np.float32))


def attention(t, x):
    batch = x.shape[0] if x.rank > 2 else 1
    length = math.prod(x.shape[:-1]) // batch
    heads, depth = t.pick(1, 2, 3, 4), t.pick(8, 12, 16, 32)
    if batch * heads * length**2 > 70_000:
        return None
    tokens = x if x.rank == 3 else t.reshape(x, [batch, length, x.shape[-1]])
    if t.chance(0.3):
        projections = t.split(dense(t, tokens, columns=3 * heads * depth), 3, axis=2, results=3)
    else:
        projections = [dense(t, tokens, columns=heads * depth) for _ in range(3)]
    query, key, value = (
        t.transpose(t.reshape(each, [batch, length, heads, depth]), permutation=order)
        for each, order in zip(projections, ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]), strict=True)
    )
    if t.chance(0.3):
        scores = t.matmul(t.mul(query, t.constant(depth**-0.5)), key)
    else:
        scores = t.div(t.matmul(query, key), t.constant(depth**0.5))
    scores = t.add(scores, _mask(t, batch, length)) if t.chance(0.5) else scores
    weights = t.softmax(scores, 3)
    if t.chance(0.15):
        t.earlier.append(weights)
    merged = t.transpose(t.matmul(weights, value), permutation=[0, 2, 1, 3])
    return t.reshape(merged, [batch, length, heads * depth])


def gated_perceptron(t, x):
    columns = width(t, x.data.size // x.shape[-1])
    gate, up = (dense(t, x, columns=columns) for _ in range(2))
    return dense(t, t.mul(t.mul(gate, t.sigmoid(gate)), up), columns=x.shape[-1])
