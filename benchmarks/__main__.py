"""Races webnn-openvino against ONNX Runtime and OpenVINO, and writes docs/performance.md."""

import argparse
import subprocess
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    architectures,
    costs,
    generation,
    latency,
    operators,
    scaling,
    sentences,
    serving,
    startup,
)
from benchmarks.race import THREADS
from benchmarks.report import publish
from webnn import _native

GROUPS: dict[str, Callable[[], object]] = {
    "models": latency.models,
    "architectures": architectures.table,
    "tiny": latency.tiny,
    "precision": latency.precision,
    "throughput": serving.throughput,
    "generation": generation.tables,
    "sentences": sentences.sessions,
    "pipeline": sentences.pipeline,
    "sizes": sentences.sizes,
    "operators": operators.summary,
    "cache": startup.memory_cache,
    "start": startup.first_result,
    "memory": startup.footprint,
    "costs": costs.by_engine,
    "scaling": scaling.growth,
}


def machine() -> str:
    flags = Path("/proc/cpuinfo").read_text()
    units = {"amx_bf16": "AMX", "avx512f": "AVX-512", "avx2": "AVX2"}
    widest = next(
        (name for flag, name in units.items() if flag in flags.split()), "128-bit vectors"
    )
    node = subprocess.check_output(["node", "--print", "process.versions.node"], text=True)
    return (
        f"{_native.devices()[0][1].strip()} with {widest}, {THREADS} threads. "
        f"OpenVINO {version('openvino')}, ONNX Runtime {version('onnxruntime')}, "
        f"Node {node.strip()}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="group", help=", ".join(GROUPS))
    names = parser.parse_args().groups or list(GROUPS)
    if unknown := set(names) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    for name in names:
        print(f"== {name}")
        publish(name, f"{GROUPS[name]()}\n\n<sub>{machine()}</sub>")


if __name__ == "__main__":
    main()
