"""A one-layer encoder with MiniLM's inputs and output, and quantized forms of such models."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

WIDTH = 32
VOCABULARY = 8000
BLOCK = 32

GRAPH = f"""
<ir_version: 10, opset_import: ["" : 17]>
encoder (
    int64[batch_size, sequence_length] input_ids,
    int64[batch_size, sequence_length] attention_mask,
    int64[batch_size, sequence_length] token_type_ids
) => (float[batch_size, sequence_length, {WIDTH}] last_hidden_state)
<int64[1] axis = {{1}}, float one = {{1}}, float penalty = {{-10000}}> {{
    word = Gather(words, input_ids)
    kind = Gather(kinds, token_type_ids)
    embedded = Add(word, kind)
    query = MatMul(embedded, to_query)
    key = Transpose<perm = [0, 2, 1]>(embedded)
    scores = MatMul(query, key)
    kept = Cast<to = 1>(attention_mask)
    padded = Sub(one, kept)
    row = Mul(padded, penalty)
    mask = Unsqueeze(row, axis)
    masked = Add(scores, mask)
    attention = Softmax(masked)
    mixed = MatMul(attention, embedded)
    dense = MatMul(mixed, to_output)
    active = Erf(dense)
    residual = Add(active, embedded)
    last_hidden_state = LayerNormalization(residual, gain)
}}
"""


def encoder():
    model = onnx.parser.parse_model(GRAPH)
    random = np.random.default_rng(0)
    rows = {
        "words": [VOCABULARY],
        "kinds": [2],
        "to_query": [WIDTH],
        "to_output": [WIDTH],
        "gain": [],
    }
    for name, shape in rows.items():
        weights = random.normal(0, 0.3, [*shape, WIDTH]).astype(np.float32)
        model.graph.initializer.append(numpy_helper.from_array(weights, name))
    return model


def _replace_dense_layers(model, replace):
    """`replace(node, weights)` gives the nodes and the named arrays that take a layer's place."""
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in tensors:
            nodes.append(node)
            continue
        added, arrays = replace(node, numpy_helper.to_array(tensors.pop(node.input[1])))
        nodes += added
        tensors |= {name: numpy_helper.from_array(array, name) for name, array in arrays.items()}
    replaced = helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors.values())
    opsets = [model.opset_import[0], helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(replaced, ir_version=model.ir_version, opset_imports=opsets)


def four_bit(model):
    def replace(node, weights):
        depth, width = weights.shape
        blocks = weights.T.reshape(width, -1, BLOCK)
        scales = np.abs(blocks).max(axis=-1, keepdims=True) / 7
        codes = (np.rint(blocks / scales) + 8).astype(np.uint8)
        arrays = {
            f"{node.input[1]}.codes": codes[..., ::2] | codes[..., 1::2] << 4,
            f"{node.input[1]}.scales": scales.ravel(),
        }
        sizes = {"K": depth, "N": width, "bits": 4, "block_size": BLOCK}
        inputs = [node.input[0], *arrays]
        product = helper.make_node(
            "MatMulNBits", inputs, node.output, domain="com.microsoft", **sizes
        )
        return [product], arrays

    return _replace_dense_layers(model, replace)


def dynamic_uint8(model):
    def replace(node, weights):
        x, x_scale, x_zero, w, w_scale, w_zero, sums, floats, scale = (
            f"{node.input[1]}.{i}" for i in range(9)
        )
        unit = np.abs(weights).max() / np.float32(127)
        codes = (np.rint(weights / unit) + 128).astype(np.uint8)
        nodes = [
            helper.make_node("DynamicQuantizeLinear", [node.input[0]], [x, x_scale, x_zero]),
            helper.make_node("MatMulInteger", [x, w, x_zero, w_zero], [sums]),
            helper.make_node("Cast", [sums], [floats], to=onnx.TensorProto.FLOAT),
            helper.make_node("Mul", [x_scale, w_scale], [scale]),
            helper.make_node("Mul", [floats, scale], node.output),
        ]
        return nodes, {w: codes, w_scale: np.array(unit), w_zero: np.array(128, np.uint8)}

    return _replace_dense_layers(model, replace)
