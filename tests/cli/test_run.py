"""`webnn run`, and the NumPy files that it reads and writes."""

import pickle
from pathlib import Path

import numpy as np
import pytest

X = np.array([[1, -2, 3], [-4, 5, -6]], np.float32)
Y = np.maximum(X @ np.arange(12).reshape(3, 4), 0)


@pytest.fixture
def lookup(builder, tmp_path):
    table, ids = builder.input("a=b", [3]), builder.input("ids", [2], "int32")
    builder.build_sync({"p": builder.gather(table, ids), "q": -ids}).save(tmp_path / "lookup")
    np.save(tmp_path / "table.npy", [10.0, 20, 30])
    np.save(tmp_path / "ids.npy", np.array([2, 0], np.int64))
    return "lookup"


@pytest.mark.parametrize(
    "array",
    [X, X.astype("f8"), np.asfortranarray(X), X.astype(">f4"), X.astype(">f8").T.copy().T],
    ids=["float32", "float64", "fortran", "big-endian", "all three"],
)
def test_arrays_as_saved(cli, dense, array):
    np.save("data.npy", array)
    cli.text("run", dense, "data.npy", "-o", "y.npy")
    np.testing.assert_array_equal(np.load("y.npy"), Y.astype("f4"), strict=True)


@pytest.mark.parametrize("arrays", [{"arr_0": X}, {"x": X}, {"labels": Y, "x": X}], ids=list)
@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_archives(cli, dense, save, arrays):
    save("data.npz", **arrays)
    assert cli.json("run", dense, "data.npz")["outputs"]["y"]["values"] == Y.tolist()


def test_inputs_by_name_and_by_file_name(cli, lookup):
    report = cli.json("run", lookup, "a=b=table.npy", "ids.npy", "-o", "out.npz")
    assert report["outputs"]["q"] == {"data_type": "int32", "shape": [2]}
    with np.load("out.npz") as saved:
        assert {name: saved[name].tolist() for name in saved} == {"p": [30, 10], "q": [-2, 0]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ids.npy"], 'no array is given for "a=b" (float32[3])'),
        (["table.npy", "ids.npy"], "nothing says which"),
        (["other=ids.npy"], 'no input "other"'),
        (["ids.npy", "ids=ids.npy"], "given twice"),
        (["ids=absent.npy"], '"absent.npy": No such file'),
        (["a=b=ids.npy", "ids.npy"], "must be float32[3]"),
        (["-o", "out.npy"], "holds one array"),
    ],
)
def test_mistakes(cli, lookup, arguments, message):
    assert message in cli.error("run", lookup, *arguments)


def test_inputs_that_no_output_needs(cli, builder):
    builder.input("mask", [2])
    builder.build_sync({"y": -builder.input("ids", [2])}).save("model")
    np.save("ids.npy", [1, 2])
    np.save("mask.npy", [7, 7])
    np.savez("tokens.npz", ids=[1, 2], mask=[7, 7])
    for arguments in (["tokens.npz"], ["ids.npy", "mask.npy"], ["mask=ids.npy", "ids.npy"]):
        assert cli.json("run", "model", *arguments)["outputs"]["y"]["values"] == [-1, -2]
    assert 'no array is given for "ids"' in cli.error("run", "model", "mask.npy")


def test_a_value_that_does_not_fit(cli, lookup):
    np.save("ids.npy", [2**40, 0])
    assert "int32 cannot hold" in cli.error("run", lookup, "a=b=table.npy", "ids.npy")


def test_pickles_and_damaged_files_are_refused(cli, dense):
    np.save("objects.npy", X.astype(object))
    np.savez("objects.npz", x=X.astype(object))
    Path("plain.pkl").write_bytes(pickle.dumps(X))
    for name in ("objects.npy", "objects.npz", "plain.pkl"):
        assert "pickles are refused" in cli.error("run", dense, name)
    np.save("x.npy", X)
    np.savez("x.npz", x=X)
    for name, length in (("x.npy", 0), ("x.npy", 30), ("x.npy", -1), ("x.npz", -9)):
        Path("cut").write_bytes(Path(name).read_bytes()[:length])
        assert '"cut" is not a .npy or .npz file' in cli.error("run", dense, "cut")


def test_any_output_name_survives(cli, builder):
    names = ["file", "allow_pickle", "a", "a.npy", "/b/../c", "d\\e", "f/", "größe\n", "0"]
    x = builder.input("x", [])
    builder.build_sync({name: x + i for i, name in enumerate(names)}).save("model")
    np.save("x.npy", 0.0)
    cli.text("run", "model", "x.npy", "-o", "out.npz")
    with np.load("out.npz") as saved:
        assert {name: saved[name] for name in saved} == {name: i for i, name in enumerate(names)}


def test_json_has_only_finite_numbers(cli, builder):
    builder.build_sync({"y": builder.input("x", [3]) / 0}).save("model")
    np.save("x.npy", [1, 0, -1])
    values = cli.json("run", "model", "x.npy")["outputs"]["y"]["values"]
    assert values == ["Infinity", "NaN", "-Infinity"]


def test_inputs_are_never_overwritten(cli, dense):
    np.save("x.npy", X)
    Path("link.npy").symlink_to("x.npy")
    for target in ("x.npy", "link.npy", f"./{dense}"):
        assert "is an input" in cli.error("run", dense, "x=x.npy", "-o", target)
    np.testing.assert_array_equal(np.load("x.npy"), X)


def test_an_interrupted_write_leaves_the_old_file(cli, dense, monkeypatch):
    def interrupted(file, array):
        file.write(b"half")
        raise KeyboardInterrupt

    np.save("x.npy", X)
    Path("y.npz").write_text("old")
    monkeypatch.setattr(np, "save", interrupted)
    assert cli("run", dense, "x.npy", "-o", "y.npz").code == 130
    assert Path("y.npz").read_text() == "old"
    assert {path.name for path in Path().iterdir()} == {dense, "x.npy", "y.npz"}
