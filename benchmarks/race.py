"""Times runners side by side."""

import asyncio
import json
import os
import statistics
import subprocess
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnxruntime
import openvino

import webnn
from benchmarks.workloads import FOLDER, Workload

THREADS = len(os.sched_getaffinity(0))
ROUNDS = 7
ENGINES: tuple[Literal["native", "openvino"], ...] = ("native", "openvino")
Array = np.ndarray[Any, Any]


@dataclass
class Runner:
    # The seconds that a call takes, over so many calls in a row.
    seconds: Callable[[int], float]
    result: Array

    def error(self, reference: Runner) -> float:
        """Relative to the largest element."""
        expected = reference.result.astype(np.float64).ravel()
        distance = np.abs(self.result.ravel() - expected).max()
        # An operator's results may all be 0.
        return 0.0 if distance == 0 else float(distance / np.abs(expected).max())


def require_agreement(runners: dict[str, Runner], tolerance: float) -> None:
    """With the first."""
    reference = next(iter(runners.values()))
    for name, runner in runners.items():
        if not (error := runner.error(reference)) <= tolerance:
            raise RuntimeError(f"{name} disagrees by {error:.1e} of the largest")


def blocking(call: Callable[[], Any]) -> Runner:
    def seconds(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            call()
        return (time.perf_counter() - start) / count

    return Runner(seconds, np.array(call()))


def awaiting(call: Callable[[], Awaitable[Any]]) -> Runner:
    async def repeat(count: int) -> tuple[float, Any]:
        start = time.perf_counter()
        for _ in range(count):
            result = await call()
        return (time.perf_counter() - start) / count, result

    return Runner(lambda count: asyncio.run(repeat(count))[0], asyncio.run(repeat(1))[1])


def race(
    runners: dict[str, Runner], tolerance: float, *, turn: float = 0.08, pause: float = 0.06
) -> dict[str, float]:
    """Each runner's median over interleaved rounds. In the pause, spinning threads go to sleep."""
    require_agreement(runners, tolerance)
    counts = {
        name: max(round(turn / min(runner.seconds(1), runner.seconds(1))), 1)
        for name, runner in runners.items()
    }
    times: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(ROUNDS):
        for name, runner in runners.items():
            time.sleep(pause)
            runner.seconds(max(counts[name] // 4, 1))
            times[name].append(runner.seconds(counts[name]))
    return {name: statistics.median(samples) for name, samples in times.items()}


def onnxruntime_session(model: Path | bytes) -> Any:
    options = onnxruntime.SessionOptions()
    # Its threads spin within a call and between calls as usual, but not for long after the last.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "1000")
    options.intra_op_num_threads = THREADS
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def openvino_model(work: Workload, **config: str) -> Any:
    core = openvino.Core()
    model = core.read_model(work.model)
    model.reshape({name: list(array.shape) for name, array in work.inputs.items()})
    config = {
        "EXECUTION_MODE_HINT": "ACCURACY",
        "INFERENCE_PRECISION_HINT": "f32",
        "INFERENCE_NUM_THREADS": str(THREADS),
        **config,
    }
    return core.compile_model(model, "CPU", config)


def onnxruntime_runner(work: Workload) -> Runner:
    session = onnxruntime_session(work.model)
    return blocking(lambda: session.run(None, work.inputs)[0])


def openvino_runner(work: Workload) -> Runner:
    request = openvino_model(work).create_infer_request()
    return blocking(lambda: request.infer(work.inputs, share_inputs=True)[0])


def sync_runner(work: Workload, graph: webnn.MLGraph) -> Runner:
    context, inputs, output = graph.context, work.inputs, next(iter(graph.outputs))
    return blocking(lambda: context.compute_sync(graph, inputs)[output])


def python_runners(work: Workload, graph: webnn.MLGraph) -> dict[str, Runner]:
    context, (output, port) = graph.context, next(iter(graph.outputs.items()))
    shapes = {name: array.shape for name, array in work.inputs.items()}
    sources = {
        name: context.create_tensor(shapes[name], each.data_type, writable=True)
        for name, each in graph.inputs.items()
    }
    shape = graph.compute_shapes(shapes)[output]
    target = context.create_tensor(shape, port.data_type, readable=True)

    async def compute() -> Array:
        return (await context.compute(graph, work.inputs))[output]

    def dispatch() -> Array:
        for name, tensor in sources.items():
            context.write_tensor(tensor, work.inputs[name])
        context.dispatch(graph, sources, {output: target})
        return context.read_tensor_sync(target)

    return {
        "Python sync": sync_runner(work, graph),
        "Python async": awaiting(compute),
        "Python dispatch": blocking(dispatch),
    }


def write_job(work: Workload, graph: webnn.MLGraph) -> dict[str, object]:
    """Writes the files that another process needs, and describes them."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    graph.save(FOLDER / "graph.webnn")
    inputs = {}
    for name, array in work.inputs.items():
        array.tofile(FOLDER / name)
        inputs[name] = {"type": array.dtype.name, "shape": array.shape, "file": str(FOLDER / name)}
    files = {"graph": str(FOLDER / "graph.webnn"), "model": str(work.model)}
    return {**files, "inputs": inputs, "threads": THREADS}


@contextmanager
def node_runners(work: Workload, graph: webnn.MLGraph) -> Iterator[dict[str, Runner]]:
    command = [
        "node",
        str(Path(__file__).with_name("race.mjs")),
        json.dumps(write_job(work, graph)),
    ]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:

        def ask(*request: object) -> Any:
            print(json.dumps(request), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline() if node.stdout else "")

        def runner(name: str) -> Runner:
            return Runner(lambda count: float(ask(name, count)), np.array(ask(name, 0)))

        yield {
            name: runner(name)
            for name in ("onnxruntime-node", "Node sync", "Node async", "Node dispatch")
        }
