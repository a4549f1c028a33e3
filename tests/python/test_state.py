import asyncio
import copy
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webnn
from tests.support.graphs import STEADY, squarings
from tests.support.programs import python_output

PAIRS = {"past": "present"}
engines = pytest.mark.parametrize("engine", ["native", "openvino"])


def appending(engine="auto", axis=1, data_type="float32", in_place=True, steps=0):
    """`y` is a copy of all the rows so far, which are as many as `x` along the other axes."""
    builder = webnn.MLGraphBuilder(webnn.create_context(engine=engine))
    past, x = (
        builder.input(name, [*["a", "b"][:axis], rows, *["a", "b"][axis:]], data_type)
        for name, rows in (("past", "past"), ("x", "seq"))
    )
    present = builder.concat([past if in_place else builder.max(past, past), x], axis)
    outputs = {"present": present, "y": builder.identity(present)}
    if steps:
        outputs["slow"] = squarings(builder.input("steady", STEADY.shape), steps)
    graph = builder.build_sync(outputs)
    return graph, graph.context.create_state(graph, PAIRS)


def summing(engine="auto", shape=("batch", 2)):
    builder = webnn.MLGraphBuilder(webnn.create_context(engine=engine))
    total = builder.input("past", shape) + builder.input("x", shape)
    graph = builder.build_sync({"present": total, "y": total * 1})
    return graph, graph.context.create_state(graph, PAIRS)


def feed(graph, state, x, **others):
    return graph.context.compute_sync(graph, {"x": x, **others}, state=state)["y"]


def rows(*values):
    return np.float32(values).reshape(1, -1, 1)


@engines
@pytest.mark.parametrize("shape", [("batch", 2), (1, 2)])
def test_a_state_starts_as_zeros_and_feeds_the_next_call(engine, shape):
    graph, state = summing(engine, shape)
    assert graph.context.compute_sync(graph, {"x": [[1, 2]]}, state=state).keys() == {"y"}
    twin = copy.deepcopy(state)
    assert feed(graph, state, [[10, 20]]).tolist() == [[11, 22]]
    assert feed(graph, twin, [[0, 0]]).tolist() == [[1, 2]]
    state.reset()
    assert feed(graph, state, [[5, 5]]).tolist() == [[5, 5]]


@given(
    st.randoms(use_true_random=True),
    st.integers(0, 2),
    st.sampled_from(["float32", "float16", "int64", "uint8"]),
    st.booleans(),
)
def test_any_sequence_of_calls_acts_as_arrays_do(rng, axis, data_type, in_place):
    graph, state = appending(axis=axis, data_type=data_type, in_place=in_place)
    numbers, others = np.random.default_rng(0), [rng.randint(1, 3), rng.choice([1, 5, 300])]

    def new(count):
        shape = [*others[:axis], count, *others[axis:]]
        return numbers.integers(100, size=shape).astype(data_type)

    held = [(state, new(0))]
    for _ in range(60):
        i, action = rng.randrange(len(held)), rng.random()
        state, expected = held[i]
        if action < 0.1:
            held.append((state.copy(), expected))
        elif action < 0.25:
            state.truncate(length := rng.randint(0, expected.shape[axis]))
            expected = expected.take(range(length), axis)
        elif action < 0.3:
            state.reset()
            expected = new(0)
        else:
            expected = np.concatenate([expected, x := new(rng.choice([0, 1, 1, 1, 7]))], axis)
            np.testing.assert_array_equal(feed(graph, state, x), expected, strict=True)
        held[i] = state, expected


@pytest.mark.parametrize("axis", range(3))
def test_any_step_may_read_what_grows(builder, context, axis):
    def along(size, others=(3, 4)):
        return [*others[:axis], size, *others[axis:]]

    past, x = builder.input("past", along("past")), builder.input("x", along(2))
    present = builder.concat([past, x + builder.reduce_sum(past) / 100], axis)
    graph = builder.build_sync(
        {
            "present": present,
            "before": builder.identity(past),
            "slice": builder.slice(present, along(1, (1, 0)), along(1, (2, 3))),
            "last": builder.gather(present, builder.constant(-1, "int32"), axis=axis),
            "some": builder.gather(present, builder.constant([[0], [-1]], "int32"), axis=axis),
            "across": builder.gather(present, builder.constant([1], "int32"), axis=(axis + 1) % 3),
            "twice": builder.concat([present, past], axis),
        }
    )
    state, cache = context.create_state(graph, PAIRS), np.zeros(along(0))
    for new in np.random.default_rng(0).random([5, *along(2)]):
        expected = context.compute_sync(graph, {"x": new, "past": cache})
        cache = expected.pop("present")
        np.testing.assert_equal(context.compute_sync(graph, {"x": new}, state=state), expected)


