"""The same tests on OpenVINO's engine, and with narrower vectors."""

import os
import subprocess
import sys

import pytest

from tests.support.nodes import ROOT

CASES = [
    f"conformance/test_{name}.py"
    for name in (
        "operators",
        "passes",
        "products",
        "chains",
        "integer_sums",
        "decoder_kernels",
        "high_precision",
    )
]
FAULTS = [
    f"conformance/test_{name}.py"
    for name in ("models", "rewrites", "nan", "float16", "long_sums", "wide_graphs")
]
RUNTIME = [f"python/test_{name}.py" for name in ("concurrency", "lifetime", "tensors")]


@pytest.mark.parametrize(
    ("variable", "value", "files"),
    [
        ("WEBNN_MAX_VECTORS", "avx2", CASES),
        ("WEBNN_MAX_VECTORS", "baseline", CASES),
        ("WEBNN_ENGINE", "openvino", [*CASES, *FAULTS, *RUNTIME]),
    ],
    ids=["avx2", "baseline", "openvino"],
)
def test_variant(variable, value, files):
    paths = [f"tests/{file}" for file in files]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *paths],
        cwd=ROOT,
        env=os.environ | {variable: value, "WEBNN_TEST_EXAMPLES": "8"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
