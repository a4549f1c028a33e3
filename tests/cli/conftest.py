import json
import sys
from typing import NamedTuple

import numpy as np
import pytest

import webnn
from webnn.cli import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class Command:
    """Runs `webnn` in this process."""

    def __init__(self, monkeypatch, capfd):
        self._monkeypatch, self._capfd = monkeypatch, capfd

    def __call__(self, *arguments):
        self._monkeypatch.setattr(sys, "argv", ["webnn", *map(str, arguments)])
        self._monkeypatch.setattr(sys, "excepthook", sys.excepthook)
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *self._capfd.readouterr())

    def text(self, *arguments):
        outcome = self(*arguments)
        assert outcome.code == 0, outcome.err
        return outcome.out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"), parse_constant=pytest.fail)

    def error(self, *arguments):
        outcome = self(*arguments)
        assert outcome.code != 0
        assert not outcome.out
        assert "Traceback" not in outcome.err
        return outcome.err


@pytest.fixture
def cli(monkeypatch, capfd, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Command(monkeypatch, capfd)


@pytest.fixture
def dense(context, tmp_path):
    """A graph file for y = relu(x @ w), with x of 2 by 3 and w counting from 0."""
    builder = webnn.MLGraphBuilder(context)
    weights = builder.constant(np.arange(12.0).reshape(3, 4))
    product = builder.matmul(builder.input("x", [2, 3]), weights, label="projection")
    builder.build_sync({"y": builder.relu(product)}).save(tmp_path / "dense.webnn")
    return "dense.webnn"
