"""Our kernels as they are compiled for CPUs with narrower vectors."""

import os
import subprocess
import sys

import pytest

from tests.support.nodes import ROOT


@pytest.mark.parametrize("level", ["avx2", "baseline"])
def test_operators_and_fused_kernels(level):
    files = ["tests/conformance/test_operators.py", "tests/conformance/test_passes.py"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *files],
        cwd=ROOT,
        env=os.environ | {"WEBNN_MAX_VECTORS": level, "WEBNN_TEST_EXAMPLES": "8"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
