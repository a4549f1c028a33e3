import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import openvino
import pytest
from huggingface_hub import hf_hub_download
from matplotlib.cbook import get_sample_data
from safetensors.numpy import load_file

from benchmarks.networks import OnnxNetwork
from examples.classify_photo.classify import build_resnet18, read_photo
from tests.conformance.distance import assert_within, relative_distance
from tests.support.graphs import run
from tests.support.nodes import ROOT, node_output

EXAMPLES = ROOT / "examples"
# Grace Hopper, in a bow tie and a uniform.
PHOTO = get_sample_data("grace_hopper.jpg", asfileobj=False)


def python_output(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True)


def assert_names_what_she_wears(output):
    assert "% bow tie" in output.splitlines()[0]
    assert "% military uniform" in output


@pytest.fixture(scope="module")
def weights():
    return hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")


def test_the_demos_draw_the_same_ring():
    *in_python, verdict = python_output(EXAMPLES / "demo.py").splitlines()
    *in_node, node_verdict = node_output(EXAMPLES / "demo.mjs").splitlines()
    assert in_python == in_node
    assert ["#" in in_python[row] for row in (0, 8)] == [False, True]
    assert (verdict[-4:], node_verdict[-4:]) == ("True", "true")


def test_python_names_the_photo():
    output = python_output(EXAMPLES / "classify_photo/classify.py", PHOTO)
    assert_names_what_she_wears(output)


def test_node_names_the_photo(weights, tmp_path):
    # Node's fetch takes no settings of the Hugging Face client's, so it gets that client's files.
    config = hf_hub_download("microsoft/resnet-50", "config.json")
    files = {Path(file).name: file for file in (weights, config)}
    (tmp_path / "fetch.cjs").write_text(f"""
        const files = {json.dumps(files)};
        const {{ readFileSync }} = require('fs');
        fetch = async (url) => new Response(readFileSync(files[url.split('/').pop()]));
    """)
    example = EXAMPLES / "classify_photo/classify.mjs"
    output = node_output("--require", tmp_path / "fetch.cjs", example, PHOTO)
    assert_names_what_she_wears(output)


def test_the_logits_are_openvinos(context, weights, tmp_path):
    image = read_photo(PHOTO)
    logits = run(build_resnet18(context, load_file(weights)), image=image)["logits"]
    core = openvino.Core()
    model = core.read_model(OnnxNetwork("ResNet-18").model(image.shape, "nchw").SerializeToString())
    expected = core.compile_model(model, "CPU", {"EXECUTION_MODE_HINT": "ACCURACY"})(image)[0]
    assert_within(relative_distance, 1e-4, logits, expected)

    image.tofile(tmp_path / "image")
    script = """
        import { readFileSync } from 'node:fs';
        import { ml } from 'webnn-openvino';
        import { buildResNet18 } from './examples/classify_photo/resnet18.mjs';
        const [weights, image] = process.argv.slice(1).map((path) => readFileSync(path));
        const context = await ml.createContext();
        const graph = await buildResNet18(context, weights.buffer);
        console.log(JSON.stringify([...context.computeSync(graph, { image }).outputs.logits]));
    """
    output = node_output("--input-type=module", "-e", script, weights, tmp_path / "image")
    np.testing.assert_array_equal(json.loads(output), logits[0])
