"""One graph against ONNX Runtime at many sizes, for what a node does differently at each."""

import gc
import itertools

import numpy as np
import psutil
import pytest

import webnn
from tests.onnx_import.models import (
    assert_close,
    floats,
    parse,
    recorded,
    refusals,
    run_reference,
    single_node,
)

f32, i64 = np.float32, np.int64
END = np.iinfo(i64).max


def build(model, **options):
    builder = webnn.MLGraphBuilder(webnn.create_context())
    return builder.build_sync(webnn.onnx.load(builder, model, **options))


def assert_matches_at(model, calls):
    graph = build(model)
    for feeds in calls:
        assert_close(graph.context.compute_sync(graph, feeds), run_reference(model, feeds))


def assert_node_matches_at(sizes, op_type, *constants, **attributes):
    """On an image of open height and width."""
    model, _ = single_node(op_type, floats(1, 2, 9, 9), *constants, **attributes)
    height, width = model.graph.input[0].type.tensor_type.shape.dim[2:]
    height.dim_param, width.dim_param = "height", "width"
    assert_matches_at(model, [{"in0": floats(1, 2, size, size + 1)} for size in sizes])


def of_length(body, outputs="y", **constants):
    """A model of a vector `x`, whose open length is in `n`."""
    text = f"g (float[length] x) => ({outputs}) {{ n = Shape(x) {body} }}"
    return parse(text, **constants)


def vectors(*lengths):
    return [{"x": floats(length)} for length in lengths]


@pytest.mark.parametrize("step", [1, 2, -1, -3])
def test_slices_are_clamped_at_each_size(step):
    ends = list(itertools.product([-END, -4, -1, 0, 2, END], [-END, -4, -1, 0, 2, 50]))
    body = " ".join(f"y{i} = Slice(x, a{i}, b{i}, axis, step)" for i in range(len(ends)))
    constants = {
        f"{name}{i}": i64([e])
        for i, pair in enumerate(ends)
        for name, e in zip("ab", pair, strict=True)
    }
    outputs = ", ".join(f"y{i}" for i in range(len(ends)))
    model = of_length(body, outputs, axis=i64([0]), step=i64([step]), **constants)
    assert_matches_at(model, vectors(0, 1, 2, 3, 4, 5, 8))


@pytest.mark.parametrize(
    "body",
    [
        "m = Neg(n) y = Slice(table, m, end)",
        "m = Sub(n, three) y = Slice(table, m, n)",
        "m = Sub(three, n) y = Mod(m, three)",
        "m = Sub(three, n) y = Div(m, three)",
        "m = Neg(n) r = Mod(m, three) pads = Concat<axis = 0>(zero, r) y = Pad(x, pads)",
        "f = Cast<to = 1>(n) q = Div(f, real) c = Ceil(q) m = Cast<to = 7>(c) y = Tile(x, m)",
        "f = Cast<to = 1>(n) q = Mul(f, half) m = Cast<to = 7>(q) y = ConstantOfShape(m)",
        "f = Cast<to = 1>(n) r = Sqrt(f) y = Mul(x, r)",
        "f = Cast<to = 1>(n) r = Pow(f, half) m = Cast<to = 7>(r) y = ConstantOfShape(m)",
        "f = Cast<to = 11>(n) q = Div(f, wide) c = Ceil(q) m = Cast<to = 7>(c) y = Tile(x, m)",
        "c = Less(n, three) m = Where(c, end, n) y = Slice(table, zero, m)",
        "c = Less(n, three) m = Where(c, three, n) y = ConstantOfShape(m)",
        "s = Squeeze(n) a = Squeeze(three) d = Neg(a) y = Range(s, a, d)",
        "s = Squeeze(n) f = Cast<to = 1>(s) y = Range(half, f, half)",
        "m = Div(n, three) r = Sub(n, m) p = Concat<axis = 0>(m, r) a, b = Split(x, p) y = Neg(b)",
    ],
)
def test_arithmetic_on_a_length(body):
    numbers = {"zero": [0], "three": [3], "end": [END], "real": f32(3), "half": f32(0.5)}
    numbers["wide"] = np.float64(3)
    assert_matches_at(of_length(body, table=floats(6), **numbers), vectors(0, 1, 2, 3, 4, 7, 9))


def test_a_number_divided_by_a_length():
    body = "m = Div(twelve, n) y = ConstantOfShape(m)"
    assert_matches_at(of_length(body, twelve=[12]), vectors(1, 2, 5, 13))