@pytest.mark.parametrize("extreme", [1, np.nan, np.inf])
@pytest.mark.parametrize("name", ["key", "value"])
def test_a_sliding_window_gives_what_it_does_without_a_state(builder, context, extreme, name):
    b, names = builder, ("key", "value")
    key, value = (
        b.concat([b.input(f"past {each}", [2, "past", 8]), b.input(each, [2, "seq", 8])], 1)
        for each in names
    )
    length, one = b.cast(b.slice(b.shape(key), [1], [1]), "int32"), b.constant([1], "int32")
    is_seen = b.greater(b.range(one - 1, length, one), length - 200)
    mask = b.where(is_seen, b.constant(0, "float32"), b.constant(-np.inf, "float32"))
    scores = b.input("query", [2, 1, 8]) @ b.transpose(key, permutation=[0, 2, 1])
    graph = b.build_sync({"key": key, "value": value, "y": b.softmax(scores + mask, 2) @ value})
    state = context.create_state(graph, {f"past {each}": each for each in names})
    cache, numbers = (
        {f"past {each}": np.zeros((2, 0, 8)) for each in names},
        np.random.default_rng(0),
    )
    for count in (5, 700, 1, 1):
        inputs = {each: numbers.random((2, count, 8)) for each in names}
        inputs[name][0, 3:4] *= extreme if count == 5 else 1
        inputs["query"] = numbers.random((2, 1, 8))
        expected = context.compute_sync(graph, inputs | cache)
        cache, state = {f"past {each}": expected[each] for each in names}, state.copy()
        np.testing.assert_array_equal(
            context.compute_sync(graph, inputs, state=state)["y"], expected["y"]
        )
    assert np.isnan(expected["y"][0]).all() == (extreme != 1)


@engines
def test_calls_take_effect_in_their_order(engine):
    graph, state = appending(engine, steps=4)

    async def main():
        x = rows(0)
        pending = []
        for value in range(3):
            x[:] = value
            pending.append(graph.context.compute(graph, {"x": x, "steady": STEADY}, state=state))
        twin = state.copy()
        assert feed(graph, state, rows(3), steady=STEADY).ravel().tolist() == [0, 1, 2, 3]
        assert feed(graph, twin, rows(9), steady=STEADY).ravel().tolist() == [0, 1, 2, 9]
        return [(await each)["y"].ravel().tolist() for each in pending]

    assert asyncio.run(main()) == [[0], [0, 1], [0, 1, 2]]


def test_threads_may_share_a_graph_and_a_state():
    graph, shared = appending()
    wrong = []

    def work(number):
        own = graph.context.create_state(graph, PAIRS)
        for count in range(1, 200):
            feed(graph, shared, rows(number))
            if feed(graph, own, rows(number)).ravel().tolist() != [number] * count:
                wrong.append((number, count))

    threads = [threading.Thread(target=work, args=[number]) for number in range(4)]
    for action in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            action(thread)
    assert wrong == []
    assert np.bincount(np.int32(feed(graph, shared, rows()).ravel())).tolist() == [199] * 4


@engines
def test_a_refused_call_leaves_the_state_as_it_was(engine):
    graph, state = appending(engine)
    with pytest.raises(TypeError, match='output "y"'):
        graph.context.compute_sync(graph, {"x": np.ones((4, 1, 4))}, {"y": rows(0)}, state=state)
    feed(graph, state, rows(1))
    for inputs, outputs, message in [
        ({"x": np.ones((2, 1, 1))}, None, '"a" must have one size; found 2 in input "x" and 1 in'),
        ({}, None, 'input "x"'),
        ({"x": rows(2), "past": rows(1)}, None, 'input "past" comes from the state'),
        ({"x": rows(2)}, {"present": rows(0, 0)}, 'output "present" goes to the state'),
        ({"x": rows(2)}, {"y": rows(0)}, r'output "y".*\[1, 2, 1\]'),
    ]:
        with pytest.raises(TypeError, match=message):
            graph.context.compute_sync(graph, inputs, outputs, state=state)
        with pytest.raises(TypeError, match=message):
            asyncio.run(graph.context.compute(graph, inputs, outputs, state=state))
    with pytest.raises(TypeError, match=r'at most 1, .* input "past"; found 2'):
        state.truncate(2)
    with pytest.raises(TypeError, match="length"):
        state.truncate(-1)
    y = rows(0, 0)
    assert graph.context.compute_sync(graph, {"x": rows(2)}, {"y": y}, state=state)["y"] is y
    assert y.ravel().tolist() == [1, 2]


@pytest.mark.parametrize("in_place", [True, False], ids=["in place", "beside"])
@pytest.mark.parametrize("pause", [0, 0.002, 0.1], ids=["at once", "running", "ended"])
def test_a_cancelled_call_leaves_the_state_as_it_was(in_place, pause):
    graph, state = appending(in_place=in_place, steps=16)

    async def main():
        for first in ([], [1]):
            inputs = {"x": rows(7, 7), "steady": STEADY}
            future = graph.context.compute(graph, inputs, state=state)
            threading.Event().wait(pause)
            assert future.cancel()
            assert feed(graph, state, rows(1), steady=STEADY).ravel().tolist() == [*first, 1]

    asyncio.run(main())


