"""Names what is in a photo, with ResNet-18: python classify.py photo.jpg"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from PIL import Image, ImageOps
from safetensors.numpy import load_file

import webnn
from webnn import MLOperand

Array = np.ndarray[Any, Any]


def build_resnet18(context: webnn.MLContext, weights: dict[str, Array]) -> webnn.MLGraph:
    builder = webnn.MLGraphBuilder(context)

    def weight(name: str) -> MLOperand:
        return builder.constant(weights[name])

    def layer(x: MLOperand, conv: str, norm: str, stride: int) -> MLOperand:
        kernel = weight(f"{conv}.weight")
        x = builder.conv2d(x, kernel, padding=[kernel.shape[2] // 2] * 4, strides=[stride] * 2)
        moments = weight(f"{norm}.running_mean"), weight(f"{norm}.running_var")
        return builder.batch_normalization(
            x, *moments, scale=weight(f"{norm}.weight"), bias=weight(f"{norm}.bias")
        )

    x = builder.relu(layer(builder.input("image", [1, 3, 224, 224]), "conv1", "bn1", 2))
    x = builder.max_pool2d(x, window_dimensions=[3, 3], strides=[2, 2], padding=[1, 1, 1, 1])
    for block in (f"layer{stage}.{index}" for stage in (1, 2, 3, 4) for index in (0, 1)):
        shrinks = f"{block}.downsample.0.weight" in weights
        y = builder.relu(layer(x, f"{block}.conv1", f"{block}.bn1", 2 if shrinks else 1))
        y = layer(y, f"{block}.conv2", f"{block}.bn2", 1)
        if shrinks:
            x = layer(x, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        x = builder.relu(x + y)
    features = builder.reduce_mean(x, axes=[2, 3])
    logits = builder.gemm(features, weight("fc.weight"), c=weight("fc.bias"), b_transpose=True)
    return builder.build_sync({"logits": logits, "probabilities": builder.softmax(logits, 1)})


def read_photo(path: str) -> Array:
    photo = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    pixels = np.asarray(ImageOps.fit(photo, (224, 224))) / 255
    normalised = (pixels - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    return np.asarray(normalised.transpose(2, 0, 1)[None], np.float32)


def main(photo: str) -> None:
    weights = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
    config = json.loads(Path(hf_hub_download("microsoft/resnet-50", "config.json")).read_bytes())
    context = webnn.create_context()
    graph = build_resnet18(context, weights)
    (probabilities,) = context.compute_sync(graph, {"image": read_photo(photo)})["probabilities"]
    for index in np.argsort(-probabilities)[:3]:
        print(f"{probabilities[index]:.1%} {config['id2label'][str(index)]}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
