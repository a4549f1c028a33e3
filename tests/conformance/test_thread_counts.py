"""On the native engine, the bits of a result do not depend on the number of threads."""

import pytest

import webnn
from tests.conformance import patterns
from tests.conformance.runners import build
from tests.conformance.wide.graphs import random_graph
from tests.conformance.writer import written

# Each is large enough to be shared out, and most invite a split along a sum.
FORMULAS = {
    "deep matmul": lambda b: b.matmul(b.input(3, 20_000), b.weights(20_000, 17)),
    "one row": lambda b: b.matmul(b.input(1, 1000), b.weights(1000, 1001)),
    "varying matmul": lambda b: b.matmul(b.input(3, 101, 257), b.input(3, 257, 99)),
    "4-bit matmul": lambda b: patterns.packed_matmul(b, "int4", 8, None, rows=67, columns=515),
    "integer matmul": patterns.integer_matmul,
    "winograd": lambda b: patterns.wide_convolution(b, (1, 64, 29, 31), tail="norm gelu"),
    "deep convolution": lambda b: patterns.wide_convolution(b, (1, 512, 5, 5), strides=[2, 2]),
    "depthwise": lambda b: patterns.wide_convolution(b, (1, 72, 57, 57), groups=72),
    "transposed": lambda b: b.convTranspose2d(
        b.input(1, 32, 29, 29), b.weights(32, 24, 3, 3), strides=[2, 2]
    ),
    "attention": lambda b: patterns.attention(b, rows=131, length=301),
    "attention of one row": lambda b: patterns.attention(b, rows=1, length=4001),
    "elementwise": lambda b: b.gelu(b.mul(b.exp(b.input(333, 1001)), b.input(1001))),
    "sum of all": lambda b: b.reduceSum(b.input(1_000_003)),
    "sum of columns": lambda b: b.reduceSum(b.input(100_003, 5), axes=[0]),
    "global pool": lambda b: b.averagePool2d(b.input(1, 301, 301, 3), layout="nhwc"),
    "softmax": lambda b: b.softmax(b.input(1, 500_003), 1),
    "softmax of columns": lambda b: b.softmax(b.input(5003, 37), 0),
    "layer norm": lambda b: b.layerNormalization(b.input(1, 500_003)),
    "instance norm": lambda b: b.instanceNormalization(b.input(1, 201, 201, 7), layout="nhwc"),
    "running sum": lambda b: b.cumulativeSum(b.input(500_003), 0),
}


@pytest.fixture(scope="module")
def contexts():
    return {n: webnn.create_context(engine="native", threads=n) for n in (1, 2, 3, 5)}


def assert_same_bits(contexts, case):
    bits = {}
    for threads, context in contexts.items():
        graph, inputs = build(context, case)
        assert graph.engine == "native"
        bits[threads] = [each.tobytes() for each in context.compute_sync(graph, inputs).values()]
    differing = [threads for threads in bits if bits[threads] != bits[1]]
    assert differing == [], case.name


@pytest.mark.parametrize("name", FORMULAS)
def test_large_operators(contexts, name):
    assert_same_bits(contexts, written(FORMULAS[name]))


def test_random_graphs(contexts):
    for seed in range(40):
        assert_same_bits(contexts, random_graph(seed)[0])
