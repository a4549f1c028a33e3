"""Graphs and contexts travel by pickle, to process pools and to Dask."""

import copy
import itertools
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from distributed import Client, LocalCluster, get_worker
from scipy.special import softmax

import webnn
from examples import dask_inference as example

RANDOM = np.random.default_rng(0)
WEIGHTS = RANDOM.standard_normal((example.FEATURES, example.CLASSES), np.float32) / 8
BATCHES = RANDOM.standard_normal((12, example.BATCH, example.FEATURES), np.float32)
EXPECTED = softmax(BATCHES.astype(np.float64) @ WEIGHTS, axis=-1)


@pytest.fixture
def graph():
    return example.build_classifier(WEIGHTS)


def assert_classified(results, expected=EXPECTED):
    np.testing.assert_allclose(results, expected, rtol=1e-5)


@pytest.mark.parametrize("protocol", range(2, pickle.HIGHEST_PROTOCOL + 1))
def test_round_trip(graph, protocol):
    again = pickle.loads(pickle.dumps(graph, protocol))
    assert (again.inputs, again.outputs) == (graph.inputs, graph.outputs)
    assert again.cache_hit == "memory"
    assert_classified(example.classify(BATCHES[0], again), EXPECTED[0])


def test_a_copy_pickles_before_and_after_its_first_use(graph):
    again = copy.deepcopy(graph)
    before = pickle.dumps(again)
    graph.context.destroy()
    assert_classified(example.classify(BATCHES[0], again), EXPECTED[0])
    assert pickle.dumps(again) == before


def test_a_context_and_a_graph_that_travel_apart_fit(graph):
    context, again = copy.deepcopy(graph.context), copy.deepcopy(graph)
    results = context.compute_sync(again, {"features": BATCHES[0]})
    assert_classified(results["probabilities"], EXPECTED[0])


def test_threads_share_the_first_use(graph):
    again = copy.deepcopy(graph)
    with ThreadPoolExecutor(4) as pool:
        assert_classified(list(pool.map(example.classify, BATCHES, itertools.repeat(again))))


def test_a_destroyed_graph_does_not_pickle(graph):
    graph.destroy()
    with pytest.raises(webnn.InvalidStateError):
        pickle.dumps(graph)


def test_a_spawned_pool_compiles_once(graph):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        hits = list(pool.map(getattr, [graph] * 3, ["cache_hit"] * 3))
        assert_classified(list(pool.map(example.classify, BATCHES, itertools.repeat(graph))))
    assert hits == [None, "memory", "memory"]


def test_each_dask_worker_compiles_once(graph, monkeypatch):
    def recording(batch, graph):
        vars(get_worker()).setdefault("graphs_used", []).append(graph)
        # The worker's own copy of the module is not patched.
        return example.classify(batch, graph)

    def summary(dask_worker):
        graphs = {id(graph): graph for graph in dask_worker.graphs_used}
        return os.getpid(), [graph.cache_hit for graph in graphs.values()]

    monkeypatch.setattr(example, "classify", recording)
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        results = example.classify_all(client, graph, list(BATCHES))
        pids, hits = zip(*client.run(summary).values(), strict=True)
    assert_classified(results, np.concatenate(EXPECTED))
    assert len({*pids, os.getpid()}) == 3
    # One graph on each worker, which no cache spared from compiling.
    assert hits == ([None], [None])


def test_the_example_runs():
    done = subprocess.run([sys.executable, example.__file__], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("Rows in each class")
