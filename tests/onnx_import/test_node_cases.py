import numpy as np

import webnn
from tests.onnx_import.node_cases import check_case, load_cases

LEAST_PASSES = 1613
LEAST_OPEN_PASSES = 1540


def test_each_node_case_passes_or_is_refused_at_fixed_and_at_open_sizes(context):
    cases = load_cases()
    passes, faults = {False: 0, True: 0}, []
    for name, case in cases.items():
        for is_open in (False, True):
            try:
                check_case(context, case, cases, is_open)
                passes[is_open] += 1
            except webnn.NotSupportedError as refusal:
                # A loop or float64 is folded away where it has no data to work on.
                has_data = all(np.size(each) for each in case.data_sets[0][0]) if is_open else False
                if has_data and "dims=" not in str(refusal):
                    faults.append(f"{name}, open, names no dimension: {refusal}")
                break
            except Exception as error:
                faults.append(f"{name}{', open' * is_open}: {error}")
    print(f"of {len(cases)}, {passes[False]} pass, and {passes[True]} with open dimensions")
    assert not faults, "\n".join(faults)
    assert passes[False] >= LEAST_PASSES
    assert passes[True] >= LEAST_OPEN_PASSES
