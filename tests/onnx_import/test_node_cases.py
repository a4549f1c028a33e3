import webnn
from tests.onnx_import.node_cases import check_case, load_cases

LEAST_PASSES = 1500


def test_each_node_case_passes_or_is_refused(context):
    cases = load_cases()
    passes, faults = 0, []
    for name, case in cases.items():
        try:
            check_case(context, case, cases)
            passes += 1
        except webnn.NotSupportedError:
            pass
        except Exception as error:
            faults.append(f"{name}: {error}")
    print(f"{passes} of {len(cases)} pass")
    assert not faults, "\n".join(faults)
    assert passes >= LEAST_PASSES
