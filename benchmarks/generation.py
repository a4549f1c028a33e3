"""Text from SmolLM2-135M. Each contestant has a process of its own, and they take turns."""

import itertools
import json
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.exporters import FOLDER, PEER_PYTHON
from benchmarks.generation_files import prepare
from benchmarks.race import THREADS
from benchmarks.report import Table, duration, ratio

IN_PYTHON = ["-m", "benchmarks.generation_process"]
IN_NODE = ["node", str(Path(__file__).with_name("generation-process.mjs"))]
RIVALS = {
    "ONNX Runtime": [sys.executable, *IN_PYTHON, "onnxruntime"],
    "onnxruntime-node": [*IN_NODE, "onnxruntime"],
    "GenAI": [str(PEER_PYTHON), *IN_PYTHON, "onnxruntime_genai"],
}
OURS = {"Python": [sys.executable, *IN_PYTHON, "webnn"], "Node": [*IN_NODE, "webnn"]}
PEERS = {**RIVALS, "llama.cpp": [str(PEER_PYTHON), *IN_PYTHON, "llama_cpp"]}
SHORT, LONG = 32, 1024
TOKENS = 32
ROUNDS = 7
TOLERANCE = 1e-4
# For each contestant and length of prompt, what each round gave.
Runs = dict[tuple[str, int], list[dict[str, Any]]]


def take_turns(commands: dict[str, list[str]]) -> Runs:
    runs: Runs = defaultdict(list)
    with ExitStack() as stack:
        processes = {
            name: stack.enter_context(
                subprocess.Popen(
                    [*command, str(THREADS), str(TOKENS)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for name, command in commands.items()
        }
        # The first round warms up, and waits for all to load.
        for turn, length in itertools.product(range(1 + ROUNDS), (SHORT, LONG)):
            prompt = np.random.default_rng(turn).integers(100, 49000, length).tolist()
            for name, process in processes.items():
                time.sleep(0.1)
                print(json.dumps(prompt), file=process.stdin, flush=True)
                run = json.loads(process.stdout.readline() if process.stdout else "")
                runs[name, length] += [run] if turn else []
    return runs


def figures_of(runs: Runs, name: str) -> dict[str, float]:
    def token(length: int) -> float:
        return float(statistics.median(np.mean(run["seconds"][1:]) for run in runs[name, length]))

    return {
        f"a token after {SHORT}": token(SHORT),
        f"a token after {LONG:,}": token(LONG),
        f"a prompt of {LONG:,}": statistics.median(run["seconds"][0] for run in runs[name, LONG]),
        "peak memory": runs[name, LONG][-1]["peak bytes"],
    }


def logit_error(runs: Runs, name: str) -> float:
    """After all the greedy tokens, relative to the largest."""
    expected, found = (
        np.array([run["logits"] for length in (SHORT, LONG) for run in runs[each, length]])
        for each in ("ONNX Runtime", name)
    )
    return float((np.abs(found - expected).max(1) / np.abs(expected).max(1)).max())


def best(figures: dict[str, dict[str, float]], language: str, label: str) -> float:
    """Memory is compared within a language, since Node holds a result until it collects it."""
    is_fair = {name: (name == "onnxruntime-node") == (language == "Node") for name in RIVALS}
    return min(figures[name][label] for name in RIVALS if is_fair[name] or "memory" not in label)


def show(label: str, figure: float) -> str:
    return f"{figure / 1e6:.0f} MB" if "memory" in label else duration(figure)


def tables() -> str:
    prepare()
    table = Table(["", *PEERS, *(f"Ours, {language}" for language in OURS)])
    optimum = Table(["", "GenAI's file", "Optimum's", "Ratio"])
    error = 0.0
    for file, title in (("fp32", "float32"), ("int4", "4-bit")):
        commands = {name: [*each, str(FOLDER / file)] for name, each in (PEERS | OURS).items()}
        if file == "fp32":
            commands["Optimum"] = [*OURS["Python"], str(FOLDER / "optimum")]
        runs = take_turns(commands)
        figures = {name: figures_of(runs, name) for name in commands}
        for label, ours in figures["Python"].items():
            cells = [show(label, figures[name][label]) for name in (*PEERS, *OURS)]
            ratios = [""] * len(PEERS)
            ratios += [
                f" ({ratio(figures[name][label], best(figures, name, label))})" for name in OURS
            ]
            table.add(f"{title}, {label}", *map(str.__add__, cells, ratios, strict=True))
            if other := figures.get("Optimum", {}).get(label):
                optimum.add(
                    label.capitalize(), show(label, ours), show(label, other), ratio(other, ours)
                )
        if file == "fp32":
            error = max(logit_error(runs, name) for name in (*OURS, "Optimum"))
    if error > TOLERANCE:
        raise RuntimeError(f"the logits disagree by {error:.1e} of the largest")
    return (
        f"{table}\n\nThe float32 logits are within {error:.0e} of ONNX Runtime's largest. "
        f"Optimum's export of the model, on us in Python:\n\n{optimum}"
    )
