"""The cases of web-platform-tests, and the hard ones, from the folder in WEBNN_TEST_DATA."""

import json

import pytest

import webnn
from tests.conformance.cases import decode, read_corpus
from tests.conformance.distance import absolute_distance, assert_within, ulp_distance
from tests.conformance.runners import ask_node, call_builder, compute_everywhere

DISTANCES = {"ULP": ulp_distance, "ATOL": absolute_distance}


@pytest.mark.parametrize(
    ("pattern", "count"), [("wpt/conformance/*.json", 1883), ("hard-cases.json", 50)]
)
@pytest.mark.parametrize("engine", ["native", "openvino"])
def test_conformance(test_data, monkeypatch, engine, pattern, count):
    # Node inherits this.
    monkeypatch.setenv("WEBNN_ENGINE", engine)
    entries = [entry for path in sorted(test_data.glob(pattern)) for entry in read_corpus(path)]
    assert len(entries) >= count
    failures = []
    outcomes = compute_everywhere([case for case, _, _ in entries])
    for (case, expected, tolerance), (graph, results) in zip(entries, outcomes, strict=True):
        assert graph.engine == engine, case.name
        for name, tensor in expected.items():
            distance, allowed = DISTANCES[tolerance["metric"]], tolerance["value"]
            assert graph.outputs[name].data_type == tensor.data_type, case.name
            try:
                assert_within(distance, allowed, results[name], tensor.values, case.name)
            except AssertionError as failure:
                failures.append(str(failure).splitlines()[0])
    assert not failures, "\n".join(failures)


def validate_in_python(context, case):
    builder = webnn.MLGraphBuilder(context)
    operands = {
        name: builder.input(name, tensor["shape"], tensor["dataType"])
        for name, tensor in case["inputs"].items()
    }
    operator = case["operator"]
    arguments = [decode(value, operands) for _, value in operator["arguments"]]
    options = {key: decode(value, operands) for key, value in operator.get("options", {}).items()}
    try:
        results = call_builder(builder, operator["name"], arguments, options)
    except TypeError as error:
        return {"error": "TypeError", "message": str(error)}
    results = results if isinstance(results, list) else [results]
    return {
        "outputs": [{"dataType": each.data_type, "shape": list(each.shape)} for each in results]
    }


def test_validation(test_data, context):
    cases = [
        case
        for path in sorted(test_data.glob("wpt/validation/*.json"))
        for case in json.loads(path.read_text())
    ]
    assert len(cases) >= 22805
    failures = []
    for case, from_node in zip(cases, ask_node("validate", cases), strict=True):
        outcome = validate_in_python(context, case)
        is_right = all(outcome.get(key) == case.get(key) for key in ("outputs", "error"))
        if not is_right or outcome != from_node:
            failures.append(f"{case['name']}: Python {outcome}, Node {from_node}")
    assert not failures, "\n".join(failures)
