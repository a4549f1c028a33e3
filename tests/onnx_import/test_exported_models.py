"""Real architectures as four exporters write them, each built once and called at three sizes."""

import json
import shutil
from collections import Counter

import numpy as np
import pytest

import webnn
from tests.onnx_import.models import assert_close, run_reference
from tests.support.nodes import ROOT, node_output

MODELS = """
    bert bert-dynamo bert-int8 convnext deberta-v2 detector-dynamo gpt2 llama llama-dynamo
    llama-genai-fp32 llama-genai-int4 mobilenet_v2-dynamo modernbert phi3 resnet roberta-fused
    segformer swin t5-decoder_merged t5-encoder unet-dynamo vit wav2vec2 whisper-encoder
""".split()  # noqa: SIM905
BRANCH = "use_cache_branch"
FUSED = {
    "attention",
    "layer norm",
    "instance norm",
    "gelu",
    "silu",
    "integer matmul",
    "matmul by blocks",
}


def calls_of(path):
    """The feeds of each call, under the constants that its graph is built with."""
    with np.load(path.with_suffix(".npz")) as arrays:
        calls = [
            {key[2:]: arrays[key] for key in arrays if key.startswith(f"{index}/")}
            for index in range(3)
        ]
    groups = {}
    for feeds in calls:
        groups.setdefault(bool(feeds[BRANCH][0]) if BRANCH in feeds else None, []).append(feeds)
    return [({} if flag is None else {BRANCH: [flag]}, each) for flag, each in groups.items()]


def build(context, path, constants, dims=None):
    builder = webnn.MLGraphBuilder(context)
    return builder.build_sync(webnn.onnx.load(builder, path, dims, constants=constants))


def tolerance_of(name):
    # ONNX Runtime rounds the activations of quantized models.
    return 5e-2 if "-int" in name else 1e-4


@pytest.fixture(scope="module")
def saved(test_data, tmp_path_factory):
    """A graph file for each graph, and for each call its inputs and ONNX Runtime's outputs."""
    folder = tmp_path_factory.mktemp("exported")
    graphs = {}

    def prepare(name):
        if name not in graphs:
            path, found = test_data / f"onnx-models/{name}.onnx", []
            for index, (constants, calls) in enumerate(calls_of(path)):
                graph = build(webnn.create_context(), path, constants)
                graph.save(file := folder / f"{name}-{index}.webnn")
                needed = [{port: feeds[port] for port in graph.inputs} for feeds in calls]
                expected = [run_reference(path, feeds) for feeds in calls]
                found.append((graph, file, list(zip(needed, expected, strict=True))))
            graphs[name] = found
        return graphs[name]

    yield prepare
    shutil.rmtree(folder)


@pytest.mark.parametrize("name", MODELS)
def test_python_matches_onnx_runtime(saved, name):
    for graph, _, calls in saved(name):
        for feeds, expected in calls:
            assert_close(graph.context.compute_sync(graph, feeds), expected, tolerance_of(name))


def test_node_matches_onnx_runtime_through_saved_files(saved, tmp_path):
    jobs, wanted = [], []
    for name in MODELS:
        for _, file, calls in saved(name):
            jobs.append({"graph": str(file), "calls": []})
            for feeds, expected in calls:
                folder = tmp_path / str(len(wanted))
                folder.mkdir()
                for port, array in feeds.items():
                    array.tofile(folder / f"in-{port}")
                shapes = {port: array.shape for port, array in feeds.items()}
                jobs[-1]["calls"].append({"folder": str(folder), "shapes": shapes})
                wanted.append((name, folder, expected))
    (tmp_path / "jobs.json").write_text(json.dumps(jobs))
    script = ROOT / "tests/onnx_import/run_graph_files.mjs"
    shapes = json.loads(node_output(script, tmp_path / "jobs.json"))
    for (name, folder, expected), sizes in zip(wanted, shapes, strict=True):
        found = {
            port: np.fromfile(folder / f"out-{port}", array.dtype).reshape(sizes[port])
            for port, array in expected.items()
        }
        assert_close(found, expected, tolerance_of(name))


@pytest.mark.parametrize("name", MODELS)
def test_open_graphs_fuse_as_fixed_ones_do(test_data, name):
    def fused(graph):
        return Counter(step for step in context._native.steps(graph._native) if step in FUSED)

    path, context = test_data / f"onnx-models/{name}.onnx", webnn.create_context(engine="native")
    constants, calls = calls_of(path)[-1]
    graph = build(context, path, constants)
    dims = {
        f"{port}[{axis}]": calls[-1][port].shape[axis]
        for port, descriptor in graph.inputs.items()
        for axis, size in enumerate(descriptor.shape)
        if isinstance(size, str)
    }
    assert fused(graph) == fused(build(context, path, constants, dims))
