"""Runs Node."""

import subprocess
from pathlib import Path
from shutil import which

ROOT = Path(__file__).resolve().parents[2]


def run_node(*arguments, timeout=600, **options):
    """Runs Node from the repository's root, where `webnn-openvino` names this package."""
    options.setdefault("cwd", ROOT)
    command = [which("node"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)


def node_output(*arguments, **options):
    result = run_node(*arguments, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
