"""webnn-openvino/onnxruntime, and the record of a graph file's source that it reads."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
import safetensors.numpy
from onnx import external_data_helper, numpy_helper

import webnn
from tests.clients.converting import convert
from tests.support.nodes import node_output, run_node

TYPES = ["float", "float16", "int8", "uint8", "int32", "uint32", "int64", "uint64", "bool"]
MODELS = {
    "ports": """(float[rows, 2] z, double[rows] unneeded, bool[rows, 2] keep, float[2] w)
        => (float[rows, 2] kept, bool[rows, 2] dropped, int64[2] dims)
        <float[2] w = {10, 20}> {
            kept = Where(keep, z, w)
            dropped = Not(keep)
            dims = Shape(z)
        }""",
    "types": "({}) => ({}) {{ {} }}".format(
        ", ".join(f"{each}[n] x_{each}" for each in TYPES),
        ", ".join(f"{each}[n] y_{each}" for each in TYPES),
        " ".join(f"y_{each} = Identity(x_{each})" for each in TYPES),
    ),
    "nibbles": """(int4[3] x, uint4[3] u) => (float[3] y, float[3] v) <float two = {2}> {
        y = DequantizeLinear(x, two)
        v = DequantizeLinear(u, two)
    }""",
    "sized": "(float[n] x) => (int64 y) { y = Size(x) }",
    "branch": """(bool[1] flag, float[n] x) => (float[n] y) {
        y = If(flag) <
            then_branch = yes () => (float[n] a) { a = Neg(x) },
            else_branch = no () => (float[n] b) { b = Abs(x) }
        >
    }""",
}
OPTIONS = {"sized": ["--dim", "n=3"], "branch": ["--constant", "flag=true"]}


def parse(graph):
    return onnx.parser.parse_model(f'<ir_version: 10, opset_import: ["" : 21]> model {graph}')


def save_with_external_data(folder):
    """Weights of more than one block in the model, and a branch's in a file of their own."""
    model = parse("""(int64[n] i) => (float[n] y) <bool always = {1}> {
        row = Gather(table, i)
        y = If(always) <
            then_branch = yes () => (float[n] a) { a = Add(row, bias) },
            else_branch = no () => (float[n] b) { b = Identity(row) }
        >
    }""")
    table = numpy_helper.from_array(np.arange(300_000, dtype=np.float32), "table")
    bias = numpy_helper.from_array(np.float32([0.5]), "bias")
    (folder / "weights").mkdir(parents=True)
    (folder / "weights/bias").write_bytes(bias.raw_data)
    external_data_helper.set_external_data(bias, "weights/bias")
    bias.ClearField("raw_data")
    model.graph.initializer.append(table)
    model.graph.node[1].attribute[0].g.initializer.append(bias)
    (folder / "model.onnx").write_bytes(model.SerializeToString())


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for name, graph in MODELS.items():
        onnx.save(parse(graph), folder / f"{name}.onnx")
        convert(folder / f"{name}.onnx", *OPTIONS.get(name, []))
    save_with_external_data(folder / "external")
    convert(folder / "external/model.onnx")
    convert(folder / "ports.webnn", "-o", folder / "sourceless.webnn")
    return folder


@pytest.mark.parametrize("subject", ["tensor", "session", "source"])
def test_in_node(subject, models):
    assert "not ok" not in node_output(f"tests/clients/{subject}.test.mjs", models)


def test_the_record_is_reproducible_and_other_readers_ignore_it(models, builder, tmp_path):
    copy = shutil.copytree(models / "external", tmp_path / "copy", copy_function=shutil.copy)
    convert(copy / "model.onnx", "-o", tmp_path / "again.webnn")
    assert (tmp_path / "again.webnn").read_bytes() == (copy / "model.webnn").read_bytes()
    assert max(map(np.size, safetensors.numpy.load_file(copy / "model.webnn").values())) == 300_000
    graph = builder.build_sync(webnn.load(builder, copy / "model.webnn"))
    assert graph.context.compute_sync(graph, {"i": np.int64([7])})["y"].tolist() == [7.5]


def test_the_advised_command_works_in_a_shell(models, tmp_path):
    name = '-it\'s $(touch a) `touch b`; "c" *\n.onnx'
    shutil.copy(models / "ports.onnx", tmp_path / name)
    entry = Path(__file__).parents[2] / "node/lib/onnxruntime.js"
    code = """
        require(process.argv[1]).InferenceSession.create(process.argv[2])
            .then(({ inputNames }) => console.log(...inputNames), (e) => console.log(e.message));
    """

    def create():
        return run_node("-e", code, "--", entry, name, cwd=tmp_path).stdout

    command = create().partition(":\n")[2]
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(command, shell=True, cwd=tmp_path, env=variables, check=True)
    assert create() == "z unneeded keep\n"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_consumer_compiles_under_strict():
    options = ["--noEmit", "--strict", "--module", "node16", "--target", "es2022"]
    options += ["--skipLibCheck", "--types", "node", "tests/clients/consumer.cts"]
    assert node_output("node_modules/typescript/bin/tsc", *options) == ""
