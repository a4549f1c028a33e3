"""Graphs with named dimensions: their shapes, calls, errors, files and caches."""

import asyncio
import json
import pickle
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors import safe_open

import webnn
from tests.support.graphs import run, unseen_number
from tests.support.programs import python_output


def numbers(*shape):
    return np.random.default_rng(0).standard_normal(shape, np.float32)


def sizes_of(builder, x):
    return builder.split(builder.cast(builder.shape(x), "int64"), len(x.shape))


def joining(context, names=("batch", "past", "seq"), factor=2.0):
    builder, (batch, past, seq) = webnn.MLGraphBuilder(context), names
    parts = [builder.input("past", [batch, past]), builder.input("x", [batch, seq])]
    joined = builder.concat(parts, 1)
    return builder.build_sync({"y": builder.reshape(joined * factor, [batch, 1, joined.shape[1]])})


def assert_joins(graph, batch=2, past=3, seq=1, factor=2.0):
    inputs = {"past": numbers(batch, past), "x": numbers(batch, seq)}
    expected = np.concatenate(list(inputs.values()), 1)[:, None] * np.float32(factor)
    np.testing.assert_array_equal(run(graph, **inputs)["y"], expected, strict=True)


def test_equal_sizes_have_one_name(builder):
    x, past = builder.input("x", ["batch", "seq", 384]), builder.input("past", ["batch", "p", 384])
    joined = builder.concat([past, x], 1)
    assert joined.shape == builder.concat([x, past], 1).shape == ("batch", "p+seq", 384)
    assert builder.reshape(x, ["batch", "seq", 12, 32]).shape == ("batch", "seq", 12, 32)
    assert builder.reshape_to_2d(x, axis=2).shape == ("batch*seq", 384)

    batch, total, width = sizes_of(builder, joined)
    count = builder.reduce_product(builder.concat([batch, total, width], 0), keep_dimensions=True)
    zero = batch - batch
    sizes = [count / (batch * 384) - sizes_of(builder, past)[1], zero, (total + 1) / 2]
    expanded = builder.expand_dynamic(builder.constant(1.0), builder.concat(sizes, 0))
    assert expanded.shape == ("seq", 0, "(p+seq+1)//2")


def test_windows_and_scales_give_formulas(builder):
    x = builder.input("x", [1, 1, "h", "w"])
    kernel = builder.constant(numbers(1, 1, 3, 3))
    assert builder.conv2d(x, kernel, padding=[1] * 4).shape == x.shape
    halved = builder.conv2d(x, kernel, padding=[1] * 4, strides=[2, 1])
    assert (
        builder.max_pool2d(halved, window_dimensions=[2, 1], strides=[2, 1]).shape[2] == "(h+1)//4"
    )
    assert builder.resample2d(x, scales=[2, 1.5]).shape[2:] == ("2*h", "(3*w)//2")


def test_a_derived_name_differs_from_a_users(builder):
    x, taken = builder.input("x", ["n"]), builder.input("taken", ["2*n"])
    assert builder.concat([x, x], 0).shape != taken.shape
    with pytest.raises(TypeError, match=r'"3\*n" is the name of a derived dimension'):
        builder.input("late", builder.tile(x, [3]).shape)


def test_padding_to_a_multiple(builder):
    x = builder.input("x", ["seq", 3])
    seq = builder.slice(builder.shape(x), [0], [1])
    # Unsigned integers wrap, which 32 divides.
    missing = builder.modulus_floor(0 - seq, builder.constant([32], "uint32"))
    zeros = builder.constant([0, 0], "uint32")
    after = builder.concat([missing, builder.slice(zeros, [0], [1])], 0)
    graph = builder.build_sync({"y": builder.pad_dynamic(x, zeros, after, value=7)})
    for count in (0, 1, 32, 33):
        expected = np.pad(numbers(count, 3), [(0, -count % 32), (0, 0)], constant_values=7)
        np.testing.assert_array_equal(run(graph, x=numbers(count, 3))["y"], expected)


