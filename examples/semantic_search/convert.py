"""Converts MiniLM to a graph file that turns a sentence's tokens into its embedding."""

import argparse
import shutil
from pathlib import Path

from huggingface_hub import hf_hub_download

import webnn

MODEL = "Xenova/all-MiniLM-L6-v2"


def convert(folder: Path) -> None:
    builder = webnn.MLGraphBuilder(webnn.create_context())
    outputs = webnn.onnx.load(builder, hf_hub_download(MODEL, "onnx/model.onnx"), {"batch_size": 1})

    # The mean over the tokens, however many they are, brought to length 1.
    mean = builder.reduce_mean(outputs["last_hidden_state"], axes=[0, 1])
    graph = builder.build_sync({"embedding": mean / builder.reduce_l2(mean)})

    folder.mkdir(parents=True, exist_ok=True)
    graph.save(folder / "minilm.webnn")
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(hf_hub_download(MODEL, name), folder / name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the graph and its tokenizer")
    convert(parser.parse_args().folder)
