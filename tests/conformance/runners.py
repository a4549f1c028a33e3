"""Runs cases through every way to compute, in each language."""

import asyncio
import hashlib
import json
import tempfile
from pathlib import Path

import numpy as np
import pytest

import webnn
from tests import reference
from tests.conformance.cases import apply_operators
from tests.conformance.distance import assert_within, relative_distance
from tests.support.nodes import node_output
from webnn import _arrays
from webnn._names import snake_case


def call_builder(builder, name, arguments, options):
    options = {snake_case(key): value for key, value in options.items()}
    return getattr(builder, snake_case(name))(*arguments, **options)


def build(context, case):
    """The case's graph, and the inputs that it takes."""
    builder = webnn.MLGraphBuilder(context)
    operands = {
        name: builder.constant(tensor.values, tensor.data_type)
        if tensor.constant
        else builder.input(name, tensor.values.shape, tensor.data_type)
        for name, tensor in case.inputs.items()
    }
    apply_operators(case.operators, operands, lambda *call: call_builder(builder, *call))
    graph = builder.build_sync({name: operands[name] for name in case.outputs})
    return graph, {name: case.inputs[name].values for name in graph.inputs}


def compute(case, context=None):
    graph, inputs = build(context or webnn.create_context(), case)
    return graph.context.compute_sync(graph, inputs)


def checked_steps(case, disabled="", engine="auto"):
    """The kernels that the case is lowered to, once its results are found to be right."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WEBNN_DISABLED_PASSES", disabled)
        context = webnn.create_context(engine=engine)
    graph, inputs = build(context, case)
    results = context.compute_sync(graph, inputs)
    for name, expected in reference.evaluate(case).items():
        assert_within(relative_distance, 1e-5, results[name], expected, case.name)
    return context._native.steps(graph._native)


async def _python_paths(context, graph, inputs):
    def tensors(ports, **usage):
        return {
            name: context.create_tensor(port.shape, port.data_type, **usage)
            for name, port in ports.items()
        }

    sources, targets = tensors(graph.inputs, writable=True), tensors(graph.outputs, readable=True)
    for name, tensor in sources.items():
        context.write_tensor(tensor, inputs[name])
    context.dispatch(graph, sources, targets)
    return {
        "python dispatch": {
            name: await context.read_tensor(tensor) for name, tensor in targets.items()
        },
        "python compute": await context.compute(graph, inputs),
    }


def _to_bytes(values, data_type):
    return (_arrays.pack(values) if data_type in _arrays.PACKED else values).tobytes()


def ask_node(job, requests):
    with tempfile.TemporaryDirectory() as folder:
        request, response = Path(folder, "request.json"), Path(folder, "response.json")
        request.write_text(json.dumps(requests))
        node_output(Path(__file__).with_name("runner.mjs"), job, request, response)
        return json.loads(response.read_text())


def _node_request(case, folder):
    inputs = {}
    for name, tensor in case.inputs.items():
        data = _to_bytes(tensor.values, tensor.data_type)
        file = Path(folder, hashlib.sha1(data).hexdigest())
        file.write_bytes(data)
        inputs[name] = {
            "dataType": tensor.data_type,
            "shape": tensor.values.shape,
            "constant": tensor.constant,
            "file": str(file),
        }
    return {"inputs": inputs, "operators": case.operators, "outputs": case.outputs}


def compute_everywhere(cases):
    """Each case's graph and results, once every path in both languages has given the same bits."""
    with tempfile.TemporaryDirectory() as folder:
        from_node = ask_node("compute", [_node_request(case, folder) for case in cases])
    context = webnn.create_context()
    for index, case in enumerate(cases):
        graph, inputs = build(context, case)
        results = context.compute_sync(graph, inputs)

        def digests(arrays, graph=graph):
            return {
                name: hashlib.sha1(
                    _to_bytes(np.asarray(array), graph.outputs[name].data_type)
                ).hexdigest()
                for name, array in arrays.items()
            }

        paths = {
            path: digests(arrays)
            for path, arrays in asyncio.run(_python_paths(context, graph, inputs)).items()
        }
        paths |= {f"node {path}": outputs for path, outputs in from_node[index].items()}
        assert len(paths) == 5
        expected = digests(results)
        assert [path for path in paths if paths[path] != expected] == [], case.name
        yield graph, results
