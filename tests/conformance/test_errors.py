"""Bad computes get the standard's error, with one message in both languages."""

import asyncio
import json
from pathlib import Path

import numpy as np

import webnn
from tests.support.graphs import doubling, run, tensor_for
from tests.support.nodes import node_output


def errors_of(calls):
    errors = {}
    for name, call in calls.items():
        try:
            call()
        except Exception as error:
            errors[name] = [type(error).__name__, str(error)]
    assert errors.keys() == calls.keys()
    return errors


def test_bad_calls(context):
    graph, destroyed = doubling(context=context), doubling(context=context)
    destroyed.destroy()
    x, tensor, wider = np.float32([1, 2]), tensor_for(graph, "x"), context.create_tensor([3])

    def computes(method):
        return {
            "missing": lambda: method(graph, {}),
            "extra": lambda: method(graph, {"x": x, "z": x}),
            "misshapen": lambda: method(graph, {"x": np.zeros(3, np.float32)}),
            "mistyped": lambda: method(graph, {"x": np.int32([1, 2**24 + 1])}),
            "unknown output": lambda: method(graph, {"x": x}, {"z": x}),
            "foreign": lambda: method(doubling(), {"x": x}),
            "destroyed": lambda: method(destroyed, {"x": x}),
        }

    others = {
        "no output": lambda: webnn.MLGraphBuilder(context).build_sync({}),
        "no tensor": lambda: context.dispatch(graph, {}, {"y": tensor}),
        "other shape": lambda: context.dispatch(graph, {"x": wider}, {"y": tensor}),
        "used twice": lambda: context.dispatch(graph, {"x": tensor}, {"y": tensor}),
    }
    awaited = computes(lambda *arguments: asyncio.run(context.compute(*arguments)))
    errors = [errors_of(calls) for calls in (computes(context.compute_sync), awaited, others)]
    assert errors[0] == errors[1]
    kinds = {name: kind for name, (kind, _) in (errors[0] | errors[2]).items()}
    assert kinds == dict.fromkeys(kinds, "TypeError") | {"destroyed": "InvalidStateError"}
    assert run(graph, x=x)["y"].tolist() == [2, 4]

    from_node = json.loads(node_output(Path(__file__).with_name("errors.mjs")))
    assert from_node == {"errors": errors, "after": [2, 4]}
