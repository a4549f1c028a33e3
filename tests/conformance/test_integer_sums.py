"""Quantized products sum their integers exactly, whatever instructions they may use."""

import numpy as np
import pytest

import webnn
from tests.conformance import patterns
from tests.conformance.exactness import assert_close, assert_rounded_once
from tests.conformance.writer import written
from tests.support.programs import python_output

# For each side, its type, its least and greatest level, and its zero point.
LEVELS = {
    "255 x 127": (("uint8", 255, 255, 0), ("int8", 127, 127, 0)),
    "255 x -128": (("uint8", 255, 255, 0), ("int8", -128, -128, 0)),
    "-128 x -128": (("int8", -128, -128, 127), ("int8", -128, -128, 0)),
    "255 x 255": (("uint8", 250, 255, 0), ("uint8", 250, 255, 0)),
    "large sums": (("uint8", 200, 255, 1), ("int8", 100, 127, 0)),
    "sums that cancel": (("uint8", 245, 255, 250), ("uint8", 0, 10, 5)),
    "sums that cancel, symmetric": (("uint8", 245, 255, 250), ("int8", 100, 127, 0)),
    "all levels": (("int8", -128, 127, -77), ("int8", -128, 127, 3)),
}
# The operator, the shapes of its sides, and its options. All but the last are 4,096 deep or more.
PRODUCTS = {
    "matmul": ("matmul", [16, 4096], [4096, 64], {}),
    "one row": ("matmul", [1, 4096], [4096, 33], {}),
    "batches": ("matmul", [2, 5, 4099], [1, 4099, 17], {}),
    "varying": ("matmul", [16, 4096], [4096, 24], {}),
    "gemm": ("gemm", [7, 4096], [48, 4096], {"bTranspose": True}),
    "1 x 1": ("conv2d", [1, 4096, 4, 4], [32, 4096, 1, 1], {}),
    "3 x 3": ("conv2d", [1, 456, 6, 6], [32, 456, 3, 3], {"padding": [1] * 4}),
    "nhwc": ("conv2d", [1, 7, 7, 256], [16, 256, 4, 4], {"inputLayout": "nhwc", "strides": [2, 1]}),
    "grouped": ("conv2d", [1, 2048, 3, 3], [16, 1024, 2, 2], {"groups": 2}),
    "depthwise": ("conv2d", [1, 32, 20, 20], [32, 1, 3, 3], {"groups": 32, "padding": [1] * 4}),
}


def quantized_product(b, product, levels):
    def side(shape, data_type, least, greatest, zero_point, constant=False):
        values = b.numbers.integers(least, greatest + 1, shape, data_type)
        ones = np.ones([1] * len(shape))
        # A power of two scales without rounding.
        grid = b.constant(ones / 4), b.constant(ones * zero_point, data_type)
        return b.dequantizeLinear(b.case.add_input(values, constant=constant), *grid)

    (name, left, right, options), (first, second) = PRODUCTS[product], LEVELS[levels]
    sides = side(left, *first), side(right, *second, constant=product != "varying")
    return getattr(b, name)(*sides, **options)


@pytest.mark.parametrize("product", PRODUCTS)
@pytest.mark.parametrize("levels", LEVELS)
def test_sums_are_exact(product, levels):
    assert_rounded_once(written(quantized_product, product=product, levels=levels))


def check_integer_sums(precision):
    context = webnn.create_context(precision=precision)
    for product in ("matmul", "one row", "3 x 3", "depthwise"):
        for levels in ("255 x 127", "255 x -128", "all levels"):
            assert_rounded_once(written(quantized_product, product=product, levels=levels), context)


def check_float_products(precision):
    context = webnn.create_context(precision=precision)
    cases = [
        written(patterns.wide_convolution, tail="norm relu"),
        written(patterns.wide_convolution, size=1),
        written(patterns.integer_matmul),
        written(patterns.integer_convolution),
        written(patterns.packed_matmul, data_type="int4", groups=8, zero_point=0, rows=70),
        written(patterns.attention, rows=64, length=64),
        written(lambda b: b.matmul(b.input(200, 256), b.weights(256, 128))),
    ]
    for case in cases:
        assert_close(case, {"highest": 1e-5, "medium": 1e-2}[precision], context)


@pytest.mark.parametrize("check", [check_integer_sums, check_float_products])
@pytest.mark.parametrize("precision", ["highest", "medium"])
def test_with_onednn_held_to_avx2(check, precision):
    """The CPU may then have instructions that OpenVINO will not use."""
    code = f"""
        from tests.conformance.test_integer_sums import {check.__name__} as check
        check(sys.argv[1])
        print("checked")
    """
    assert python_output(code, precision, ONEDNN_MAX_CPU_ISA="AVX2") == "checked"
