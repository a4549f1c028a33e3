"""Whole networks against ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from onnxruntime.transformers.float16 import convert_float_to_float16
from onnxruntime.transformers.optimizer import FusionOptions, optimize_by_fusion
from tokenizers import Tokenizer

from tests.onnx_import.models import (
    assert_matches_reference,
    floats,
    minilm_file,
    run,
    run_reference,
)

LIGHT = Path(onnx.__file__).parent / "backend/test/data/light"
LIGHT_NETWORKS = [
    "bvlc_alexnet",
    "densenet121",
    "inception_v1",
    "inception_v2",
    "resnet50",
    "shufflenet",
    "squeezenet",
    "vgg19",
    "zfnet512",
]
DIMS = {"batch_size": 2, "sequence_length": 16}


@pytest.mark.parametrize("name", LIGHT_NETWORKS)
def test_light_network(name):
    model = onnx.load(LIGHT / f"light_{name}.onnx")
    # All weights are equal, so the logits are equal and huge. Their softmax would hide any error
    # that they share, and is decided by their last digits.
    last = model.graph.node[-1]
    if last.op_type == "Softmax":
        model.graph.output[0].name = last.input[0]
    weights = {tensor.name for tensor in model.graph.initializer}
    (image,) = (port.name for port in model.graph.input if port.name not in weights)
    assert_matches_reference(model, {image: floats(1, 3, 224, 224)}, tolerance=1e-4)


@pytest.fixture(scope="module")
def tokens():
    tokenizer = Tokenizer.from_file(minilm_file("tokenizer.json")).compile()
    ids = np.zeros((2, DIMS["sequence_length"]), np.int64)
    for row, text in zip(ids, ["The cat sat on the mat, and then it slept.", "Hello"], strict=True):
        encoded = np.trim_zeros(tokenizer.encode(text).ids)
        row[: len(encoded)] = encoded
    return {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": ids * 0}


def least_similarity(model, tokens):
    """The least cosine between our embedding of a token and ONNX Runtime's, padding aside."""
    results = run(model, tokens, DIMS), run_reference(model, tokens)
    a, b = (each["last_hidden_state"][tokens["attention_mask"] == 1] for each in results)
    return ((a * b).sum(-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)).min()


def test_minilm(tokens):
    assert_matches_reference(minilm_file("onnx/model.onnx"), tokens, DIMS)


def test_minilm_dynamically_quantized(tokens):
    """A last digit can change a rounding, so elements cannot be compared one by one."""
    assert least_similarity(minilm_file("onnx/model_quantized.onnx"), tokens) > 0.999


def quantize_to_4_bits(graph, block_size=32):
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in weights:
            matrix = numpy_helper.to_array(weights[node.input[1]])
            k, n = matrix.shape
            blocks = matrix.T.reshape(n, -1, block_size)
            scales = np.abs(blocks).max(-1, keepdims=True) / 7
            levels = (np.rint(blocks / scales) + 8).astype(np.uint8)
            packed = levels[..., ::2] | levels[..., 1::2] << 4
            weights[node.input[1]].CopyFrom(numpy_helper.from_array(packed, node.input[1]))
            node.input.append(f"{node.input[1]} scales")
            graph.initializer.append(numpy_helper.from_array(scales[..., 0], node.input[2]))
            node.domain, node.op_type = "com.microsoft", "MatMulNBits"
            attributes = {"K": k, "N": n, "block_size": block_size, "bits": 4}
            node.attribute.extend(helper.make_attribute(*item) for item in attributes.items())


def test_minilm_in_4_bits(tokens):
    model = onnx.load(minilm_file("onnx/model.onnx"))
    quantize_to_4_bits(model.graph)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    assert any(node.op_type == "MatMulNBits" for node in model.graph.node)
    assert_matches_reference(model, tokens, DIMS)


def test_minilm_in_float16(tokens):
    model = convert_float_to_float16(onnx.load(minilm_file("onnx/model.onnx")), keep_io_types=True)
    assert least_similarity(model, tokens) > 0.9999


def test_minilm_with_fused_operators(tokens):
    options = FusionOptions("bert")
    options.enable_shape_inference = False  # It needs SymPy.
    model = onnx.load(minilm_file("onnx/model.onnx"))
    model = optimize_by_fusion(model, "bert", 12, 384, options).model
    assert any(node.domain == "com.microsoft" for node in model.graph.node)
    assert_matches_reference(model, tokens, DIMS)
