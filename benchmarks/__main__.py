"""Races webnn-openvino against ONNX Runtime and OpenVINO, and writes docs/performance.md."""

import argparse
import os
import re
import subprocess
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from benchmarks import costs, generation, latency, operators, scaling, sentences, serving, startup
from benchmarks.race import THREADS
from benchmarks.report import publish
from webnn import _native

GROUPS: dict[str, Callable[[], object]] = {
    "models": latency.models,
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
    units = ("avx2", "avx512f", "avx512_vnni", "avx512_bf16", "amx_bf16")
    has = [unit for unit in units if re.search(rf"\b{unit}\b", flags)]
    lacks = "" if "amx_bf16" in has else ", and no AMX"
    node = subprocess.check_output(["node", "--print", "process.versions.node"], text=True)
    return (
        f"{_native.devices()[0][1].strip()}, {THREADS} of {os.cpu_count()} cores, "
        f"with {', '.join(has)}{lacks}. OpenVINO {version('openvino')}, "
        f"ONNX Runtime {version('onnxruntime')}, Node {node.strip()}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="group", help=", ".join(GROUPS))
    names = parser.parse_args().groups or list(GROUPS)
    if unknown := set(names) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    publish("machine", machine())
    for name in names:
        print(f"== {name}")
        publish(name, str(GROUPS[name]()))


if __name__ == "__main__":
    main()