def test_sizes_in_every_dynamic_operator(builder):
    x, other = builder.input("x", [1, 1, "h", "w"]), builder.input("other", ["n"])
    one, _, h, w = sizes_of(builder, x)
    (n,), zero = sizes_of(builder, other), one - 1
    table = builder.constant(np.arange(9.0))

    def listed(*sizes):
        return builder.concat(sizes, 0)

    left, right = builder.split_dynamic(x, listed(n, w - n), axis=3)
    outputs = {
        "left": left,
        "right": right,
        "window": builder.slice_dynamic(table, n, one) * 2,
        "strided": builder.slice_dynamic(table, zero, w, strides=[2]),
        "edge": builder.pad_dynamic(table, n, h, mode="edge"),
        "tiled": builder.tile_dynamic(table, n),
        "resized": builder.resample2d_dynamic(x, sizes=listed(h * 2, w)),
        "down": builder.range(w, n, -one),
        "halves": builder.range(*(builder.cast(each, "float32") / 2 for each in (zero, w, one))),
        "shape": builder.shape(right),
    }
    graph = builder.build_sync(outputs)
    for height, width, count in [(2, 5, 2), (1, 1, 1), (3, 4, 0)]:
        image, values = numbers(1, 1, height, width), np.arange(9)
        expected = {
            "left": image[..., :count],
            "right": image[..., count:],
            "window": [2 * count],
            "strided": values[:width:2],
            "edge": np.pad(values, (count, height), "edge"),
            "tiled": np.tile(values, count),
            "resized": image.repeat(2, 2),
            "down": np.arange(width, count, -1),
            "halves": np.arange(width) / 2,
            "shape": [1, 1, height, width - count],
        }
        for name, result in run(graph, x=image, other=numbers(count)).items():
            assert result.shape == np.shape(expected[name]), name
            assert (result == expected[name]).all(), name


def test_attention_fuses_with_a_mask_of_another_name_and_a_scale_from_a_shape(builder):
    x, past = builder.input("x", [2, "seq", 8]), builder.input("past", [2, "past", 8])
    keys = builder.concat([past, x], 1)
    scale = builder.sqrt(builder.cast(sizes_of(builder, x)[2], "float32"))
    scores = x @ builder.transpose(keys, permutation=[0, 2, 1]) / scale
    graph = builder.build_sync(
        {"y": builder.softmax(scores + builder.input("mask", ["total"]), 2) @ keys}
    )
    assert graph.context._native.steps(graph._native) == ["concat", "attention"]
    for seq, before, total in [(3, 0, 3), (1, 4, 5), (2, 2, 1)]:
        inputs = {"x": numbers(2, seq, 8), "past": numbers(2, before, 8), "mask": numbers(total)}
        joined = np.concatenate([inputs["past"], inputs["x"]], 1)
        weights = np.exp(inputs["x"] @ joined.mT / 8**0.5 + inputs["mask"])
        expected = weights / weights.sum(2, keepdims=True) @ joined
        np.testing.assert_allclose(run(graph, **inputs)["y"], expected, atol=1e-5)


def test_an_empty_value_leaves_other_steps_alone(builder):
    past, ids = builder.input("past", ["p"]), builder.input("ids", ["s"], "int32")
    picked = builder.pad(builder.gather(builder.constant([10.0, 20, 30]), ids), [0], [1])
    graph = builder.build_sync({"y": builder.concat([past, picked], 0)})
    assert run(graph, past=[], ids=[2, 1])["y"].tolist() == [30, 20, 0]


