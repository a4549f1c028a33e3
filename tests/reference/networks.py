"""Products, operators on images, and recurrences."""

import math
from fractions import Fraction

import numpy as np

from tests.reference import elementwise

NO_PADDING = (0, 0, 0, 0)


def gemm(a, b, c=None, alpha=1, beta=1, aTranspose=False, bTranspose=False):
    product = alpha * ((a.T if aTranspose else a) @ (b.T if bTranspose else b))
    return product if c is None else product + beta * c


def _relayout(x, source, target):
    return np.einsum(f"{source}->{target}", x)


def _tap(at, counts, strides, dilations):
    """Where element `at` of every window lies."""
    return (
        ...,
        *(
            slice(k * d, k * d + (n - 1) * s + 1, s)
            for k, n, s, d in zip(at, counts, strides, dilations, strict=True)
        ),
    )


def window_counts(sizes, window, padding, strides, dilations, rounding=math.floor):
    return [
        rounding(
            (sizes[i] + padding[2 * i] + padding[2 * i + 1] - (window[i] - 1) * dilations[i] - 1)
            / strides[i]
        )
        + 1
        for i in range(2)
    ]


def _biased(y, bias, layout):
    return _relayout(y if bias is None else y + bias[:, None, None], "nchw", layout)


def conv2d(
    x,
    filter,
    padding=NO_PADDING,
    strides=(1, 1),
    dilations=(1, 1),
    groups=1,
    inputLayout="nchw",
    filterLayout="oihw",
    bias=None,
):
    x, filter = _relayout(x, inputLayout, "nchw"), _relayout(filter, filterLayout, "oihw")
    counts = window_counts(x.shape[2:], filter.shape[2:], padding, strides, dilations)
    x = np.pad(x, [(0, 0), (0, 0), padding[:2], padding[2:]])
    x = x.reshape(len(x), groups, x.shape[1] // groups, *x.shape[2:])
    filter = filter.reshape(groups, -1, *filter.shape[1:])
    y = sum(
        np.einsum(
            "ngihw,goi->ngohw",
            x[_tap(at, counts, strides, dilations)],
            filter[(..., *at)],
            optimize=True,
        )
        for at in np.ndindex(filter.shape[3:])
    )
    return _biased(y.reshape(len(x), math.prod(y.shape[1:3]), *counts), bias, inputLayout)


def conv_transpose2d(
    x,
    filter,
    padding=NO_PADDING,
    strides=(1, 1),
    dilations=(1, 1),
    outputPadding=(0, 0),
    outputSizes=None,
    groups=1,
    inputLayout="nchw",
    filterLayout="iohw",
    bias=None,
):
    x, filter = _relayout(x, inputLayout, "nchw"), _relayout(filter, filterLayout, "iohw")
    full = [
        (x.shape[2 + i] - 1) * strides[i] + (filter.shape[2 + i] - 1) * dilations[i] + 1
        for i in range(2)
    ]
    height, width = outputSizes or [
        full[i] - sum(padding[2 * i : 2 * i + 2]) + outputPadding[i] for i in range(2)
    ]
    x = x.reshape(len(x), groups, x.shape[1] // groups, *x.shape[2:])
    filter = filter.reshape(groups, -1, *filter.shape[1:])
    y = np.zeros((len(x), groups, filter.shape[2], full[0] + strides[0], full[1] + strides[1]))
    for at in np.ndindex(filter.shape[3:]):
        y[_tap(at, x.shape[3:], strides, dilations)] += np.einsum(
            "ngihw,gio->ngohw", x, filter[(..., *at)]
        )
    y = y[..., padding[0] : padding[0] + height, padding[2] : padding[2] + width]
    return _biased(y.reshape(len(x), math.prod(y.shape[1:3]), height, width), bias, inputLayout)


def _pool(function):
    def pool(
        x,
        windowDimensions=None,
        padding=NO_PADDING,
        strides=(1, 1),
        dilations=(1, 1),
        layout="nchw",
        outputShapeRounding="floor",
        outputSizes=None,
    ):
        x = _relayout(x, layout, "nchw")
        window = windowDimensions or x.shape[2:]
        counts = outputSizes or window_counts(
            x.shape[2:], window, padding, strides, dilations, getattr(math, outputShapeRounding)
        )
        y = np.zeros((*x.shape[:2], *counts), x.dtype)
        for at in np.ndindex(*counts):
            taps = (
                at[i] * strides[i] - padding[2 * i] + np.arange(window[i]) * dilations[i]
                for i in range(2)
            )
            rows, columns = (
                each[(each >= 0) & (each < size)]
                for each, size in zip(taps, x.shape[2:], strict=True)
            )
            if len(rows) and len(columns):
                y[(..., *at)] = function(x[:, :, rows[:, None], columns], axis=(2, 3))
        return _relayout(y, "nchw", layout)

    return pool


def resample2d(x, mode="nearest-neighbor", scales=(1, 1), sizes=None, axes=(2, 3)):
    y = x.astype(np.float64)
    for i, axis in enumerate(axes):
        size = x.shape[axis]
        count = sizes[i] if sizes else math.floor(size * float(np.float32(scales[i])))
        lines = []
        for index in range(count):
            at = min(max(Fraction((2 * index + 1) * size - count, 2 * count), 0), size - 1)
            if mode == "linear":
                near, far = y.take(math.floor(at), axis), y.take(math.ceil(at), axis)
                lines.append(near + (far - near) * float(at % 1))
            else:
                lines.append(y.take(math.ceil(at - Fraction(1, 2)), axis))
        y = np.stack(lines, axis)
    return y if x.dtype.kind == "f" else np.rint(y).astype(x.dtype)


def _gates(values, layout):
    return dict(zip(layout, np.split(values, len(layout), -1), strict=True))


def gru_cell(
    x,
    weight,
    recurrent,
    hidden,
    size,
    bias=0,
    recurrentBias=0,
    resetAfter=True,
    layout="zrn",
    activations=("sigmoid", "tanh"),
):
    gate, squash = (elementwise.OPERATORS[name] for name in activations)
    given = _gates(x @ weight.T + bias, layout)
    carried = _gates(hidden @ recurrent.T + recurrentBias, layout)
    update, reset = (gate(given[name] + carried[name]) for name in "zr")
    damped = (
        reset * carried["n"]
        if resetAfter
        else _gates((reset * hidden) @ recurrent.T + recurrentBias, layout)["n"]
    )
    return update * hidden + (1 - update) * squash(given["n"] + damped)


def lstm_cell(
    x,
    weight,
    recurrent,
    hidden,
    cell,
    size,
    bias=0,
    recurrentBias=0,
    peepholeWeight=None,
    layout="iofg",
    activations=("sigmoid", "tanh", "tanh"),
):
    gate, squash, squash_cell = (elementwise.OPERATORS[name] for name in activations)
    sums = _gates(x @ weight.T + bias + hidden @ recurrent.T + recurrentBias, layout)
    peepholes = _gates(np.zeros(3 * size) if peepholeWeight is None else peepholeWeight, "iof")
    admit, emit, keep = (gate(sums[name] + peepholes[name] * cell) for name in "iof")
    cell = keep * cell + admit * squash(sums["g"])
    return [emit * squash_cell(cell), cell]


def _sequence(cell, state_names):
    def run(
        x, weight, recurrent, steps, size, returnSequence=False, direction="forward", **options
    ):
        zeros = np.zeros((len(weight), x.shape[1], size))
        initial = [options.pop(name, zeros) for name in state_names]
        finals, trace = [], np.zeros((steps, *zeros.shape))
        for way in range(len(weight)):
            own = {
                key: value[way] if isinstance(value, np.ndarray) else value
                for key, value in options.items()
            }
            states = [state[way] for state in initial]
            for step in range(steps)[:: -1 if way or direction == "backward" else 1]:
                states = cell(x[step], weight[way], recurrent[way], *states, size, **own)
                states = states if isinstance(states, list) else [states]
                trace[step, way] = states[0]
            finals.append(states)
        return [*np.stack(finals, 1), *([trace] if returnSequence else [])]

    return run


OPERATORS = {
    "matmul": np.matmul,
    "gemm": gemm,
    "conv2d": conv2d,
    "convTranspose2d": conv_transpose2d,
    "averagePool2d": _pool(np.mean),
    "l2Pool2d": _pool(lambda x, axis: np.sqrt(np.sum(x * x, axis))),
    "maxPool2d": _pool(np.max),
    "resample2d": resample2d,
    "gruCell": gru_cell,
    "lstmCell": lstm_cell,
    "gru": _sequence(gru_cell, ["initialHiddenState"]),
    "lstm": _sequence(lstm_cell, ["initialHiddenState", "initialCellState"]),
}
