import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import webnn
from tests.support.graphs import (
    STEADY,
    build,
    doubling,
    run,
    slow,
    squarings,
    tensor_for,
    unseen_number,
)
from tests.support.programs import ROUNDS, python_output


@pytest.mark.parametrize("performance", ["latency", "throughput"])
@pytest.mark.parametrize("size", [2, 2**17])
def test_eight_threads_share_a_graph(performance, size):
    context = webnn.create_context(performance=performance)
    graph = doubling([size], context=context)

    def work(value):
        data = np.full(size, value, np.float32)
        x, y = tensor_for(graph, "x"), tensor_for(graph, "y")
        context.write_tensor(x, data)
        context.dispatch(graph, {"x": x}, {"y": y})
        results = [run(graph, x=data), asyncio.run(context.compute(graph, {"x": data}))]
        return np.unique([context.read_tensor_sync(y), *(each["y"] for each in results)]).tolist()

    values = range(16 * ROUNDS)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, values)) == [[2 * value] for value in values]


def ticks_during(call):
    """How often a 5 ms timer on another thread fires."""
    ticks, done = [], threading.Event()

    def tick():
        while not done.wait(0.005):
            ticks.append(1)

    with ThreadPoolExecutor() as pool:
        pool.submit(tick)
        try:
            return call(), len(ticks)
        finally:
            done.set()


def test_other_threads_run_during_a_build_and_a_compute(builder):
    x = np.full((1024, 1024), 2**-10, np.float32)
    # The constant's squarings are the build's work.
    y = squarings(builder.input("x", x.shape), 40) + squarings(builder.constant(x), 20)
    y += unseen_number()
    graph, building = ticks_during(lambda: builder.build_sync({"y": y}))
    _, computing = ticks_during(lambda: run(graph, x=x))
    assert min(building, computing) >= 3


def test_the_loop_turns_during_computes_long_and_tiny():
    async def turns(graph, x, count):
        turned = asyncio.create_task(asyncio.sleep(0))
        for _ in range(count):
            await graph.context.compute(graph, {"x": x})
        return turned.done()

    assert asyncio.run(turns(slow(), STEADY, 1))
    assert asyncio.run(turns(build(lambda _, x: -x, x=STEADY[0]), STEADY[0], 300))


@pytest.mark.parametrize(
    "parent", ["pass", "threading.Thread(target=compute, daemon=True).start()"]
)
def test_a_forked_child_fails_at_once_and_exits(parent):
    code = f"""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        graph = slow()
        tensor = tensor_for(graph, "x")

        def compute():
            try:
                while True:
                    run(graph, x=STEADY)
            except webnn.InvalidStateError:
                pass

        {parent}
        for _ in range({2 * ROUNDS}):
            if os.fork() == 0:
                calls = [
                    lambda: run(graph, x=STEADY),
                    lambda: asyncio.run(graph.context.compute(graph, {{"x": STEADY}})),
                    lambda: graph.context.read_tensor_sync(tensor),
                    doubling,
                ]
                named = 0
                for call in calls:
                    try:
                        call()
                    except webnn.InvalidStateError as error:
                        named += "spawn" in str(error)
                graph.context.destroy()
                sys.exit(named)
            print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
        assert (run(graph, x=STEADY)["y"] == STEADY).all()
    """
    assert python_output(code).split() == ["4"] * 2 * ROUNDS


def test_a_child_forked_before_any_build_computes():
    code = """
        context = webnn.create_context()
        if os.fork() == 0:
            sys.exit(int(run(slow(2, context), x=STEADY)["y"].sum()) - 250)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert python_output(code) == "6"


@pytest.mark.parametrize("options", [{}, {"threads": 1}, {"performance": "throughput"}], ids=str)
def test_no_thread_is_pinned(options):
    code = f"""
        allowed = os.sched_getaffinity(0)
        graph = slow(4, webnn.create_context(**{options}))
        asyncio.run(graph.context.compute(graph, {{"x": STEADY}}))
        tasks = map(int, os.listdir("/proc/self/task"))
        print(all(os.sched_getaffinity(task) == allowed for task in tasks))
    """
    assert python_output(code) == "True"
