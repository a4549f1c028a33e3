"""Past a limit, or out of memory: a clear error, and a context that still works."""

import pytest

from tests.support.graphs import run
from tests.support.programs import python_output

CAP = """
        import resource
        context = webnn.create_context()
        asyncio.run(context.compute(slow(1, context), {"x": STEADY}))

        def cap(spare):
            room = int(megabytes("VmSize") + spare) * 2**20
            resource.setrlimit(resource.RLIMIT_AS, (room, room))

        def report(call):
            try:
                call()
            except webnn.OperationError as error:
                print(type(error).__name__, error)
"""


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda b, x: b.input("z", [1] * 9), "rank 9; the limit is 8"),
        (lambda b, x: b.input("z", [2**16, 2**16], "uint8"), "limit is 2147483647 elements"),
        (lambda b, x: b.input("z", [2**31 - 1] * 8), "limit is 2147483647 elements"),
        (lambda b, x: b.input("z", [2**30]), "limit is 4294967295"),
        (lambda b, x: b.input("z", [2**64]), "shape"),
        (lambda b, x: b.tile(x, [2**32 - 1] * 4), "must be from 1"),
        (lambda b, x: b.pad(x, [2**32 - 1] * 4, [2**32 - 1] * 4), "must be from 1"),
        (lambda b, x: b.reshape(x, [2**16] * 4), "limit"),
        (lambda b, x: b.resample2d(x, scales=[1e30, 1e30]), "resample2d"),
        (lambda b, x: b.conv_transpose2d(x, x, strides=[2**32 - 1] * 2), "convTranspose2d"),
        (lambda b, x: b.concat([x] * 8193, 0), "8192"),
    ],
)
def test_sizes(builder, call, cause):
    with pytest.raises(TypeError, match=cause):
        call(builder, builder.input("x", [2, 2, 2, 2]))


def test_operand_count(builder):
    x = builder.input("x", [1])
    for _ in range(2**20 - 1):
        builder.neg(x)
    with pytest.raises(TypeError, match="1048576"):
        builder.neg(x)


@pytest.mark.parametrize("engine", ["native", "openvino"])
def test_a_deep_graph_does_not_overflow_the_stack(engine):
    code = """
        def deep(b, x):
            for _ in range(int(sys.argv[1])):
                x = x + 1
            return x

        x = np.zeros(2, np.int32)
        print(*run(build(deep, x=x), x=x)["y"])
    """
    assert python_output(code, 100_000, WEBNN_ENGINE=engine) == "100000 100000"


def test_rank_8(builder):
    x = builder.input("x", [1, 2] * 4)
    y = builder.reduce_sum(builder.transpose(x) + builder.expand(builder.constant(1.0), [2] * 8))
    graph = builder.build_sync({"y": y})
    assert run(graph, x=[[[[[[[[1] * 2]] * 2]] * 2]] * 2])["y"] == 512


@pytest.mark.memory
def test_running_out_of_memory():
    code = """
        def spread(b, x):
            return b.expand(x, [2**14, 2**14])

        def wide_within(b, x):
            return b.reduce_max(b.cumulative_sum(spread(b, x), 1))

        one = np.ones(1, np.float32)
        wide = build(spread, context, x=one)
        tensor = context.create_tensor([2**27], readable=True)
        zeros = np.zeros(2**27, np.float32)
        cap(300)
        report(lambda: context.create_tensor([2**29]))
        report(lambda: context.create_constant_tensor(zeros))
        report(lambda: context.read_tensor_sync(tensor))
        report(lambda: asyncio.run(context.read_tensor(tensor)))
        report(lambda: run(wide, x=one))
        report(lambda: asyncio.run(context.compute(wide, {"x": one})))
        report(lambda: run(build(wide_within, context, x=one), x=one))
        assert run(doubling(context=context), x=[1, 2])["y"].tolist() == [2, 4]
    """
    lines = python_output(CAP + code).splitlines()
    assert [line.split()[0] for line in lines] == ["UnknownError"] * 4 + ["OperationError"] * 3
    assert all("out of memory" in line for line in lines), lines


@pytest.mark.memory
def test_a_failed_dispatch_surfaces_at_the_next_read():
    code = """
        # The sums are doubles, in memory that is taken when the graph runs.
        def formula(b, x):
            return b.reduce_max(b.reduce_sum(b.expand(x, [2, 2**26]), axes=[0]))

        graph = build(formula, context, x=np.ones(1, np.float32))
        after = doubling([], context=context)
        x, y, z = tensor_for(graph, "x"), tensor_for(graph, "y"), tensor_for(after, "y")
        cap(100)
        context.dispatch(graph, {"x": x}, {"y": y})
        context.dispatch(after, {"x": y}, {"y": z})
        report(lambda: context.read_tensor_sync(y))
        report(lambda: asyncio.run(context.read_tensor(z)))
        context.write_tensor(y, 5)
        assert context.read_tensor_sync(y) == 5
    """
    lines = python_output(CAP + code).splitlines()
    assert len(lines) == 2
    assert all("dispatch" in line and "out of memory" in line for line in lines), lines
