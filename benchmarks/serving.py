"""Many computes in flight, and state that stays in tensors."""

import asyncio
import time

import openvino

import webnn
from benchmarks import workloads
from benchmarks.race import THREADS, Runner, blocking, openvino_model, race
from benchmarks.report import Table, duration, ratio
from benchmarks.workloads import Workload, normal

# Each turn is long enough that filling and draining the queue count for little.
TURN_SECONDS = 0.8


def in_flight(work: Workload) -> Runner:
    graph = work.build(performance="throughput")
    context = graph.context

    async def client(count: int) -> None:
        for _ in range(count):
            await context.compute(graph, work.inputs)

    async def seconds(count: int) -> float:
        clients = 2 * THREADS
        each = -(-count // clients)
        start = time.perf_counter()
        await asyncio.gather(*(client(each) for _ in range(clients)))
        return (time.perf_counter() - start) / (each * clients)

    (result,) = context.compute_sync(graph, work.inputs).values()
    return Runner(lambda count: asyncio.run(seconds(count)), result)


def infer_queue(work: Workload) -> Runner:
    model = openvino_model(work, PERFORMANCE_HINT="THROUGHPUT")
    queue = openvino.AsyncInferQueue(model)
    queue.set_callback(lambda request, _: request.get_output_tensor(0).data.copy())

    def seconds(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            queue.start_async(work.inputs)
        queue.wait_all()
        return (time.perf_counter() - start) / count

    return Runner(seconds, model(work.inputs)[0])


def throughput() -> Table:
    table = Table(["", "`AsyncInferQueue`, calls a second", "Ours", "Ratio"])
    for work in (
        workloads.classifier("ResNet-50"),
        workloads.classifier("MobileNetV2"),
        workloads.minilm(),
    ):
        times = race(
            {"peer": infer_queue(work), "ours": in_flight(work)}, work.tolerance, turn=TURN_SECONDS
        )
        table.add(
            work.name,
            *(f"{1 / each:.0f}" for each in times.values()),
            ratio(times["peer"], times["ours"]),
        )
    return table


def decoder_runners(length: int, heads: int = 12, depth: int = 64) -> dict[str, Runner]:
    """One attention step, which also appends to a window of keys and values."""
    context = webnn.create_context()
    builder = webnn.MLGraphBuilder(context)
    shape = [heads, length, depth]
    token = builder.input("token", [heads, 1, depth])
    state = {
        name: builder.concat(
            [
                builder.slice(builder.input(name, shape), [0, 1, 0], [heads, length - 1, depth]),
                token,
            ],
            1,
        )
        for name in ("keys", "values")
    }
    scores = token @ builder.transpose(state["keys"], permutation=[0, 2, 1])
    graph = builder.build_sync({"y": builder.softmax(scores / 8, 2) @ state["values"], **state})
    arrays = {"token": normal(heads, 1, depth), "keys": normal(*shape), "values": normal(*shape)}

    def tensors(names: list[str]) -> dict[str, webnn.MLTensor]:
        return {
            name: context.create_tensor(arrays[name].shape, readable=True, writable=True)
            for name in names
        }

    fixed, caches = tensors(["token"]), [tensors(list(state)), tensors(list(state))]
    y = context.create_tensor(token.shape, readable=True)
    for name, tensor in (fixed | caches[0]).items():
        context.write_tensor(tensor, arrays[name])

    def dispatch() -> object:
        context.dispatch(graph, fixed | caches[0], {"y": y} | caches[1])
        caches.reverse()
        return context.read_tensor_sync(y)

    results = context.compute_sync(graph, arrays)
    return {
        "in place": blocking(lambda: context.compute_sync(graph, arrays, results)["y"]),
        "dispatch": blocking(dispatch),
    }


def decoder() -> Table:
    table = Table(["Cached tokens", "`compute_sync` on the caller's arrays", "`dispatch` and read"])
    for length in (256, 4096):
        table.add(str(length), *map(duration, race(decoder_runners(length), 0).values()))
    return table
