import asyncio

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import webnn
from tests.support.graphs import STEADY, build, doubling, run, slow, tensor_for


@pytest.mark.parametrize("size", [2, 2**18])
def test_calls_take_effect_in_order_across_graphs(context, size):
    ones = np.ones(size, np.float32)
    double, increment = (
        doubling([size], context=context),
        build(lambda _, x: x + 1, context, x=ones),
    )
    a, b = tensor_for(double, "x"), tensor_for(double, "y")

    async def steps():
        reads = [context.read_tensor(a)]
        for value in range(20):
            context.write_tensor(a, value * ones)
            context.dispatch(double, {"x": a}, {"y": b})
            context.dispatch(increment, {"x": b}, {"y": a})
            reads.append(context.read_tensor(a))
        return [set(each.tolist()) for each in await asyncio.gather(*reads)]

    assert asyncio.run(steps()) == [{0}, *({2 * value + 1} for value in range(20))]


def test_reading_into_an_array(context):
    tensor = context.create_tensor([3], "int4", readable=True, writable=True)
    context.write_tensor(tensor, [-8, 0, 7])
    first, second = np.zeros((2, 3), np.int8)
    assert context.read_tensor_sync(tensor, first) is first
    assert asyncio.run(context.read_tensor(tensor, second)) is second
    assert first.tolist() == second.tolist() == [-8, 0, 7]


def test_refusals_name_their_cause(context):
    graph = doubling(context=context)
    x, y, gone = (tensor_for(graph, "x") for _ in range(3))
    gone.destroy()
    closed, constant = context.create_tensor([2]), context.create_constant_tensor([1.0, 2.0])
    for call, cause in (
        (lambda: context.write_tensor(closed, [1, 2]), "writable"),
        (lambda: context.read_tensor_sync(closed), "readable"),
        (lambda: context.dispatch(graph, {"x": x}, {"y": x}), "each needs its own"),
        (lambda: context.dispatch(graph, {"x": x}, {}), "is missing"),
        (lambda: context.dispatch(graph, {"x": gone}, {"y": y}), "destroyed"),
        (lambda: context.dispatch(graph, {"x": constant}, {"y": y}), "constant tensor"),
        (lambda: context.dispatch(graph, {"x": context.create_tensor([3])}, {"y": y}), r"\[3\]"),
        (lambda: context.dispatch(graph, {"x": tensor_for(doubling(), "x")}, {"y": y}), "another"),
        (lambda: webnn.MLGraphBuilder(context).constant(x), "constant tensor"),
    ):
        with pytest.raises(TypeError, match=cause):
            call()
    context.write_tensor(x, [1, 2])
    context.dispatch(graph, {"x": x}, {"y": y})
    assert context.read_tensor_sync(y).tolist() == [2, 4]


def test_graphs_keep_a_constant_tensor_that_is_destroyed(context):
    tensor = context.create_constant_tensor(STEADY)
    graphs = [
        build(lambda b, x, op=op: op(b, x, b.constant(tensor)), context, x=STEADY)
        for op in (webnn.MLGraphBuilder.add, webnn.MLGraphBuilder.sub)
    ]
    tensor.destroy()
    assert_array_equal([run(graph, x=STEADY)["y"] for graph in graphs], [2 * STEADY, 0 * STEADY])


def test_destroying_a_tensor_fails_its_pending_read():
    graph = slow()
    x, y = tensor_for(graph, "x"), tensor_for(graph, "y")

    async def read():
        graph.context.dispatch(graph, {"x": x}, {"y": y})
        pending = graph.context.read_tensor(y)
        y.destroy()
        await pending

    with pytest.raises(webnn.InvalidStateError, match="destroyed"):
        asyncio.run(read())


def test_reads_large_and_small_settle_in_the_order_of_their_calls(context):
    tensors = [context.create_tensor([size], readable=True) for size in (2**16, 1, 1)]

    async def order():
        settled = []
        reads = [context.read_tensor(tensors[i % 3]) for i in range(600)]
        for i, read in enumerate(reads):
            read.add_done_callback(lambda _, i=i: settled.append(i))
        await asyncio.wait(reads)
        return settled

    assert asyncio.run(order()) == list(range(600))


@pytest.mark.parametrize("size", [1, 2**17])
def test_an_earlier_read_never_overwrites_a_later_one(context, size):
    tensor = context.create_tensor([size], "int32", readable=True, writable=True)
    out = np.zeros(size, np.int32)

    def written(value):
        context.write_tensor(tensor, np.full(size, value, np.int32))
        return tensor

    async def blocking_after_pending():
        pending = context.read_tensor(written(1), out)
        assert context.read_tensor_sync(written(2), out)[0] == 2
        await pending

    asyncio.run(blocking_after_pending())
    assert set(out) == {2}
    first, second = (context.read_tensor(written(value), out) for value in (3, 4))
    assert asyncio.run(second) is asyncio.run(first) is out
    assert set(out) == {4}


def test_a_cancelled_read_leaves_its_array_alone(context):
    tensor = context.create_tensor([1], readable=True)
    untouched, filled = np.ones((2, 1), np.float32)

    async def read():
        cancelled = context.read_tensor(tensor, untouched)
        cancelled.cancel()
        await context.read_tensor(tensor, filled)

    asyncio.run(read())
    assert (untouched[0], filled[0]) == (1, 0)
