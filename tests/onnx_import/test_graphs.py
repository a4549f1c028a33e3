"""Graph structure, refusals, and the builder calls that a model becomes."""

import math
import time

import numpy as np
import pytest

import webnn
from tests.onnx_import.models import (
    assert_matches_reference,
    floats,
    integers,
    parse,
    recorded,
    run,
    single_node,
)

X = floats(2, 3)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("y = Add(x, nowhere)", "nothing in the model defines 'nowhere'"),
        ("y = Add(x, z) z = Relu(y)", "cycle"),
        ("y = Add(x)", "Add 'y' is invalid: its input b is missing"),
        ("y = Softmax<axis = 2>(x)", "axis 2 is out of range"),
        ("i = Constant<value_int = 2>() y = Gather(x, i)", "index 2 is out of range"),
    ],
)
def test_invalid_graphs(body, message):
    with pytest.raises(TypeError, match=message):
        recorded(parse(f"g (float[2, 3] x) => (y) {{ {body} }}"))


def test_nodes_out_of_order():
    assert_matches_reference(parse("g (float[2, 3] x) => (y) { y = Neg(z) z = Abs(x) }"), {"x": X})


def test_outputs_that_are_inputs_constants_or_repeats():
    text = """g (float[2, 3] x) => (float[2, 3] x, float[3] w, shape, y, z) {
        shape = Shape(x)
        y = Relu(x)
        z = Identity(y)
    }"""
    assert_matches_reference(parse(text, w=floats(3)), {"x": X})


def test_bool_is_carried_as_uint8():
    text = """g (float[2, 3] x, bool[3] flags) => (both, like) {
        is_set = Cast<to = 9>(x)
        both = And(is_set, flags)
        like = CastLike(x, flags)
    }"""
    assert_matches_reference(parse(text), {"x": X.round(), "flags": np.array([1, 0, 1], bool)})


def test_shape_arithmetic_leaves_no_trace():
    text = """g (float[batch, 6] x) => (y) {
        shape = Shape(x)
        as_doubles = Cast<to = 11>(shape)
        scaled = Mul(as_doubles, factors)
        new_shape = Cast<to = 7>(scaled)
        [the_reshape] y = Reshape(x, new_shape)
    }"""
    builder = recorded(parse(text, factors=[2.0, 0.5]), {"batch": 4})
    assert (builder.operators, builder.labels) == (["reshape"], ["the_reshape"])
    assert not builder.constants


BRANCHES = """g (float[batch, 3] x, bool flag) => (y) {{
    size = Size(x)
    is_small = Less(size, limit)
    doubled = Add(x, x)
    y = If<
        then_branch = small () => (float[batch, 3] a) {{ a = Neg(doubled) }},
        else_branch = large () => (float[batch, 3] b) {{ b = Abs(x) }}
    >({})
}}"""


@pytest.mark.parametrize("batch", [1, 4])
def test_if_on_a_shape(batch):
    model = parse(BRANCHES.format("is_small"), limit=np.int64(5))
    feeds = {"x": floats(batch, 3), "flag": np.array(True)}
    assert_matches_reference(model, feeds, {"batch": batch})


def test_if_on_data_is_refused():
    with pytest.raises(webnn.NotSupportedError, match="give 'flag' a value, as in constants="):
        recorded(parse(BRANCHES.format("flag"), limit=np.int64(5)), {"batch": 1})


FUNCTION = '<domain: "local", opset_import: ["" : 21, "local" : 1]>'


def test_local_functions():
    text = f"""g (float[2, 3] x) => (y) {{
        first = local.Outer<slope = 0.5>(x)
        y = local.Leak(first)
    }}
    {FUNCTION} Outer<slope>(x) => (y) {{ first = Neg(x) y = local.Leak<alpha = @slope>(first) }}
    {FUNCTION} Leak<alpha: float = 0.25>(x) => (y) {{ y = LeakyRelu<alpha: float = @alpha>(x) }}"""
    np.testing.assert_array_equal(run(parse(text), {"x": X})["y"], np.where(X > 0, -X / 8, -X))


def test_recursive_function():
    text = f"g (float x) => (y) {{ y = local.F(x) }} {FUNCTION} F(x) => (y) {{ y = local.F(x) }}"
    with pytest.raises(TypeError, match="nested over 64 deep"):
        recorded(parse(text))


@pytest.mark.parametrize("past", [0, 3])
def test_decoder_with_a_cache_that_may_be_empty(past):
    text = """g (float[1, 2, 4] x, float[1, past, 4] cache) => (y, present) {
        present = Concat<axis = 1>(cache, x)
        cache_shape = Shape(cache)
        present_shape = Shape(present)
        start = Gather(cache_shape, one)
        stop = Gather(present_shape, one)
        positions = Range(start, stop, one)
        embedded = Gather(table, positions)
        parts = SplitToSequence<axis = 1>(x)
        last = SequenceAt(parts, one)
        y = Add(last, embedded)
    }"""
    model = parse(text, one=np.int64(1), table=floats(8, 4))
    feeds = {"x": floats(1, 2, 4), "cache": floats(1, past, 4)}
    assert_matches_reference(model, feeds, {"past": past})