def test_a_call_that_another_builds_on_cannot_be_cancelled():
    graph, state = appending()

    async def main():
        future = graph.context.compute(graph, {"x": rows(1)}, state=state)
        assert feed(graph, state, rows(2)).ravel().tolist() == [1, 2]
        assert not future.cancel()
        return await future

    assert asyncio.run(main())["y"].tolist() == [[[1]]]


def test_a_call_whose_result_cannot_be_delivered_leaves_the_state_as_it_was():
    graph, state = appending()

    async def main():
        future = graph.context.compute(graph, {"x": rows(1)}, {"y": (y := rows(0))}, state=state)
        y.flags.writeable = False
        with pytest.raises(TypeError, match="read-only"):
            await future

    asyncio.run(main())
    assert feed(graph, state, rows(2)).tolist() == [[[2]]]


def test_pairs_that_cannot_match_are_named(builder, context):
    x, n = builder.input("x", [2]), builder.input("n", ["n"])
    builder.input("unused", [2])
    outputs = {"same": -x, "whole": builder.cast(x, "int32"), "long": builder.concat([x, x], 0)}
    graph = builder.build_sync({**outputs, "flat": builder.reshape(x, [1, 2]), "open": -n})
    for pairs, message in [
        ({"x": "whole"}, r'input "x" is float32\[2\].*output "whole", which is int32\[2\]'),
        ({"x": "long"}, 'input "x".*output "long"'),
        ({"x": "flat"}, 'input "x".*output "flat"'),
        ({"y": "same"}, '"y"'),
        ({"x": "other"}, '"other"'),
        ({"unused": "same"}, '"unused"'),
        ({"x": "same", "n": "same"}, 'output "same" is paired with two inputs'),
        ({"x": 1}, "an output's name"),
        (["x"], "pairs"),
    ]:
        with pytest.raises(TypeError, match=f"^createState: .*{message}"):
            context.create_state(graph, pairs)
    state = context.create_state(graph, {"x": "open"})
    with pytest.raises(TypeError, match=r'input "x".*output "open", which is float32\[3\]'):
        context.compute_sync(graph, {"n": [1, 2, 3]}, state=state)
    context.compute_sync(graph, {"n": [1, 2]}, state=state)
    assert context.compute_sync(graph, {"n": [0, 0]}, state=state)["same"].tolist() == [1, 2]


def test_only_what_grows_can_be_truncated():
    with pytest.raises(TypeError, match='input "past" does not grow'):
        summing()[1].truncate(0)


def test_a_state_serves_its_own_graph_while_all_are_alive():
    graph, state = summing()
    builder = webnn.MLGraphBuilder(graph.context)
    other = builder.build_sync({"y": -builder.input("x", [1, 2])})
    with pytest.raises(TypeError, match="the state belongs to another graph"):
        feed(other, state, [[1, 2]])
    with pytest.raises(TypeError, match="state must be an MLState"):
        feed(graph, PAIRS, [[1, 2]])
    with state.copy() as twin:
        pass
    for action in (lambda: feed(graph, twin, [[1, 2]]), twin.copy, twin.reset):
        with pytest.raises(webnn.InvalidStateError, match="the state is destroyed"):
            action()
    graph.destroy()
    with pytest.raises(webnn.InvalidStateError, match="the graph is destroyed"):
        feed(graph, state, [[1, 2]])
    graph.context.destroy()
    with pytest.raises(webnn.InvalidStateError, match="the context is lost"):
        state.copy()


def test_work_in_flight_outlives_its_state_but_not_its_context():
    async def main(destroy):
        graph, state = appending(steps=16)
        inputs = {"x": rows(1), "steady": STEADY}
        pending = [graph.context.compute(graph, inputs, state=state) for _ in range(4)]
        destroy(graph.context, state)
        return await asyncio.gather(*pending, return_exceptions=True)

    assert asyncio.run(main(lambda _, state: state.destroy()))[-1]["y"].size == 4
    errors = asyncio.run(main(lambda context, _: context.destroy()))
    assert {type(error) for error in errors} == {webnn.InvalidStateError}


@pytest.mark.memory
def test_appending_holds_the_rows_once_in_memory():
    output = python_output("""
        builder = webnn.MLGraphBuilder(context := webnn.create_context(engine="native"))
        x = builder.input("x", [4, "seq", 1024])
        present = builder.concat([builder.input("past", [4, "past", 1024]), x], 1)
        graph = builder.build_sync({"present": present, "y": builder.reduce_sum(x)})
        state, start = context.create_state(graph, {"past": "present"}), megabytes()
        for _ in range(4000):
            context.compute_sync(graph, {"x": np.ones((4, 1, 1024), "f")}, state=state)
        print(megabytes() - start)
    """)
    assert 60 < float(output) < 1.25 * 62.5
