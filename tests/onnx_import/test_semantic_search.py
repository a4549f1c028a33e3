import json
import subprocess
import sys

import numpy as np
import pytest
from tokenizers import Tokenizer

from tests.onnx_import.models import minilm_file, run_reference
from tests.support.nodes import ROOT, node_output

EXAMPLE = ROOT / "examples/semantic_search"
# It is long enough to be cut.
QUERY = "How do I make bread? " * 100


def python_output(*arguments):
    return subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.PIPE).stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    minilm_file("onnx/model.onnx")
    converted = tmp_path_factory.mktemp("minilm")
    python_output(EXAMPLE / "convert.py", converted)
    return converted


@pytest.fixture(scope="module")
def ranking(folder):
    return json.loads(python_output(EXAMPLE / "search.py", folder, QUERY, "--json"))


def test_python_finds_the_sentence_with_onnx_runtimes_embedding(ranking):
    best = ranking[0]
    assert best["sentence"].startswith("Knead the dough")
    tokenizer = Tokenizer.from_file(minilm_file("tokenizer.json")).compile()
    ids = np.int64([np.trim_zeros(tokenizer.encode(best["sentence"]).ids)])
    feeds = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
    mean = run_reference(minilm_file("onnx/model.onnx"), feeds)["last_hidden_state"][0].mean(0)
    np.testing.assert_allclose(best["embedding"], mean / np.linalg.norm(mean), atol=1e-6)


def test_node_gets_the_same_embeddings(folder, ranking):
    found = json.loads(node_output(EXAMPLE / "search.mjs", folder, QUERY, "--json"))
    for theirs, ours in zip(found, ranking, strict=True):
        assert (theirs["sentence"], theirs["embedding"]) == (ours["sentence"], ours["embedding"])
        assert theirs["score"] == pytest.approx(ours["score"], abs=1e-6)
