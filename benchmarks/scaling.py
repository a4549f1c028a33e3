"""How times grow with ten times the operators or inputs."""

import timeit
from collections.abc import Callable
from functools import partial

from onnx import helper

import webnn
from benchmarks.networks import onnx_model
from benchmarks.report import Table, duration
from benchmarks.workloads import normal

CONTEXT = webnn.create_context()


def best_seconds(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=7))


def chain(count: int) -> Callable[[], webnn.MLGraph]:
    """Makes the builder calls, and returns what builds them."""
    builder = webnn.MLGraphBuilder(CONTEXT)
    x = y = builder.input("x", [4])
    for _ in range(count // 2):
        y = builder.tanh(builder.max(y, x))
    return partial(builder.build_sync, {"y": y})


def builder_calls(count: int) -> float:
    return best_seconds(lambda: chain(count))


def cached_build(count: int) -> float:
    graph = chain(count)()
    seconds = min(timeit.timeit(chain(count), number=1) for _ in range(7))
    graph.destroy()
    return seconds


def onnx_import(count: int) -> float:
    nodes = [helper.make_node("Add", [f"v{i}", "v0"], [f"v{i + 1}"]) for i in range(count)]
    model = onnx_model(nodes, {"v0": normal(4)}, {}, [f"v{count}"])
    return best_seconds(lambda: webnn.onnx.load(webnn.MLGraphBuilder(CONTEXT), model))


def binding(count: int) -> float:
    builder = webnn.MLGraphBuilder(CONTEXT)
    graph = builder.build_sync(
        {"y": builder.concat([builder.input(str(i), [4]) for i in range(count)], 0)}
    )
    inputs = {name: normal(4) for name in reversed(list(graph.inputs))}
    return best_seconds(lambda: [CONTEXT.compute_sync(graph, inputs) for _ in range(20)]) / 20


def growth() -> Table:
    table = Table(["", "Time", "With ten times as many", "Growth"])
    for name, measure, count in (
        ("Builder calls, 2,000 operators", builder_calls, 2000),
        ("Key and cache hit, 2,000 operators", cached_build, 2000),
        ("ONNX import, 2,000 operators", onnx_import, 2000),
        ("`compute_sync`, 200 inputs in reverse order", binding, 200),
    ):
        small, large = measure(count), measure(10 * count)
        table.add(name, duration(small), duration(large), f"{large / small:.1f}")
    return table