def test_weights_become_one_constant_and_are_not_inflated():
    text = """g (int64[2] ids) => (logits) {
        embedded = Gather(table, ids)
        tied = Transpose(table)
        halves = MatMul(embedded, tied)
        wide = Cast<to = 1>(halves)
        ones = ConstantOfShape<value = float[1] {1}>(shape)
        logits = Add(wide, ones)
    }"""
    builder = recorded(parse(text, table=floats(500, 64).astype(np.float16), shape=[99, 2, 500]))
    assert [each.shape for each in builder.constants] == [(500, 64), ()]


@pytest.mark.parametrize(
    ("steps", "stored"),
    [
        ("table = Reshape(w, shape)", lambda w: w.reshape(512, 2, 16)),
        ("table = Transpose(w)", lambda w: w.T),
        ("table = Cast<to = 2>(w)", lambda w: w.astype(np.int32)),
        ("same = Identity(w) table = Squeeze(same)", lambda w: w[None]),
        ("table = Concat<axis = 0>(w, w)", lambda w: w[:256]),
        ("turned = Transpose(w) table = Cast<to = 2>(turned)", lambda w: w.T.astype(np.float64)),
    ],
)
def test_a_large_constant_stays_known(steps, stored):
    text = f"""g (int64[2] ids) => (y) {{
        {steps}
        y = com.microsoft.GatherBlockQuantized<block_size = 32>(table, ids, scales)
    }}"""
    table = stored(integers(np.uint8, 0, 256, 512, 32))
    model = parse(text, w=table, shape=[512, 32], scales=floats(512, 2))
    assert_matches_reference(model, {"ids": np.int64([5, 300])})


def test_a_shape_from_a_large_constant():
    text = """g (float[4] x) => (y) {
        doubled = Add(w, w)
        shape = ReduceMax<keepdims = 0>(doubled, axes)
        y = Reshape(x, shape)
    }"""
    model = parse(text, w=np.ones((5000, 2), np.int64), axes=[0])
    assert_matches_reference(model, {"x": floats(4)})


def test_a_long_chain_on_a_large_constant():
    body = " ".join(f"v{i + 1} = Transpose(v{i})" for i in range(1000))
    model = parse(f"g () => (v1000) {{ {body} }}", v0=floats(70, 71))
    assert len(recorded(model).constants) == 1


def test_the_dynamic_scale_of_zeros_is_one():
    text = "g (float[4] x) => (y) { q, scale, zero = DynamicQuantizeLinear(x) y = Mul(scale, k) }"
    assert run(parse(text, k=np.float32(3)), {"x": np.zeros(4, np.float32)})["y"] == 3


def test_4_bit_weights_stay_packed():
    weights = integers(np.uint8, 0, 256, 8, 2, 16)
    model, _ = single_node(
        "com.microsoft.MatMulNBits", floats(1, 64), weights, floats(16), K=64, N=8, block_size=32
    )
    builder = recorded(model)
    assert builder.operators == ["dequantizeLinear", "reshape", "transpose", "matmul"]
    assert (builder.constants[0].data_type, builder.constants[0].shape) == ("uint4", (8, 2, 32))


@pytest.mark.parametrize("magnitude", [1, 0])
def test_dynamically_quantized_matmul(magnitude):
    text = """g (float[3, 1024] x) => (y) {
        quantized, scale, zero = DynamicQuantizeLinear(x)
        product = MatMulInteger(quantized, w, zero)
        wide = Cast<to = 1>(product)
        y = Mul(wide, scale)
    }"""
    model = parse(text, w=integers(np.int8, -60, 60, 1024, 4))
    ending = ["dequantizeLinear", "dequantizeLinear", "matmul", "cast", "cast", "mul"]
    operators = [name for name in recorded(model).operators if name != "reshape"]
    assert operators[-6:] == ending
    assert operators.count("matmul") == 1
    assert_matches_reference(model, {"x": floats(3, 1024) * magnitude})


def test_causal_attention_has_the_form_that_backends_fuse():
    model, _ = single_node("Attention", *floats(3, 1, 2, 4, 8), opset=23, is_causal=1, fed=range(3))
    assert recorded(model).operators == ["transpose", "matmul", "mul", "add", "softmax", "matmul"]


@pytest.mark.parametrize(
    "name", ["Expm1", "Log1p", "Sinh", "Cosh", "Asinh", "Acosh", "Atanh", "Atan", "Asin", "Acos"]
)
def test_composed_functions_over_their_whole_range(name):
    sizes = np.concatenate([np.geomspace(1e-30, 1e30, 999), np.linspace(0, 3, 301), [np.inf]])
    x = np.concatenate([sizes, -sizes, [np.nan]]).astype(np.float32)
    with np.errstate(all="ignore"):
        expected = getattr(np, name.lower())(x.astype(np.float64)).astype(np.float32)
    np.testing.assert_allclose(run(*single_node(name, x, opset=29))["out0"], expected, 1e-5)


def test_import_time_is_linear():
    def seconds(count):
        body = " ".join(f"v{i + 1} = Add(v{i}, w{i})" for i in range(count))
        weights = {f"w{i}": np.float32([i]) for i in range(count)}
        model = parse(f"g (float[1] v0) => (v{count}) {{ {body} }}", **weights)
        best = math.inf
        for _ in range(2):
            start = time.thread_time()
            recorded(model)
            best = min(best, time.thread_time() - start)
        return best

    assert seconds(20_000) < 25 * seconds(2_000)
