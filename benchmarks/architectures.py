"""Full-sized models as Optimum exports them, each at two sizes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import onnx

from benchmarks import exporters, workloads
from benchmarks.race import (
    node_runners,
    onnxruntime_runner,
    openvino_runner,
    race,
    require_agreement,
    sync_runner,
)
from benchmarks.report import Table, duration, ratio
from benchmarks.workloads import Arrays, Workload, normal, tokens


class Architecture(NamedTuple):
    # On the Hub; or the name of a configuration, which gets random weights.
    source: str
    task: str
    inputs: Callable[..., Arrays]
    shapes: list[tuple[int, ...]]
    file: str = "model.onnx"


def named(name: str) -> Callable[..., Arrays]:
    return lambda *shape: {name: normal(*shape)}


IMAGE, FEATURES = named("pixel_values"), "feature-extraction"
TEXTS: list[tuple[int, ...]] = [(1, 16), (1, 384)]
IMAGES: list[tuple[int, ...]] = [(1, 3, 224, 224), (4, 3, 224, 224)]
ARCHITECTURES = {
    "ViT-B/16": Architecture("google/vit-base-patch16-224", "image-classification", IMAGE, IMAGES),
    "Whisper-base's encoder": Architecture(
        "openai/whisper-base",
        "automatic-speech-recognition",
        named("input_features"),
        [(1, 80, 3000), (2, 80, 3000)],
        "encoder_model.onnx",
    ),
    "SegFormer-B0": Architecture(
        "segformer", "semantic-segmentation", IMAGE, [(1, 3, 224, 224), (1, 3, 512, 512)]
    ),
    "wav2vec2-base": Architecture(
        "facebook/wav2vec2-base-960h", FEATURES, named("input_values"), [(1, 16000), (1, 80000)]
    ),
    "DistilBERT": Architecture("distilbert/distilbert-base-uncased", FEATURES, tokens, TEXTS),
    "MPNet": Architecture("sentence-transformers/all-mpnet-base-v2", FEATURES, tokens, TEXTS),
    "DistilGPT-2": Architecture("distilbert/distilgpt2", FEATURES, tokens, TEXTS),
    "T5-small's encoder": Architecture(
        "google-t5/t5-small", "text2text-generation", tokens, TEXTS, "encoder_model.onnx"
    ),
    "ModernBERT": Architecture("modernbert", FEATURES, tokens, TEXTS),
    "PoolFormer-S12": Architecture("poolformer", FEATURES, IMAGE, IMAGES),
    "Swin-T": Architecture("microsoft/swin-tiny-patch4-window7-224", FEATURES, IMAGE, IMAGES),
    "ConvNeXt-T": Architecture("convnext", "image-classification", IMAGE, IMAGES),
}


def exported(name: str) -> Iterator[Workload]:
    source, task, inputs, shapes, file = ARCHITECTURES[name]
    folder = workloads.FOLDER / "exports" / source.rpartition("/")[2]
    exporters.install()
    command: exporters.Command = [*exporters.WITH_OPTIMUM, "-m", "benchmarks.export_model"]
    exporters.make(folder, [*command, source, task, folder])
    wanted = [port.name for port in onnx.load(folder / file).graph.input]
    for shape in shapes:
        arrays = inputs(*shape) | {"position_ids": np.arange(shape[-1])[None]}
        title = f"{name}, {' × '.join(map(str, shape))}"  # noqa: RUF001
        yield workloads.imported(title, folder / file, {each: arrays[each] for each in wanted})


def table() -> Table:
    peers = ["ONNX Runtime", "OpenVINO"]
    rows = Table(["", *peers, "Python", "Node", '`"high"`', "Its error"])
    for work in (work for name in ARCHITECTURES for work in exported(name)):
        graph = work.build()
        reference, openvino = onnxruntime_runner(work), openvino_runner(work)
        runners = {"ONNX Runtime": reference}
        if openvino.error(reference) <= work.tolerance:
            runners["OpenVINO"] = openvino
        runners["Python"] = sync_runner(work, graph)
        high = sync_runner(work, work.build(precision="high"))
        with node_runners(work, graph) as in_node:
            runners["Node"] = in_node["Node sync"]
            require_agreement(runners, work.tolerance)
            times = race(runners | {"high": high}, tolerance=1e-2)
        best = min(times[peer] for peer in peers if peer in times)
        rows.add(
            work.name,
            *(duration(times[peer]) if peer in times else "wrong result" for peer in peers),
            *(ratio(times[name], best) for name in ("Python", "Node", "high")),
            f"{high.error(reference):.0e}",
        )
    return rows
