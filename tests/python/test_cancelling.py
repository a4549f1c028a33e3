"""Work that is cancelled before its turn is never done."""

import asyncio
import os
import time

import numpy as np
import pytest

import webnn
from tests.support.graphs import STEADY, run, slow, squarings, unseen_number

# No fewer than a context starts at once.
WIDTH = max(os.cpu_count(), 2)


async def cancel_futures(futures):
    for future in futures:
        future.cancel()


async def cancel_waiting_task(futures):
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*futures), 1e-6)


@pytest.mark.parametrize("cancel", [cancel_futures, cancel_waiting_task])
def test_cancelled_computes_take_no_time(cancel):
    graph = slow(100)

    async def seconds_behind(count):
        start = time.process_time()
        await cancel([graph.context.compute(graph, {"x": STEADY}) for _ in range(count)])
        np.testing.assert_array_equal(
            (await graph.context.compute(graph, {"x": STEADY}))["y"], STEADY
        )
        return time.process_time() - start

    def seconds_alone():
        start = time.process_time()
        run(graph, x=STEADY)
        return time.process_time() - start

    count = 50 * WIDTH
    assert asyncio.run(seconds_behind(count)) < count / 4 * min(seconds_alone() for _ in range(3))


def test_a_cancelled_build_compiles_nothing(context):
    def prepared(number):
        builder = webnn.MLGraphBuilder(context)
        return builder, {"y": squarings(builder.input("x", STEADY.shape) + number, 30)}

    async def main():
        numbers = [unseen_number() for _ in range(8 * WIDTH)]
        futures = [builder.build(outputs) for builder, outputs in list(map(prepared, numbers))]
        futures.pop().cancel()
        await asyncio.gather(*futures)
        builder, outputs = prepared(numbers[-1])
        return (await builder.build(outputs)).cache_hit

    assert asyncio.run(main()) is None


def test_cancelling_what_has_ended_changes_nothing():
    graph = slow(1)

    async def main():
        future = graph.context.compute(graph, {"x": STEADY})
        await future
        assert not future.cancel()
        np.testing.assert_array_equal(future.result()["y"], STEADY)

    asyncio.run(main())
