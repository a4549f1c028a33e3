"""A float16 node's attributes are float32, and keep their range and their digits."""

import numpy as np
import pytest

from tests.onnx_import.models import floats, parse, run, single_node

f16, f32, i32 = np.float16, np.float32, np.int32
SMALL = f16([[0.001, -0.002, 0.003, 0]])
LARGE = f16([[6e4, -5e4, 4e4, 1e3]])
FLAT, ONES = np.zeros((1, 4, 4), f16), np.ones(4, f16)
HIDDEN = floats(3, 1, 4, 16).astype(f16)
LEFT_PADDED = i32([[0, 1, 1, 1]])
MASKING = {"num_heads": 2, "unidirectional": 1, "mask_filter_value": float(np.finfo(f32).min)}
CASES = [
    ("Selu", [SMALL], {"gamma": 1e5}),
    ("Elu", [SMALL], {"alpha": 1e5}),
    ("LeakyRelu", [LARGE], {"alpha": 1e-8}),
    ("HardSigmoid", [LARGE], {"alpha": 2e-8, "beta": 0.0}),
    ("Swish", [SMALL], {"alpha": 1e5}),
    ("ThresholdedRelu", [f16([0.3])], {"alpha": 0.3}),
    ("Shrink", [LARGE[:, :3]], {"bias": 7e4}),
    ("Gemm", [LARGE, LARGE, f16([1e-3])], {"transB": 1, "alpha": 1e-8, "beta": 1e5}),
    ("com.microsoft.FusedMatMul", [LARGE, LARGE], {"transB": 1, "alpha": 1e-8}),
    ("LayerNormalization", [FLAT, ONES], {"epsilon": 1e-12}),
    ("InstanceNormalization", [FLAT, ONES, ONES], {"epsilon": 1e-12}),
    ("GroupNormalization", [FLAT, ONES, ONES], {"num_groups": 2, "epsilon": 1e-12}),
    ("BatchNormalization", [FLAT, ONES, ONES, ONES * 0, ONES * 0], {"epsilon": 1e-12}),
    ("MeanVarianceNormalization", [HIDDEN], {}),
    ("com.microsoft.SkipLayerNormalization", [FLAT, FLAT, ONES], {}),
    ("Attention", [*HIDDEN[:, None]], {"softcap": 1e5}),
    ("Attention", [*HIDDEN[:, None] * 1000], {"scale": -1e-8}),
    ("com.microsoft.MultiHeadAttention", [*HIDDEN, None, LEFT_PADDED], MASKING),
    (
        "com.microsoft.Attention",
        [HIDDEN[0], (floats(16, 48) / 8).astype(f16), np.zeros(48, f16), LEFT_PADDED],
        MASKING,
    ),
]


@pytest.mark.parametrize(("op_type", "inputs", "attributes"), CASES, ids=[c[0] for c in CASES])
def test_float16_gives_the_rounded_float32_result(op_type, inputs, attributes):
    wide = [x.astype(f32) if x is not None and x.dtype == f16 else x for x in inputs]
    found, expected = (
        run(*single_node(op_type, *each, opset=24, **attributes))["out0"] for each in (inputs, wide)
    )
    assert np.isfinite(expected).all()
    np.testing.assert_allclose(
        found, expected.astype(f16), 2e-3, 1e-3 * expected.std(), strict=True
    )


def test_a_folded_expression_does_not_overflow():
    text = "g (float16 x) => (y) { sum = Add(c, c) half = Div(sum, two) y = Mul(half, x) }"
    assert run(parse(text, c=f16(6e4), two=f16(2)), {"x": f16(1)})["y"] == f16(6e4)
