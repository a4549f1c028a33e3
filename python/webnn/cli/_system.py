"""What `info` reports."""

import os
import platform
import re
from pathlib import Path

import numpy as np

import webnn

from .. import _native
from ._terminal import Report, print_line, print_table

# The extensions of x86 and Arm that decide which kernels run.
_VECTOR_FEATURE = re.compile(r"sse4|avx|amx|fma$|f16c|asimd|sve|sme2?$|bf16|i8mm|fphp")


def describe_system() -> Report:
    flags = re.findall(r"^(?:flags|Features)\s*:(.*)", Path("/proc/cpuinfo").read_text(), re.M)
    features = {flag for line in flags for flag in line.split() if _VECTOR_FEATURE.match(flag)}
    return {
        "versions": {
            "webnn-openvino": webnn.__version__,
            "openvino": _native.openvino_version(),
            "numpy": np.__version__,
            "python": platform.python_version(),
        },
        "devices": [
            {"name": name, "description": description, "capabilities": capabilities}
            for name, description, capabilities in _native.devices()
        ],
        "cpu": {
            "architecture": platform.machine(),
            "usable_cores": len(os.sched_getaffinity(0)),
            "features": sorted(features),
        },
    }


def show_system(report: Report) -> None:
    print_table(["Component", "Version"], report["versions"].items())
    print_table(
        ["Device", "Description", "Capabilities"],
        ([d["name"], d["description"], " ".join(d["capabilities"])] for d in report["devices"]),
    )
    cpu = report["cpu"]
    print_line(f"CPU: {cpu['architecture']}; usable cores: {cpu['usable_cores']}")
    print_line(f"Features: {' '.join(cpu['features'])}")
