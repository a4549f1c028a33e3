"""Every operator alone, against the faster of ONNX Runtime and NumPy."""

import statistics
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from onnx import helper
from onnxruntime.capi import onnxruntime_pybind11_state as errors

import webnn
from benchmarks.networks import onnx_model
from benchmarks.operator_cases import Call, all_calls
from benchmarks.race import ENGINES, Runner, blocking, onnxruntime_session, race
from benchmarks.report import Table

SIZES = {"64 elements": 8, "1M elements": 1024}
TYPES = ("float32", "float16", "int32", "int64")


def ours(call: Call, context: webnn.MLContext) -> Runner | None:
    builder = webnn.MLGraphBuilder(context)
    inputs = {
        f"x{i}": x.view(np.uint8) if x.dtype == bool else x for i, x in enumerate(call.inputs)
    }
    operands: list[Any] = [builder.input(name, x.shape, x.dtype) for name, x in inputs.items()]
    operands = [operands] if call.method == "concat" else operands
    try:
        rest = [builder.constant(x) if isinstance(x, np.ndarray) else x for x in call.arguments]
        results = getattr(builder, call.method)(*operands, *rest, **call.options)
    except TypeError:  # The standard does not allow this type.
        return None
    results = results if isinstance(results, list) else [results]
    graph = builder.build_sync({f"y{i}": result for i, result in enumerate(results)})
    return blocking(lambda: context.compute_sync(graph, inputs)["y0"])


def onnxruntime(call: Call, kind: str) -> Runner:
    inputs = {f"x{i}": x for i, x in enumerate(call.inputs)}
    outputs = {"Split": ["y", "z"], "GRU": ["", "y"], "LSTM": ["", "y", "z"]}.get(kind, ["y"])
    if call.method.endswith("_cell"):
        inputs["x0"] = inputs["x0"][None]
    listed = call.onnx_constants or [x for x in call.arguments if isinstance(x, np.ndarray)]
    constants = {f"c{i}": np.asarray(x) for i, x in enumerate(listed)}
    node = helper.make_node(kind, [*inputs, *constants], outputs, **call.attributes)
    model = onnx_model([node], inputs, constants, [name for name in outputs if name])
    session = onnxruntime_session(model.SerializeToString())
    return blocking(lambda: session.run(None, inputs)[0])


def peers(call: Call) -> Iterator[tuple[str, Runner]]:
    if function := call.numpy:
        inputs = call.inputs
        yield "NumPy", blocking(lambda: function(*inputs))
    # It lacks some operators for some types.
    with suppress(errors.NotImplemented, errors.InvalidGraph):
        if call.onnx_type:
            yield "ONNX Runtime", onnxruntime(call, call.onnx_type)


def measure(data_type: str, n: int) -> Iterator[tuple[str, dict[str, float]]]:
    """Each operator's time under "auto" and on each engine, over the faster peer's."""
    contexts = {"auto": webnn.create_context()}
    contexts |= {engine: webnn.create_context(engine=engine) for engine in ENGINES}
    for call in all_calls(data_type, n):
        if call.method.startswith("logical") and data_type != TYPES[0]:  # These take no type.
            continue
        runners = {name: runner for name, each in contexts.items() if (runner := ours(call, each))}
        if runners and (others := dict(peers(call))):
            # The peers add float16 up in float16.
            tolerance = 0.05 if data_type == "float16" else 1e-4
            times = race(runners | others, tolerance, turn=0.003, pause=0.002)
            best = min(times[peer] for peer in others)
            yield call.method, {name: times[name] / best for name in runners}


def summary() -> Table:
    engines = [f'`"{engine}"`' for engine in ENGINES]
    table = Table(["Size", "Type", "Operators", "Median ratio", *engines, "Over 2"])
    for size, n in SIZES.items():
        for data_type in TYPES:
            measured = dict(measure(data_type, n))
            ratios = {method: each["auto"] for method, each in measured.items()}
            slow = sorted(
                ((ratio, method) for method, ratio in ratios.items() if ratio > 2), reverse=True
            )
            listed = ", ".join(f"`{method}` {ratio:.1f}" for ratio, method in slow)
            table.add(
                size,
                data_type,
                str(len(ratios)),
                *(
                    f"{statistics.median(each[name] for each in measured.values()):.2f}"
                    for name in ("auto", *ENGINES)
                ),
                listed or "none",
            )
    return table
