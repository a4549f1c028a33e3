"""ONNX's own node tests, run through the importer."""

import warnings

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.backend.test.loader import load_model_tests

import webnn
from tests.onnx_import.models import with_open_inputs

# The inputs that decide a shape or a structure, by operator.
SHAPE_INPUTS = {
    "AffineGrid": [1],
    "BlackmanWindow": [0],
    "CenterCropPad": [1],
    "Col2Im": [1, 2],
    "Compress": [1],
    "ConstantOfShape": [0],
    "CumProd": [1],
    "CumSum": [1],
    "DFT": [1, 2],
    "Dropout": [1, 2],
    "Expand": [1],
    "GRU": [4],
    "HammingWindow": [0],
    "HannWindow": [0],
    "If": [0],
    "LSTM": [4],
    "OneHot": [1],
    "Pad": [1, 3],
    "RNN": [4],
    "Range": [0, 1, 2],
    "Reduce": [1],
    "Reshape": [1],
    "Resize": [1, 2, 3],
    "STFT": [1, 3],
    "Slice": [1, 2, 3, 4],
    "Split": [1],
    "Squeeze": [1],
    "Tile": [1],
    "TopK": [1],
    "Unpack": [1],
    "Unsqueeze": [1],
    "Upsample": [1],
}


def load_cases():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return {case.name: case for case in load_model_tests(kind="node")}


def as_array(value):
    return numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else value


def shape_input_names(case, cases):
    """An expanded case has the inputs of the single node that it was made from."""
    original = cases.get(case.name.partition("_expanded")[0], case)
    names = set()
    for node in original.model.graph.node:
        family = "Reduce" if node.op_type.startswith("Reduce") else node.op_type
        names.update(node.input[i] for i in SHAPE_INPUTS.get(family, ()) if i < len(node.input))
    return names


def check_case(context, case, cases, is_open):
    """Raises NotSupportedError for a refusal, and anything else for a fault."""
    for inputs, expected in case.data_sets:
        model = onnx.ModelProto()
        model.CopyFrom(case.model)
        feeds = dict(
            zip((port.name for port in model.graph.input), map(as_array, inputs), strict=True)
        )
        for name in shape_input_names(case, cases) & feeds.keys():
            model.graph.initializer.append(numpy_helper.from_array(np.asarray(feeds[name]), name))
        for port in model.graph.input:
            if port.type.HasField("tensor_type"):
                for axis, dim in enumerate(port.type.tensor_type.shape.dim):
                    dim.dim_value = np.shape(feeds[port.name])[axis]
        if is_open:
            model = with_open_inputs(model, feeds)
        builder = webnn.MLGraphBuilder(context)
        graph = builder.build_sync(webnn.onnx.load(builder, model))
        results = context.compute_sync(graph, {name: feeds[name] for name in graph.inputs})
        for port, value in zip(model.graph.output, expected, strict=True):
            wanted = np.asarray(as_array(value))
            carrier = {"bool": "uint8", "uint4": "uint8", "int4": "int8"}.get(wanted.dtype.name)
            wanted, found = wanted.astype(carrier or wanted.dtype), results[port.name]
            if wanted.dtype.kind == "f":
                np.testing.assert_allclose(found, wanted, case.rtol, case.atol, strict=True)
            else:
                np.testing.assert_array_equal(found, wanted, strict=True)
