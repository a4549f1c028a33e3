"""Image classifiers with timm's weights, written once for WebNN's builder and for ONNX."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import helper, numpy_helper
from safetensors.numpy import load_file

import webnn

REPOSITORIES = {
    "ResNet-18": "timm/resnet18.a1_in1k",
    "ResNet-50": "timm/resnet50.a1_in1k",
    "MobileNetV2": "timm/mobilenetv2_100.ra_in1k",
}
NORM_PARTS = ("weight", "bias", "running_mean", "running_var")


class Network[X](ABC):
    def __init__(self, name: str) -> None:
        self.weights = load_file(hf_hub_download(REPOSITORIES[name], "model.safetensors"))

    @abstractmethod
    def layer(self, x: X, conv: str, norm: str, stride: int = 1, groups: int = 1) -> X: ...
    @abstractmethod
    def relu(self, x: X, cap: float | None = None) -> X: ...
    @abstractmethod
    def add(self, a: X, b: X) -> X: ...
    @abstractmethod
    def max_pool(self, x: X) -> X: ...
    @abstractmethod
    def classify(self, x: X, name: str) -> X: ...

    def logits(self, image: X) -> X:
        return self._resnet(image) if "conv1.weight" in self.weights else self._mobilenet(image)

    def _blocks(self, suffix: str) -> list[str]:
        names = (name.removesuffix(suffix) for name in self.weights if name.endswith(suffix))
        return sorted(names)

    def _resnet(self, x: X) -> X:
        x = self.max_pool(self.relu(self.layer(x, "conv1", "bn1", 2)))
        for block in self._blocks(".conv1.weight"):
            depth = 3 if f"{block}.conv3.weight" in self.weights else 2
            stride = 2 if block.endswith(".0") and block != "layer1.0" else 1
            y = x
            for i in range(1, depth + 1):
                y = self.layer(
                    y, f"{block}.conv{i}", f"{block}.bn{i}", stride if i == depth - 1 else 1
                )
                y = self.relu(y) if i < depth else y
            if f"{block}.downsample.0.weight" in self.weights:
                x = self.layer(x, f"{block}.downsample.0", f"{block}.downsample.1", stride)
            x = self.relu(self.add(x, y))
        return self.classify(x, "fc")

    def _mobilenet(self, x: X) -> X:
        x = self.relu(self.layer(x, "conv_stem", "bn1", 2), 6)
        for block in self._blocks(".conv_dw.weight"):
            stride = 2 if block in ("blocks.1.0", "blocks.2.0", "blocks.3.0", "blocks.5.0") else 1
            convs = ("dw", "pw") if block == "blocks.0.0" else ("pw", "dw", "pwl")
            y = x
            for i, kind in enumerate(convs, 1):
                name = f"{block}.conv_{kind}"
                options = (stride, len(self.weights[f"{name}.weight"])) if kind == "dw" else (1, 1)
                y = self.layer(y, name, f"{block}.bn{i}", *options)
                y = self.relu(y, 6) if i < len(convs) else y
            x = y if block.endswith(".0") else self.add(x, y)
        return self.classify(self.relu(self.layer(x, "conv_head", "bn2"), 6), "classifier")


class WebNNNetwork(Network[webnn.MLOperand]):
    def __init__(self, name: str, builder: webnn.MLGraphBuilder, layout: Any) -> None:
        super().__init__(name)
        self.builder = builder
        self.layout = layout

    def layer(
        self, x: webnn.MLOperand, conv: str, norm: str, stride: int = 1, groups: int = 1
    ) -> webnn.MLOperand:
        kernel = self.weights[f"{conv}.weight"]
        order: Any = "oihw" if self.layout == "nchw" else "ohwi"
        x = self.builder.conv2d(
            x,
            self.builder.constant(np.einsum(f"oihw->{order}", kernel)),
            padding=[kernel.shape[2] // 2] * 4,
            strides=[stride] * 2,
            groups=groups,
            input_layout=self.layout,
            filter_layout=order,
            label=conv,
        )
        scale, bias, *moments = (
            self.builder.constant(self.weights[f"{norm}.{part}"]) for part in NORM_PARTS
        )
        return self.builder.batch_normalization(
            x, *moments, scale=scale, bias=bias, axis=self.layout.index("c")
        )

    def relu(self, x: webnn.MLOperand, cap: float | None = None) -> webnn.MLOperand:
        return (
            self.builder.relu(x)
            if cap is None
            else self.builder.clamp(x, min_value=0, max_value=cap)
        )

    def add(self, a: webnn.MLOperand, b: webnn.MLOperand) -> webnn.MLOperand:
        return a + b

    def max_pool(self, x: webnn.MLOperand) -> webnn.MLOperand:
        return self.builder.max_pool2d(
            x, window_dimensions=[3, 3], strides=[2, 2], padding=[1] * 4, layout=self.layout
        )

    def classify(self, x: webnn.MLOperand, name: str) -> webnn.MLOperand:
        features = self.builder.reshape(
            self.builder.average_pool2d(x, layout=self.layout),
            [x.shape[0], x.shape[self.layout.index("c")]],
        )
        weight, bias = (
            self.builder.constant(self.weights[f"{name}.{part}"]) for part in NORM_PARTS[:2]
        )
        return self.builder.gemm(features, weight, c=bias, b_transpose=True)


class OnnxNetwork(Network[str]):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.nodes: list[onnx.NodeProto] = []

    def _node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [f"v{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def layer(self, x: str, conv: str, norm: str, stride: int = 1, groups: int = 1) -> str:
        pads = [self.weights[f"{conv}.weight"].shape[2] // 2] * 4
        x = self._node("Conv", x, f"{conv}.weight", pads=pads, strides=[stride] * 2, group=groups)
        return self._node("BatchNormalization", x, *(f"{norm}.{part}" for part in NORM_PARTS))

    def relu(self, x: str, cap: float | None = None) -> str:
        if cap is None:
            return self._node("Relu", x)
        self.weights |= {"floor": np.array(0, np.float32), "cap": np.array(cap, np.float32)}
        return self._node("Clip", x, "floor", "cap")

    def add(self, a: str, b: str) -> str:
        return self._node("Add", a, b)

    def max_pool(self, x: str) -> str:
        return self._node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)

    def classify(self, x: str, name: str) -> str:
        features = self._node("Flatten", self._node("GlobalAveragePool", x))
        return self._node("Gemm", features, f"{name}.weight", f"{name}.bias", transB=1)

    def model(self, shape: list[int], layout: str) -> onnx.ModelProto:
        self.logits(
            "image" if layout == "nchw" else self._node("Transpose", "image", perm=[0, 3, 1, 2])
        )
        self.nodes[-1].output[0] = "logits"
        used = {name for node in self.nodes for name in node.input}
        constants = {name: value for name, value in self.weights.items() if name in used}
        return onnx_model(self.nodes, {"image": np.empty(shape, np.float32)}, constants, ["logits"])


def onnx_model(
    nodes: list[onnx.NodeProto],
    inputs: dict[str, Any],
    constants: dict[str, Any],
    outputs: list[str],
) -> onnx.ModelProto:
    """A model whose inputs are like these arrays."""
    graph = helper.make_graph(
        nodes,
        "benchmark",
        [
            helper.make_tensor_value_info(
                name, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape
            )
            for name, array in inputs.items()
        ],
        [helper.make_empty_tensor_value_info(name) for name in outputs],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
    return onnx.shape_inference.infer_shapes(
        helper.make_model(graph, opset_imports=opsets, ir_version=10)
    )