@pytest.mark.parametrize(
    "body",
    [
        "ones = ConstantOfShape<value = float[1] {1}>(n) y = NonZero(ones)",
        "zeros = ConstantOfShape(n) y = NonZero(zeros)",
        "s = Concat<axis = 0>(n, three) all = Expand(three, s) y = NonZero(all)",
        "all = Expand(three, n) m = ReduceSum(all) y = ConstantOfShape(m)",
        "all = Expand(three, n) m = ReduceMin(all) y = Slice(x, one, m)",
        "all = Expand(three, n) y = ReduceMax(all)",
        # PyTorch's repeat_interleave by an open count.
        """all = Expand(three, n) counts = Add(all, n) most = ReduceMax<keepdims = 0>(counts)
        steps = Range(start, most, step) column = Unsqueeze(counts, one)
        is_kept = Less(steps, column) places = NonZero(is_kept)
        s = Shape(places) y = Reshape<allowzero = 1>(places, s)""",
    ],
)
def test_sizes_from_a_tensor_of_equal_elements(body):
    model = of_length(body, one=[1], three=[3], start=0, step=1)
    assert_matches_at(model, vectors(0, 1, 2, 5))


@pytest.mark.parametrize("largest", [0, 1])
@pytest.mark.parametrize("k", ["Identity(n)", "Min(n, three)", "Div(n, three)"])
@pytest.mark.parametrize("axis", [0, 1])
def test_top_k_of_an_open_k(axis, k, largest):
    text = f"""g (float[rows, columns] x) => (values, places) {{
        n = Shape<start = {axis}, end = {axis + 1}>(x)
        k = {k}
        values, places = TopK<axis = {axis}, largest = {largest}>(x, k)
    }}"""
    calls = [{"x": floats(*shape).round()} for shape in ((1, 1), (2, 7), (9, 4))]
    assert_matches_at(parse(text, three=[3]), calls)


WINDOWS = [
    {"ceil_mode": 1},
    {"ceil_mode": 1, "pads": [1, 0, 1, 2]},
    {"auto_pad": "SAME_UPPER"},
    {"auto_pad": "SAME_LOWER"},
]


@pytest.mark.parametrize("options", WINDOWS)
@pytest.mark.parametrize(
    ("op_type", "own"),
    [("MaxPool", {}), ("AveragePool", {}), ("AveragePool", {"count_include_pad": 1})],
)
def test_pools_round_at_each_size(op_type, own, options):
    assert_node_matches_at(
        range(3, 9), op_type, kernel_shape=[3, 3], strides=[2, 3], **own, **options
    )


@pytest.mark.parametrize("op_type", ["Conv", "ConvTranspose"])
def test_same_padding_at_each_size(op_type):
    kernel = floats(2, 2, 3, 3)
    assert_node_matches_at(range(1, 6), op_type, kernel, strides=[2, 3], auto_pad="SAME_UPPER")


@pytest.mark.parametrize("mode", ["nearest", "linear", "cubic"])
@pytest.mark.parametrize("way", ["half_pixel", "pytorch_half_pixel", "asymmetric", "align_corners"])
@pytest.mark.parametrize(
    "target", [[f32([1, 1, 2, 3])], [f32([1, 1, 0.9, 1.5])], [None, i64([1, 2, 1, 7])]]
)
def test_resizing_at_each_size(mode, way, target):
    assert_node_matches_at(
        [2, 5, 6], "Resize", None, *target, mode=mode, coordinate_transformation_mode=way
    )


@pytest.mark.parametrize("mode", ["linear", "cubic"])
@pytest.mark.parametrize("exclude", [0, 1])
def test_antialiasing_at_each_size(mode, exclude):
    options = {"mode": mode, "antialias": 1, "exclude_outside": exclude}
    assert_node_matches_at([2, 5, 6, 17], "Resize", None, None, i64([1, 2, 4, 5]), **options)


def test_fixed_elements_of_a_shape_stay_known():
    text = """g (float[batch, seq, 6] x) => (y) {
        shape = Shape(x)
        lead = Slice(shape, zero, two)
        width = Gather(shape, two)
        half = Div(width, two)
        heads = Concat<axis = 0>(lead, rest, half)
        y = Reshape(x, heads)
    }"""
    graph = build(parse(text, zero=[0], two=[2], rest=[-1]))
    assert graph.outputs["y"].shape == ("batch", "seq", 2, 3)


@pytest.mark.parametrize(
    "body",
    [
        "s = Squeeze(n) p = Range(zero, s, one) y = Gather(table, p)",
        "s = Squeeze(n) p = Range(one, s, one) q = Add(p, zero) y = Gather(table, q)",
        "y = Gather(x, six)",
        "values, y = TopK(x, seven)",
    ],
)
def test_a_size_out_of_range_fails_its_call(body):
    model = of_length(body, zero=0, one=1, six=6, seven=[7], table=floats(7, 2))
    assert_matches_at(model, vectors(7))
    graph = build(model)
    with pytest.raises(TypeError):
        graph.context.compute_sync(graph, {"x": floats(8 if "table" in body else 6)})


