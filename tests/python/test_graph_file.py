import copy
import fcntl
import json
import os
import random
import signal
from pathlib import Path

import numpy as np
import onnx
import pytest
from safetensors import safe_open

import webnn
from tests.support.graphs import run
from tests.support.nodes import node_output
from tests.support.programs import ROUNDS, finish, python_output, start_python

VERSION_1 = Path(__file__).with_name("version1.webnn")
INPUTS = {"x\0": [[1, -2]], "🙂": [2**62]}
EXPECTED = {"a": [[-10.5]], "b": [[0]], '"\n': [2**60 + 1]}


def awkward_graph():
    builder = webnn.MLGraphBuilder(webnn.create_context())
    levels = builder.constant([[-8, 7], [1, -1]], "int4")
    weights = builder.dequantize_linear(
        levels, builder.constant([[1.0]]), builder.constant([[0]], "int4")
    )
    bias = builder.cast(builder.constant(np.float16([-0.5])), "float32")
    product = builder.gemm(builder.input("x\0", [1, 2]), weights, c=bias, label="dense")
    a, b = builder.split(builder.clamp(product, min_value=-np.inf, max_value=0), 2, axis=1)
    capped = builder.clamp(builder.input("🙂", [1], "int64"), max_value=2**60 + 1)
    return builder.build_sync({"a": a, "b": b, '"\n': capped})


def outputs_of(source):
    builder = webnn.MLGraphBuilder(webnn.create_context())
    results = run(builder.build_sync(webnn.load(builder, source)), **INPUTS)
    return {name: array.tolist() for name, array in results.items()}


def rewritten(change):
    """The file of version 1 with another header, under a checksum that fits."""
    file = VERSION_1.read_bytes()
    end = 8 + int.from_bytes(file[:8], "little")
    header = json.loads(file[8:end])
    metadata = header["__metadata__"]
    metadata["graph"] = json.loads(metadata["graph"])
    change(header)
    metadata["graph"] = json.dumps(metadata.get("graph"))
    metadata["checksum"] = str(webnn._native.checksum(metadata["graph"].encode()))
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + file[end:]


def test_version_1_opens():
    assert outputs_of(VERSION_1) == outputs_of(VERSION_1.read_bytes()) == EXPECTED


def test_a_saved_graph_is_a_safetensors_file_and_the_same_graph(tmp_path, builder):
    path, graph = tmp_path / "graph.webnn", awkward_graph()
    graph.save(path)
    assert outputs_of(path) == EXPECTED
    assert builder.build_sync(webnn.load(builder, path)).cache_hit == "memory"
    with safe_open(path, "numpy") as file:
        assert file.metadata()["version"] == "1"
        assert sorted(file.get_tensor(name).nbytes for name in list(file.keys())) == [1, 2, 2, 4]


def test_node_opens_version_1_and_saves_what_python_opens(tmp_path):
    script = """
        import { load, ml, MLGraphBuilder } from 'webnn-openvino';
        const builder = new MLGraphBuilder(ml.createContextSync());
        (await builder.build(await load(builder, process.argv[1]))).save(process.argv[2]);
    """
    node_output("--input-type=module", "-e", script, VERSION_1, tmp_path / "node.webnn")
    assert outputs_of(tmp_path / "node.webnn") == EXPECTED


