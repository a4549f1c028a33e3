"""The time of one call, through every interface."""

from collections.abc import Iterator

import webnn
from benchmarks import workloads
from benchmarks.race import (
    ENGINES,
    Runner,
    node_runners,
    onnxruntime_runner,
    openvino_runner,
    python_runners,
    race,
    sync_runner,
)
from benchmarks.report import Table, draw_chart, duration, ratio
from benchmarks.workloads import Workload

PATHS = ("sync", "async", "dispatch")
PEERS = ("ONNX Runtime", "onnxruntime-node", "OpenVINO")


def race_everywhere(work: Workload, graph: webnn.MLGraph, **others: Runner) -> dict[str, float]:
    with node_runners(work, graph) as in_node:
        peers = {"ONNX Runtime": onnxruntime_runner(work), "OpenVINO": openvino_runner(work)}
        return race(peers | python_runners(work, graph) | in_node | others, work.tolerance)


def all_models() -> Iterator[Workload]:
    for name in ("ResNet-18", "ResNet-50", "MobileNetV2"):
        for batch in (1, 8):
            for layout in ("nchw", "nhwc"):
                yield workloads.classifier(name, batch, layout)
    yield workloads.minilm(1)
    yield workloads.minilm(8)
    # One level that rounds the other way grows from layer to layer.
    yield workloads.minilm(1, 128, "_quantized", tolerance=0.15)
    yield workloads.qdq_resnet()
    yield workloads.one_row_matmul(4)
    yield workloads.one_row_matmul(8)


def models() -> Table:
    languages = ("Python", "Node")
    ours = ["Ours", "Its engine", *(f'`"{engine}"`' for engine in ENGINES)]
    table = Table(["", *PEERS, *ours, *(f"{each}: {', '.join(PATHS)}" for each in languages)])
    speedups = {}
    for work in all_models():
        graph = work.build()
        engines: dict[str, Runner] = {
            each: sync_runner(work, work.build(engine=each)) for each in ENGINES
        }
        times = race_everywhere(work, graph, **engines)
        best = min(times[peer] for peer in PEERS)
        table.add(
            work.name,
            *(duration(times[name]) for name in (*PEERS, "Python sync")),
            graph.engine,
            *(duration(times[engine]) for engine in ENGINES),
            *(
                ", ".join(ratio(times[f"{each} {path}"], best) for path in PATHS)
                for each in languages
            ),
        )
        speedups[work.name] = {each: best / times[f"{each} sync"] for each in languages}
    draw_chart(speedups)
    return table


def tiny() -> Table:
    table = Table(["", "ONNX Runtime", *PATHS])
    work = workloads.tiny()
    times = race_everywhere(work, work.build())
    for language, peer in (("Python", "ONNX Runtime"), ("Node", "onnxruntime-node")):
        ours = [times[f"{language} {path}"] for path in PATHS]
        cells = (f"{duration(each)} ({ratio(each, times[peer])})" for each in ours)
        table.add(language, duration(times[peer]), *cells)
    return table


def precision() -> Table:
    levels = ("highest", "high", "medium")
    table = Table(["", "ONNX Runtime", *(f"`{level}`: time, error" for level in levels)])
    for work in (workloads.classifier("ResNet-50"), workloads.minilm()):
        runners = {"peer": onnxruntime_runner(work)}
        runners |= {level: sync_runner(work, work.build(precision=level)) for level in levels}
        times = race(runners, tolerance=0.2)
        cells = []
        for level in levels:
            error = runners[level].error(runners["peer"])
            cells.append(
                f"{duration(times[level])} ({ratio(times[level], times['peer'])}), {error:.0e}"
            )
        table.add(work.name, duration(times["peer"]), *cells)
    return table
