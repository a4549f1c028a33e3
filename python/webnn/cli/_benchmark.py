"""What `bench` measures."""

import itertools
import math
import threading
import time
from array import array
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from .._arrays import Array, convert, numpy_type
from .._context import MLGraph
from .._display import descriptor_text
from ._terminal import Report, print_line, print_table, progress

_PERCENTILES = {"min": 0, "p50": 50, "p90": 90, "p99": 99, "max": 100}
_MOST_PROFILED_RUNS = 100
_MOST_ROWS_SHOWN = 20
_PROGRESS_SECONDS = 0.25
_UNATTRIBUTED = "(runtime)"


def complete_inputs(graph: MLGraph, given: Mapping[str, Array]) -> dict[str, Array]:
    """Every input in its declared type, so that converting is not timed.

    Made-up floats lie from 0 to 1. Integers are 1, which suits indices, masks and divisors. A named
    dimension takes its size from the arrays that are given.
    """
    inputs = {}
    sizes: dict[str, int] = {}
    for name, values in given.items():
        data_type, shape = graph.inputs[name]
        converted = convert(values, data_type)
        if isinstance(converted, str):
            raise TypeError(f'the input "{name}" must be {data_type}; found {converted}')
        inputs[name] = converted
        sizes |= {d: n for d, n in zip(shape, converted.shape, strict=False) if isinstance(d, str)}
    random = np.random.default_rng(0)
    for name, (data_type, shape) in graph.inputs.items():
        if name in given:
            continue
        if missing := [size for size in shape if isinstance(size, str) and size not in sizes]:
            raise ValueError(
                f'no array gives the size of "{missing[0]}": pass one for "{name}" '
                f"({descriptor_text(data_type, shape)}), or fix an ONNX model's with --dim"
            )
        shape = tuple(sizes[size] if isinstance(size, str) else size for size in shape)
        if data_type.startswith("float"):
            inputs[name] = random.random(shape, np.float32).astype(data_type)
        else:
            inputs[name] = np.ones(shape, numpy_type(data_type))
    return inputs


def measure(
    graph: MLGraph, inputs: Mapping[str, Array], seconds: float, runs: int | None, callers: int
) -> Report:
    """Computes `runs` times, or else for `seconds`, from several threads at once."""
    tickets = itertools.count()
    stop = threading.Event()
    latencies = array("d")

    def keep_computing(deadline: float) -> None:
        while not stop.is_set() and next(tickets) < (runs or math.inf):
            before = time.perf_counter()
            graph.context.compute_sync(graph, inputs)
            after = time.perf_counter()
            latencies.append(after - before)
            if after >= deadline:
                return

    with progress("Measuring") as advance, ThreadPoolExecutor(callers) as pool:
        try:
            start = time.perf_counter()
            deadline = math.inf if runs else start + seconds
            futures = [pool.submit(keep_computing, deadline) for _ in range(callers)]
            while wait(futures, _PROGRESS_SECONDS).not_done:
                advance(len(latencies) / runs if runs else (time.perf_counter() - start) / seconds)
            elapsed = time.perf_counter() - start
        finally:
            stop.set()
    for future in futures:
        future.result()

    milliseconds = np.asarray(latencies) * 1000
    percentiles = {name: np.percentile(milliseconds, rank) for name, rank in _PERCENTILES.items()}
    return {
        "runs": len(latencies),
        "concurrency": callers,
        "latency_ms": percentiles | {"mean": milliseconds.mean()},
        "throughput_per_s": len(latencies) / elapsed,
    }


def profile(graph: MLGraph, inputs: Mapping[str, Array], runs: int) -> list[Report]:
    """The mean time of each node, slowest first. A fused kernel counts for one of its nodes."""
    with progress("Profiling"):
        timings = graph.context._native.profile(
            graph._native, inputs, min(runs, _MOST_PROFILED_RUNS)
        )
    by_node: dict[int, list[tuple[str, float]]] = defaultdict(list)
    for index, kernel, seconds in timings:
        by_node[index].append((kernel, seconds))
    nodes, _ = graph._native.nodes()
    rows: list[Report] = []
    for index, kernels in by_node.items():
        operator, label = nodes[index][:2] if index >= 0 else (_UNATTRIBUTED, "")
        names = list(dict.fromkeys(kernel for kernel, _ in kernels))
        milliseconds = 1000 * sum(seconds for _, seconds in kernels)
        rows.append({"operator": operator, "label": label, "kernels": names, "ms": milliseconds})
    return sorted(rows, key=lambda row: -row["ms"])


def show_benchmark(report: Report) -> None:
    latency = report["latency_ms"]
    print_table(
        ["Latency", *(f">{name}" for name in latency)],
        [["ms", *(f"{value:.3f}" for value in latency.values())]],
    )
    print_line(
        f"Throughput: {report['throughput_per_s']:,.1f} runs/s "
        f"({report['runs']:,} runs, {report['concurrency']} at a time)"
    )
    print_line(f"Engine: {report['engine']}")
    if "profile" in report:
        print()
        _show_profile(report["profile"])


def _show_profile(rows: list[Report]) -> None:
    total = sum(row["ms"] for row in rows)

    def timing(milliseconds: float) -> list[str]:
        return [f"{milliseconds:.3f}", f"{milliseconds / total if total else 0:.1%}"]

    by_operator: dict[str, float] = defaultdict(float)
    for row in rows:
        by_operator[row["operator"]] += row["ms"]
    slowest = sorted(by_operator.items(), key=lambda item: -item[1])
    print_table(["Operator", ">ms", ">Share"], ([name, *timing(ms)] for name, ms in slowest))
    print_table(
        ["Label", "Operator", ">ms", ">Share", "Kernels"],
        (
            [row["label"], row["operator"], *timing(row["ms"]), ", ".join(row["kernels"])]
            for row in rows[:_MOST_ROWS_SHOWN]
        ),
    )
    if len(rows) > _MOST_ROWS_SHOWN:
        print_line(f"--json lists the other {len(rows) - _MOST_ROWS_SHOWN:,} nodes too.")
