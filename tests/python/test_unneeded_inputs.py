"""Inputs that were declared, but that no output needs."""

import asyncio
import copy

import numpy as np
import onnx
import pytest

import webnn
from tests.support.graphs import run, tensor_for

TOKENS = {"types": np.zeros(2, np.int64), "ids": [1, 2], "mask": "of no use"}


def encoder():
    builder = webnn.MLGraphBuilder(webnn.create_context())
    builder.input("types", [2], "int32")
    ids = builder.input("ids", [2], "int32")
    builder.relu(builder.input("mask", [2]))
    return builder.build_sync({"y": ids * 3})


def reloaded(graph, path):
    graph.save(path)
    builder = webnn.MLGraphBuilder(graph.context)
    return builder.build_sync(webnn.load(builder, path))


def test_compute_ignores_them_in_a_graph_and_its_copies(tmp_path):
    graph = encoder()
    twice_saved = reloaded(reloaded(graph, tmp_path / "first"), tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    for each in (graph, twice_saved, copy.deepcopy(graph)):
        assert list(each.inputs) == ["ids"]
        assert run(each, **TOKENS)["y"].tolist() == run(each, ids=[1, 2])["y"].tolist() == [3, 6]
        assert asyncio.run(each.context.compute(each, TOKENS))["y"].tolist() == [3, 6]
        with pytest.raises(TypeError, match='no input "typos"'):
            run(each, **TOKENS, typos=[0, 0])
        with pytest.raises(TypeError, match='"ids" is missing'):
            run(each, types=[0, 0])
        with pytest.raises(TypeError, match='no output "mask"'):
            each.context.compute_sync(each, TOKENS, {"mask": np.zeros(2, np.float32)})


def test_an_equal_graph_does_not_inherit_them(builder):
    kept = encoder()
    graph = builder.build_sync({"y": builder.input("ids", [2], "int32") * 3})
    assert (graph.cache_hit, graph.inputs) == ("memory", kept.inputs)
    with pytest.raises(TypeError, match='no input "types"'):
        run(graph, **TOKENS)


def test_a_name_that_was_declared_again_is_the_needed_input(builder, tmp_path):
    for name in ("x", "trial", "trial"):
        builder.neg(builder.input(name, [5]))
    graph = builder.build_sync({"y": -builder.input("x", [1])})
    for each in (graph, reloaded(graph, tmp_path / "graph")):
        assert run(each, x=[2], trial=None)["y"].tolist() == [-2]


def test_loading_leaves_their_names_free(builder, tmp_path):
    encoder().save(tmp_path / "graph")
    before = builder.input("types", [2], "int32")
    y = webnn.load(builder, tmp_path / "graph")["y"]
    graph = builder.build_sync({"y": (y + before) * builder.input("mask", [2], "int32")})
    assert run(graph, ids=[1, 2], types=[1, 1], mask=[1, 0])["y"].tolist() == [4, 0]


def test_dispatch_refuses_them_as_the_standard_does():
    graph = encoder()
    ids, types, y = (tensor_for(graph, "ids") for _ in range(3))
    with pytest.raises(TypeError, match='no input "types", since no output needs it'):
        graph.context.dispatch(graph, {"ids": ids, "types": types}, {"y": y})


def test_an_onnx_input_that_no_node_reads(builder):
    model = onnx.parser.parse_model("""
        <ir_version: 9, opset_import: ["": 18]>
        encoder (int64[2] ids, int64[2] types) => (int64[2] y) { y = Neg(ids) }
    """)
    graph = builder.build_sync(webnn.onnx.load(builder, model))
    assert run(graph, ids=[1, 2], types=[0, 0])["y"].tolist() == [-1, -2]
