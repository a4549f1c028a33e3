"""Sources, dimensions and external data."""

import contextlib
import os
import subprocess
import sys

import ml_dtypes
import numpy as np
import onnx
import pytest

import webnn
from tests.onnx_import.models import floats, parse, recorded, run

X, WEIGHTS = floats(2, 3), floats(2, 3, seed=1)


def adder():
    return parse("adder (float[2, 3] x) => (float[2, 3] y) { y = Add(x, w) }", w=WEIGHTS)


def assert_adds(source):
    np.testing.assert_array_equal(run(source, {"x": X})["y"], X + WEIGHTS)


def test_each_kind_of_source(tmp_path):
    model, path = adder(), tmp_path / "model.onnx"
    onnx.save(model, path)
    for source in (model, path, str(path), path.read_bytes()):
        assert_adds(source)
    assert model == adder()


def large_adder():
    weights = {"a": floats(200, 100), "b": floats(100), "c": floats(200, 100, seed=1)}
    text = "sum (float[100] x) => (float[200, 100] y) { y = Sum(x, a, b, c) }"
    return parse(text, **weights), sum(weights.values())


def test_large_weights_are_read_from_their_place_in_the_file(tmp_path):
    model, expected = large_adder()
    onnx.save(model, tmp_path / "model.onnx")
    found = run(tmp_path / "model.onnx", {"x": np.zeros(100, np.float32)})["y"]
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_a_file_that_is_cut_or_whose_large_weights_are_too_short(builder, tmp_path):
    model, path = large_adder()[0], tmp_path / "model.onnx"
    del model.opset_import[1:]
    data = model.SerializeToString()
    for size in [*range(0, len(data), 4001), *range(len(data) - 30, len(data))]:
        path.write_bytes(data[:size])
        with pytest.raises(TypeError, match="not an ONNX model, or is truncated"):
            webnn.onnx.load(builder, path)
    model.graph.initializer[0].raw_data = bytes(70000)
    onnx.save(model, path)
    with pytest.raises(TypeError, match="'a' cannot be read: its shape needs 80000 bytes"):
        webnn.onnx.load(builder, path)


def test_other_sources(builder, tmp_path):
    with pytest.raises(TypeError, match="expected a path, bytes or a ModelProto; found int"):
        webnn.onnx.load(builder, 3)
    with pytest.raises(FileNotFoundError):
        webnn.onnx.load(builder, tmp_path / "absent.onnx")
    with pytest.raises(TypeError, match="builder must be an MLGraphBuilder"):
        webnn.onnx.load(builder.context, adder())


def test_truncated_and_garbage_files(builder):
    model = adder()
    del model.opset_import[1:]
    data = model.SerializeToString()
    for damaged in [b"version https://git-lfs", *(data[:size] for size in range(len(data)))]:
        with pytest.raises(TypeError, match="not an ONNX model, or is truncated"):
            webnn.onnx.load(builder, damaged)


def test_damaged_bytes_raise_only_the_documented_errors(context):
    data = adder().SerializeToString()
    for position in range(len(data)):
        for byte in (0, 1, 0x12, 0x7F, 0xFF):
            damaged = data[:position] + bytes([byte]) + data[position + 1 :]
            with contextlib.suppress(TypeError, webnn.NotSupportedError):
                webnn.onnx.load(webnn.MLGraphBuilder(context), damaged)


def test_without_the_onnx_package():
    code = "import sys; sys.modules['onnx'] = None; import webnn; webnn.onnx"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "ImportError" in result.stderr
    assert "webnn-openvino[onnx]" in result.stderr


OPEN = "open (float[batch, ?] a, float[batch, width] b, float[] c) => (y) { y = Sum(a, b, c) }"
DIMS = {"batch": 2, "a[1]": 1, "width": np.int64(3), "c": [3]}


