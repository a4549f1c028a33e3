import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import benchmarks  # noqa: F401  It sets up the libraries that the tests compare with.
import webnn

settings.register_profile(
    "webnn",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("WEBNN_TEST_EXAMPLES", "25")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("webnn")


@pytest.fixture
def context():
    return webnn.create_context()


@pytest.fixture
def builder(context):
    return webnn.MLGraphBuilder(context)


@pytest.fixture(scope="session")
def test_data():
    """The folder that WEBNN_TEST_DATA names."""
    folder = os.environ.get("WEBNN_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("WEBNN_TEST_DATA names no folder")
    return Path(folder).resolve()
