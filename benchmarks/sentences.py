"""Sentences of many lengths through one MiniLM graph, whose dimensions are open."""

import functools
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download

from benchmarks import workloads
from benchmarks.race import THREADS, race, sync_runner
from benchmarks.report import Table, duration, ratio

FOLDER = workloads.FOLDER / "minilm"
MODEL = FOLDER / "onnx/model.onnx"
FILES = ("onnx/model.onnx", "config.json", "tokenizer.json", "tokenizer_config.json")
IN_NODE = ["node", str(Path(__file__).with_name("sentences-process.mjs"))]
COMMANDS = {
    "Python": [sys.executable, "-m", "benchmarks.sentences_process"],
    "Node": [*IN_NODE, "session"],
    "Transformers.js": [*IN_NODE, "pipeline"],
}
LENGTHS = np.random.default_rng(0).integers(4, 128, 500, endpoint=True).tolist()
ROUNDS = 3
NEW_SIZE_ROUNDS = 15
TOLERANCE = 1e-4
Run = dict[str, Any]


@functools.cache
def fetch_and_convert() -> None:
    MODEL.parent.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        (FOLDER / name).unlink(missing_ok=True)
        (FOLDER / name).symlink_to(hf_hub_download("Xenova/all-MiniLM-L6-v2", name))
    subprocess.check_output([sys.executable, "-m", "webnn", "convert", MODEL])


def write_job(lengths: list[int]) -> str:
    """Sentences of random words, each of which is one token, as text and as tokens."""
    fetch_and_convert()
    ids = json.loads((FOLDER / "tokenizer.json").read_text("utf-8"))["model"]["vocab"]
    words = [word for word in ids if word.isascii() and word.isalpha()]
    rng = np.random.default_rng(0)
    chosen = [[words[i] for i in rng.integers(len(words), size=length - 2)] for length in lengths]
    job = {
        "folder": str(FOLDER),
        "threads": THREADS,
        "texts": [" ".join(each) for each in chosen],
        "tokens": [[ids[word] for word in ("[CLS]", *each, "[SEP]")] for each in chosen],
    }
    (FOLDER / "job.json").write_text(json.dumps(job))
    return str(FOLDER / "job.json")


def in_new_process(client: str, contestant: str, job: str) -> Run:
    return dict(json.loads(subprocess.check_output([*COMMANDS[client], contestant, job])))


def against_onnxruntime(*clients: str) -> Table:
    """Medians over interleaved rounds. The calls include the first at each length."""
    table = Table(["", "ONNX Runtime", "Ours", "Ratio"])
    job = write_job(LENGTHS)
    for client in clients:
        rounds = [
            [in_new_process(client, contestant, job) for contestant in ("onnxruntime", "webnn")]
            for _ in range(ROUNDS)
        ]
        expected, actual = (np.array(run["samples"]) for run in rounds[0])
        np.testing.assert_allclose(actual, expected, 0, TOLERANCE * np.abs(expected).max())
        for label, figure, show in (
            ("loading", "loading", duration),
            (f"{len(LENGTHS)} sentences", "calls", duration),
            ("peak memory", "peak bytes", lambda size: f"{size / 1e6:.0f} MB"),
        ):
            peer, ours = (
                statistics.median(float(np.sum(run[figure])) for run in runs)
                for runs in zip(*rounds, strict=True)
            )
            table.add(f"{client}, {label}", show(peer), show(ours), ratio(ours, peer))
    return table


def sessions() -> Table:
    return against_onnxruntime("Python", "Node")


def pipeline() -> Table:
    return against_onnxruntime("Transformers.js")


def new_size(length: int, repeats: int = 9) -> tuple[float, float]:
    """The first call at this length and the later ones, once its neighbours have warmed up."""
    job = write_job([length + 1, length - 1] * 20 + [length] * (1 + repeats))
    runs = [in_new_process("Python", "webnn", job)["calls"] for _ in range(NEW_SIZE_ROUNDS)]
    first = np.array([calls[-repeats - 1] for calls in runs])
    later = np.median([calls[-repeats:] for calls in runs], axis=1)
    # Processes differ in speed by more than the extra, so it is taken within each.
    seen, extra = float(np.median(later)), float(np.median(first - later))
    return seen + extra, seen


def open_and_fixed(length: int) -> tuple[float, float]:
    """Both graphs are on the engine that the open one gets."""
    inputs = {name: array[:, :length].copy() for name, array in workloads.minilm().inputs.items()}
    work = workloads.imported("open", MODEL, inputs)
    fixed = workloads.imported("fixed", MODEL, inputs, batch_size=1, sequence_length=length)
    graph = work.build(threads=THREADS)
    graphs = {"open": graph, "fixed": fixed.build(threads=THREADS, engine=graph.engine)}
    times = race({name: sync_runner(work, each) for name, each in graphs.items()}, TOLERANCE)
    return times["open"], times["fixed"]


def sizes() -> Table:
    fetch_and_convert()
    table = Table(["", "Time", "Against", "Ratio"])

    def add(label: str, time: float, other: float) -> None:
        table.add(label, duration(time), duration(other), ratio(time, other))

    add("A new size against a seen one, 16 tokens", *new_size(16))
    for length in (16, 128):
        add(f"Open dimensions against fixed ones, {length} tokens", *open_and_fixed(length))
    return table
