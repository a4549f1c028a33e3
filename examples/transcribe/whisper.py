"""openai/whisper-tiny as two graphs, from its safetensors and the builder alone."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

import webnn
from webnn import MLOperand

MODEL = "openai/whisper-tiny"
RATE = 16000
SAMPLES = 30 * RATE
WINDOW, HOP = 400, 160
LAYERS, HEADS, HEAD_SIZE = 4, 6, 64
KINDS = ("k", "v")


def read_json(name: str) -> Any:
    return json.loads(Path(hf_hub_download(MODEL, name)).read_text("utf-8"))


class Half:
    """The layers of which both the encoder and the decoder are made."""

    def __init__(self, context: webnn.MLContext, name: str) -> None:
        self.builder = webnn.MLGraphBuilder(context)
        self.weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
        self.prefix = f"model.{name}."

    def constant(self, name: str) -> MLOperand:
        return self.builder.constant(self.weights[self.prefix + name])

    def linear(self, x: MLOperand, name: str) -> MLOperand:
        y = x @ self.builder.transpose(self.constant(f"{name}.weight"))
        return y if name.endswith("k_proj") else y + self.constant(f"{name}.bias")

    def norm(self, x: MLOperand, name: str) -> MLOperand:
        scale, bias = (self.constant(f"{name}.{kind}") for kind in ("weight", "bias"))
        return self.builder.layer_normalization(x, scale=scale, bias=bias, axes=[1])

    def heads(self, x: MLOperand, name: str) -> MLOperand:
        rows = self.builder.reshape(self.linear(x, name), [x.shape[0], HEADS, HEAD_SIZE])
        return self.builder.transpose(rows, permutation=[1, 0, 2])

    def attention(self, x: MLOperand, name: str, keys: MLOperand, values: MLOperand) -> MLOperand:
        b = self.builder
        scores = self.heads(x, f"{name}.q_proj") @ b.transpose(keys, permutation=[0, 2, 1])
        mixed = b.transpose(b.softmax(scores * HEAD_SIZE**-0.5, 2) @ values, permutation=[1, 0, 2])
        return self.linear(b.reshape(mixed, x.shape), f"{name}.out_proj")

    def feed_forward(self, x: MLOperand, layer: str) -> MLOperand:
        wide = self.linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return self.linear(self.builder.gelu(wide), f"{layer}.fc2")


def log_mel(b: webnn.MLGraphBuilder, samples: MLOperand) -> MLOperand:
    """[80, 3000]. The Fourier transform of each window is a convolution."""
    angles = 2 * np.pi / WINDOW * np.outer(range(WINDOW // 2 + 1), range(WINDOW))
    waves = np.concatenate([np.cos(angles), np.sin(angles)]) * np.hanning(WINDOW + 1)[:-1]
    padded = b.pad(samples, [WINDOW // 2], [WINDOW // 2 - 1], mode="reflection")
    filters = b.constant(waves[:, None, None], "float32")
    parts = b.conv2d(b.reshape(padded, [1, 1, 1, *padded.shape]), filters, strides=[1, HOP])
    power = b.reduce_sum_square(b.reshape(parts, [2, len(angles), SAMPLES // HOP]), axes=[0])
    mel = b.constant(read_json("preprocessor_config.json")["mel_filters"], "float32") @ power
    levels = b.log(b.clamp(mel, min_value=1e-10)) / np.log(10)
    return (b.max(levels, b.reduce_max(levels) - 8) + 4) / 4


def build_encoder(context: webnn.MLContext) -> webnn.MLGraph:
    """From 30 seconds of `samples` to the keys and values that each layer of the decoder hears."""
    half = Half(context, "encoder")
    b = half.builder
    x = b.unsqueeze(log_mel(b, b.input("samples", [SAMPLES])), [0, 2])
    for stride in (1, 2):
        filters = b.unsqueeze(half.constant(f"conv{stride}.weight"), [2])
        bias = half.constant(f"conv{stride}.bias")
        x = b.gelu(b.conv2d(x, filters, padding=[0, 0, 1, 1], strides=[1, stride], bias=bias))
    x = b.transpose(b.squeeze(x, axes=[0, 2])) + half.constant("embed_positions.weight")
    for layer in (f"layers.{i}" for i in range(LAYERS)):
        normal = half.norm(x, f"{layer}.self_attn_layer_norm")
        keys, values = (half.heads(normal, f"{layer}.self_attn.{kind}_proj") for kind in KINDS)
        x = x + half.attention(normal, f"{layer}.self_attn", keys, values)
        x = x + half.feed_forward(x, layer)
    x, half.prefix = half.norm(x, "layer_norm"), "model.decoder."
    return b.build_sync(
        {
            f"heard.{i}.{kind}": half.heads(x, f"layers.{i}.encoder_attn.{kind}_proj")
            for i in range(LAYERS)
            for kind in KINDS
        }
    )


def build_decoder(context: webnn.MLContext) -> webnn.MLGraph:
    """From one `token` to the `logits` of the next. Each `past` is paired with its `present`."""
    half = Half(context, "decoder")
    b, table = half.builder, half.constant("embed_tokens.weight")
    names = [f"{i}.{kind}" for i in range(LAYERS) for kind in KINDS]
    pasts = {name: b.input(f"past.{name}", [HEADS, "past", HEAD_SIZE]) for name in names}
    position = b.slice(b.shape(pasts["0.k"]), [1], [1])
    x = b.gather(table, b.input("token", [1], "int32"))
    x = x + b.gather(half.constant("embed_positions.weight"), position)
    outputs = {}
    for i, layer in enumerate(f"layers.{i}" for i in range(LAYERS)):
        normal = half.norm(x, f"{layer}.self_attn_layer_norm")
        for kind in KINDS:
            row = half.heads(normal, f"{layer}.self_attn.{kind}_proj")
            outputs[f"present.{i}.{kind}"] = b.concat([pasts[f"{i}.{kind}"], row], 1)
        said = (outputs[f"present.{i}.{kind}"] for kind in KINDS)
        x = x + half.attention(normal, f"{layer}.self_attn", *said)
        heard = (b.input(f"heard.{i}.{kind}", [HEADS, 1500, HEAD_SIZE]) for kind in KINDS)
        normal = half.norm(x, f"{layer}.encoder_attn_layer_norm")
        x = x + half.attention(normal, f"{layer}.encoder_attn", *heard)
        x = x + half.feed_forward(x, layer)
    return b.build_sync({"logits": half.norm(x, "layer_norm") @ b.transpose(table), **outputs})
