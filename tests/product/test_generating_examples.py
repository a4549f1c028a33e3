"""The examples that generate text, on their real models."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download
from scipy.io import wavfile
from scipy.signal import resample_poly

import webnn
from tests.support.nodes import ROOT, node_output

EXAMPLES = ROOT / "examples"
QUESTIONS = "Name the capital of France in one short sentence.\nAnd of Italy?\n"
SPOKEN = "ðə wˈɛðɚɹ ɪz vˈɛɹi nˈaɪs tədˈeɪ."  # noqa: RUF001


def python_output(*arguments, **options):
    return subprocess.check_output([sys.executable, *arguments], text=True, **options)


@pytest.fixture(scope="module", params=[[], ["--int4"]], ids=["float32", "4-bit"])
def chat(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("chat")
    python_output(EXAMPLES / "chat/make_graph.py", folder, *request.param)
    yield folder
    shutil.rmtree(folder)


def test_both_languages_hold_the_same_conversation(chat):
    output = python_output(EXAMPLES / "chat/chat.py", chat, input=QUESTIONS)
    _, first, second, _ = re.split("^> ", output, flags=re.M)
    assert "Paris" in first
    assert "Rome" in second
    assert node_output(EXAMPLES / "chat/chat.mjs", chat, input=QUESTIONS) == output


def test_a_layer_of_the_chat_model_is_a_few_steps(chat):
    builder = webnn.MLGraphBuilder(context := webnn.create_context(engine="native"))
    graph = builder.build_sync(webnn.load(builder, chat / "smollm2.webnn"))
    steps = context._native.steps(graph._native)
    counts = {"lookup": 1, "rms norm": 61, "matmuls": 30, "rotary": 60, "attention": 30}
    assert {name: steps.count(name) for name in counts} == counts
    assert steps.count("gated matmuls") == 30
    assert len(steps) < 30 * 15 + 30


@pytest.fixture(scope="module")
def speech():
    """Piper's voice at 22,050 samples a second."""
    name = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    model, settings = (hf_hub_download("rhasspy/piper-voices", name + end) for end in ("", ".json"))
    ids = json.loads(Path(settings).read_text("utf-8"))["phoneme_id_map"]
    phonemes = np.int64([[ids[sign][0] for sign in "_".join(f"^{SPOKEN}$")]])
    feeds = {"input": phonemes, "input_lengths": [phonemes.size], "scales": np.float32([0, 1.1, 0])}
    return onnxruntime.InferenceSession(model).run(None, feeds)[0].ravel()


def test_a_long_stereo_file_is_transcribed_in_pieces(speech, tmp_path):
    louder = resample_poly(speech / np.abs(speech).max() * 20000, 2, 1)
    samples = np.zeros(33 * 44100)
    for second in (1, 29):
        samples[second * 44100 :][: len(louder)] = louder
    wavfile.write(tmp_path / "speech.wav", 44100, np.int16(np.stack([samples, samples / 2], 1)))
    output = python_output(EXAMPLES / "transcribe/transcribe.py", tmp_path / "speech.wav")
    assert re.sub("[.!]", "", output.lower()) == "the weather is very nice today\n" * 2
