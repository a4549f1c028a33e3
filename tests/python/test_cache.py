import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

import webnn
from tests.support.graphs import build, run, unseen_number
from tests.support.nodes import node_output
from tests.support.programs import ROUNDS, finish, python_output, start_python

X = np.float32([[1, 2], [3, 4]])


def test_names_labels_order_and_unused_nodes_play_no_part():
    number = unseen_number()

    def first(b, x, y):
        left, right = b.tanh(x), y * number
        return {"difference": left - right, "right": right}

    def second(b, unused, q, p):
        right = b.mul(q, b.constant(np.float32(number)), label="scaled")
        b.relu(unused + q)
        return {"a": right, "b": b.tanh(p) - right}

    original, renamed = build(first, x=X, y=X), build(second, unused=X, q=X, p=X)
    assert (original.cache_hit, renamed.cache_hit) == (None, "memory")
    results = run(renamed, p=X, q=-X)
    assert_allclose([results["a"], results["b"]], [-number * X, np.tanh(X) + number * X], 1e-6)


def test_any_other_change_misses():
    number = unseen_number()
    weights = np.zeros(2**16, np.float32)
    changed = weights.copy()
    changed[30_000] = -0.0
    formulas = [
        lambda b, x, y: x - b.relu(y),
        lambda b, x, y: b.relu(y) - x,
        lambda b, x, y: x + x,
        lambda b, x, y: x + y,
        lambda b, x, y: (x + y) * x,
        lambda b, x, y: (x + y) * y,
        lambda b, x, y: b.split(x, 2)[0],
        lambda b, x, y: b.split(x, 2)[1],
        lambda b, x, y: b.reduce_sum(x, axes=[0]),
        lambda b, x, y: b.reduce_sum(x, axes=[1]),
        lambda b, x, y: b.reduce_sum(x, axes=[]),
        lambda b, x, y: b.reduce_sum(x),
        lambda b, x, y: b.gemm(x, y, alpha=2),
        lambda b, x, y: b.gemm(x, y, beta=2),
        lambda b, x, y: b.layer_normalization(x, scale=b.constant(X[0])),
        lambda b, x, y: b.layer_normalization(x, bias=b.constant(X[0])),
        lambda b, x, y: b.constant(weights),
        lambda b, x, y: b.constant(changed),
        lambda b, x, y: b.constant(weights.reshape(256, 256)),
        lambda b, x, y: b.cast(b.constant(weights.view(np.int32)), "float32"),
        lambda b, x, y: b.cast(b.constant(weights.view(np.uint32)), "float32"),
    ]

    def hits(formula, context=None):
        return build(lambda b, x, y: formula(b, x, y) + number, context, x=X, y=X).cache_hit

    assert [hits(formula) for formula in formulas] == [None] * len(formulas)
    assert [hits(formula) for formula in formulas] == ["memory"] * len(formulas)
    for option in ({"threads": 1}, {"performance": "throughput"}):
        assert hits(formulas[0], webnn.create_context(**option)) is None


def test_threads_that_build_one_graph_compile_it_once():
    weights, together = np.full((512, 512), unseen_number(), np.float32), threading.Barrier(8)

    def formula(_, x):
        y = x @ weights
        together.wait()
        return y

    with ThreadPoolExecutor(8) as pool:
        hits = list(pool.map(lambda _: build(formula, x=weights).cache_hit, range(8)))
    assert (hits.count(None), hits.count("memory")) == (1, 7)


def test_the_memory_cache_is_bounded_but_keeps_what_is_in_use(monkeypatch):
    monkeypatch.setenv("WEBNN_MEMORY_CACHE_BYTES", str(4 * 2**20))
    numbers = [unseen_number() for _ in range(10)]

    def scaling(number):
        return build(lambda _, x: x * number, x=X)

    kept = scaling(numbers[0])
    for number in numbers[1:]:
        scaling(number).destroy()
    assert [scaling(numbers[i]).cache_hit for i in (-1, 0, 1)] == ["memory", "memory", None]
    assert_allclose(run(kept, x=X)["y"], X * numbers[0])


