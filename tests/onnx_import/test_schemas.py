"""Values that the schemas' text fixes, where ONNX Runtime has no kernel or strays from it."""

import numpy as np
import pytest

from tests.onnx_import.models import run, single_node

f32, i64 = np.float32, np.int64


@pytest.mark.parametrize("column", [f32([[3], [-np.inf]]), np.array([[True], [False]])])
@pytest.mark.parametrize(("opset", "weights"), [(23, [0.25] * 4), (24, [1, 0, 0, 0])])
def test_an_attention_mask_of_one_column(column, opset, weights):
    query, key = np.zeros((1, 1, 2, 4), f32), np.zeros((1, 1, 4, 4), f32)
    value = np.eye(4, dtype=f32)[None, None]
    result = run(*single_node("Attention", query, key, value, column, opset=opset, fed=(0, 3)))
    np.testing.assert_allclose(result["out0"][0, 0], [weights, [0] * 4], 1e-6)


@pytest.mark.parametrize(("opset", "row"), [(9, [0, 0, 0]), (11, [0, 0, 1])])
def test_one_hot_of_a_negative_index(opset, row):
    model, feeds = single_node("OneHot", i64([-1, -4]), i64(3), f32([0, 1]), opset=opset)
    assert run(model, feeds)["out0"].tolist() == [row, [0, 0, 0]]


@pytest.mark.parametrize("reduction", ["none", "add"])
def test_a_fed_index_out_of_range_is_clamped(reduction):
    inputs = np.zeros((2, 2), f32), i64([[0, 2]]), f32([1])
    model, feeds = single_node("ScatterND", *inputs, reduction=reduction, fed=(0, 1))
    assert run(model, feeds)["out0"].tolist() == [[0, 1], [0, 0]]
