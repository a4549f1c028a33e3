"""Unmodified onnxruntime-web and Transformers.js on the Node package."""

import json
import re

import numpy as np
import onnx
import onnxruntime
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.clients.encoder import dynamic_uint8, encoder, four_bit
from tests.support.nodes import node_output, run_node

# Without it, Node 18 stays busy compiling WebAssembly that is never run.
FLAGS = {"node18": ["--liftoff-only"], "node24": []}
PARTITIONS = r"partitions supported by WebNN: (\d+) .* graph: (\d+) .* WebNN: (\d+)"
WORDS = ["[PAD]", "[UNK]", "A", "cat", "sleeps", "on", "the", "sofa"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The small encoder, laid out as on Hugging Face."""
    folder = tmp_path_factory.mktemp("encoder")
    (folder / "onnx").mkdir()
    onnx.save(encoder(), folder / "onnx/model.onnx")
    tokenizer = Tokenizer(models.WordPiece({word: i for i, word in enumerate(WORDS)}))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text('{"model_type": "bert"}')
    settings = {"tokenizer_class": "BertTokenizer", "pad_token": "[PAD]", "unk_token": "[UNK]"}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return folder


def reference_states(folder, tokens):
    ids = np.array([tokens], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    return onnxruntime.InferenceSession(folder / "onnx/model.onnx").run(None, inputs)[0][0]


@pytest.mark.parametrize(
    "convert", [lambda model: model, four_bit, dynamic_uint8], ids=["float32", "4-bit", "uint8"]
)
def test_onnxruntime_web_runs_one_partition_and_matches_onnxruntime_node(node, convert, tmp_path):
    path = tmp_path / "model.onnx"
    onnx.save(convert(encoder()), path)
    result = run_node(node, *FLAGS[node], "tests/clients/compare.mjs", path, [5, 900, 17, 3, 0])
    log = result.stdout + result.stderr
    assert result.returncode == 0, log
    [(partitions, nodes, supported)] = re.findall(PARTITIONS, log)
    report = json.loads(re.search(r'^\{"actual".*', log, re.MULTILINE)[0])
    assert (partitions, supported, report["dispatches"]) == ("1", nodes, 1)
    largest = np.abs(report["expected"]).max()
    np.testing.assert_allclose(report["actual"], report["expected"], rtol=0, atol=1e-5 * largest)


def test_the_onnxruntime_web_example(node, folder):
    example = "examples/clients/onnxruntime-web.mjs"
    output = node_output(node, *FLAGS[node], example, folder / "onnx/model.onnx")
    expected = reference_states(folder, [101, 7592, 2088, 102])[0, :4]
    np.testing.assert_allclose(np.array(output.split()[1:5], float), expected, atol=1e-5)


def test_the_transformers_example(folder):
    output = node_output("node24", "examples/clients/transformers.mjs", folder)
    sentences = [[2, 3, 4, 5, 6, 7], [2, 1, 1, 5, 6, 1], [1, 1, 1]]
    means = np.array([reference_states(folder, tokens).mean(axis=0) for tokens in sentences])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    printed = [float(line.split()[0]) for line in output.splitlines()]
    np.testing.assert_allclose(printed, means @ means[0], atol=1e-3)
