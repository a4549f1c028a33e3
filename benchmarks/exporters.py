"""Exporters need PyTorch, and so have an environment apart, which two of the peers share."""

import subprocess
import sys
from pathlib import Path

from benchmarks import workloads

FOLDER = workloads.FOLDER / "generation"
PEER_PYTHON = FOLDER / "venv/bin/python"
PEERS = [
    *("torch==2.16.0", "transformers>=5", "accelerate", "requests", "onnx_ir", "onnxscript"),
    *("onnxruntime==1.32.0", "onnxruntime-genai==0.20.0", "gguf"),
]
# Optimum needs an older Transformers than GenAI's builder, and gets it from a folder of its own.
OPTIMUM = ["optimum-onnx==0.1.0", "optimum==2.1.0", "transformers==4.57.6"]
OPTIMUM += ["huggingface_hub==0.36.2", "tokenizers==0.22.2"]
Command = list[str | Path]
PIP: Command = [PEER_PYTHON, "-m", "pip", "install", "--quiet"]
WITH_OPTIMUM: Command = ["env", f"PYTHONPATH={FOLDER / 'older'}", PEER_PYTHON]


def make(target: Path, *commands: Command) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    done = target.with_name(f"{target.name}.done")
    for command in () if done.exists() else commands:
        subprocess.run(command, check=True, cwd=Path(__file__).parent.parent, stdout=sys.stderr)
    done.touch()


def install() -> None:
    make(
        FOLDER / "venv",
        [sys.executable, "-m", "venv", FOLDER / "venv"],
        [*PIP, *PEERS],
        [*PIP, "--no-deps", "--upgrade", "--target", FOLDER / "older", *OPTIMUM],
    )
