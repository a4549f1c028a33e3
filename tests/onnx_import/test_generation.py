"""Small real decoders generate what ONNX Runtime does, however their cache is kept."""

import asyncio
import re
import shutil
import threading

import numpy as np
import onnx
import onnxruntime
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

import webnn
from tests.onnx_import.models import assert_close
from tests.support.nodes import ROOT

STEPS = 200
DECODERS = ["gpt2", "llama", "phi3", "llama-genai-fp32", "llama-genai-int4"]


class Decoder:
    def __init__(self, path):
        model = exact_model(path)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        self.session = onnxruntime.InferenceSession(model, options)
        builder = webnn.MLGraphBuilder(webnn.create_context())
        self.graph = builder.build_sync(webnn.onnx.load(builder, model))
        pasts = [name for name in self.graph.inputs if name.startswith("past")]
        self.pairs = {name: name.replace("past_key_values", "present") for name in pasts}

    def new_state(self):
        return self.graph.context.create_state(self.graph, self.pairs)

    def feeds(self, tokens, mask):
        positions = np.maximum(mask.cumsum(1) - 1, 0)[:, -tokens.shape[1] :]
        feeds = {"input_ids": tokens, "attention_mask": mask, "position_ids": positions}
        return {name: array for name, array in feeds.items() if name in self.graph.inputs}

    def run(self, feeds, state=None):
        return self.graph.context.compute_sync(self.graph, feeds, state=state)

    def reference(self, prompt, mask, steps):
        """For each greedy step: the feeds, the cache before it, and all outputs."""
        shape = self.graph.outputs[next(iter(self.pairs.values()))].shape
        empty = np.zeros((len(prompt), shape[1], 0, shape[3]), np.float32)
        cache, tokens = dict.fromkeys(self.pairs, empty), prompt
        names = list(self.graph.outputs)
        for _ in range(steps):
            feeds = self.feeds(tokens, mask)
            outputs = dict(zip(names, self.session.run(names, feeds | cache), strict=True))
            yield feeds, cache, outputs
            cache = {past: outputs[present] for past, present in self.pairs.items()}
            tokens = outputs["logits"][:, -1:].argmax(2)
            mask = np.pad(mask, [(0, 0), (0, 1)], constant_values=1)


def exact_model(path):
    """Without leave to round its activations, which ONNX Runtime takes and we do not."""
    model = onnx.load(path)
    for attribute in (each for node in model.graph.node for each in node.attribute):
        if attribute.name == "accuracy_level":
            attribute.i = 0
    return model.SerializeToString()


@pytest.fixture(scope="module", params=DECODERS)
def decoder(request, test_data):
    return Decoder(test_data / f"onnx-models/{request.param}.onnx")


def prompt_of(*lengths):
    """Padded on the left."""
    mask = np.int64([np.arange(max(lengths)) >= max(lengths) - length for length in lengths])
    return np.random.default_rng(0).integers(3, 100, mask.shape) * mask, mask


def assert_same_step(found, expected):
    assert_close({"logits": found["logits"]}, {"logits": expected["logits"]}, 1e-4)
    np.testing.assert_array_equal(*(each["logits"][:, -1].argmax(1) for each in (found, expected)))


@pytest.mark.parametrize("lengths", [[9], [40, 3, 17]], ids=["one", "left-padded"])
def test_greedy_steps_with_state_and_without(decoder, lengths):
    state, cache = decoder.new_state(), None
    for feeds, first_cache, expected in decoder.reference(*prompt_of(*lengths), STEPS):
        alone = decoder.run(feeds | (cache or first_cache))
        cache = {past: alone[present] for past, present in decoder.pairs.items()}
        kept = decoder.run(feeds, state)
        assert_same_step(kept, expected)
        np.testing.assert_array_equal(kept["logits"], alone["logits"])


def test_a_prefix_is_reused_after_copy_and_truncate(decoder):
    steps = list(decoder.reference(*prompt_of(9), STEPS))
    state = decoder.new_state()
    for feeds, _, _ in steps[:150]:
        decoder.run(feeds, state)
    twin = state.copy()
    state.truncate(9 + 19)
    for each, first in ((state, 20), (twin, 150)):
        for feeds, _, expected in steps[first:]:
            assert_same_step(decoder.run(feeds, each), expected)


def test_a_cancelled_step_restores_the_rows_that_it_overwrote(decoder):
    async def cancel_a_step(feeds):
        # A mask that counts fewer tokens makes GroupQueryAttention write into its past.
        mask = feeds["attention_mask"] * (np.arange(feeds["attention_mask"].shape[1]) < 3)
        inputs = feeds | {"attention_mask": mask}
        future = decoder.graph.context.compute(decoder.graph, inputs, state=state)
        threading.Event().wait(0.02)
        assert future.cancel()

    state = decoder.new_state()
    for feeds, _, expected in decoder.reference(*prompt_of(12, 12), 4):
        asyncio.run(cancel_a_step(feeds))
        assert_same_step(decoder.run(feeds, state), expected)


@pytest.mark.parametrize("name", ["llama", "llama-genai-fp32"])
def test_the_manuals_sample(name, test_data, tmp_path, capsys):
    shutil.copyfile(test_data / f"onnx-models/{name}.onnx", tmp_path / "model.onnx")
    words = ["[UNK]", "The", "capital", "of", "France", "is", *(f"w{i}" for i in range(122))]
    tokenizer = Tokenizer(models.WordPiece({word: i for i, word in enumerate(words)}))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    (code,) = re.findall(r"```py\n(.*?)```", (ROOT / "docs/generation.md").read_text(), re.S)
    exec(code, {"folder": tmp_path})
    prompt = np.arange(1, 6)[None]
    steps = Decoder(tmp_path / "model.onnx").reference(prompt, np.ones_like(prompt), 20)
    tokens = [*prompt[0], *(outputs["logits"][0, -1].argmax() for _, _, outputs in steps)]
    assert capsys.readouterr().out.split() == [words[token] for token in tokens]


def test_each_layer_is_fused(decoder):
    builder = webnn.MLGraphBuilder(context := webnn.create_context(engine="native"))
    graph = builder.build_sync(webnn.load(builder, decoder.graph._to_bytes()))
    steps = context._native.steps(graph._native)
    assert steps.count("attention") == 2
    assert not {"reduceMean", "neg", "scatterElements", "softmax", "dequantize"} & set(steps)
    # The masks and the positions are worked out once, and no head is repeated.
    assert not {"expand", "where"} & set(steps[steps.index("attention") :])
