"""Many computes in flight, and state that stays in tensors."""

import asyncio
import time

import openvino

from benchmarks import workloads
from benchmarks.race import THREADS, Runner, openvino_model, race
from benchmarks.report import Table, ratio
from benchmarks.workloads import Workload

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
