"""How much memory and how many threads are held, each in a process of its own."""

import pytest

from benchmarks import probes
from tests.support.programs import python_output

pytestmark = pytest.mark.memory


@pytest.mark.parametrize("data_type", ["float32", "float16"])
def test_views_of_a_constant_share_its_bytes(data_type, tmp_path):
    code = """
        table = np.ones(200 * 2**20 // np.dtype(sys.argv[1]).itemsize, sys.argv[1])
        table[0] = np.finfo(table.dtype).smallest_subnormal
        run(slow(1), x=STEADY)
        before = megabytes("VmHWM")
        builder = webnn.MLGraphBuilder(webnn.create_context(cache_dir=sys.argv[2]))
        whole, rows = builder.constant(table), builder.input("rows", [2], "int32")
        outputs = {}
        for i in range(24):
            width = 2 ** (i % 8) * 5 ** (i // 8)
            view = builder.identity(builder.reshape(whole, [table.size // width, width]))
            outputs[str(width)] = builder.gather(view, rows)
        graph = builder.build_sync(outputs)
        for width, found in run(graph, rows=[0, -1]).items():
            assert (found == table.reshape(-1, int(width))[[0, -1]]).all()
        print(graph.cache_hit, megabytes("VmHWM") - before)
    """
    for expected_hit in ("None", "disk"):
        hit, peak = python_output(code, data_type, tmp_path).split()
        assert hit == expected_hit
        assert float(peak) < 230
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 2**20


def test_graphs_share_a_constant_tensor():
    code = """
        context = webnn.create_context()
        table = context.create_constant_tensor(np.ones((2**15, 2**10), np.float32))
        run(slow(1), x=STEADY)
        before, graphs = megabytes(), []
        for count in range(1, 9):
            rows = np.zeros(count, np.int32)
            graphs += [build(lambda b, rows: b.gather(b.constant(table), rows), context, rows=rows)]
            assert run(graphs[-1], rows=rows)["y"].all()
        print(megabytes() - before)
    """
    assert float(python_output(code)) < 30


# OpenVINO keeps a copy of the weights in each compiled model, so "auto" must avoid it here.
@pytest.mark.parametrize("engine", ["auto", "native"])
def test_weights_are_held_once(engine):
    for figures in probes.memory_cold_and_cached(engine):
        assert figures["first"] <= 1.3
        assert figures["second"] <= 0.1


@pytest.mark.parametrize("engine", ["native", "openvino"])
def test_destroyed_graphs_leave_few_threads(engine):
    assert probes.in_new_process("threads_left", engine=engine)["threads"] <= 16


def test_100_000_computes_leave_memory_level():
    code = """
        async def main(graph, count):
            x, y = tensor_for(graph, "x"), tensor_for(graph, "y")
            inputs = {"x": np.zeros(graph.inputs["x"].shape, np.float32)}
            for i in range(count):
                if i == count // 10:
                    before = megabytes()
                graph.context.compute_sync(graph, inputs)
                await graph.context.compute(graph, inputs)
                graph.context.dispatch(graph, {"x": x}, {"y": y})
                await graph.context.read_tensor(y)
            return megabytes() - before

        tiny = asyncio.run(main(doubling(), 100_000))
        print(max(tiny, asyncio.run(main(doubling([40_000]), 10_000))))
    """
    assert float(python_output(code)) < 4


@pytest.mark.parametrize("use", ["x @ weights", "b.reduce_max(b.constant(weights) * x)"])
def test_dropped_graphs_leave_memory_level(use):
    code = f"""
        import gc
        gc.disable()
        context, x, levels = webnn.create_context(), np.ones((1, 2048), np.float32), []
        for round in range(200):
            weights = np.full((2048, 2048), round, np.float32)
            y = run(build(lambda b, x: {use}, context, x=x), x=x)["y"]
            assert y.max() in (round, 2048 * round)
            levels.append(megabytes())
        print(max(levels[100:]) - max(levels[:50]), max(levels))
    """
    growth, peak = map(float, python_output(code).split())
    assert growth < 50
    assert peak < 600


def test_a_fast_producer_is_held_back():
    code = """
        data = np.ones((1024, 4096), np.float32)
        graph = build(lambda b, x: b.reduce_max(x @ b.transpose(x)), x=data)
        x, y = tensor_for(graph, "x"), tensor_for(graph, "y")
        before = megabytes()
        for _ in range(100):
            graph.context.write_tensor(x, data)
            graph.context.dispatch(graph, {"x": x}, {"y": y})
        print(graph.context.read_tensor_sync(y), megabytes("VmHWM") - before)
    """
    result, peak = map(float, python_output(code).split())
    assert result == 4096
    assert peak < 400


def test_graphs_share_equal_constants():
    code = """
        table, graphs, sizes = np.ones((2**14, 2**10), np.float32), [], []
        for name in ("relu", "neg", "abs"):
            formula = lambda b, rows: getattr(b, name)(b.gather(b.constant(table), rows))
            graphs += [build(formula, rows=np.int32([0]))]
            sizes += [megabytes()]
        print(sizes[-1] - sizes[0])
    """
    assert float(python_output(code, WEBNN_ENGINE="native")) < 10