def test_a_failed_save_keeps_the_old_file(tmp_path):
    path = tmp_path / "graph.webnn"
    path.write_text("old")
    code = """
        import resource
        graph = build(lambda _, x: x + STEADY, x=STEADY)
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
        try:
            graph.save(sys.argv[1])
        except OSError as error:
            print(error)
    """
    assert "File too large" in python_output(code, path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
    with pytest.raises(FileNotFoundError, match="absent"):
        awkward_graph().save(tmp_path / "absent/graph.webnn")


def test_a_killed_save_leaves_nothing_that_a_later_save_keeps(tmp_path):
    path = tmp_path / "graph.webnn"
    code = """
        import resource, signal
        graph = build(lambda _, x: x + STEADY, x=STEADY)
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
        graph.save(sys.argv[1])
    """
    assert finish(start_python(code, path))[0] == -signal.SIGXFSZ
    assert not path.exists()
    for draft in tmp_path.iterdir():
        os.utime(draft, (0, 0))
    awkward_graph().save(path)
    assert list(tmp_path.iterdir()) == [path]


def test_save_removes_only_abandoned_drafts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    abandoned, locked, recent, link, folder, foreign = (
        Path(f"{name}.webnn-unfinished")
        for name in ("0123456789abcdef", "a1", "a2", "a3", "a4", "notes")
    )
    for path in (abandoned, locked, recent, foreign):
        path.touch()
    link.symlink_to(foreign)
    folder.mkdir()
    for path in (abandoned, locked, link, folder, foreign):
        os.utime(path, (0, 0), follow_symlinks=False)
    with locked.open("wb") as live:
        fcntl.flock(live, fcntl.LOCK_EX)
        os.utime(locked, (0, 0))
        awkward_graph().save("graph")
    assert set(Path().iterdir()) == {locked, recent, link, folder, foreign, Path("graph")}


def test_save_keeps_a_link_and_its_files_permissions(tmp_path):
    path, link = tmp_path / "graph", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    awkward_graph().save(link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777) == (True, 0o600)
    assert outputs_of(path) == EXPECTED


def test_a_header_that_safetensors_refuses_is_never_saved_but_loads(builder, tmp_path):
    # Escaped twice, each of these takes four bytes.
    label = '"' * (100_000_000 // 4)
    graph = builder.build_sync({"y": builder.neg(builder.input("x", [1]), label=label)})
    with pytest.raises(TypeError, match=r"save: .*header.*limit is 100000000"):
        graph.save(tmp_path / "graph")
    assert not list(tmp_path.iterdir())
    assert run(copy.deepcopy(graph), x=[1])["y"].tolist() == [-1]


@pytest.mark.parametrize("producer", ["", "pytorch"])
def test_other_kinds_of_model_get_advice(tmp_path, producer):
    model = onnx.parser.parse_model("""
        <ir_version: 9, opset_import: ["": 18]> negated (float[2] x) => (float[2] y) { y = Neg(x) }
    """)
    if producer:
        model.producer_name = producer
    onnx.save(model, tmp_path / "model")
    (tmp_path / "json").write_text('\n {"version": "3.0.0"}', "utf-8-sig")
    script = """
        import { load, ml, MLGraphBuilder } from 'webnn-openvino';
        const builder = new MLGraphBuilder(ml.createContextSync());
        await load(builder, process.argv[1]).catch((error) => console.log(`${error}`));
    """
    for name, kind, importer in (("model", "an ONNX model", "onnx"), ("json", "JSON", "onednn")):
        with pytest.raises(TypeError, match=rf"is {kind}.*webnn.{importer}.load.*webnn convert"):
            outputs_of(tmp_path / name)
        said = node_output("--input-type=module", "-e", script, tmp_path / name)
        assert said.startswith("TypeError: load: ")
        assert f"is {kind}" in said
        assert "run `webnn convert`" in said


def test_a_file_cut_at_any_byte_is_called_truncated():
    file = VERSION_1.read_bytes()
    for size in range(len(file)):
        with pytest.raises(TypeError, match="is truncated"):
            outputs_of(file[:size])


def test_a_damaged_a_foreign_and_a_newer_file_are_each_called_so():
    with pytest.raises(TypeError, match=r"is damaged.*checksum"):
        outputs_of(VERSION_1.read_bytes()[:-1] + b"?")
    with pytest.raises(TypeError, match="not a WebNN graph file"):
        outputs_of(b"Some other file")
    with pytest.raises(webnn.NotSupportedError, match="version 3"):
        outputs_of(rewritten(lambda header: header["__metadata__"].update(version="3")))


def test_a_file_cannot_claim_more_than_it_holds():
    def constants(header):
        return [
            node for node in header["__metadata__"]["graph"]["nodes"] if node["op"] == "constant"
        ]

    for change in (
        lambda header: constants(header)[0].update(shape=[2**30]),
        lambda header: header[constants(header)[0]["tensor"]].update(data_offsets=[0, 2**40]),
        lambda header: header["__metadata__"]["graph"]["nodes"].extend(constants(header) * 1000),
    ):
        with pytest.raises(TypeError, match="is damaged"):
            outputs_of(rewritten(change))


def test_mutated_bytes_are_refused_or_change_nothing():
    rng = random.Random(0)
    for _ in range(200 * ROUNDS):
        file = bytearray(VERSION_1.read_bytes())
        for _ in range(rng.randint(1, 3)):
            file[rng.randrange(len(file))] = rng.randrange(256)
        try:
            assert outputs_of(file) == EXPECTED
        except (TypeError, webnn.NotSupportedError) as error:
            assert str(error).startswith("load: ")


def test_a_mutated_header_with_a_right_checksum_is_refused_or_builds(context):
    rng, refused = random.Random(1), 0
    junk = [
        None,
        -1,
        0,
        3,
        2**32,
        2**70,
        0.5,
        4.0,
        True,
        "",
        "build",
        "constant",
        "_call",
        [],
        [[]],
        {},
    ]
    junk += [{"operand": 0}, {"operand": 99}, {"operand": 0.5}, {"bigint": "x"}, {"number": "NaN"}]

    def places(value):
        keys = (
            value
            if isinstance(value, dict)
            else range(len(value))
            if isinstance(value, list)
            else []
        )
        return [place for key in keys for place in [(value, key), *places(value[key])]]

    def mutate(header):
        parent, key = rng.choice(places(header))
        parent[key] = rng.choice(junk)

    for _ in range(100 * ROUNDS):
        builder = webnn.MLGraphBuilder(context)
        try:
            builder.build_sync(webnn.load(builder, rewritten(mutate)))
        except (TypeError, webnn.NotSupportedError) as error:
            assert str(error).startswith(("load: ", "build: "))
            refused += 1
    assert refused > 50 * ROUNDS
