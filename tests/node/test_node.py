"""Runs each node:test file."""

from pathlib import Path

import pytest

from tests.support.nodes import node_output

FILES = sorted(Path(__file__).parent.glob("*.test.*js"))


@pytest.mark.parametrize("file", FILES, ids=lambda path: path.name)
def test_file(file):
    assert "not ok" not in node_output(file)
