"""What is beyond WebNN is listed in full, and what is invalid is named."""

import numpy as np
import pytest

from tests.onnx_import.models import floats, parse, recorded, refusals, single_node

i64 = np.int64
X = floats(3, 4)


def test_all_refusals_come_in_one_error():
    model = parse("""
        g (float[2, 2] x, int64[1] shape, double[2] d, string[1] s) => (a, b, c, e, f, h) {
            [where] found = NonZero(x)
            [after_no_shape] a = Cast<to = 11>(found)
            [determinant] det = Det(x)
            fine = Relu(det)
            [after_a_shape] b = Reshape(fine, shape)
            [doubles] c = Neg(d)
            [text] e = Cast<to = 1>(s)
            [custom] f = local.Unknown(x)
            [future] h = Relu<slope = 2>(x)
            [unused] u = RandomNormalLike(x)
        }""")
    assert refusals(model) == [
        "NonZero 'where': the shape of its result depends on data",
        "Cast 'after_no_shape': WebNN has no float64 type",
        "Det 'determinant': no WebNN form is known",
        "Reshape 'after_a_shape': its shape must be known at import, but depends on data",
        "Neg 'doubles': WebNN has no float64 type",
        "Cast 'text': WebNN has no string type",
        "local.Unknown 'custom': no WebNN form is known",
        "Relu 'future': its attribute slope is not supported",
        "output 'c': WebNN has no float64 type",
    ]


@pytest.mark.parametrize(("opset", "reason"), [(6, "before opset 7"), (999, "is newer than")])
def test_opsets_out_of_range(opset, reason):
    assert reason in refusals(parse("g (float[2] x) => (y) { y = Add(x, x) }", opset))[0]


def test_nodes_after_an_unknown_shape_are_judged():
    model = parse(
        """g (float[2, 2] x) => (a, b, c, d, e, f, h, i, j) {
            [custom] u = local.Unknown(x)
            count = Cast<to = 7>(u)
            [by_data] a = Range(one, count, one)
            size = Size(u)
            [by_shape] b = Range(one, size, one)
            [cubic] c = GridSample<mode = "cubic">(u, u)
            [future] d = Relu<slope = 2>(u)
            [indices] pooled, e = MaxPool<kernel_shape = [2]>(u)
            [in_a_function] f = CenterCropPad(x, count)
            flags = IsNaN(u)
            [fine] h = Where(flags, u, u)
            [fixed] i = Compress(u, kept)
            [branch] j = If<
                then_branch = yes () => (float s) { [inner] s = Det(x) },
                else_branch = no () => (float t) { t = Neg(x) }
            >(flags)
        }""",
        one=i64(1),
        kept=[True],
    )
    listed = dict.fromkeys(line.split("'")[1] for line in refusals(model))
    expected = "custom by_data cubic future indices in_a_function branch inner"
    assert list(listed) == expected.split()


@pytest.mark.parametrize(
    ("op_type", "inputs", "attributes", "cause"),
    [
        ("GatherElements", [i64([[3, 0, 0, 0]])], {}, "index 3 is out of range"),
        ("GatherND", [i64([[1, 4]])], {}, "index 4 is out of range"),
        ("GatherND", [i64([[-5], [0], [0]])], {"batch_dims": 1}, "index -5 is out of range"),
        ("ScatterND", [i64([[3]]), X[:1]], {}, "index 3 is out of range"),
        ("ScatterND", [i64([[0, 5]]), X[0, :1]], {"reduction": "add"}, "index 5 is out of range"),
        ("ScatterElements", [i64([[-4, 0, 0, 0]]), X[:1]], {}, "index -4 is out of range"),
        ("TensorScatter", [X[:, :2], i64([0, 3, 1])], {"axis": 1}, "index 4 is out of range"),
        ("ReverseSequence", [i64([4, 1, 1, 1])], {}, "each length must be from 0 to 3"),
        ("TopK", [i64([5])], {}, "k must be from 0 to 4"),
        ("Flatten", [], {"axis": 3}, "axis 3 is out of range"),
        ("Unsqueeze", [i64([0, -4])], {}, "name one twice"),
        ("Tile", [i64([2])], {}, "repeats must hold 2 values"),
        ("Reshape", [i64([5, -1])], {}, r"\[3, 4\] cannot become \[5, -1\]"),
        ("Pad", [i64([1, 1, 1, 1])], {"mode": "mean"}, "mode must be one of"),
    ],
)
def test_invalid_nodes(op_type, inputs, attributes, cause):
    with pytest.raises(TypeError, match=f"{op_type} 'out0' is invalid: .*{cause}"):
        recorded(single_node(op_type, X, *inputs, opset=24, **attributes)[0])


def test_positions_do_not_count_from_the_end():
    inputs = floats(1, 1, 2, 8), floats(5, 4), floats(5, 4), i64([[0, -1]])
    with pytest.raises(TypeError, match="index -1 is out of range"):
        recorded(single_node("RotaryEmbedding", *inputs, opset=23)[0])