def test_an_input_without_a_shape_needs_one(builder):
    with pytest.raises(TypeError, match=r"""no shape for 'c'.*dims={"c": \[1, 2\]}"""):
        webnn.onnx.load(builder, parse(OPEN), {"batch": 2})


@pytest.mark.parametrize(
    ("dims", "shapes"),
    [
        ({"c": ["width"]}, [("batch", "a[1]"), ("batch", "width"), ("width",)]),
        ({"c": [1], "batch": "n", "a[1]": "width"}, [("n", "width"), ("n", "width"), (1,)]),
        ({"c": [3], "batch": 2, "b[0]": "rows"}, [(2, "a[1]"), ("rows", "width"), (3,)]),
    ],
)
def test_dimensions_stay_open_under_their_names_or_new_ones(builder, dims, shapes):
    graph = builder.build_sync(webnn.onnx.load(builder, parse(OPEN), dims))
    assert [port.shape for port in graph.inputs.values()] == shapes


SCALED = "g (float[n] x, int64[2] k, bool[1] b) => (y) { f = Cast<to = 1>(k) y = Where(b, f, x) }"


def test_constants_take_the_place_of_inputs(builder):
    outputs = webnn.onnx.load(builder, parse(SCALED), constants={"k": [3, 4], "b": True})
    graph = builder.build_sync(outputs)
    assert list(graph.inputs) == ["x"]
    assert builder.context.compute_sync(graph, {"x": X[0, :2]})["y"].tolist() == [3, 4]


@pytest.mark.parametrize(
    ("constants", "message"),
    [
        ({"kk": 1}, "constants names 'kk', but the inputs are 'x', 'k', 'b'"),
        ({"k": [1.5, 2]}, "must hold int64 values"),
        ({"k": [[1], [2, 3]]}, "must hold int64 values"),
        ({"b": 2}, "must hold bool values"),
        ({"x": "1"}, "must hold float32 values"),
        ({"k": [1, 2, 3]}, r"must have the shape \[2\]; found \[3\]"),
        (["k"], "must map inputs to values"),
    ],
)
def test_bad_constants(builder, constants, message):
    with pytest.raises(TypeError, match=message):
        webnn.onnx.load(builder, parse(SCALED), constants=constants)


def test_dims_fix_each_kind_of_dimension(builder):
    assert webnn.onnx.load(builder, parse(OPEN), DIMS)["y"].shape == (2, 3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bacth": 1}, "dims names 'bacth', but the inputs' open dimensions are 'batch', "),
        ({"batch": -1}, "must be an integer"),
        ({"batch": 1.5}, "must be an integer"),
        ({"batch": True}, "must be an integer"),
        ({"batch": ""}, "must be an integer, 0 or more, or a name"),
        ({"c": 3}, "must be a whole shape"),
        ({"c": [4]}, "Sum 'y' is invalid"),
    ],
)
def test_bad_dims(builder, change, message):
    with pytest.raises(TypeError, match=message):
        webnn.onnx.load(builder, parse(OPEN), DIMS | change)


def save_external(folder, model=None, **entries):
    """A model whose first initializer is said to be in another file."""
    model = model or adder()
    tensor = model.graph.initializer[0]
    tensor.ClearField("raw_data")
    tensor.data_location = onnx.TensorProto.EXTERNAL
    for key, value in entries.items():
        tensor.external_data.add(key=key, value=str(value))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    return folder / "model.onnx"


def test_external_data_as_onnx_saves_it(tmp_path):
    path = tmp_path / "model.onnx"
    onnx.save(adder(), path, save_as_external_data=True, size_threshold=0)
    assert_adds(path)
    with pytest.raises(TypeError, match="pass the model by its path"):
        recorded(path.read_bytes())


