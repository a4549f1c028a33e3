"""Loads OpenVINO's library without importing `openvino`, which would send telemetry."""

import atexit
import ctypes
import importlib
import importlib.util
from pathlib import Path


def _load_openvino() -> None:
    package = importlib.util.find_spec("openvino")
    if package is None or package.origin is None:
        raise ImportError("webnn needs the openvino package: install webnn-openvino with pip")
    for library in (Path(package.origin).parent / "libs").glob("libopenvino.so*"):
        ctypes.CDLL(str(library))


_load_openvino()
# Workers hand results to Python, so they must end while it still runs.
atexit.register(importlib.import_module("._native", __package__).prepare_exit)
