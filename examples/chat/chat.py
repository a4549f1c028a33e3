"""Talks to SmolLM2: answers each line that it reads, a token at a time."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from tokenizers import Tokenizer

import webnn

SYSTEM = "You are a helpful AI assistant named SmolLM, trained by Hugging Face"
START, END = 1, 2
MOST_TOKENS, MOST_IN_REPLY = 8192, 512


class Chat:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        self.context = webnn.create_context()
        builder = webnn.MLGraphBuilder(self.context)
        self.graph = builder.build_sync(webnn.load(builder, folder / "smollm2.webnn"))
        pasts = [name for name in self.graph.inputs if name.startswith("past")]
        pairs = {name: name.replace("past", "present") for name in pasts}
        self.state = self.context.create_state(self.graph, pairs)
        self.length = 0
        self.feed([START, *self.encode(f"system\n{SYSTEM}")])
        self.prefix = self.length

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text).ids)

    def feed(self, tokens: list[int]) -> int:
        """Adds the tokens to the conversation, and returns the likeliest one to follow."""
        results = self.context.compute_sync(self.graph, {"tokens": [tokens]}, state=self.state)
        self.length += len(tokens)
        return int(results["logits"].argmax())

    def answer(self, question: str) -> Iterator[str]:
        turn = [END, *self.encode("\n"), START]
        tokens = [*turn, *self.encode(f"user\n{question}"), *turn, *self.encode("assistant\n")]
        room = MOST_TOKENS - MOST_IN_REPLY - len(tokens)
        if self.prefix > room:
            yield "(That is too long for the model.)"
            return
        if self.length > room:
            yield "(The conversation is full, and starts anew.) "
            self.state.truncate(self.prefix)
            self.length = self.prefix
        reply: list[int] = []
        token, shown = self.feed(tokens), ""
        while token != END and len(reply) < MOST_IN_REPLY:
            reply.append(token)
            # A character may take several tokens.
            text = self.tokenizer.decode(reply).rstrip("\ufffd")
            yield text[len(shown) :]
            token, shown = self.feed([token]), text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what make_graph.py wrote")
    chat = Chat(parser.parse_args().folder)
    print("> ", end="", flush=True)
    for line in sys.stdin:
        for piece in chat.answer(line.strip()):
            print(piece, end="", flush=True)
        print("\n> ", end="", flush=True)
    print()


if __name__ == "__main__":
    main()
