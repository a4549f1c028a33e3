"""Classifies batches on a Dask cluster, where each worker compiles the graph once.

python examples/dask_inference.py                  # on a local cluster
python examples/dask_inference.py tcp://host:8786  # on yours, with webnn on each worker
"""

import sys
from collections.abc import Sequence

import numpy as np
from distributed import Client
from numpy.typing import NDArray

import webnn

BATCH, FEATURES, CLASSES = 32, 64, 10

Floats = NDArray[np.float32]


def build_classifier(weights: Floats) -> webnn.MLGraph:
    # Workers make their contexts with these options. Dask gives each task one core.
    builder = webnn.MLGraphBuilder(webnn.create_context(threads=1))
    features = builder.input("features", [BATCH, FEATURES])
    return builder.build_sync({"probabilities": builder.softmax(features @ weights, 1)})


def classify(batch: Floats, graph: webnn.MLGraph) -> Floats:
    return graph.context.compute_sync(graph, {"features": batch})["probabilities"]


def classify_all(client: Client, graph: webnn.MLGraph, batches: Sequence[Floats]) -> Floats:
    # The weights travel once to each worker, which keeps the graph and compiles it at first use.
    shared = client.scatter(graph, broadcast=True, hash=False)
    return np.concatenate(client.gather(client.map(classify, batches, graph=shared)))


def main() -> None:
    random = np.random.default_rng(0)
    graph = build_classifier(random.standard_normal((FEATURES, CLASSES), np.float32))
    batches = list(random.standard_normal((20, BATCH, FEATURES), np.float32))
    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with Client(sys.argv[1]) if sys.argv[1:] else Client(**local) as client:
        probabilities = classify_all(client, graph, batches)
    print("Rows in each class:", np.bincount(probabilities.argmax(1), minlength=CLASSES))


if __name__ == "__main__":
    main()
