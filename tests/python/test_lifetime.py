"""Whatever ends while work is in flight."""

import asyncio
import gc
import signal
import time

import numpy as np
import pytest

import webnn
from tests.support.graphs import STEADY, build, run, slow, squarings, tensor_for, unseen_number
from tests.support.programs import ROUNDS, finish, python_output, start_python


def start_work(graph):
    context, x, y = graph.context, tensor_for(graph, "x"), tensor_for(graph, "y")
    context.write_tensor(x, STEADY)
    context.dispatch(graph, {"x": x}, {"y": y})
    return [context.read_tensor(y), *(context.compute(graph, {"x": STEADY}) for _ in range(4))]


def test_destroying_a_context_fails_its_work_and_settles_lost():
    async def main(pause):
        graph = slow()
        context, builder = graph.context, webnn.MLGraphBuilder(graph.context)
        y = squarings(builder.input("x", STEADY.shape) * unseen_number(), 4)
        work = [*start_work(graph), builder.build({"y": y})]
        lost = context.lost
        time.sleep(pause)
        context.destroy()
        outcomes = await asyncio.gather(*work, return_exceptions=True)
        assert {type(each) for each in outcomes} == {webnn.InvalidStateError}
        assert "destroy" in (await lost).message
        with pytest.raises(webnn.InvalidStateError, match="lost"):
            run(graph, x=STEADY)

    for round in range(ROUNDS):
        asyncio.run(main(round % 10 / 1000))


@pytest.mark.parametrize("destroy", [False, True])
def test_work_outlives_its_graph_tensors_and_context(destroy):
    async def main():
        graph = slow()
        work = start_work(graph)
        if destroy:
            graph.destroy()
            with pytest.raises(webnn.InvalidStateError, match="destroyed"):
                run(graph, x=STEADY)
        del graph
        gc.collect()
        read, *computed = await asyncio.gather(*work)
        np.testing.assert_array_equal([read, *(each["y"] for each in computed)], [STEADY] * 5)

    for _ in range(ROUNDS // 3):
        asyncio.run(main())


def test_a_cancelled_compute_leaves_the_callers_array_alone():
    graph, target = slow(), np.zeros_like(STEADY)

    async def main():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(graph.context.compute(graph, {"x": STEADY}, {"y": target}), 0)
        return await asyncio.gather(*start_work(graph))

    np.testing.assert_array_equal(asyncio.run(main())[0], STEADY)
    assert not target.any()


def test_an_array_that_is_resized_before_it_is_filled():
    graph, target = slow(), np.zeros_like(STEADY)

    async def main():
        pending = graph.context.compute(graph, {"x": STEADY}, {"y": target})
        target.resize(4, refcheck=False)
        await pending

    with pytest.raises(TypeError, match="resized"):
        asyncio.run(main())


def test_an_input_that_changes_the_arguments_while_it_is_read():
    graph = build(lambda _, a, b: a + b, a=STEADY, b=STEADY)

    class Meddler:
        def __array__(self, **_):
            inputs.clear()
            graph.destroy()
            return STEADY

    inputs = {"a": STEADY.copy(), "b": Meddler()}
    np.testing.assert_array_equal(graph.context.compute_sync(graph, inputs)["y"], 2 * STEADY)


def test_closing_the_loop_cancels_its_futures():
    code = """
        async def main():
            return [graph.context.compute(graph, {"x": STEADY}) for _ in range(8)]

        graph = slow(64)
        futures = asyncio.run(main())
        while not all(future.done() for future in futures):
            time.sleep(0.01)
        print(futures[-1].cancelled(), run(graph, x=STEADY)["y"][0, 0] * 256)
    """
    assert python_output(code) == "True 1.0"


BUSY = """
        graph = slow(32)
        context, x, y = graph.context, tensor_for(graph, "x"), tensor_for(graph, "y")

        def forever(call):
            for count in range(10**9):
                try:
                    call(count)
                except webnn.InvalidStateError:
                    return

        def fresh(count):
            return build(lambda _, x: squarings(x * count, 8), x=STEADY)

        async def start():
            builder = webnn.MLGraphBuilder(context)
            work = [builder.build({"y": squarings(builder.input("x", STEADY.shape), 40)})]
            work += [context.compute(graph, {"x": STEADY}) for _ in range(8)]
            for _ in range(50):
                context.dispatch(graph, {"x": x}, {"y": y})
            return [*work, context.read_tensor(y)]

        for call in (fresh, lambda _: run(graph, x=STEADY)):
            threading.Thread(target=forever, args=[call], daemon=True).start()
        asyncio.run(start())
"""


@pytest.mark.parametrize(("ending", "status"), [("pass", 0), ("sys.exit(7)", 7), ("1 / 0", 1)])
def test_exit_with_work_in_flight(ending, status):
    for round in range(ROUNDS):
        code = f"{BUSY}\n        time.sleep({round % 10 / 300})\n        {ending}"
        found, _, errors = finish(start_python(code))
        assert found == status, errors
        assert errors == "" or errors.endswith("division by zero\n")


@pytest.mark.parametrize(
    "wait",
    [
        "run(graph, x=STEADY)",
        "asyncio.run(context.compute(graph, {'x': STEADY}))",
        "context.read_tensor_sync(y)",
    ],
)
def test_ctrl_c(wait):
    code = f"""{BUSY}
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        print(flush=True)
        while True:
            {wait}
    """
    for round in range(ROUNDS // 3):
        process = start_python(code)
        process.stdout.readline()
        time.sleep(round % 10 / 100)
        process.send_signal(signal.SIGINT)
        status, _, errors = finish(process)
        assert status == -signal.SIGINT, errors
        assert "KeyboardInterrupt" in errors
