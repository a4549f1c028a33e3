"""The picture that `inspect` writes and notebooks show."""

import itertools
import subprocess
import sys
import time
from xml.etree import ElementTree

import numpy as np
import pytest


def texts(graph):
    root = ElementTree.fromstring(graph._repr_svg_())
    return [text.text for text in root.findall(".//{*}text")]


def test_operators_labels_and_shapes(builder):
    y = builder.matmul(builder.input("x", [2, 3]), builder.constant(np.ones((3, 4))), label="dense")
    assert texts(builder.build_sync({"y": y})) == [
        *["x", "float32[2, 3]"],
        *["matmul", "dense", "float32[2, 4]", "constant float32[3, 4]"],
        *["y", "float32[2, 4]"],
    ]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        *[(same, same) for same in ["<script>a()</script>", "&amp;&#60;&x", '"];}', r"\N\G\n\\"]],
        ("it's 日本\\", "it's 日本\\"),
        ("a\0\x1b\n\uffff", r"a\x00\x1b\n\uffff"),
        ("a" * 50_000, "a" * 24 + "…" + "a" * 23),
    ],
    ids=range(7),
)
def test_names_stay_text(builder, name, shown):
    y = builder.abs(builder.input(name, [1]), label=name)
    assert texts(builder.build_sync({"y": y})).count(shown) == 2


def test_a_blank_name(builder):
    assert "abs" in texts(
        builder.build_sync({" ": builder.abs(builder.input("x", [1]), label=" ")})
    )


def chain(builder, x):
    # Reshapes, because they compile in no time.
    for shape in itertools.islice(itertools.cycle([[1, 1], [1]]), 20_000):
        x = builder.reshape(x, shape)
    return x


def tangle(builder, x):
    values, random = [x], np.random.default_rng(0)
    for _ in range(490):
        values.append(values[-1] + values[random.integers(len(values))])
    return values[-1]


@pytest.mark.parametrize("make", [chain, tangle])
def test_large_graphs_are_shortened(builder, make):
    graph = builder.build_sync({"y": make(builder, builder.input("x", [1]))})
    start = time.process_time()
    lines = texts(graph)
    assert time.process_time() - start < 5
    assert {"x", "y"} <= set(lines)
    assert sum(line.endswith("more nodes") for line in lines) == 1


def test_a_destroyed_graph_has_no_picture(builder):
    graph = builder.build_sync({"y": -builder.input("x", [1])})
    graph.destroy()
    assert graph._repr_svg_() is None


def test_importing_webnn_loads_no_tools():
    code = "import sys, webnn; assert not {'pygraphviz', 'typer', 'rich'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
