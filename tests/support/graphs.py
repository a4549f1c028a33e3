"""Graphs that many tests use."""

import itertools
import re
from pathlib import Path

import numpy as np

import webnn

SIDE = 256
# Its square is itself.
STEADY = np.full((SIDE, SIDE), 1 / SIDE, np.float32)
_serials = itertools.count(1000)


def build(formula, context=None, **inputs):
    """The graph of `formula(builder, **operands)`, for inputs like these arrays."""
    builder = webnn.MLGraphBuilder(context or webnn.create_context())
    operands = {name: builder.input(name, x.shape, x.dtype) for name, x in inputs.items()}
    outputs = formula(builder, **operands)
    return builder.build_sync(outputs if isinstance(outputs, dict) else {"y": outputs})


def run(graph, **inputs):
    return graph.context.compute_sync(graph, inputs)


def doubling(shape=(2,), data_type="float32", context=None):
    return build(lambda _, x: x + x, context, x=np.empty(shape, data_type))


def squarings(x, steps):
    for _ in range(steps):
        x = x @ x
    return x


def slow(steps=16, context=None):
    return build(lambda _, x: squarings(x, steps), context, x=STEADY)


def unseen_number():
    """A constant that keeps a graph out of the memory cache."""
    return float(next(_serials))


def tensor_for(graph, name):
    port = (graph.inputs | graph.outputs)[name]
    return graph.context.create_tensor(port.shape, port.data_type, readable=True, writable=True)


def megabytes(measure="VmRSS"):
    return int(re.search(rf"{measure}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
