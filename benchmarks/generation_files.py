"""SmolLM2-135M as its exporters write it."""

import subprocess
import sys

from benchmarks.exporters import FOLDER, PEER_PYTHON, PIP, WITH_OPTIMUM, Command, install, make

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def prepare() -> None:
    """Makes whatever is missing of the folders fp32, int4 and optimum, and of two GGUF files."""
    install()
    make(FOLDER / "llama", [*PIP, "--no-binary", "llama-cpp-python", "llama-cpp-python==0.3.38"])
    builder: Command = [PEER_PYTHON, "-m", "onnxruntime_genai.models.builder", "-m", MODEL]
    builder += ["-e", "cpu", "-c", FOLDER / "cache", "--extra_options", "hf_token=false"]
    for name in ("fp32", "int4"):
        make(FOLDER / name, [*builder, "-p", name, "-o", FOLDER / name])
    exporter: Command = [*WITH_OPTIMUM, "-m", "optimum.exporters.onnx", "-m", MODEL]
    make(FOLDER / "optimum", [*exporter, "--task", "text-generation-with-past", FOLDER / "optimum"])
    make(FOLDER / "gguf", [PEER_PYTHON, "-m", "benchmarks.write_gguf", MODEL, FOLDER])
    for name in ("fp32", "int4", "optimum"):
        subprocess.check_output(
            [sys.executable, "-m", "webnn", "convert", FOLDER / name / "model.onnx"]
        )
