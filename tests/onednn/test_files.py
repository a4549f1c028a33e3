"""Files as users save them, refusals, and malformed files."""

import json

import pytest

import webnn
from tests.onednn.documents import UNKNOWN, document, load, op, tensor

A, B, C, D = (tensor(id, [2]) for id in range(4))
CHAIN = [op("Abs", [A], [B]), op("Square", [B], [C]), op("Add", [B, C], [D])]


def computed(builder, outputs):
    results = builder.context.compute_sync(builder.build_sync(outputs), {"0": [-2, 3]})
    return {name: result.tolist() for name, result in results.items()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings_line_ends_and_order(builder, tmp_path, encoding):
    text = json.dumps(document(*reversed(CHAIN)), indent="\t").replace("\n", "\r\n")
    assert computed(builder, load(builder, tmp_path, text.encode(encoding))) == {"3": [6, 12]}


def test_output_ports_may_repeat_and_name_inner_tensors(builder, tmp_path):
    outputs = load(builder, tmp_path, document(*CHAIN, output_ports=[3, 1, 3]))
    assert computed(builder, outputs) == {"3": [6, 12], "1": [2, 3]}


def test_end_marks_outputs(builder, tmp_path):
    outputs = load(builder, tmp_path, document(*CHAIN, op("End", [C], []), op("End", [A], [])))
    assert computed(builder, outputs) == {"3": [6, 12], "2": [4, 9], "0": [-2, 3]}


def test_names_become_labels(builder, tmp_path):
    outputs = load(builder, tmp_path, document(CHAIN[0] | {"name": "größe"}, CHAIN[1]))
    nodes, _ = builder.build_sync(outputs)._native.nodes()
    assert [label for _, label, *_ in nodes] == ["0", "größe", "Square 1"]


def test_a_long_chain(builder, tmp_path):
    ops = [op("Abs", [tensor(i, [2])], [tensor(i + 1, [2])]) for i in reversed(range(5000))]
    assert list(load(builder, tmp_path, document(*ops))) == ["5000"]


def test_one_refusal_lists_everything(builder, tmp_path):
    source = document(
        op("ReLU", [tensor(0, [2], "bf16")], [tensor(1, [2], "f8_e4m3")]),
        op("ReLUBackward", [C, C], [D]),
        op("Dropout", [C], [tensor(4, [2])]),
        op("Add", [tensor(5, [-1, 2]), tensor(6, [UNKNOWN])], [tensor(7, [-1, 2])]),
        op("ReduceSum", [C, tensor(8, [1], "s32")], [tensor(9, [])]),
        op("Abs", [tensor(10, [0])], [tensor(11, [0])], novel=1),
    )
    with pytest.raises(webnn.NotSupportedError) as refusal:
        load(builder, tmp_path, source)
    assert {line.strip() for line in str(refusal.value).splitlines()[1:]} == {
        "the data type bf16: tensor 0",
        "the data type f8_e4m3: tensor 1",
        "the backward kind ReLUBackward: op 1",
        "the kind Dropout: op 2",
        "an unknown shape: tensor 5, tensor 6",
        "ReduceSum with axes as an input: op 4",
        "the attribute novel of Abs: op 5",
        "a shape without elements: tensor 10, tensor 11",
    }


IMAGE, OPEN = tensor(0, [1, 4, 1]), tensor(1, [UNKNOWN])
POOL = {"kernel": [2], "strides": [1], "exclude_pad": True}
MALFORMED = [
    (b"", "not valid JSON"),
    (b'{"graph": [\n{"kind"', "line 2"),
    (b'{"graph": "\xff"}', "not valid JSON"),
    (b"[" * 100_000, "not valid JSON"),
    (b'{"graph": ' + b"9" * 10_000 + b"}", "not valid JSON"),
    ([], "the top level must be an object"),
    ({}, 'has no "graph"'),
    (document(), "no outputs"),
    ({"graph": [7]}, r"graph\[0\] must be an object; found 7"),
    (document(CHAIN[0] | {"attrs": {"axis": 1}}), "attribute 'axis'"),
    (document(op("Abs", [{"id": 0, "dtype": "f32"}], [B])), r'inputs\[0\] has no "shape"'),
    (document(op("Abs", [tensor(0, [2.5])], [B])), "must list sizes; found 2.5"),
    (document(op("Abs", [tensor(0, [-2])], [B])), "must list sizes; found -2"),
    (document(op("Abs", [tensor(0, [2**20] * 2)], [B])), "limit"),
    (document(*CHAIN, output_ports=[9]), "tensor 9, which no op yields"),
    (document(*CHAIN, op("Abs", [D], [A])), "cycle"),
    (document(*CHAIN, op("Abs", [A], [D])), "tensor 3 is an output of both"),
    (document(op("Abs", [A], [tensor(1, [3])])), r"declared as float32\[3\], but is float32\[2\]"),
    (document(op("Add", [A, tensor(0, [2], "f16")], [B])), "declared as float16"),
    (document(op("Add", [A], [B])), r"op 0 \(Add\).*src_1"),
    (document(op("Abs", [A, C], [B])), "with 2 inputs"),
    (document(op("Abs", [A], [B, C])), "lists 2 outputs"),
    (document(op("Add", [A, tensor(2, [1])], [B], auto_broadcast="none")), "auto_broadcast"),
    (document(op("Elu", [A], [B])), "alpha"),
    (document(op("Elu", [A], [B], alpha="1")), "alpha must be a number"),
    (document(op("Elu", [A], [B], alpha=10**400)), "alpha must be a number"),
    (document(op("GELU", [A], [B], mode="fast")), "one of gelu_erf, gelu_tanh"),
    (document(op("SoftMax", [A], [B])), "axis 1 is out of range"),
    (document(op("Dequantize", [A], [B], scales=[1.0, 2.0])), "per_tensor takes one"),
    (document(op("AvgPool", [IMAGE], [OPEN], **POOL | {"strides": [0]})), "strides must hold"),
    (document(op("AvgPool", [IMAGE], [OPEN], **POOL | {"kernel": [5]})), "does not fit"),
    (document(op("AvgPool", [IMAGE], [OPEN], pads_end=[2], **POOL)), "nothing but excluded"),
    (document(op("Interpolate", [IMAGE], [OPEN], mode="linear", scales=[1e300])), "scale of"),
]


@pytest.mark.parametrize(("content", "cause"), MALFORMED, ids=[cause for _, cause in MALFORMED])
def test_malformed(builder, tmp_path, content, cause):
    with pytest.raises(TypeError, match=f'graph.json" is not a valid oneDNN graph: .*{cause}'):
        load(builder, tmp_path, content)
