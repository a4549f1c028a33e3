"""The subcommands."""

import io
import math
import sys
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from .. import _picture
from .._display import descriptor_text
from ._benchmark import complete_inputs, measure, profile, show_benchmark
from ._conversion import convert_model
from ._files import check_target, replace_file
from ._inspection import describe_graph, show_graph, show_totals
from ._numpy_files import check_outputs, parse_source, read_inputs, write_outputs
from ._options import AsJson, Inputs, Job, takes_model
from ._results import describe_results, show_results
from ._system import describe_system, show_system
from ._terminal import print_error, print_report, progress

_PICTURE_FORMATS = ("svg", "png", "pdf")

app = Typer(
    help="Convert, run, measure and inspect ONNX models, oneDNN graphs and WebNN graph files.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def run_app() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="webnn")
    except Exception as error:
        print_error(_message(error))
        sys.exit(1)


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f'"{error.filename}": {error.strerror}' if error.filename else error.strerror
    return "; ".join([str(error) or type(error).__name__, *getattr(error, "__notes__", [])])


@app.command()
@takes_model
def convert(
    job: Job,
    output: Annotated[
        Path | None, Option("--output", "-o", help="By default, MODEL with the suffix .webnn.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a graph file, which Python, Node and browsers load."""
    output = output or job.model.path.with_suffix(".webnn")
    check_target(output, job.model)
    graph = convert_model(job, output)
    print_report(describe_graph(graph) | {"file": str(output)}, as_json, show_totals)


@app.command()
@takes_model
def run(
    job: Job,
    inputs: Inputs = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A .npz file, or .npy for a lone output. Else they print."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compute a model's outputs from arrays in NumPy files."""
    sources = [parse_source(argument) for argument in inputs or []]
    if output:
        check_target(output, job.model, [source.path for source in sources])
    graph = job.compile()
    if output:
        check_outputs(output, graph.outputs)
    arrays = read_inputs(sources, graph)
    if missing := [name for name in graph.inputs if name not in arrays]:
        listed = ", ".join(f'"{name}" ({descriptor_text(*graph.inputs[name])})' for name in missing)
        raise ValueError(f"no array is given for {listed}: pass NAME=FILE.npy or a .npz file")
    with progress("Computing"):
        results = graph.context.compute_sync(graph, arrays)
        if output:
            write_outputs(output, results)
    print_report(describe_results(graph, results, output), as_json, show_results)


@app.command()
@takes_model
def bench(
    job: Job,
    inputs: Inputs = None,
    seconds: Annotated[float, Option(min=0.001, help="How long to measure.")] = 3,
    runs: Annotated[int | None, Option(min=1, help="Measure this many runs instead.")] = None,
    warmup: Annotated[int, Option(min=0, help="Runs that come first, and do not count.")] = 3,
    concurrency: Annotated[int, Option(min=1, max=1024, help="Runs in flight at once.")] = 1,
    profiled: Annotated[bool, Option("--profile", help="Also time each operator.")] = False,
    as_json: AsJson = False,
) -> None:
    """Measure latency and throughput. Inputs that are not given are made up."""
    if not math.isfinite(seconds):
        raise ValueError(f"--seconds must be finite; found {seconds}")
    graph = job.compile()
    given = read_inputs([parse_source(argument) for argument in inputs or []], graph)
    arrays = complete_inputs(graph, given)
    if warmup:
        measure(graph, arrays, seconds, warmup * concurrency, concurrency)
    report = measure(graph, arrays, seconds, runs, concurrency)
    report["cache_hit"] = graph.cache_hit
    report["engine"] = graph.engine
    if profiled:
        report["profile"] = profile(graph, arrays, report["runs"])
    print_report(report, as_json, show_benchmark)


@app.command()
@takes_model
def inspect(
    job: Job,
    picture: Annotated[
        Path | None, Option(help="Draw the graph into a .svg, .png or .pdf file.")
    ] = None,
    max_nodes: Annotated[
        int, Option(min=1, help="Draw the middle of a larger graph as one box.")
    ] = _picture.MOST_BOXES,
    as_json: AsJson = False,
) -> None:
    """List a model's inputs, outputs, operators and weight size."""
    file_format = picture.suffix.lower().removeprefix(".") if picture else ""
    if picture:
        if file_format not in _PICTURE_FORMATS:
            raise ValueError(f'--picture takes a .svg, .png or .pdf file; found "{picture}"')
        check_target(picture, job.model)
    graph = job.compile()
    report = {"format": job.model.format, "engine": graph.engine} | describe_graph(graph)
    if picture:
        with progress("Drawing"):
            drawn = _picture.draw(graph._native, file_format, max_nodes)
            replace_file(picture, lambda file: file.write(drawn))
        report["file"] = str(picture)
    print_report(report, as_json, show_graph)


@app.command()
def info(as_json: AsJson = False) -> None:
    """Show versions, devices and CPU features."""
    print_report(describe_system(), as_json, show_system)
