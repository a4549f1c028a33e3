"""onnxruntime-web and Transformers.js on the Node package, and the examples of clients."""

import json
import re
import shutil

import numpy as np
import onnx
import onnxruntime
import pytest

from tests.clients.converting import convert
from tests.clients.encoder import dynamic_uint8, encoder, four_bit
from tests.support.nodes import ROOT, node_output, run_node

PARTITIONS = r"partitions supported by WebNN: (\d+) .* graph: (\d+) .* WebNN: (\d+)"


def reference_states(folder, tokens):
    ids = np.array([tokens], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    return onnxruntime.InferenceSession(folder / "onnx/model.onnx").run(None, inputs)[0][0]


@pytest.mark.parametrize(
    "quantize", [lambda model: model, four_bit, dynamic_uint8], ids=["float32", "4-bit", "uint8"]
)
def test_onnxruntime_web_runs_one_partition_and_matches_onnxruntime_node(quantize, tmp_path):
    path = tmp_path / "model.onnx"
    onnx.save(quantize(encoder()), path)
    result = run_node("tests/clients/compare.mjs", path, [5, 900, 17, 3, 0])
    log = result.stdout + result.stderr
    assert result.returncode == 0, log
    [(partitions, nodes, supported)] = re.findall(PARTITIONS, log)
    report = json.loads(re.search(r'^\{"actual".*', log, re.MULTILINE)[0])
    assert (partitions, supported, report["dispatches"]) == ("1", nodes, 1)
    largest = np.abs(report["expected"]).max()
    np.testing.assert_allclose(report["actual"], report["expected"], rtol=0, atol=1e-5 * largest)


@pytest.mark.parametrize("name", ["onnxruntime", "onnxruntime-web"])
def test_the_session_examples(name, folder):
    example = f"examples/clients/{name}.mjs"
    output = node_output(example, folder / "onnx/model.onnx")
    expected = reference_states(folder, [101, 7592, 2088, 102])[0, :4]
    np.testing.assert_allclose(np.array(output.split()[1:5], float), expected, atol=1e-5)


def test_the_transformers_example(folder):
    output = node_output("examples/clients/transformers.mjs", folder)
    sentences = [[2, 3, 4, 5, 6, 7], [2, 1, 1, 5, 6, 1], [1, 1, 1]]
    means = np.array([reference_states(folder, tokens).mean(axis=0) for tokens in sentences])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    printed = [float(line.split()[0]) for line in output.splitlines()]
    np.testing.assert_allclose(printed, means @ means[0], atol=1e-3)


@pytest.mark.parametrize("build", ["mjs", "cjs"])
def test_transformers(build, folder):
    assert "not ok" not in node_output("tests/clients/transformers.test.mjs", build, folder)


def run_with_clients(code, *arguments):
    options = ["--input-type=module", "-e", code, *arguments]
    return run_node(*options, cwd=ROOT / "examples/clients")


def test_importing_transformers_first_is_an_error():
    result = run_with_clients(
        "import '@huggingface/transformers'; import 'webnn-openvino/transformers';"
    )
    assert "import 'webnn-openvino/transformers' before it" in result.stderr


def test_a_bundled_transformers_needs_only_the_auto_device(folder, tmp_path):
    modules = ROOT / "examples/clients/node_modules"
    (tmp_path / "node_modules").symlink_to(modules)
    bundle = tmp_path / "bundle.mjs"
    shutil.copy(modules / "@huggingface/transformers/dist/transformers.node.mjs", bundle)
    code = """
        import 'webnn-openvino/transformers';
        import { InferenceSession } from 'webnn-openvino/onnxruntime';
        const { AutoModel, env } = await import(process.argv[1]);
        env.allowRemoteModels = false;
        const model = await AutoModel.from_pretrained(process.argv[2], { device: 'auto' });
        console.log(model.sessions.model instanceof InferenceSession);
    """
    result = run_with_clients(code, bundle, folder)
    assert result.stdout == "true\n", result.stderr


def test_text_generation_gives_the_tokens_of_onnxruntime_node(folder, test_data, tmp_path):
    decoder = shutil.copytree(folder, tmp_path / "decoder")
    shutil.copyfile(test_data / "onnx-models/llama.onnx", decoder / "onnx/model.onnx")
    convert(decoder / "onnx/model.onnx")
    sizes = {"num_hidden_layers": 2, "num_attention_heads": 4, "hidden_size": 32}
    (decoder / "config.json").write_text(json.dumps({"model_type": "llama", **sizes}))
    code = """
        const { env, pipeline } = await import('@huggingface/transformers');
        env.allowRemoteModels = false;
        const generate = await pipeline('text-generation', process.argv[1]);
        const streamer = { put: (tokens) => console.log(`${tokens}`), end() {} };
        await generate('A cat sleeps', { max_new_tokens: 12, do_sample: false, streamer });
    """
    expected = run_with_clients(code, decoder)
    actual = run_with_clients(f"import 'webnn-openvino/transformers'; {code}", decoder)
    assert len(expected.stdout.splitlines()) == 13, expected.stderr
    assert actual.stdout == expected.stdout, actual.stderr
