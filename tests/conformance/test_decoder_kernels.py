"""The kernels that decoders need, at any size and on extreme values, against float64."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webnn
from tests.conformance import decoder_patterns as patterns
from tests.conformance.runners import checked_steps
from tests.conformance.writer import written
from tests.support.graphs import build, run
from tests.support.programs import python_output

randoms = st.randoms(use_true_random=True)


@given(randoms)
def test_grouped_attention_at_any_size(rng):
    case = written(
        patterns.grouped_attention,
        rows=rng.choice([1, 1, 2, 4, 5, 30]),
        length=rng.randint(2, rng.choice([20, 300, 2500])),
        group=rng.choice([2, 3, 7, 14]),
        depth=rng.choice([2, 8, 24, 64, 80]),
    )
    assert checked_steps(case) == ["attention"]


@given(randoms)
def test_masks_at_any_size(rng):
    case = written(
        patterns.masked_attention,
        rng.randrange(999),
        spelling=rng.choice(["causal", "strict", "sliding", "distance", "triangle", "data"]),
        rows=rng.randint(32, 150),
        length=rng.randint(2, 400),
        window=rng.randint(-3, 150),
        hidden=rng.choice([-1e38, -20]),
    )
    assert checked_steps(case).count("attention") == 1


@pytest.mark.parametrize("rows", [1, 100])
@pytest.mark.parametrize("guards", [False, True])
@pytest.mark.parametrize("place", range(3), ids=["query", "key", "value"])
@pytest.mark.parametrize("extreme", [np.nan, np.inf])
def test_hidden_keys_count_where_they_are_not_numbers(rows, guards, place, extreme):
    def formula(b, query, key, value, mask):
        weights = b.softmax(query @ b.transpose(key) + mask, 1)
        return (
            b.where(b.is_nan(weights), b.constant(0, "float32"), weights) if guards else weights
        ) @ value

    numbers = np.random.default_rng(0)
    query, key, value = (numbers.random((count, 16), np.float32) for count in (rows, 400, 400))
    (query, key, value)[place][-1, 3] = extreme
    mask = np.float32(np.where(np.arange(400) < 90 - np.arange(rows)[:, None], 0, -np.inf))
    inputs = {"query": query, "key": key, "value": value, "mask": mask}
    with np.errstate(invalid="ignore"):
        scores = np.einsum("ik,jk", query, key, dtype=float) + mask
        weights = np.exp(scores - scores.max(1, keepdims=True))
        weights /= weights.sum(1, keepdims=True)
        expected = np.einsum("ij,jk", np.nan_to_num(weights) if guards else weights, value)
    np.testing.assert_allclose(run(build(formula, **inputs), **inputs)["y"], expected, 1e-5)


@pytest.mark.parametrize("starts", [(0, 4), (5, 6), (9, -1), (-3, -20), (2**31 - 1, -(2**31))])
@pytest.mark.parametrize("length", [4, 7])
def test_rows_are_appended_at_any_start(starts, length):
    assert "append" in checked_steps(written(patterns.append, starts=starts, length=length))


@given(randoms)
def test_joined_products_at_any_size(rng):
    columns = [rng.randint(2, 300) for _ in range(3)]
    gated = rng.random() < 0.5
    case = written(
        patterns.projections,
        rows=rng.choice([1, 3, 5, 13, 300]),
        columns=columns[:1] * 2 if gated else columns[: rng.randint(2, 3)],
        gated=gated,
    )
    assert checked_steps(case, engine="native")[0] == ("gated matmuls" if gated else "matmuls")


@pytest.mark.parametrize("data_type", ["int4", "uint4", "int8", "uint8"])
@pytest.mark.parametrize("groups", [1, 2, 8])
def test_rows_of_a_quantized_table_are_read_alone(data_type, groups):
    case = written(patterns.quantized_table, data_type=data_type, groups=groups)
    assert checked_steps(case) == ["lookup"]


HALVES = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
NARROW = {
    "float16": np.float32(HALVES[np.isfinite(HALVES)]),
    "bfloat16": (np.arange(1 << 16, dtype=np.uint32) << 16).view(np.float32),
}


@pytest.mark.parametrize("kind", NARROW)
@pytest.mark.parametrize("misfit", [None, 1 + 2**-20, 3 * 2**-25 + 2**-34, 65536 + 64])
@pytest.mark.parametrize("rows", [1, 7])
def test_narrow_storage_changes_no_weight(builder, kind, misfit, rows, tmp_path):
    weights = NARROW[kind][None].copy()
    weights[0, 40000] = misfit or weights[0, 40000]
    graph = builder.build_sync({"y": builder.input("x", [rows, 1]) @ builder.constant(weights)})
    normal = ~(np.abs(weights[0]) < np.finfo(np.float32).tiny)
    found = run(graph, x=np.ones((rows, 1)))["y"]
    np.testing.assert_array_equal(found[-1, normal], weights[0, normal])
    graph.save(tmp_path / "graph.webnn")
    assert weights.tobytes() in (tmp_path / "graph.webnn").read_bytes()


def test_a_depthwise_filter_of_narrow_values_is_right():
    def formula(b):
        weights = b.constant(b.numbers.integers(-4, 5, (512, 1, 7, 7)))
        return b.conv2d(b.input(1, 512, 8, 8), weights, groups=512)

    assert "depthwise" in checked_steps(written(formula))


@pytest.mark.memory
@pytest.mark.parametrize("spelling", ["builder.transpose(table)", "builder.constant(values.T)"])
def test_a_tied_table_is_in_memory_once_and_in_16_bits(spelling):
    output = python_output(f"""
        values = np.float32(np.float16(np.random.default_rng(0).random((32768, 512), "f")))
        builder = webnn.MLGraphBuilder(webnn.create_context(engine="native"))
        start, table = megabytes(), builder.constant(values)
        rows = builder.gather(table, builder.input("ids", ["seq"], "int32"))
        graph = builder.build_sync({{"y": rows @ {spelling}}})
        run(graph, ids=[1, 2])
        print(megabytes() - start)
    """)
    assert float(output) < 1.3 * 32


@pytest.mark.memory
def test_memory_is_linear_in_the_length_of_a_masked_prompt():
    output = python_output("""
        b = webnn.MLGraphBuilder(webnn.create_context(engine="native"))
        x = b.input("x", ["seq", 16])
        zero, one = b.constant([0], "int64"), b.constant([1], "int64")
        keys = b.range(zero, b.cast(b.slice(b.shape(x), [0], [1]), "int64"), one)
        own = b.unsqueeze(keys, [1])
        is_seen = b.logical_and(b.lesser_or_equal(keys, own), b.greater(keys, own - 100))
        mask = b.where(is_seen, b.constant(0, "float32"), b.constant(-np.inf, "float32"))
        graph, start = b.build_sync({"y": b.softmax(x @ b.transpose(x) + mask, 1) @ x}), megabytes()
        assert np.allclose(run(graph, x=np.ones((30000, 16), "f"))["y"], 1)
        print(megabytes("VmHWM") - start)
    """)
    assert float(output) < 40


def test_sizes_that_creep_give_what_a_new_graph_does():
    """Each call may revise the plan of the one before, in which values were views or in place."""

    def graph_at(**sizes):
        b = webnn.MLGraphBuilder(webnn.create_context(engine="native"))
        x = b.input("x", [sizes.get(name, name) for name in ("rows", "columns")])
        row = b.input("row", [1, sizes.get("columns", "columns")])
        turned = b.transpose(b.exp(row) + b.tanh(x))
        joined = b.concat([turned, b.transpose(b.sigmoid(x))], 0)
        return b.build_sync({"y": b.softmax(joined, 0) * 2, "sums": b.reduce_sum(turned, axes=[0])})

    graph, numbers = graph_at(), np.random.default_rng(0)
    for rows, columns in numbers.choice([1, 1, 2, 3, 40, 41], (60, 2)).tolist():
        inputs = {"x": numbers.random((rows, columns)), "row": numbers.random((1, columns))}
        expected = run(graph_at(rows=rows, columns=columns), **inputs)
        for name, found in run(graph, **inputs).items():
            np.testing.assert_allclose(found, expected[name], 1e-6)
