"""JavaScript's computeSync and compute, on each engine, against OpenVINO called directly."""

import base64
import json
from pathlib import Path

import numpy as np
import openvino
import openvino.opset13 as ov
import pytest

from tests.support.graphs import build
from tests.support.nodes import node_output, run_node

PROGRAM = Path(__file__).with_name("programs") / "engines.mjs"
RANDOM = np.random.default_rng(0)
IMAGE = RANDOM.standard_normal((2, 8, 24, 24), np.float32)
KERNEL = RANDOM.standard_normal((16, 8, 3, 3), np.float32) / 8
WEIGHTS = RANDOM.standard_normal((16, 10), np.float32)
BIAS = RANDOM.standard_normal(10, np.float32)


def network(builder, image):
    features = builder.relu(builder.conv2d(image, builder.constant(KERNEL), padding=[1] * 4))
    logits = builder.reduce_mean(features, axes=[2, 3]) @ WEIGHTS + BIAS
    return {"features": features, "classes": builder.softmax(logits, 1)}


@pytest.fixture(scope="module")
def expected():
    image = ov.parameter(IMAGE.shape, np.float32)
    features = ov.relu(ov.convolution(image, KERNEL, [1, 1], [1, 1], [1, 1], [1, 1]))
    logits = ov.add(ov.matmul(ov.reduce_mean(features, [2, 3]), WEIGHTS, False, False), BIAS)
    model = openvino.Model([features, ov.softmax(logits, 1)], [image])
    results = openvino.Core().compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})(
        IMAGE
    )
    return {"features": results[0], "classes": results[1]}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("engines")
    build(network, image=IMAGE).save(folder / "graph")
    (folder / "inputs").write_text(json.dumps({"image": base64.b64encode(IMAGE).decode()}))
    return folder / "graph", folder / "inputs"


@pytest.mark.parametrize("engine", ["auto", "native", "openvino"])
def test_results_are_openvinos(files, expected, engine):
    report = json.loads(node_output(PROGRAM, *files, engine))
    blocking, awaited = report["results"]
    assert blocking == awaited
    for name, values in expected.items():
        np.testing.assert_allclose(blocking[name], values.ravel(), rtol=1e-5, atol=1e-5)
    assert report["engine"] in (["native", "openvino"] if engine == "auto" else [engine])


def test_an_unknown_engine(files):
    assert "TypeError: createContext: engine must be" in run_node(PROGRAM, *files, "x").stderr
