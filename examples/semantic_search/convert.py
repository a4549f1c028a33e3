"""Converts MiniLM to a graph file that turns a sentence's tokens into its embedding."""

import argparse
import shutil
from pathlib import Path

from huggingface_hub import hf_hub_download

import webnn

MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 128


def convert(folder: Path) -> None:
    builder = webnn.MLGraphBuilder(webnn.create_context())
    dims = {"batch_size": 1, "sequence_length": MOST_TOKENS}
    outputs = webnn.onnx.load(builder, hf_hub_download(MODEL, "onnx/model.onnx"), dims)

    # The mean over the tokens that are not padding, brought to length 1.
    weights = builder.input("pooling_mask", [1, MOST_TOKENS, 1], "float32")
    total = builder.reduce_sum(outputs["last_hidden_state"] * weights, axes=[0, 1])
    mean = total / builder.reduce_sum(weights)
    graph = builder.build_sync({"embedding": mean / builder.reduce_l2(mean)})

    folder.mkdir(parents=True, exist_ok=True)
    graph.save(folder / "minilm.webnn")
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(hf_hub_download(MODEL, name), folder / name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the graph and its tokenizer")
    convert(parser.parse_args().folder)
