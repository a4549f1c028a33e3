"""Data as users really pass it."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.support.graphs import build, run

X = np.float32([[1, 2, 3], [4, 5, 6]])


class OnlyDLPack:
    def __dlpack__(self, **options):
        return X.__dlpack__(**options)

    def __dlpack_device__(self):
        return X.__dlpack_device__()


def through_identity(builder, value, data_type="float32", shape=(2, 3)):
    graph = builder.build_sync({"y": builder.identity(builder.input("x", shape, data_type))})
    return run(graph, x=value)["y"]


FORMS = {
    "list": X.tolist(),
    "float64": X.astype(np.float64),
    "float16": X.astype(np.float16),
    "int64": X.astype(np.int64),
    "big-endian": X.astype(">f4"),
    "Fortran": np.asfortranarray(X),
    "reversed": X[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned and read-only": np.frombuffer(b"." + X.tobytes(), np.float32, offset=1).reshape(
        2, 3
    ),
    "DLPack": OnlyDLPack(),
    "memoryview": memoryview(X),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("data_type", ["float32", "int64", "uint4"])
def test_every_form_gives_the_same_values(builder, form, data_type):
    assert_array_equal(through_identity(builder, FORMS[form], data_type), X)


@pytest.mark.parametrize(
    ("value", "data_type", "cause"),
    [
        ([1.5], "int32", "1.5"),
        ([np.nan], "int32", "nan"),
        ([-1], "uint8", "-1"),
        ([2**31], "int32", "2147483648"),
        ([2**24 + 1], "float32", "16777217"),
        (np.float32([0.1]), "float16", "0.1"),
        ([8], "int4", "8"),
        (["1"], "float32", "not numeric"),
        (np.complex64([1]), "float32", "complex64"),
        (np.ma.masked_all(1), "float32", "masked"),
        ([[1]], "float32", r"shape \[1, 1\]"),
        (None, "float32", "NoneType"),
    ],
)
def test_what_would_change_a_value_is_refused(builder, value, data_type, cause):
    with pytest.raises(TypeError, match=f'(?s)compute: input "x" must be {data_type}.*{cause}'):
        through_identity(builder, value, data_type, [1])


def test_lists_keep_all_64_bits(builder):
    values = [2**64 - 1, 2**53 + 1, 0]
    assert through_identity(builder, values, "uint64", [3]).tolist() == values


def test_4_bit_data_is_one_value_an_element(builder):
    values = np.arange(-8, 7, dtype=np.int8).reshape(3, 5)
    graph = builder.build_sync({"y": builder.identity(builder.constant(values, data_type="int4"))})
    assert_array_equal(run(graph)["y"], values, strict=True)


@pytest.mark.parametrize(
    ("value", "data_type"),
    [(1.5, "float32"), ([1, 2], "int32"), ([2**40], "int64"), (np.array([True]), "uint8")],
)
def test_the_type_of_a_constant(builder, value, data_type):
    assert builder.constant(value).data_type == data_type


class Foreign:
    """A tensor of another library, which fails to hand over its data."""

    dtype, device = "bfloat16", "cuda:0"

    def __init__(self, error):
        self._error = error

    def __dlpack_device__(self):
        return 1, 0

    def __dlpack__(self, **_):
        raise self._error("not this\none")


@pytest.mark.parametrize("error", [RuntimeError, BufferError, TypeError, AssertionError])
def test_a_dlpack_tensor_that_cannot_be_read_is_named(builder, error):
    context, foreign = builder.context, Foreign(error)
    x = builder.input("x", [2])
    graph = build(lambda _, x: -x, context, x=np.zeros(2, np.float32))
    for call, subject in (
        (lambda: run(graph, x=foreign), 'input "x"'),
        (lambda: context.write_tensor(context.create_tensor([2], writable=True), foreign), "data"),
        (lambda: context.create_constant_tensor(foreign), "data"),
        (lambda: builder.constant(foreign), "data"),
        (lambda: x + foreign, "data"),
    ):
        with pytest.raises(
            TypeError,
            match=rf"{subject}.* DLPack tensor \(Foreign, bfloat16, cuda:0\).*not this one",
        ):
            call()
