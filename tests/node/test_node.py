"""Runs each node:test file on each release of Node."""

from pathlib import Path

import pytest

from tests.support.nodes import node_output

FILES = sorted(Path(__file__).parent.glob("*.test.*js"))


@pytest.mark.parametrize("file", FILES, ids=lambda path: path.name)
def test_file(node, file):
    assert "not ok" not in node_output(node, file)
