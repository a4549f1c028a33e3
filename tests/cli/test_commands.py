"""The commands, on each kind of model file."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

import webnn
from tests.onednn.documents import document, op, tensor


def write_onnx(path, **options):
    model = onnx.parser.parse_model("""
        <ir_version: 9, opset_import: ["": 18]>
        scaled (float[batch, 3] x) => (float[batch, 3] y) { y = Mul(x, w) }
    """)
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.float32([1, 2, 3]), "w"))
    onnx.save(model, path, format="protobuf", **options)


def test_onnx_by_content(cli):
    write_onnx("model.json")
    np.save("x.npy", np.ones((2, 3)))
    assert cli.json("inspect", "model.json", "--dim", "batch=5")["format"] == "onnx"
    assert cli.json("convert", "model.json", "--dim", "batch=2")["file"] == "model.webnn"
    assert cli.json("run", "model.webnn", "x.npy")["outputs"]["y"]["values"] == [[1, 2, 3]] * 2


def test_onnx_dimensions_stay_open_or_are_renamed(cli):
    write_onnx("model.onnx")
    assert cli.json("convert", "model.onnx")["inputs"]["x"]["shape"] == ["batch", 3]
    assert cli.json("inspect", "model.webnn")["outputs"]["y"]["shape"] == ["batch", 3]
    assert cli.json("inspect", "model.onnx", "--dim", "x[0]=n")["inputs"]["x"]["shape"] == ["n", 3]


def test_refusals_of_onnx_name_the_options_that_help(cli):
    model = onnx.parser.parse_model("""
        <ir_version: 9, opset_import: ["": 18]>
        g (float[n, 3] x, bool[1] flag) => (y) {
            y = If<
                then_branch = yes () => (a) { a = Squeeze(x) },
                else_branch = no () => (b) { b = Neg(x) }
            >(flag)
        }
    """)
    onnx.save(model, "model.onnx")
    assert "as in --constant flag=VALUE" in cli.error("convert", "model.onnx")
    assert "as in --dim n=1" in cli.error("convert", "model.onnx", "--constant", "flag=[true]")
    assert list(cli.json("convert", "model.onnx", "--constant", "flag=false")["inputs"]) == ["x"]
    assert "--constant takes NAME=VALUE" in cli.error("convert", "model.onnx", "--constant", "flag")


def test_an_input_without_a_shape(cli):
    write_onnx("model.onnx")
    model = onnx.load("model.onnx")
    model.graph.input[0].type.tensor_type.ClearField("shape")
    onnx.save(model, "model.onnx")
    assert "as in --dim x=1,2" in cli.error("inspect", "model.onnx")
    for sizes, shape in (("4,3", [4, 3]), ("3,", [3])):
        assert (
            cli.json("inspect", "model.onnx", "--dim", f"x={sizes}")["inputs"]["x"]["shape"]
            == shape
        )


def test_external_data_is_never_overwritten(cli):
    write_onnx("model.onnx", save_as_external_data=True, location="weights", size_threshold=0)
    assert "is an input" in cli.error("convert", "model.onnx", "--dim", "batch=1", "-o", "weights")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_onednn_by_content(cli, encoding):
    source = document(op("Square", [tensor(0, [2])], [tensor(1, [2])]))
    Path("model.onnx").write_text("\r\n" + json.dumps(source), encoding)
    np.save("0.npy", [3, 4])
    cli.text("convert", "model.onnx", "-o", "converted")
    for model in ("model.onnx", "converted"):
        assert cli.json("run", model, "0.npy")["outputs"]["1"]["values"] == [9, 16]


def test_inspect(cli, dense):
    assert cli.json("inspect", dense, "--engine", "openvino") == {
        "format": "graph",
        "engine": "openvino",
        "inputs": {"x": {"data_type": "float32", "shape": [2, 3]}},
        "outputs": {"y": {"data_type": "float32", "shape": [2, 4]}},
        "operators": {"matmul": 1, "relu": 1},
        "constants": 1,
        "weight_bytes": 48,
    }
    assert "float32[2, 4]" in cli.text("inspect", dense)


@pytest.mark.parametrize(("name", "start"), [("a.svg", b"<?xml"), ("a.PNG", b"\x89PNG")])
def test_pictures_need_no_program(cli, dense, monkeypatch, name, start):
    monkeypatch.setenv("PATH", "")
    assert cli.json("inspect", dense, "--picture", name)["file"] == name
    assert Path(name).read_bytes().startswith(start)


def test_bench(cli, dense):
    report = cli.json("bench", dense, "--runs", 50, "--concurrency", 3)
    latency = report["latency_ms"]
    assert report["runs"] == 50
    assert (
        0 < latency["min"] <= latency["p50"] <= latency["p90"] <= latency["p99"] <= latency["max"]
    )
    assert 0 < report["throughput_per_s"] <= 3 * 1000 / latency["mean"]


def test_profile_names_the_slow_operator(cli, builder):
    x = builder.input("x", [256, 256])
    slow = builder.matmul(x, builder.constant(np.eye(256)), label="projection")
    builder.build_sync({"y": slow, "z": -builder.input("small", [4])}).save("model")
    slowest = cli.json("bench", "model", "--runs", 50, "--profile")["profile"][0]
    assert (slowest["operator"], slowest["label"]) == ("matmul", "projection")
    assert "projection" in cli.text("bench", "model", "--seconds", 0.01, "--profile")


def test_bench_checks_given_inputs(cli, dense):
    np.save("x.npy", np.ones(5))
    assert "float32[2, 3]" in cli.error("bench", dense, "x.npy")


def test_context_options(cli, dense):
    options = ["--threads", 1, "--precision", "high", "--performance", "throughput"]
    cli.text("bench", dense, "--runs", 1, "--cache-dir", "cache", *options)
    assert list(Path("cache").iterdir())


@pytest.mark.parametrize("engine", ["native", "openvino"])
def test_engine(cli, dense, engine):
    for command in (["inspect"], ["bench", "--runs", 1]):
        assert cli.json(*command, dense, "--engine", engine)["engine"] == engine
        assert f"Engine: {engine}" in cli.text(*command, dense, "--engine", engine)


def test_info(cli):
    report = cli.json("info")
    assert report["versions"]["webnn-openvino"] == webnn.__version__
    assert "CPU" in [device["name"] for device in report["devices"]]
    assert report["cpu"]["features"]
    assert report["versions"]["openvino"] in cli.text("info")


def test_names_stay_text(cli, builder):
    name, shown = "[/red]:smile:\x1b[2J\x9b\n", r"[/red]:smile:\x1b[2J\x9b\n"
    y = builder.softmax(builder.input(name, [64, 64]), 1, label=name)
    builder.build_sync({f"{name}out": y}).save("model")
    np.save("x.npy", np.ones((64, 64)))
    for arguments in (["inspect"], ["run", "x.npy"], ["bench", "--runs", 2, "--profile"]):
        assert shown in cli.text(arguments[0], "model", *arguments[1:])
    assert "\x1b" not in cli.error("run", "model")
    assert list(cli.json("inspect", "model")["inputs"]) == [name]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("inspect absent", '"absent": No such file'),
        ("inspect .", "Is a directory"),
        ("inspect notes", "is not an ONNX model, a oneDNN graph or a graph file"),
        ("inspect cut --json", "truncated"),
        ("inspect dense.webnn --dim n=-1", "--dim takes NAME=SIZE"),
        ("inspect dense.webnn --dim n=1", "--dim is for ONNX"),
        ("inspect dense.webnn --picture a.txt", "--picture takes"),
        ("inspect dense.webnn --precision low", "highest"),
        ("convert dense.webnn", "is an input"),
        ("convert dense.webnn -o absent/a", "no folder"),
        ("convert dense.webnn -o .", "not a regular file"),
        ("bench dense.webnn --runs 0", "--runs"),
        ("bench dense.webnn --seconds nan", "--seconds"),
    ],
)
def test_errors(cli, dense, arguments, message):
    Path("notes").write_text("hello")
    Path("cut").write_bytes(Path(dense).read_bytes()[:-4])
    assert message in cli.error(*arguments.split())


def test_a_terminal_gets_a_bar_and_ctrl_c_exits_130(dense, tmp_path):
    terminal, stderr = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "webnn", "bench", dense, "--seconds", "30", "--warmup", "0"],
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm"},
        stdout=subprocess.PIPE,
        stderr=stderr,
        # A shell starts background jobs with this signal ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(stderr)
        seen = b""
        while b"%" not in seen.partition(b"Measuring")[2]:
            seen += os.read(terminal, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
        assert process.stdout.read() == b""
    os.close(terminal)


def test_a_pipe_gets_no_bar(dense, tmp_path):
    done = subprocess.run(
        [Path(sys.executable).with_name("webnn"), "bench", dense, "--seconds", "0.3", "--json"],
        cwd=tmp_path,
        env=os.environ | {"FORCE_COLOR": "1"},
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout)["runs"] > 0
    assert done.stderr == b""
