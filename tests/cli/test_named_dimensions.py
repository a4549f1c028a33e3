"""Commands on a graph file with named dimensions."""

from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def joining(builder, cli):
    x, past = builder.input("x", ["batch", "seq"]), builder.input("past", ["batch", "[past]"])
    weights = builder.input("weights", ["batch", 1])
    builder.build_sync({"y": builder.concat([past, x], 1) * weights}).save("joining.webnn")
    np.savez("two.npz", x=np.ones((2, 3)), past=np.zeros((2, 0)))
    np.save("weights.npy", [[2], [3]])
    return "joining.webnn"


def test_inspect_and_the_picture_show_the_names(cli, joining):
    assert cli.json("inspect", joining)["inputs"]["x"]["shape"] == ["batch", "seq"]
    assert "float32[batch, [past]+seq]" in cli.text("inspect", joining, "--picture", "graph.svg")
    assert "float32[batch, [past]+seq]" in Path("graph.svg").read_text()


def test_run_takes_sizes_from_its_arrays(cli, joining):
    (output,) = cli.json("run", joining, "two.npz", "weights.npy")["outputs"].values()
    assert output == {"data_type": "float32", "shape": [2, 3], "values": [[2] * 3, [3] * 3]}
    np.save("weights.npy", [[2]])
    assert 'dimension "batch" must have one size' in cli.error(
        "run", joining, "two.npz", "weights.npy"
    )


def test_bench_makes_up_inputs_of_the_sizes_that_it_is_given(cli, joining):
    report = cli.json("bench", joining, "two.npz", "--runs", 3, "--profile")
    assert report["runs"] == 3
    assert "mul" in [row["operator"] for row in report["profile"]]
    assert 'no array gives the size of "seq"' in cli.error("bench", joining, "weights.npy")
