"""Damaged graphs load or are refused: quickly, in little memory, and with no other error."""

import json
import math
import os
import random
import resource
import time

import pytest

import webnn
from tests.onednn.cases import CASES
from tests.onednn.documents import load
from tests.onednn.reference import FORMULAS

COUNT = int(os.environ.get("WEBNN_FUZZ_INPUTS", "1500"))
NUMBERS = [0, 1, -1, 2, 3, -7, 10**8, 2**31 - 1, 2**32, 2**63 - 1, -(2**63), 10**400]
WORDS = ["", "\0", "\ud800", "f16", "s4", "u8", "s64", "boolean", "NCX", "SAME_LOWER", "per_group"]
OTHERS = [None, True, 0.5, 1e300, math.nan, -math.inf, [], [[]], {}, [1] * 9, [2**62] * 500]


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def mutated(chance):
    source = json.loads(json.dumps(chance.choice(CASES)))
    source["graph"][0]["name"] = "name"
    for _ in range(chance.choice([1, 1, 2, 3])):
        parent, key = chance.choice(list(places(source)))
        action = chance.random()
        if action < 0.15 and len(parent) > 1:
            del parent[key]
        elif action < 0.25 and isinstance(parent, list):
            parent.append(json.loads(json.dumps(parent[key])))
        elif action < 0.8 and isinstance(parent[key], str):
            parent[key] = chance.choice(list(FORMULAS) if key == "kind" else WORDS)
        else:
            choices = NUMBERS if action < 0.8 and isinstance(parent[key], int | float) else OTHERS
            parent[key] = json.loads(json.dumps(chance.choice(choices)))
    data = bytearray(json.dumps(source).encode())
    if chance.random() < 0.05:
        data[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(data)


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


@pytest.mark.filterwarnings("error")
def test_mutations(context, tmp_path):
    chance, loaded, peak = random.Random(0), 0, peak_megabytes()
    for _ in range(COUNT):
        data, start = mutated(chance), time.process_time()
        try:
            loaded += bool(load(webnn.MLGraphBuilder(context), tmp_path, data))
        except (TypeError, webnn.NotSupportedError) as error:
            # Python's own TypeErrors would get through, but name no cause.
            assert not any(sign in str(error) for sign in ("operand type", "NoneType", "()")), data
        assert time.process_time() - start < 1, data
        assert peak_megabytes() - peak < 200, data
    assert loaded > COUNT // 10
