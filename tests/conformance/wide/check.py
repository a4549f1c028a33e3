"""Runs the graph of one seed."""

import numpy as np

import webnn
from tests.conformance.runners import build
from tests.conformance.wide.graphs import listing, random_graph
from tests.conformance.wide.judge import faults


def _faults_of_a_run(context, case, data):
    graph, inputs = build(context, case)
    originals = {name: values.copy() for name, values in inputs.items()}
    # The second run starts from what the first left in the graph's memory.
    first, second = (context.compute_sync(graph, inputs) for _ in range(2))
    graph.destroy()

    def changed(before, after):
        return [name for name in before if not np.array_equal(before[name], after[name], True)]

    return [
        *faults(case, data, first),
        *(f"{name}: a second run gives another result" for name in changed(first, second)),
        *(f"{name}: the input was overwritten" for name in changed(originals, inputs)),
    ]


def report(context, seed):
    """What is wrong with this seed's graph, followed by its listing, or else an empty string."""
    case, data = random_graph(seed)
    try:
        found = _faults_of_a_run(context, case, data)
    except (webnn.OperationError, TypeError, MemoryError) as error:
        found = [f"{type(error).__name__}: {' '.join(str(error).split())}"]
    return "\n".join([*found, listing(case, data)]) if found else ""
