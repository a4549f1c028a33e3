"""Run by sentences.py: loads MiniLM, and times a call for each sentence. Imports are not timed."""

import importlib
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.memory import peak_bytes

contestant, job = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())
library = importlib.import_module(contestant)


def load_webnn() -> Callable[[Any], Any]:
    context = library.create_context(threads=job["threads"])
    builder = library.MLGraphBuilder(context)
    graph = builder.build_sync(library.load(builder, f"{job['folder']}/onnx/model.webnn"))
    return lambda inputs: context.compute_sync(graph, inputs)["last_hidden_state"]


def load_onnxruntime() -> Callable[[Any], Any]:
    options = library.SessionOptions()
    options.intra_op_num_threads = job["threads"]
    session = library.InferenceSession(f"{job['folder']}/onnx/model.onnx", options)
    return lambda inputs: session.run(None, inputs)[0]


start = time.perf_counter()
embed = {"webnn": load_webnn, "onnxruntime": load_onnxruntime}[contestant]()
loading = time.perf_counter() - start
calls, samples = [], []
for tokens in job["tokens"]:
    ids = np.array([tokens], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    start = time.perf_counter()
    states = embed(inputs)
    calls.append(time.perf_counter() - start)
    samples.append(states.ravel()[-8:].tolist())
figures = {"loading": loading, "calls": calls, "samples": samples, "peak bytes": peak_bytes()}
print(json.dumps(figures))
