import asyncio
import inspect
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import webnn
from tests.support.graphs import build, doubling, run
from tests.support.nodes import ROOT
from tests.support.programs import python_output

X = np.float32([[1, 2], [3, 4]])


def test_generated_files_are_current():
    assert subprocess.run([sys.executable, ROOT / "tools/generate.py", "--check"]).returncode == 0


def test_public_signatures_can_be_inspected():
    public = [getattr(webnn, name) for name in webnn.__all__] + [webnn.onnx.load, webnn.onednn.load]
    methods = [method for each in public for _, method in inspect.getmembers(each)]
    for function in filter(inspect.isfunction, public + methods):
        assert inspect.signature(function).parameters


def test_the_openvino_package_is_never_imported():
    assert python_output("run(doubling(), x=[1, 2]); print('openvino' in sys.modules)") == "False"


def test_python_operators_make_constants_of_numbers_and_arrays():
    def formula(x):
        return abs(-(1 + x) * 2 - X @ x @ X) / 4 + (8 / x) ** 2 - (1 - 2**x)

    assert_array_equal(run(build(lambda _, x: formula(x), x=X), x=X)["y"], formula(X))


def test_a_bad_call_names_the_operator_and_label_and_leaves_the_builder_usable(builder):
    x = builder.input("x", [2, 3])
    with pytest.raises(TypeError, match=r"matmul \[dense\]: .* found 3 and 2"):
        builder.matmul(x, x, label="dense")
    with pytest.raises(TypeError, match="found one of another"):
        builder.relu(webnn.MLGraphBuilder(builder.context).input("x", [1]))
    assert builder.build_sync({"y": -x}).outputs == {"y": ("float32", (2, 3))}


def test_a_builder_builds_once(builder):
    y = -builder.input("x", [1])
    builder.build_sync({"y": y})
    for call in (lambda: builder.build_sync({"y": y}), lambda: builder.relu(y)):
        with pytest.raises(webnn.InvalidStateError, match="has built"):
            call()


def test_constants_are_copied_at_the_call(builder):
    weights = X.copy()
    y = builder.input("x", [2, 2]) + builder.constant(weights)
    weights[:] = 0
    assert_array_equal(run(builder.build_sync({"y": y}), x=X)["y"], 2 * X)


def test_an_absent_axes_is_not_an_empty_one():
    graph = build(lambda b, x: {"all": b.reduce_sum(x), "none": b.reduce_sum(x, axes=[])}, x=X)
    results = run(graph, x=X)
    assert (results["all"].tolist(), results["none"].tolist()) == (10, X.tolist())


@pytest.mark.parametrize(
    "option",
    [{"precision": "low"}, {"threads": 0}, {"threads": 1.5}, {"cache_dir": ""}, {"performance": 1}],
    ids=str,
)
def test_bad_context_options(option):
    with pytest.raises(TypeError, match=r"createContext: .* must be"):
        webnn.create_context(**option)


def test_a_device_that_is_not_there():
    if any(name.startswith("NPU") for name, *_ in webnn._native.devices()):
        pytest.skip("this machine has an NPU")
    with pytest.raises(webnn.NotSupportedError, match="npu"):
        webnn.create_context(device_type="npu")


@pytest.mark.parametrize("size", [2, 2**18])
def test_results_fill_the_callers_arrays_and_are_otherwise_new(size):
    graph = doubling([size])
    context, x = graph.context, np.ones(size, np.float32)
    first, strided = run(graph, x=x)["y"], np.zeros(2 * size, np.float32)[::2]
    assert context.compute_sync(graph, {"x": 2 * x}, {"y": strided})["y"] is strided
    assert context.compute_sync(graph, {"x": x}, {"y": x})["y"] is x
    assert asyncio.run(context.compute(graph, {"x": x}, {"y": x}))["y"] is x
    assert [set(each.tolist()) for each in (first, strided, x)] == [{2}, {4}, {4}]


@pytest.mark.parametrize("size", [2, 2**18])
def test_compute_reads_its_inputs_at_the_call_in_any_loop(size):
    graph = doubling([size])

    async def compute(value):
        x = np.full(size, value, np.float32)
        future = graph.context.compute(graph, {"x": x})
        x[:] = -1
        return set((await future)["y"].tolist())

    async def many():
        return await asyncio.gather(*map(compute, range(200)))

    for _ in range(2):
        assert asyncio.run(many()) == [{2 * value} for value in range(200)]


@pytest.mark.parametrize("size", [2, 2**16])
def test_names_belong_to_ports(builder, size):
    names = ["x", "a\0b", "🙂", "unused"]
    x, nul, emoji, _ = (builder.input(name, [size]) for name in names)
    total = x + nul
    outputs = {
        "x": total,
        "unused": total,
        "a\0c": builder.identity(emoji),
        "🙂": builder.identity(emoji),
    }
    graph = builder.build_sync(outputs)
    assert list(graph.inputs) == names[:3]
    inputs = {name: np.full(size, i + 1, np.float32) for i, name in enumerate(names[:3])}
    results = run(graph, **inputs)
    assert {name: set(each.tolist()) for name, each in results.items()} == {
        name: {3} for name in outputs
    }
    arrays = [*results.values(), *inputs.values()]
    assert sum(np.shares_memory(a, b) for a in arrays for b in arrays) == len(arrays)


def test_thousands_of_inputs_in_any_order(builder):
    parts = [builder.input(str(i), [1], "int32") for i in range(2000)]
    graph = builder.build_sync({"y": builder.concat(parts, 0)})
    inputs = {str(i): [i] for i in np.random.default_rng(0).permutation(2000)}
    assert_array_equal(run(graph, **inputs)["y"], np.arange(2000))
