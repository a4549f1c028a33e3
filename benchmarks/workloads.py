"""What is raced: each model as an ONNX file for the peers, and as builder calls for us."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import helper

import webnn
from benchmarks.networks import OnnxNetwork, WebNNNetwork, onnx_model

Arrays = dict[str, np.ndarray[Any, Any]]
FOLDER = Path(__file__).resolve().parent.parent / "build/benchmarks"


@dataclass
class Workload:
    name: str
    model: Path
    inputs: Arrays
    add_to: Callable[[webnn.MLGraphBuilder], dict[str, webnn.MLOperand]]
    # How far a result may be from the first runner's, relative to the largest.
    tolerance: float = 1e-4

    def build(self, **options: Any) -> webnn.MLGraph:
        builder = webnn.MLGraphBuilder(webnn.create_context(**options))
        return builder.build_sync(self.add_to(builder))


def normal(*shape: int) -> np.ndarray[Any, Any]:
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


def saved(name: str, model: onnx.ModelProto) -> Path:
    FOLDER.mkdir(parents=True, exist_ok=True)
    onnx.save(model, FOLDER / f"{name}.onnx")
    return FOLDER / f"{name}.onnx"


def imported(
    name: str, path: Path, inputs: Arrays, tolerance: float = 1e-4, **dims: int
) -> Workload:
    return Workload(
        name, path, inputs, lambda builder: webnn.onnx.load(builder, path, dims=dims), tolerance
    )


def classifier(name: str, batch: int = 1, layout: str = "nchw") -> Workload:
    shape = [{"n": batch, "c": 3}.get(axis, 224) for axis in layout]

    def add_to(builder: webnn.MLGraphBuilder) -> dict[str, webnn.MLOperand]:
        return {"logits": WebNNNetwork(name, builder, layout).logits(builder.input("image", shape))}

    path = saved(name, OnnxNetwork(name).model(shape, layout))
    return Workload(
        f"{name}, batch {batch}, {layout.upper()}", path, {"image": normal(*shape)}, add_to
    )


def tokens(*shape: int) -> Arrays:
    ids = np.random.default_rng(0).integers(1000, 20000, shape)
    return {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}


def minilm(
    batch: int = 1, length: int = 128, variant: str = "", tolerance: float = 1e-4
) -> Workload:
    """Its layer norm, GELU and attention are in pieces, as onnxruntime-web passes them on."""
    path = Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", f"onnx/model{variant}.onnx"))
    name = f"MiniLM{variant.replace('_', ' ')}, {batch} × {length}"  # noqa: RUF001
    return imported(name, path, tokens(batch, length), tolerance)


def qdq_resnet() -> Workload:
    from onnxruntime import quantization

    plain = classifier("ResNet-50")
    folded, path = FOLDER / "folded.onnx", FOLDER / "qdq.onnx"

    class Calibration(quantization.CalibrationDataReader):  # type: ignore[misc]
        batches = iter([plain.inputs])

        def get_next(self) -> Arrays | None:
            return next(self.batches, None)

    if not path.exists():
        quantization.quant_pre_process(plain.model, folded, skip_symbolic_shape=True)
        quantization.quantize_static(
            folded,
            path,
            Calibration(),
            per_channel=True,
            activation_type=quantization.QuantType.QUInt8,
        )
    # One level that rounds the other way grows from layer to layer.
    return imported("ResNet-50 QDQ, batch 1", path, plain.inputs, 0.15)


def one_row_matmul(bits: int, size: int = 4096, block: int = 32) -> Workload:
    rng = np.random.default_rng(bits)
    constants = {
        "weights": rng.integers(0, 256, (size, size // block, block * bits // 8), np.uint8),
        "scales": rng.uniform(0.01, 0.02, (size, size // block)).astype(np.float32),
    }
    node = helper.make_node(
        "MatMulNBits",
        ["x", *constants],
        ["y"],
        domain="com.microsoft",
        K=size,
        N=size,
        bits=bits,
        block_size=block,
    )
    inputs = {"x": normal(1, size)}
    model = onnx_model([node], inputs, constants, ["y"])
    model.graph.output[0].CopyFrom(
        helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, [1, size])
    )
    return imported(f"1 x {size} x {size} matmul, {bits}-bit", saved("nbits", model), inputs)


def tiny() -> Workload:
    nodes = [
        helper.make_node("MatMul", ["x", "w"], ["p"]),
        helper.make_node("Add", ["p", "b"], ["s"]),
        helper.make_node("Relu", ["s"], ["y"]),
    ]
    inputs = {"x": normal(1, 16)}
    model = onnx_model(nodes, inputs, {"w": normal(16, 8), "b": normal(8)}, ["y"])
    return imported("relu(x @ w + b), 1 x 16 x 8", saved("tiny", model), inputs)
