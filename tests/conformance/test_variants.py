"""The same tests with narrower vectors, and with tiny graphs on OpenVINO's executor."""

import os
import subprocess
import sys

import pytest

from tests.support.nodes import ROOT


@pytest.mark.parametrize(
    ("variable", "value", "topic"),
    [
        ("WEBNN_MAX_VECTORS", "avx2", "passes"),
        ("WEBNN_MAX_VECTORS", "baseline", "passes"),
        ("WEBNN_DISABLED_PASSES", "run-directly", "chains"),
    ],
)
def test_variant(variable, value, topic):
    files = [f"tests/conformance/test_{name}.py" for name in ("operators", topic)]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *files],
        cwd=ROOT,
        env=os.environ | {variable: value, "WEBNN_TEST_EXAMPLES": "8"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