@pytest.mark.parametrize("is_quantized", [False, True])
def test_weights_of_open_shape(builder, is_quantized):
    x, columns = builder.input("x", [2, "depth"]), builder.input("bias", ["columns"])
    weights = builder.constant(np.arange(24), "int8" if is_quantized else "float32")
    if is_quantized:
        weights = builder.dequantize_linear(
            weights, builder.constant([1.0]), builder.constant([0], "int8")
        )
    graph = builder.build_sync({"y": x @ builder.reshape(weights, ["depth", "columns"]) + columns})
    for depth in (3, 8):
        result = run(graph, x=np.ones((2, depth)), bias=np.ones(24 // depth))["y"]
        assert (result == np.arange(24).reshape(depth, -1).sum(0) + 1).all()


def test_coefficients_at_the_ends_of_int64(builder):
    (size,) = sizes_of(builder, builder.input("x", ["n"]))
    zero = size - size
    some = builder.min(size, zero + 1)
    low, high = (1 - some) * -(2**63), some * (2**63 - 1)
    ends = [low + 5, builder.min(size, high + low), -high]
    sizes = builder.max(builder.concat(ends, 0), zero)
    graph = builder.build_sync({"y": builder.expand_dynamic(builder.constant(1.0), sizes)})
    assert [graph.compute_shapes({"x": [n]})["y"] for n in (0, 3)] == [(0, 0, 0), (5, 3, 0)]


def test_a_start_that_overflows_on_the_way_is_refused(builder):
    (size,) = sizes_of(builder, builder.input("x", ["n"]))
    start = builder.min(size * size * size, builder.constant([2], "int64"))
    picked = builder.slice_dynamic(builder.constant([5, 6, 7]), start, builder.constant([1]))
    graph = builder.build_sync({"y": picked})
    assert run(graph, x=[0])["y"] == [6]
    with pytest.raises(TypeError, match=r'overflows .* "n" = 4194304'):
        graph.compute_shapes({"x": [2**22]})


def test_attention_over_no_keys_gives_zeros(builder):
    x, keys = builder.input("x", [3, 4]), builder.input("keys", ["n", 4])
    graph = builder.build_sync({"y": builder.softmax(x @ builder.transpose(keys), 1) @ keys})
    assert not run(graph, x=np.full((3, 4), np.nan), keys=numbers(0, 4))["y"].any()


@pytest.mark.parametrize("engine", ["native", "openvino"])
def test_every_way_to_compute(engine):
    context = webnn.create_context(engine=engine)
    graph = joining(context)
    assert graph.engine == engine
    assert graph.outputs["y"].shape == ("batch", 1, "past+seq")
    assert graph.compute_shapes({"past": [2, 0], "x": (2, 37)}) == {"y": (2, 1, 37)}
    for sizes in [
        (2, 3, 1),
        (1, 0, 4),
        (0, 2, 2),
        (1, 0, 0),
        (300, 200, 100),
        (5, 1, 1),
        (2, 3, 1),
    ]:
        assert_joins(graph, *sizes)

    async def awaited(width):
        target = np.empty((1, 1, width), np.float32)
        await context.compute(graph, {"past": [[]], "x": np.ones((1, width))}, {"y": target})
        return target

    assert all((asyncio.run(awaited(width)) == 2).all() for width in (0, 3, 200_000))
    for width in (2, 200_000):
        past, x = context.create_tensor([1, 1]), context.create_tensor([1, width], writable=True)
        y = context.create_tensor([1, 1, width + 1], readable=True)
        context.write_tensor(x, np.ones((1, width)))
        context.dispatch(graph, {"past": past, "x": x}, {"y": y})
        assert context.read_tensor_sync(y).sum() == 2 * width


def test_auto_keeps_open_graphs_native(monkeypatch):
    monkeypatch.delenv("WEBNN_ENGINE", raising=False)
    builder = webnn.MLGraphBuilder(webnn.create_context(precision="medium"))
    y = builder.input("x", ["n", 512]) @ numbers(512, 512)
    assert builder.build_sync({"y": y}).engine == "native"


def test_four_bit_ports(builder):
    graph = builder.build_sync({"y": builder.identity(builder.input("x", ["n"], "int4"))})
    for values in ([], [-8], [1, -2, 7]):
        assert run(graph, x=values)["y"].tolist() == values


def test_threads_at_many_sizes(context):
    graph = joining(context)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: assert_joins(graph, 1 + i % 3, i % 300, i % 7), range(2000)))


def test_bad_sizes_name_their_cause_and_leave_the_context_usable(builder, context):
    x, mask = builder.input("x", ["batch", "seq"]), builder.input("mask", ["batch", "total"])
    halves = builder.split(builder.add(x, mask, label="masking"), 2, axis=1, label="halves")
    square = builder.expand(builder.constant(1.0), ["seq", "seq"], label="square")
    graph = builder.build_sync({"y": halves[0], "z": builder.reduce_sum(square)})
    refusals = {
        (
            (2, 4),
            (3, 4),
        ): 'dimension "batch" must have one size; found 2 in input "x" and 3 in input "mask"',
        ((1, 4), (1, 6)): r"add \[masking\]: .* found \[1, 4\] and \[1, 6\]",
        ((1, 3), (1, 3)): r'split \[halves\]: splits must divide 3.*"seq" = 3',
        ((1, 2**16), (1, 1)): r"expand \[square\]: .*the limit is 2147483647 elements",
        ((4,), (1, 4)): r'input "x" must be float32\[batch, seq\]; found shape \[4\]',
    }
    for (x_shape, mask_shape), message in refusals.items():
        with pytest.raises(TypeError, match=f"computeShapes: {message}"):
            graph.compute_shapes({"x": x_shape, "mask": mask_shape})
        with pytest.raises(TypeError, match=f"compute: {message}"):
            run(graph, x=numbers(*x_shape), mask=numbers(*mask_shape))
        tensors = {"x": context.create_tensor(x_shape), "mask": context.create_tensor(mask_shape)}
        with pytest.raises(TypeError, match=f"dispatch: {message}"):
            context.dispatch(graph, tensors, {})
    for shapes, message in [
        ({"x": [1, 2]}, r'"mask" is missing; it must be float32\[batch, total\]'),
        ({"x": [1, "seq"]}, 'input "x": each size in the shape must be an integer'),
        ({"x": [0, 2**32 - 1], "mask": [0, 1]}, 'input "x" has shape .* from 0 to 2147483647'),
        ({"q": []}, 'no input "q"'),
    ]:
        with pytest.raises(TypeError, match=message):
            graph.compute_shapes(shapes)
    inputs = {"x": np.ones((1, 2)), "mask": np.ones((1, 1))}
    with pytest.raises(TypeError, match=r'output "y" must be float32\[1, 1\]'):
        context.compute_sync(graph, inputs, {"y": numbers(1, 2)})
    assert run(graph, **inputs) == {"y": [[2]], "z": 4}


