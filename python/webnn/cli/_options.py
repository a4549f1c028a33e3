"""The arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from typer import Argument, Option

import webnn

from ._models import Dimension, Model, open_model, parse_constant, parse_dimension

AsJson = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]
Inputs = Annotated[
    list[str] | None,
    Argument(metavar="INPUT", help="FILE.npz, FILE.npy or NAME=FILE.npy.", show_default=False),
]


class Job(NamedTuple):
    model: Model
    dims: dict[str, Dimension]
    constants: dict[str, Any]
    compile: Callable[[], webnn.MLGraph]


def _job(
    model: Annotated[
        Path, Argument(metavar="MODEL", help="An ONNX model, a oneDNN graph or a graph file.")
    ],
    *,
    dim: Annotated[
        list[str] | None,
        Option(metavar="NAME=SIZE", help="Fix or rename an ONNX model's dimension. Repeatable."),
    ] = None,
    constant: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Give an ONNX model's input its value. Repeatable."),
    ] = None,
    device_type: Annotated[Literal["cpu", "gpu", "npu"], Option(help="Where to compute.")] = "cpu",
    engine: Annotated[
        Literal["auto", "native", "openvino"], Option(help="What runs the graph.")
    ] = "auto",
    precision: Annotated[
        Literal["highest", "high", "medium"], Option(help="Lower is faster on some CPUs.")
    ] = "highest",
    performance: Annotated[
        Literal["latency", "throughput"], Option(help="Favour one run, or many at once.")
    ] = "latency",
    power_preference: Annotated[
        Literal["default", "high-performance", "low-power"], Option(help="The standard's hint.")
    ] = "default",
    threads: Annotated[int | None, Option(min=1, help="The most threads to compute on.")] = None,
    cache_dir: Annotated[Path | None, Option(help="A folder that keeps compiled graphs.")] = None,
) -> Job:
    context = webnn.create_context(
        device_type=device_type,
        engine=engine,
        precision=precision,
        performance=performance,
        power_preference=power_preference,
        threads=threads,
        cache_dir=cache_dir,
    )
    opened = open_model(model)
    dims = dict(map(parse_dimension, dim or []))
    constants = dict(map(parse_constant, constant or []))
    return Job(opened, dims, constants, lambda: opened.compile(context, dims, constants))


def takes_model(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the parameters of `_job` in place of the command's first, which is a Job."""
    model, *shared = inspect.signature(_job).parameters.values()
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def wrapper(**values: Any) -> None:
        command(_job(**{p.name: values.pop(p.name) for p in [model, *shared]}), **values)

    parameters = [model, *own, *shared]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(wrapper)["__signature__"] = inspect.Signature(parameters)
    return wrapper
