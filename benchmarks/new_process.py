"""Run by startup.py: the way from a file to its first result. Imports are timed apart."""

import importlib
import json
import sys
import time
from typing import Any

from benchmarks.memory import peak_bytes

contestant, job = sys.argv[1], json.loads(sys.argv[2])
figures: dict[str, float] = {}


def timed(name: str, call: Any, *arguments: object) -> Any:
    start = time.perf_counter()
    result = call(*arguments)
    figures[name] = time.perf_counter() - start
    return result


def with_webnn(build: str = "build") -> Any:
    context = library.create_context(threads=job["threads"], cache_dir=job.get("cache"))
    builder = library.MLGraphBuilder(context)
    graph = timed(build, builder.build_sync, library.load(builder, job["graph"]))
    return graph, context.compute_sync(graph, inputs)


def with_onnxruntime() -> Any:
    options = library.SessionOptions()
    options.intra_op_num_threads = job["threads"]
    return library.InferenceSession(job["model"], options).run(None, inputs)


def with_openvino() -> Any:
    return library.compile_model(job["model"], "CPU", {"EXECUTION_MODE_HINT": "ACCURACY"})(inputs)


library = timed("import", importlib.import_module, contestant)
figures["import bytes"] = peak_bytes()
numpy = importlib.import_module("numpy")
inputs = {
    name: numpy.fromfile(each["file"], each["type"]).reshape(each["shape"])
    for name, each in job["inputs"].items()
}
kept = timed(
    "first result",
    {"webnn": with_webnn, "onnxruntime": with_onnxruntime, "openvino": with_openvino}[contestant],
)
figures["peak bytes"] = peak_bytes()
if contestant == "webnn":
    with_webnn("rebuild")
print(json.dumps(figures))