def test_arithmetic_that_overflows_is_refused(builder):
    x = builder.input("x", ["n"])
    size = builder.cast(builder.shape(x), "int32")
    graph = builder.build_sync(
        {"y": builder.tile_dynamic(x, builder.min(size * size, size - size + 2), label="two")}
    )
    assert graph.compute_shapes({"x": [5]}) == {"y": (10,)}
    with pytest.raises(
        TypeError, match=r"tileDynamic \[two\]: arithmetic on sizes overflows int32"
    ):
        graph.compute_shapes({"x": [2**16]})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b, x: b.input("y", [""]), "the name of a dimension must not be empty"),
        (lambda b, x: b.input("y", ["n", 0]), "each dimension must be from 1"),
        (lambda b, x: b.input("y", ["n", 2**20, 2**20]), "the limit is 2147483647 elements"),
        (lambda b, x: b.reshape(x, ["m", 4]), 'the name of an operand\'s dimension; found "m"'),
        (lambda b, x: b.reshape(b.pad(x, [1, 0], [0, 0]), x.shape), r"the 4\*n\+4 elements"),
        (lambda b, x: x @ numbers(3, 2), r"found 4 and 3 \(shapes \[n, 4\] and \[3, 2\]\)"),
        (lambda b, x: b.squeeze(x), "would depend on whether n is 1"),
        (lambda b, x: b.squeeze(x, axes=[1]), "must have size 1"),
        (lambda b, x: b.unsqueeze(x, [3]), "less than 3, the rank of the result"),
        (lambda b, x: b.reshape_to_2d(x, axis=3), "axis must be at most 2"),
        (lambda b, x: b.reshape_dynamic(x, b.constant([-1, 4])), r"from 0 to .*\[-1, 4\]"),
        (lambda b, x: b.tile_dynamic(x, b.input("y", [2], "int32") + 1), "the data of an input"),
        (
            lambda b, x: b.tile_dynamic(x, b.cumulative_sum(b.shape(x), 0, label="sums")),
            r"cannot resolve the sizes in repetitions: they pass through cumulativeSum \[sums\]",
        ),
        (lambda b, x: b.range(*map(b.constant, (0, 5, 0))), "delta must not be 0"),
        (lambda b, x: b.range(*map(b.constant, ([0, 1], 5, 1))), "start must have one element"),
        (lambda b, x: b.context.create_tensor(x.shape), 'must be an integer.*found "n"'),
    ],
)
def test_what_no_sizes_can_make_valid_fails_at_once(builder, call, message):
    x = builder.input("x", ["n", 4])
    with pytest.raises(TypeError, match=message):
        call(builder, x)
    assert builder.build_sync({"y": -x}).compute_shapes({"x": [0, 4]}) == {"y": (0, 4)}


def test_operators_that_contradict_each_other_fail_the_build(builder):
    x, y = builder.input("x", [1, "a"]), builder.input("y", [1, "b"])
    outputs = {"both": builder.concat([x, y], 0), "p": x @ numbers(3, 1), "q": y @ numbers(4, 1)}
    with pytest.raises(TypeError, match="build: "):
        builder.build_sync(outputs)


