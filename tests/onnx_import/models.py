"""Small models for tests, and their comparison with ONNX Runtime."""

import numpy as np
import onnx
import onnxruntime
import pytest
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from onnx import helper, numpy_helper

import webnn

MINILM = "Xenova/all-MiniLM-L6-v2"


def minilm_file(name):
    try:
        return hf_hub_download(MINILM, name)
    except LocalEntryNotFoundError:
        pytest.skip(f"the hub cannot be reached for {name}")


def floats(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).standard_normal(shape, np.float32)


def integers(dtype, low, high, *shape):
    return np.random.default_rng(shape).integers(low, high, shape).astype(dtype)


def parse(text, opset=21, **constants):
    """A model from ONNX's text format, with arrays as its initializers."""
    header = f'<ir_version: 10, opset_import: ["" : {opset}, "com.microsoft" : 1, "local" : 1]>'
    model = onnx.parser.parse_model(header + text)
    model.graph.initializer.extend(
        numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()
    )
    return model


def single_node(op_type, *inputs, opset=21, outputs=1, fed=(0,), **attributes):
    """A model and its feeds. The inputs at the positions in `fed` are not constants."""
    domain, _, op_type = op_type.rpartition(".")
    arrays = {f"in{i}": np.asarray(each) for i, each in enumerate(inputs) if each is not None}
    feeds = {f"in{i}": arrays.pop(f"in{i}") for i in fed}
    if isinstance(outputs, int):
        outputs = [f"out{i}" for i in range(outputs)]
    names = ["" if each is None else f"in{i}" for i, each in enumerate(inputs)]
    model = parse("single () => () {}", opset, **arrays)
    model.graph.node.append(helper.make_node(op_type, names, outputs, domain=domain, **attributes))
    for name, array in feeds.items():
        data_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        model.graph.input.append(helper.make_tensor_value_info(name, data_type, array.shape))
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in outputs if name)
    return model, feeds


class RecordingBuilder(webnn.MLGraphBuilder):
    def __init__(self, context):
        super().__init__(context)
        self.operators, self.labels, self.constants = [], [], []

    def _call(self, operator, label, *values):
        self.operators.append(operator)
        self.labels.append(label)
        return super()._call(operator, label, *values)

    def constant(self, value, data_type=None):
        self.constants.append(super().constant(value, data_type))
        return self.constants[-1]


def recorded(model, dims=None):
    builder = RecordingBuilder(webnn.create_context())
    webnn.onnx.load(builder, model, dims)
    return builder


def refusals(model, dims=None):
    with pytest.raises(webnn.NotSupportedError) as caught:
        recorded(model, dims)
    return [line.strip() for line in str(caught.value).splitlines()[1:]]


def with_open_inputs(model, feeds):
    """A copy in which the fed inputs' dimensions are open, with one name for each size."""
    opened = onnx.ModelProto()
    opened.CopyFrom(model)
    for port in opened.graph.input:
        if port.name in feeds and port.type.HasField("tensor_type"):
            for dim, size in zip(
                port.type.tensor_type.shape.dim, np.shape(feeds[port.name]), strict=False
            ):
                dim.dim_param = f"n{size}"
    return opened


def run(model, feeds, dims=None):
    with webnn.create_context() as context:
        builder = webnn.MLGraphBuilder(context)
        graph = builder.build_sync(webnn.onnx.load(builder, model, dims))
        return context.compute_sync(graph, {name: feeds[name] for name in graph.inputs})


def run_reference(model, feeds):
    """Without optimisations, some of which change results."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    options.intra_op_num_threads = 1
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else model
    session = onnxruntime.InferenceSession(source, options)
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, feeds), strict=True))


def assert_matches_reference(model, feeds, dims=None, tolerance=1e-5):
    assert_close(run(model, feeds, dims), run_reference(model, feeds), tolerance)


def assert_close(found, expected, tolerance=1e-5):
    """Integers are equal. Floats are within `tolerance`, relative to the greatest of them."""
    assert list(found) == list(expected)
    for name, wanted in expected.items():
        wanted = wanted.astype(np.uint8) if wanted.dtype == bool else wanted
        if wanted.dtype.kind == "f":
            bound = tolerance * float(np.abs(wanted[np.isfinite(wanted)]).max(initial=0))
            np.testing.assert_allclose(found[name], wanted, 0, bound, err_msg=name, strict=True)
        else:
            np.testing.assert_array_equal(found[name], wanted, err_msg=name, strict=True)
