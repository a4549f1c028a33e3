"""What a new process pays before its first result."""

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import workloads
from benchmarks.race import write_job
from benchmarks.report import Table, duration, ratio

COMMANDS = {
    "Python": [sys.executable, "-m", "benchmarks.new_process"],
    "Node": ["node", str(Path(__file__).with_name("new-process.mjs"))],
}
# The time that the system takes to supply memory varies widely.
ROUNDS = 21
Job = dict[str, object]


def in_new_processes(language: str, job: Job, *contestants: str) -> list[dict[str, float]]:
    """Each contestant's medians over interleaved rounds, after one that fills the caches."""
    rounds = [
        [
            json.loads(subprocess.check_output([*COMMANDS[language], name, json.dumps(job)]))
            for name in contestants
        ]
        for _ in range(ROUNDS + 1)
    ]
    return [
        {figure: statistics.median(run[figure] for run in runs) for figure in runs[0]}
        for runs in zip(*rounds[1:], strict=True)
    ]


def jobs() -> Iterator[tuple[str, str, Job]]:
    for work in (workloads.classifier("ResNet-50"), workloads.minilm()):
        job = write_job(work, work.build())
        for language in COMMANDS:
            yield f"{work.name.split(',')[0]}, {language}", language, job


def memory_cache() -> Table:
    table = Table(["", "Cold `build`", "From the memory cache", "Times as fast"])
    for name, language, job in jobs():
        (ours,) = in_new_processes(language, job, "webnn")
        table.add(
            name,
            duration(ours["build"]),
            duration(ours["rebuild"]),
            f"{ours['build'] / ours['rebuild']:.0f}",
        )
    return table


def first_result() -> Table:
    table = Table(["", "ONNX Runtime", "Ours, with a disk cache", "Ratio"])
    for name, language, job in jobs():
        with tempfile.TemporaryDirectory(dir=workloads.FOLDER) as cache:
            runs = in_new_processes(language, job | {"cache": cache}, "onnxruntime", "webnn")
        peer, ours = (run["first result"] for run in runs)
        table.add(name, duration(peer), duration(ours), ratio(ours, peer))
    return table


def footprint() -> Table:
    table = Table(["", "`import`", "Memory after it", "Peak memory on ResNet-50"])
    work = workloads.classifier("ResNet-50")
    contestants = ("webnn", "onnxruntime", "openvino")
    runs = in_new_processes("Python", write_job(work, work.build()), *contestants)
    for name, run in zip(contestants, runs, strict=True):
        table.add(
            f"`{name}`",
            duration(run["import"]),
            *(f"{run[each] / 1e6:.0f} MB" for each in ("import bytes", "peak bytes")),
        )
    return table
