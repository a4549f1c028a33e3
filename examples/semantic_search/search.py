"""Ranks the lines of sentences.txt by how close they are in meaning to a query."""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

import webnn

MOST_TOKENS = 512


class Embedder:
    def __init__(self, folder: Path) -> None:
        builder = webnn.MLGraphBuilder(webnn.create_context())
        self.graph = builder.build_sync(webnn.load(builder, folder / "minilm.webnn"))
        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.truncation, tokenizer.padding = Truncation(MOST_TOKENS), None
        self.tokenizer = tokenizer.compile()

    def embed(self, text: str) -> NDArray[np.float32]:
        tokens = self.tokenizer.encode(text)
        inputs = {
            "input_ids": [tokens.ids],
            "token_type_ids": [tokens.type_ids],
            "attention_mask": [tokens.attention_mask],
        }
        return self.graph.context.compute_sync(self.graph, inputs)["embedding"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what convert.py wrote")
    parser.add_argument("query")
    parser.add_argument("--json", action="store_true", help="print every line, with its embedding")
    arguments = parser.parse_args()

    embedder = Embedder(arguments.folder)
    query = embedder.embed(arguments.query)
    sentences = Path(__file__).with_name("sentences.txt").read_text("utf-8").splitlines()
    embeddings = np.array([embedder.embed(sentence) for sentence in sentences])
    scores = embeddings @ query
    ranking = [
        {"sentence": sentences[i], "score": float(scores[i]), "embedding": embeddings[i].tolist()}
        for i in np.argsort(-scores)
    ]
    if arguments.json:
        print(json.dumps(ranking))
    else:
        for match in ranking[:3]:
            print(f"{match['score']:.3f}  {match['sentence']}")


if __name__ == "__main__":
    main()