@pytest.fixture(params=["native", "openvino"])
def cached(request, tmp_path, monkeypatch):
    """Builds and checks a graph with only the disk cache, and says whether that hit."""
    monkeypatch.setenv("WEBNN_MEMORY_CACHE_BYTES", "0")
    monkeypatch.setenv("WEBNN_ENGINE", request.param)
    x = np.eye(100, dtype=np.float32)

    def formula(b, x, number):
        return b.cast(x @ (b.constant(np.eye(100, dtype=np.float32)) * number + 2**33), "int64")

    def cached(number=1.0, folder=tmp_path):
        with webnn.create_context(cache_dir=folder) as context:
            graph = build(partial(formula, number=number), context, x=x)
            assert (run(graph, x=x)["y"] == x * number + 2**33).all()
            return graph.cache_hit

    return cached


def test_a_damaged_entry_costs_a_recompile(cached, tmp_path):
    assert [cached(), cached()] == [None, "disk"]
    (entry,) = tmp_path.iterdir()
    sound, rng = entry.read_bytes(), random.Random(0)
    damaged = [b"", sound[:-1], sound + b"\0", bytes(len(sound))]
    for _ in range(2 * ROUNDS):
        at = rng.randrange(len(sound))
        damaged += [
            sound[:at],
            sound[:at] + bytes([sound[at] ^ 1 << rng.randrange(8)]) + sound[at + 1 :],
        ]
    for contents in damaged:
        entry.write_bytes(contents)
        assert cached() is None
    assert cached() == "disk"


def test_another_graphs_entry_is_not_taken(cached, tmp_path):
    cached(1024)
    (foreign,) = tmp_path.iterdir()
    cached(2048)
    (entry,) = set(tmp_path.iterdir()) - {foreign}
    entry.write_bytes(foreign.read_bytes())
    assert cached(2048) is None


def test_a_graph_from_one_folder_is_stored_whole_in_another(tmp_path):
    code = """
        graphs = [slow(2, webnn.create_context(cache_dir=folder)) for folder in sys.argv[1:]]
        print(graphs[-1].cache_hit, run(graphs[-1], x=STEADY)["y"][0, 0] * SIDE)
    """
    for engine in ("native", "openvino"):
        first, second = tmp_path / engine / "first", tmp_path / engine / "second"
        outputs = [
            python_output(code, *folders, WEBNN_ENGINE=engine)
            for folders in ([first], [first, second], [second])
        ]
        assert outputs == ["None 1.0", "memory 1.0", "disk 1.0"]


def test_a_folder_that_cannot_be_made(cached, tmp_path):
    (tmp_path / "file").touch()
    assert [cached(folder=tmp_path / "file/cache") for _ in range(2)] == [None, None]


def test_a_full_disk_leaves_nothing_behind(tmp_path):
    code = """
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
        print(run(slow(2, webnn.create_context(cache_dir=sys.argv[1])), x=STEADY)["y"][0, 0])
    """
    assert float(python_output(code, tmp_path)) == 1 / 256
    assert list(tmp_path.iterdir()) == []


def test_the_folder_is_bounded_and_only_our_files_are_removed(cached, tmp_path, monkeypatch):
    cached()
    (entry,) = tmp_path.iterdir()
    monkeypatch.setenv("WEBNN_DISK_CACHE_BYTES", str(int(3.5 * entry.stat().st_size)))
    (tmp_path / "notes.txt").write_text("mine" * 10**5)
    for i in range(1, 7):
        cached(1024 * i)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".txt", *[".webnn-cache"] * 3]
    assert cached(1024 * 6) == "disk"


def test_processes_and_languages_share_a_folder(tmp_path):
    code = """
        graph = slow(3, webnn.create_context(cache_dir=sys.argv[1]))
        print(run(graph, x=STEADY)["y"][0, 0])
    """
    racing = [start_python(code, tmp_path) for _ in range(4)]
    assert {finish(process) for process in racing} == {(0, str(1 / 256), "")}
    assert len(list(tmp_path.iterdir())) == 1
    script = """
        import { ml } from 'webnn-openvino';
        import { slowParts } from './tests/node/support.mjs';
        const context = ml.createContextSync({ cacheDir: process.argv[1] });
        const { builder, x, y } = slowParts(3, context);
        const graph = await builder.build({ z: y });
        const { z } = context.computeSync(graph, { x }).outputs;
        console.log(JSON.stringify([graph.cacheHit, z[0]]));
    """
    assert json.loads(node_output("--input-type=module", "-e", script, tmp_path)) == [
        "disk",
        1 / 256,
    ]