def test_external_data_at_an_offset_in_a_subfolder(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/weights").write_bytes(b"odd" + WEIGHTS.tobytes() + b"more")
    assert_adds(save_external(tmp_path, location="data/weights", offset=3))


def test_external_4_bit_data(tmp_path):
    text = "g (float s) => (y) { y = DequantizeLinear(w, s) }"
    model = parse(text, w=np.array([-8, 7, -1], ml_dtypes.int4))
    (tmp_path / "weights").write_bytes(model.graph.initializer[0].raw_data)
    path = save_external(tmp_path, model, location="weights")
    assert run(path, {"s": 2.0})["y"].tolist() == [-16, 14, -2]


@pytest.mark.parametrize(
    "entries", [{"offset": 1}, {"offset": -1}, {"offset": "x"}, {"length": 20}, {"length": 2**62}]
)
def test_external_range_is_checked(tmp_path, entries):
    WEIGHTS.tofile(tmp_path / "weights")
    with pytest.raises(TypeError, match="the data of 'w' cannot be read"):
        recorded(save_external(tmp_path, location="weights", **entries))


@pytest.mark.parametrize("location", ["{outside}", "../outside", "link", "folder_link/outside"])
def test_external_data_outside_the_folder(tmp_path, location):
    outside, folder = tmp_path / "outside", tmp_path / "model"
    WEIGHTS.tofile(outside)
    path = save_external(folder, location=location.format(outside=outside))
    (folder / "link").symlink_to(outside)
    (folder / "folder_link").symlink_to(tmp_path)
    with pytest.raises(TypeError, match="is outside the model's folder"):
        recorded(path)


def test_links_may_lead_beside_the_target_of_a_linked_model(tmp_path):
    target, links = save_external(tmp_path / "store", location="weights"), tmp_path / "links"
    (target.parent / "data").mkdir()
    WEIGHTS.tofile(target.parent / "data/1")
    links.mkdir()
    (links / "model.onnx").symlink_to(target)
    (links / "weights").symlink_to(target.parent / "data/1")
    assert_adds(links / "model.onnx")

    (links / "model.onnx").unlink()
    (links / "model.onnx").write_bytes(target.read_bytes())
    with pytest.raises(TypeError, match="is outside the model's folder"):
        recorded(links / "model.onnx")


def test_a_location_may_not_name_the_folder_of_the_target(tmp_path):
    target = save_external(tmp_path / "store", location="../store/weights")
    WEIGHTS.tofile(target.parent / "weights")
    assert_adds(target)
    (tmp_path / "links").mkdir()
    (tmp_path / "links/model.onnx").symlink_to(target)
    with pytest.raises(TypeError, match="is outside the model's folder"):
        recorded(tmp_path / "links/model.onnx")


@pytest.mark.parametrize("location", ["absent", "pipe", "loop", ""])
def test_external_data_that_is_no_file(tmp_path, location):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(TypeError, match="the data of 'w' cannot be read"):
        recorded(save_external(tmp_path, location=location))


@pytest.mark.parametrize("shared", [(), ("1",), ("2",), ("1", "2")])
def test_hugging_face_snapshot(tmp_path, shared):
    """Each of a repository's blobs is a file, or a link into the store of the whole cache."""
    blobs, snapshot = tmp_path / "repository/blobs", tmp_path / "repository/snapshots/main/onnx"
    save_external(blobs, location="model.onnx_data").rename(blobs / "1")
    WEIGHTS.tofile(blobs / "2")
    for name in shared:
        (tmp_path / "blobs" / name).mkdir(parents=True)
        (blobs / name).rename(tmp_path / "blobs" / name / "hash")
        (blobs / name).symlink_to(f"../../blobs/{name}/hash")
    snapshot.mkdir(parents=True)
    (snapshot / "model.onnx").symlink_to("../../../blobs/1")
    (snapshot / "model.onnx_data").symlink_to("../../../blobs/2")
    assert_adds(snapshot / "model.onnx")

    WEIGHTS.tofile(tmp_path / "outside")
    (blobs / "2").unlink()
    (blobs / "2").symlink_to(tmp_path / "outside")
    with pytest.raises(TypeError, match="is outside the model's folder"):
        recorded(snapshot / "model.onnx")