def test_if_on_an_open_size():
    body = """small = Less(n, three) y = If<
        then_branch = yes () => (a) {{ a = Neg(x) }}, else_branch = no () => (b) {{ b = {} }}
    >(small)"""
    assert_matches_at(of_length(body.format("Abs(x)"), three=[3]), vectors(2, 3))
    assert_matches_at(of_length(body.format("Concat<axis = 0>(x, x)"), three=[3]), vectors(2, 3))
    (refusal,) = refusals(of_length(body.format("Unsqueeze(x, zero)"), three=[3], zero=[0]))
    assert "different ranks" in refusal
    assert 'dims={"length": 1}' in refusal


def test_pytorchs_squeeze_of_a_slice():
    body = """first = Slice(x, zero, one) size = Shape(first) is_one = Equal(size, one) y = If<
        then_branch = yes () => (a) { a = Squeeze(first, zero) },
        else_branch = no () => (b) { b = Identity(first) }
    >(is_one)"""
    assert_matches_at(of_length(body, zero=[0], one=[1]), vectors(1, 4))


def test_scales_that_follow_from_sizes():
    body = """f = Cast<to = 1>(n) more = Add(f, tenth) s = Div(more, four)
        scales = Concat<axis = 0>(one, s) y = Resize<mode = "cubic">(table, , scales)"""
    model = of_length(body, tenth=f32(0.1), four=f32(4), one=f32([1]), table=floats(2, 4))
    assert_matches_at(model, vectors(1, 3, 7))


@pytest.mark.parametrize(
    "body",
    [
        "y = Squeeze(x)",
        "parts = SplitToSequence(x) y = SequenceLength(parts)",
        "f = Cast<to = 1>(n) r = Log(f) m = Cast<to = 7>(r) y = ConstantOfShape(m)",
        "y = BitwiseAnd(n, n)",
    ],
)
def test_refusals_name_the_dimension(body):
    assert "'length' is open; fix it, as in dims={\"length\": 1}" in refusals(of_length(body))[0]
    recorded(of_length(body), {"length": 4})


@pytest.mark.parametrize(
    ("past", "mask"), [("past", "past+1"), ("past", "seq"), ("seq", "seq"), ("None", "None")]
)
def test_names_that_cannot_hold_fail_no_call(past, mask):
    text = """g (float[1, seq] x, float[1, p] cache, float[1, m] mask) => (y) {
        all = Concat<axis = 1>(cache, x)
        y = Mul(all, mask)
    }"""
    model = parse(text)
    for port, name in zip(model.graph.input[1:], (past, mask), strict=True):
        port.type.tensor_type.shape.dim[1].dim_param = name
    calls = [
        {"x": floats(1, new), "cache": floats(1, old), "mask": floats(1, old + new)}
        for old, new in ((0, 3), (3, 1), (4, 2))
    ]
    assert_matches_at(model, calls)


@pytest.mark.parametrize("dims", [{}, {"past": 0}, {"past": 0, "batch": 2}])
def test_empty_inputs_and_outputs(dims):
    text = """g (float[batch, 3] x, float[batch, past] cache) => (y, same, sums, nothing) {
        y = Concat<axis = 1>(cache, x)
        same = Relu(cache)
        sums = ReduceSum(cache, one)
        nothing = Slice(x, one, one, one)
    }"""
    model, feeds = parse(text, one=[1]), {"x": floats(2, 3), "cache": floats(2, 0)}
    graph = build(model, dims=dims)
    assert_close(graph.context.compute_sync(graph, feeds), run_reference(model, feeds))


def test_the_two_graphs_of_a_merged_decoder_share_their_weights(context):
    text = """g (int64[seq] ids, bool[1] use_cache_branch) => (y) { y = If<
        then_branch = yes () => (a) { e = Gather(table, ids) n = Neg(e) a = MatMul(n, w) },
        else_branch = no () => (b) { e = Gather(table, ids) b = MatMul(e, w) }
    >(use_cache_branch) }"""
    table = floats(10240, 1024)
    model = parse(text, table=table, w=table.T)
    graphs, resident = [], []
    for flag in (False, True):
        builder = webnn.MLGraphBuilder(context)
        outputs = webnn.onnx.load(builder, model, constants={"use_cache_branch": [flag]})
        graphs.append(builder.build_sync(outputs))
        del builder, outputs
        gc.collect()
        resident.append(psutil.Process().memory_info().rss)
    assert resident[1] - resident[0] < table.nbytes / 2
