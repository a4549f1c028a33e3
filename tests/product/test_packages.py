"""The wheel and the tarball, installed outside the checkout."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.support.nodes import ROOT, node_output

BIN = Path(sys.executable).parent
IN_PYTHON = """
import sys, webnn
builder = webnn.MLGraphBuilder(webnn.create_context(cache_dir=sys.argv[1]))
x = builder.input("x", [256, 256])
graph = builder.build_sync({"y": x @ x})
print(webnn.__file__, graph.context.compute_sync(graph, {"x": [[1] * 256] * 256})["y"][0, 0])
"""
IN_NODE = """
const { ml, MLGraphBuilder } = require('webnn-openvino');
const context = ml.createContextSync({ cacheDir: process.argv[1] });
const builder = new MLGraphBuilder(context);
const x = builder.input('x', { dataType: 'float32', shape: [256, 256] });
const graph = builder.buildSync({ y: builder.matmul(x, x) });
const { y } = context.computeSync(graph, { x: new Float32Array(65536).fill(1) }).outputs;
const maps = require('fs').readFileSync('/proc/self/maps', 'utf8');
console.log(JSON.stringify([graph.cacheHit, y[0], maps.match(/\\/.*lib(openvino|tbb).*/g)]));
"""


def output_of(*command, folder):
    variables = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "PYTHONPATH": ""}
    return subprocess.check_output(command, cwd=folder, env=variables, text=True)


@pytest.fixture(scope="module")
def installed_wheel(tmp_path_factory):
    folder, pip = tmp_path_factory.mktemp("wheel"), [sys.executable, "-m", "pip", "--quiet"]
    # Its own build folder keeps a second run quick.
    options = ["--no-deps", "--no-build-isolation", "-Cbuild-dir=build/wheel"]
    output_of(*pip, "wheel", *options, "--wheel-dir", folder, ".", folder=ROOT)
    venv.create(folder)
    output_of(*pip, "--python", folder, "install", *folder.glob("*.whl"), folder=folder)
    return folder


@pytest.fixture(scope="module")
def installed_tarball(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball")
    output_of("npm", "pack", "--silent", "--pack-destination", folder, folder=ROOT)
    (folder / "package.json").write_text("{}")
    output_of("npm", "install", "--no-audit", "--no-fund", *folder.glob("*.tgz"), folder=folder)
    return folder


def test_both_compute_and_share_a_disk_cache(installed_wheel, installed_tarball, tmp_path):
    python = installed_wheel / "bin/python"
    source, result = output_of(python, "-c", IN_PYTHON, tmp_path, folder=tmp_path).split()
    assert Path(source).is_relative_to(installed_wheel)
    assert float(result) == 256

    output = node_output("-e", IN_NODE, tmp_path, cwd=installed_tarball, env={})
    hit, result, libraries = json.loads(output)
    assert (hit, result) == ("disk", 256)
    assert all(Path(library).is_relative_to(installed_tarball) for library in libraries)


def test_the_wheel_has_its_command_and_types(installed_wheel):
    info = output_of(installed_wheel / "bin/webnn", "info", "--json", folder=installed_wheel)
    assert json.loads(info)["devices"]
    assert len(list(installed_wheel.glob("lib/*/site-packages/webnn/py.typed"))) == 1


def test_the_tarball_has_its_types_and_licences(installed_tarball):
    package = installed_tarball / "node_modules/webnn-openvino"
    assert (package / json.loads((package / "package.json").read_text())["types"]).exists()
    assert (package / "LICENSE").exists()
    assert any((package / "node/dist/openvino-licenses").iterdir())
