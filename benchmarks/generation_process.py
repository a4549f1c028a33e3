"""Run by generation.py: for each prompt that it reads, times that and some greedy tokens."""

import importlib
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.memory import peak_bytes

Array = np.ndarray[Any, Any]
# Takes tokens and the length of the text with them. Gives the logits of the last.
Step = Callable[[list[int], int], Array]
# Starts a text that will have so many tokens.
Start = Callable[[int], Step]

contestant, folder = sys.argv[1:3]
threads, token_count = map(int, sys.argv[3:])
library = importlib.import_module(contestant)


def feeds_of(tokens: list[int], length: int, names: list[str]) -> dict[str, Array]:
    feeds = {"input_ids": np.array([tokens]), "attention_mask": np.ones((1, length), np.int64)}
    if "position_ids" in names:
        feeds["position_ids"] = np.arange(length - len(tokens), length)[None]
    return feeds


def pairs_of(names: list[str]) -> dict[str, str]:
    return {name: name.replace("past_key_values", "present") for name in names if "past" in name}


def load_webnn() -> Start:
    context = library.create_context(threads=threads)
    builder = library.MLGraphBuilder(context)
    graph = builder.build_sync(library.load(builder, f"{folder}/model.webnn"))
    names = list(graph.inputs)

    state = context.create_state(graph, pairs_of(names))

    def start(_: int) -> Step:
        state.reset()
        return lambda tokens, length: context.compute_sync(
            graph, feeds_of(tokens, length, names), state=state
        )["logits"][0, -1]

    return start


def load_onnxruntime() -> Start:
    options = library.SessionOptions()
    options.intra_op_num_threads = threads
    session = library.InferenceSession(f"{folder}/model.onnx", options)
    names = [port.name for port in session.get_inputs()]
    pairs = pairs_of(names)

    def start(_: int) -> Step:
        cache = dict.fromkeys(pairs, np.zeros((1, 3, 0, 64), np.float32))

        def step(tokens: list[int], length: int) -> Array:
            feeds = feeds_of(tokens, length, names) | cache
            logits, *presents = session.run(["logits", *pairs.values()], feeds)
            cache.update(zip(pairs, presents, strict=True))
            return np.asarray(logits[0, -1])

        return step

    return start


def load_genai() -> Start:
    config = library.Config(folder)
    options = {"session_options": {"intra_op_num_threads": threads}}
    config.overlay(json.dumps({"model": {"decoder": options}}))
    model = library.Model(config)

    def start(length: int) -> Step:
        parameters = library.GeneratorParams(model)
        parameters.set_search_options(max_length=length + 1, min_length=length + 1)
        generator = library.Generator(model, parameters)

        def step(tokens: list[int], _: int) -> Array:
            generator.append_tokens(np.array(tokens, np.int32))
            return np.asarray(generator.get_logits()).ravel()

        return step

    return start


def load_llama_cpp() -> Start:
    sizes = {"n_ctx": 1280, "n_threads": threads, "n_threads_batch": threads}
    model = library.Llama(f"{folder}/model.gguf", flash_attn=True, verbose=False, **sizes)

    def step(tokens: list[int], _: int) -> Array:
        model.eval(tokens)
        return np.ctypeslib.as_array(library.llama_get_logits_ith(model.ctx, -1), [model.n_vocab()])

    def start(_: int) -> Step:
        model.reset()
        return step

    return start


def generate(start: Start, tokens: list[int]) -> dict[str, object]:
    step, seconds, length = start(len(tokens) + token_count), [], 0
    for _ in range(1 + token_count):
        began = time.perf_counter()
        logits = step(tokens, length := length + len(tokens))
        tokens = [int(logits.argmax())]
        seconds.append(time.perf_counter() - began)
    return {"seconds": seconds, "logits": logits.tolist(), "peak bytes": peak_bytes()}


loaded = {
    "webnn": load_webnn,
    "onnxruntime": load_onnxruntime,
    "onnxruntime_genai": load_genai,
    "llama_cpp": load_llama_cpp,
}[contestant]()
for line in sys.stdin:
    print(json.dumps(generate(loaded, json.loads(line))), flush=True)
