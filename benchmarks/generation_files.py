"""SmolLM2-135M as its exporters write it. They need PyTorch, and so have an environment apart."""

import subprocess
import sys
from pathlib import Path

from benchmarks import workloads

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FOLDER = workloads.FOLDER / "generation"
PEER_PYTHON = FOLDER / "venv/bin/python"
PEERS = [
    *("torch==2.16.0", "transformers>=5", "accelerate", "requests", "onnx_ir", "onnxscript"),
    *("onnxruntime==1.32.0", "onnxruntime-genai==0.20.0", "gguf", "llama-cpp-python==0.3.38"),
]
# Optimum needs an older Transformers than GenAI's builder, and gets it from a folder of its own.
OPTIMUM = ["optimum-onnx==0.1.0", "optimum==2.1.0", "transformers==4.57.6"]
OPTIMUM += ["huggingface_hub==0.36.2", "tokenizers==0.22.2"]


def make(target: Path, *commands: list[str | Path]) -> None:
    done = target.with_name(f"{target.name}.done")
    for command in () if done.exists() else commands:
        subprocess.run(command, check=True, cwd=Path(__file__).parent.parent, stdout=sys.stderr)
    done.touch()


def prepare() -> None:
    """Makes whatever is missing of the folders fp32, int4 and optimum, and of two GGUF files."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    install: list[str | Path] = [PEER_PYTHON, "-m", "pip", "install", "--quiet"]
    make(
        FOLDER / "venv",
        [sys.executable, "-m", "venv", FOLDER / "venv"],
        [*install, "--no-binary", "llama-cpp-python", *PEERS],
        [*install, "--no-deps", "--upgrade", "--target", FOLDER / "older", *OPTIMUM],
    )
    builder: list[str | Path] = [PEER_PYTHON, "-m", "onnxruntime_genai.models.builder"]
    builder += [
        "-m",
        MODEL,
        "-e",
        "cpu",
        "-c",
        FOLDER / "cache",
        "--extra_options",
        "hf_token=false",
    ]
    for name in ("fp32", "int4"):
        make(FOLDER / name, [*builder, "-p", name, "-o", FOLDER / name])
    exporter: list[str | Path] = ["env", f"PYTHONPATH={FOLDER / 'older'}", PEER_PYTHON, "-m"]
    exporter += ["optimum.exporters.onnx", "-m", MODEL, "--task", "text-generation-with-past"]
    make(FOLDER / "optimum", [*exporter, FOLDER / "optimum"])
    make(FOLDER / "gguf", [PEER_PYTHON, "-m", "benchmarks.write_gguf", MODEL, FOLDER])
    for name in ("fp32", "int4", "optimum"):
        subprocess.check_output(
            [sys.executable, "-m", "webnn", "convert", FOLDER / name / "model.onnx"]
        )
