"""Imported graphs compute what NumPy does."""

import json

import numpy as np
import pytest

import webnn
from tests.onednn import reference
from tests.onednn.cases import CASES
from tests.onednn.documents import document, load, op, tensor
from webnn.onednn._kinds import KINDS


def check(builder, outputs, source, inputs=None):
    inputs = inputs or reference.random_inputs(source)
    graph = builder.build_sync(outputs)
    results = builder.context.compute_sync(graph, {name: inputs[name] for name in graph.inputs})
    graph.destroy()
    expected = reference.evaluate(source, inputs)
    types = {str(t["id"]): t["dtype"] for op in source["graph"] for t in op["outputs"]}
    for name, result in results.items():
        assert result.dtype == reference.DTYPES[types[name]]
        reference.assert_matches(result, expected[name])
    return results


@pytest.mark.parametrize("source", CASES, ids=lambda source: source["graph"][0]["kind"])
def test_one_op(builder, tmp_path, source):
    results = check(builder, load(builder, tmp_path, source), source)
    assert list(results) == [str(t["id"]) for t in source["graph"][0]["outputs"]]


def test_the_cases_cover_every_kind():
    assert {source["graph"][0]["kind"].lower() for source in CASES} | {"end"} == set(KINDS)


def test_samples(context, test_data, subtests):
    paths = sorted((test_data / "onednn-graphs").glob("*.json"))
    assert paths
    for path in paths:
        with subtests.test(path.stem):
            builder = webnn.MLGraphBuilder(context)
            if '"bf16"' in path.read_text():
                with pytest.raises(webnn.NotSupportedError, match="bf16"):
                    webnn.onednn.load(builder, path)
            else:
                check(builder, webnn.onednn.load(builder, path), json.loads(path.read_text()))


@pytest.mark.parametrize(("mode", "masked"), [("none", np.nan), ("inf_as_zero", 0)])
def test_softmax_of_a_masked_row(builder, tmp_path, mode, masked):
    source = document(op("SoftMax", [tensor(0, [2, 2])], [tensor(1, [2, 2])], mode=mode))
    inputs = {"0": np.array([[-np.inf, -np.inf], [-np.inf, 3]], np.float32)}
    results = check(builder, load(builder, tmp_path, source), source, inputs)
    np.testing.assert_array_equal(results["1"], [[masked, masked], [0, 1]])


def test_quantize_adds_the_zero_point_before_rounding(builder, tmp_path):
    source = document(
        op("Quantize", [tensor(0, [2])], [tensor(1, [2], "u8")], scales=[1.0], zps=[1])
    )
    results = check(builder, load(builder, tmp_path, source), source, {"0": np.float32([0.5, 1.5])})
    assert results["1"].tolist() == [2, 2]


def test_float16_statistics_do_not_overflow(builder, tmp_path):
    source = document(op("RMSNorm", [tensor(0, [2], "f16")], [tensor(1, [2], "f16")]))
    check(builder, load(builder, tmp_path, source), source, {"0": np.float16([3e4, -2e4])})
