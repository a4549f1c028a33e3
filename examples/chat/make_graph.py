"""Writes SmolLM2-135M-Instruct as a graph file, from its safetensors and the builder alone."""

import argparse
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

import webnn
from webnn import MLOperand

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BLOCK = 32


def read_weights(path: str) -> dict[str, NDArray[np.float32]]:
    """They are bfloat16, which is the upper half of a float32."""
    return {
        name: (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16)
        .view(np.float32)
        .reshape(tensor["shape"])
        for name, tensor in safetensors.deserialize(Path(path).read_bytes())  # type: ignore[no-untyped-call]
    }


class Llama:
    """Gives the logits of the token after `tokens`, and each layer's cache with them added."""

    def __init__(self, builder: webnn.MLGraphBuilder, four_bit: bool) -> None:
        self.builder, self.four_bit = builder, four_bit
        self.config: dict[str, Any] = json.loads(
            Path(hf_hub_download(MODEL, "config.json")).read_text()
        )
        self.weights = read_weights(hf_hub_download(MODEL, "model.safetensors"))
        self.heads, self.shared_heads = (
            self.config[f"num_{kind}_heads"] for kind in ("attention", "key_value")
        )
        self.head_size = self.config["hidden_size"] // self.heads
        self.layers = range(self.config["num_hidden_layers"])
        self.tokens = builder.input("tokens", [1, "seq"], "int32")
        shape = [1, self.shared_heads, "past", self.head_size]
        self.pasts = {
            f"{layer}.{kind}": builder.input(f"past.{layer}.{kind}", shape)
            for layer in self.layers
            for kind in ("key", "value")
        }
        self.outputs: dict[str, MLOperand] = {}
        self.cos, self.sin, self.mask = self.by_position()

    def by_position(self) -> tuple[MLOperand, MLOperand, MLOperand]:
        b = self.builder
        past, count = (
            b.cast(b.gather(b.shape(x), b.constant(axis, "int32")), "int32")
            for x, axis in ((self.pasts["0.key"], 2), (self.tokens, 1))
        )
        zero, one = b.constant(0, "int32"), b.constant(1, "int32")
        new, every = b.range(zero, count, one) + past, b.range(zero, past + count, one)
        is_seen = b.lesser_or_equal(every, b.unsqueeze(new, [1]))
        mask = b.where(is_seen, b.constant(0, "float32"), b.constant(-np.inf, "float32"))
        rates = self.config["rope_theta"] ** -(np.arange(0, self.head_size, 2) / self.head_size)
        angles = np.outer(range(self.config["max_position_embeddings"]), rates)
        cos, sin = (b.gather(b.constant(turn(angles), "float32"), new) for turn in (np.cos, np.sin))
        return cos, sin, mask

    def matrix(self, name: str) -> MLOperand:
        weights = self.weights[f"model.{name}.weight"]
        if not self.four_bit:
            return self.builder.constant(weights)
        # In each block, the weight that is furthest from 0 becomes the level -8.
        blocks = weights.reshape(len(weights), -1, BLOCK)
        scales = np.take_along_axis(blocks, np.abs(blocks).argmax(2, keepdims=True), 2) / -8
        levels = np.rint(blocks / np.where(scales == 0, 1, scales)).clip(-8, 7).astype(np.int8)
        return self.builder.dequantize_linear(
            self.builder.constant(levels.reshape(weights.shape), "int4"),
            self.builder.constant(scales[..., 0]),
            self.builder.constant(np.zeros(blocks.shape[:2], np.int8), "int4"),
        )

    def linear(self, x: MLOperand, name: str) -> MLOperand:
        return x @ self.builder.transpose(self.matrix(name))

    def norm(self, x: MLOperand, name: str) -> MLOperand:
        mean = self.builder.reduce_mean(x * x, axes=[len(x.shape) - 1], keep_dimensions=True)
        root = self.builder.sqrt(mean + self.config["rms_norm_eps"])
        return x / root * self.weights[f"model.{name}.weight"]

    def rotated(self, x: MLOperand) -> MLOperand:
        first, second = self.builder.split(x, 2, axis=3)
        turned = [first * self.cos - second * self.sin, first * self.sin + second * self.cos]
        return self.builder.concat(turned, 3)

    def remembered(self, rows: MLOperand, name: str) -> MLOperand:
        """All the rows so far, with each head once for each query that shares it."""
        b = self.builder
        cache = self.outputs[f"present.{name}"] = b.concat([self.pasts[name], rows], 2)
        matrix = cache.shape[2:]
        repeats = [1, self.shared_heads, self.heads // self.shared_heads, *matrix]
        return b.reshape(b.expand(b.unsqueeze(cache, [2]), repeats), [1, self.heads, *matrix])

    def attention(self, x: MLOperand, layer: int) -> MLOperand:
        b, name = self.builder, f"layers.{layer}.self_attn"

        def heads(kind: str, count: int) -> MLOperand:
            rows = b.reshape(
                self.linear(x, f"{name}.{kind}_proj"), [1, "seq", count, self.head_size]
            )
            return b.transpose(rows, permutation=[0, 2, 1, 3])

        keys = self.remembered(self.rotated(heads("k", self.shared_heads)), f"{layer}.key")
        values = self.remembered(heads("v", self.shared_heads), f"{layer}.value")
        scores = self.rotated(heads("q", self.heads)) @ b.transpose(keys, permutation=[0, 1, 3, 2])
        mixed = b.softmax(scores * self.head_size**-0.5 + self.mask, 3) @ values
        merged = b.reshape(b.transpose(mixed, permutation=[0, 2, 1, 3]), x.shape)
        return self.linear(merged, f"{name}.o_proj")

    def feed_forward(self, x: MLOperand, layer: int) -> MLOperand:
        gate, up = (self.linear(x, f"layers.{layer}.mlp.{kind}_proj") for kind in ("gate", "up"))
        return self.linear(gate * self.builder.sigmoid(gate) * up, f"layers.{layer}.mlp.down_proj")

    def build(self) -> webnn.MLGraph:
        b, table = self.builder, self.matrix("embed_tokens")
        x = b.gather(table, self.tokens)
        for layer in self.layers:
            x = x + self.attention(self.norm(x, f"layers.{layer}.input_layernorm"), layer)
            x = x + self.feed_forward(
                self.norm(x, f"layers.{layer}.post_attention_layernorm"), layer
            )
        last = b.gather(x, b.constant(-1, "int32"), axis=1)
        return b.build_sync(
            {"logits": self.norm(last, "norm") @ b.transpose(table), **self.outputs}
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the graph and its tokenizer")
    parser.add_argument("--int4", action="store_true", help="round the weights to 4 bits")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    graph = Llama(webnn.MLGraphBuilder(webnn.create_context()), arguments.int4).build()
    graph.save(arguments.folder / "smollm2.webnn")
    for file in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(hf_hub_download(MODEL, file), arguments.folder / file)
