"""What graphs cost a process that has done nothing else. Each probe runs in one of its own."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import webnn

Figures = dict[str, float]
NUMBERS = np.random.default_rng(0)


def normal(rows: int, columns: int) -> np.ndarray[Any, Any]:
    values = NUMBERS.standard_normal((rows, columns), np.float32)
    values /= columns**0.5
    return values


def run_once(builder: webnn.MLGraphBuilder, y: webnn.MLOperand) -> webnn.MLGraph:
    graph = builder.build_sync({"y": y})
    graph.context.compute_sync(graph, {"x": normal(*graph.inputs["x"].shape)})
    return graph


def perceptron(context: webnn.MLContext, rows: int, weights: list[webnn.MLTensor]) -> webnn.MLGraph:
    builder = webnn.MLGraphBuilder(context)
    y = builder.input("x", [rows, weights[0].shape[0]])
    for tensor in weights:
        y = builder.tanh(y @ builder.constant(tensor))
    return run_once(builder, y)


def resident_memory(context: webnn.MLContext) -> Figures:
    """What a graph and its 256 MB of weights hold, and what a second adds, over the weights."""
    side, layers = 2048, 16

    def held() -> float:
        return float(psutil.Process().memory_info().rss / (4 * layers * side**2))

    # Loading the engine is no cost of the weights.
    perceptron(context, 256, [context.create_constant_tensor(normal(256, 256))])
    before = held()
    weights = [context.create_constant_tensor(normal(side, side)) for _ in range(layers)]
    graphs = [perceptron(context, 8, weights)]
    with_one = held()
    graphs.append(perceptron(context, 24, weights))
    return {
        "first": with_one - before,
        "second": held() - with_one,
        "from disk": graphs[0].cache_hit == "disk",
    }


def first_result(context: webnn.MLContext, operators: str) -> Figures:
    """From the first builder call to the result of so many operators on 64 x 64 values."""
    perceptron(context, 256, [context.create_constant_tensor(normal(256, 256))])
    matrices = [normal(64, 64) for _ in range(8)]
    start = time.perf_counter()
    builder = webnn.MLGraphBuilder(context)
    weights = [builder.constant(each) for each in matrices]
    y = builder.input("x", [64, 64])
    for i in range(int(operators) // 4):
        y = builder.tanh(y + builder.tanh(y @ weights[i % len(weights)]))
    run_once(builder, y)
    return {"seconds": time.perf_counter() - start}


def threads_left(context: webnn.MLContext) -> Figures:
    """The threads that 300 destroyed graphs leave, beyond those that a first one started."""
    weights, counts = [context.create_constant_tensor(normal(64, 64))], []
    for rows in range(512, 813):
        perceptron(context, rows, weights).destroy()
        counts.append(psutil.Process().num_threads())
    return {"threads": counts[-1] - counts[0]}


def in_new_process(probe: str, *arguments: object, **options: str) -> Figures:
    """The figures of the probe of that name, on a context with these options."""
    command = [sys.executable, "-m", "benchmarks.probes", probe, json.dumps(options)]
    root = Path(__file__).resolve().parent.parent
    return dict(json.loads(subprocess.check_output([*command, *map(str, arguments)], cwd=root)))


def memory_cold_and_cached(engine: str) -> tuple[Figures, Figures]:
    with tempfile.TemporaryDirectory() as cache:
        cold, cached = (
            in_new_process("resident_memory", engine=engine, cache_dir=cache) for _ in range(2)
        )
    if cold["from disk"] or not cached["from disk"]:
        raise RuntimeError("the second process, and only that, should hit the disk cache")
    return cold, cached


if __name__ == "__main__":
    probe, options, *arguments = sys.argv[1:]
    print(json.dumps(globals()[probe](webnn.create_context(**json.loads(options)), *arguments)))