def test_only_needed_operators_set_conditions_and_only_needed_inputs_give_sizes(builder):
    unused, x = builder.input("unused", ["n"]), builder.input("x", ["n"])
    builder.input("measured", ["m"])
    builder.split(x, 5)
    y = builder.expand(builder.reduce_sum(-x), ["n", "m"])
    graph = builder.build_sync({"y": y})
    assert (list(graph.inputs), unused.shape) == (["x", "measured"], ("n",))
    assert run(graph, x=[1, 2], measured=[0], unused=[])["y"].tolist() == [[-3], [-3]]


def test_deep_and_wide_formulas_take_linear_time(builder):
    start = time.process_time()
    parts = [builder.input(f"x{i}", [f"n{i}"]) for i in range(300)]
    joined = builder.concat(parts, 0)
    (total,) = sizes_of(builder, joined)
    size, expected = total, 600
    for i in range(3000):
        size = builder.modulus_floor(size * (size + total) + i, total + 7)
        expected = (expected * (expected + 600) + i) % 607
    graph = builder.build_sync({"y": builder.expand_dynamic(builder.constant(1.0), size)})
    assert len(graph.outputs["y"].shape[0]) < 200
    assert graph.compute_shapes({name: [2] for name in graph.inputs}) == {"y": (expected,)}
    assert time.process_time() - start < 20


def version_of(graph, path):
    graph.save(path)
    with safe_open(path, "numpy") as file:
        return file.metadata()["version"], json.loads(file.metadata()["graph"])


def test_files_and_pickles_carry_the_names(builder, context, tmp_path):
    graph = joining(context)
    version, description = version_of(graph, tmp_path / "open")
    assert (version, description["nodes"][0]["shape"]) == ("2", ["batch", "past"])
    for copy in (
        builder.build_sync(webnn.load(builder, tmp_path / "open")),
        pickle.loads(pickle.dumps(graph)),
    ):
        assert (copy.inputs, copy.outputs) == (graph.inputs, graph.outputs)
        assert_joins(copy)


@pytest.mark.parametrize(("method", "version"), [("identity", "1"), ("squeeze", "2")])
def test_a_file_is_version_1_unless_it_needs_more(builder, tmp_path, method, version):
    builder.input("unused", ["n"])
    graph = builder.build_sync({"y": getattr(builder, method)(builder.input("x", [1, 2]))})
    assert version_of(graph, tmp_path / "graph")[0] == version


def test_the_memory_cache_ignores_names_but_not_which_are_equal(context):
    factor = unseen_number()
    assert joining(context, factor=factor).cache_hit is None
    renamed = joining(context, ("b", "z", "a"), factor)
    assert (renamed.cache_hit, renamed.outputs["y"].shape) == ("memory", ("b", 1, "a+z"))
    assert_joins(renamed, factor=factor)
    with pytest.raises(TypeError, match='dimension "b"'):
        renamed.compute_shapes({"past": [1, 1], "x": [2, 1]})
    assert joining(context, ("b", "a", "a"), factor).cache_hit is None


def test_the_disk_cache(tmp_path):
    code = """
        builder = webnn.MLGraphBuilder(webnn.create_context(cache_dir=sys.argv[1]))
        weights = builder.exp(builder.constant(np.zeros((100, 3))))
        graph = builder.build_sync({"y": builder.input("x", [sys.argv[2], 100]) @ weights})
        total = run(graph, x=np.ones((2, 100)))["y"].sum()
        print(graph.cache_hit, graph.outputs["y"].shape[0], total)
    """
    assert python_output(code, tmp_path, "n") == "None n 600.0"
    assert python_output(code, tmp_path, "m") == "disk m 600.0"


@pytest.mark.memory
def test_memory_stays_level_over_many_sizes_and_falls_after_a_large_one():
    code = """
        builder = webnn.MLGraphBuilder(webnn.create_context(engine="native"))
        x = builder.input("x", ["rows", "columns"])
        graph = builder.build_sync({"y": builder.reduce_sum(builder.softmax(x * x, 1))})
        data, rng = np.ones(2**24, np.float32), np.random.default_rng(0)

        def after(sizes):
            for rows, columns in sizes:
                run(graph, x=data[: rows * columns].reshape(rows, columns))
            return megabytes()

        small = rng.integers(0, 60, (100_000, 2))
        first = after(small[:2000])
        print(after(small) - first, after([(4096, 4096)]) - first, after(small[:100]) - first)
    """
    level, large, later = map(float, python_output(code).split())
    assert level < 2
    assert large > 60
    assert later < 4
