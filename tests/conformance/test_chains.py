"""Short random chains and branches, to catch wrong fusions."""

import dataclasses

import numpy as np
import pytest
from hypothesis import assume, given, note
from hypothesis import strategies as st

from tests import reference
from tests.conformance.distance import absolute_distance, assert_within, relative_distance
from tests.conformance.random_cases import Maker
from tests.conformance.recipes import SIGNATURES
from tests.conformance.runners import compute

HEADS = [
    "conv2d",
    "convTranspose2d",
    "matmul",
    "gemm",
    "add",
    "mul",
    "transpose",
    "pad",
    "concat",
    "layerNormalization",
    "averagePool2d",
    "softmax",
]
# None has a step, which would make a rounding error large.
LINKS = [
    *HEADS,
    *["add", "sub", "mul", "relu", "clamp", "reshape", "transpose"] * 3,
    "max",
    "min",
    "abs",
    "neg",
    "prelu",
    "leakyRelu",
    "linear",
    "hardSigmoid",
    "hardSwish",
    "sigmoid",
    "tanh",
    "gelu",
    "elu",
    "softplus",
    "softsign",
    "identity",
    "expand",
    "split",
    "slice",
    "reverse",
    "gather",
    "where",
    "maxPool2d",
    "l2Pool2d",
    "resample2d",
    "batchNormalization",
    "instanceNormalization",
    "reduceMean",
    "reduceSum",
    "reduceMax",
]


def any_link(maker, x):
    rank = len(maker.shape_of(x))
    ranks = {name: SIGNATURES[name].arguments[0].ranks for name in LINKS}
    fitting = [name for name in LINKS if ranks[name][0] <= rank <= ranks[name][1]]
    return maker.call(maker.rng.choice(fitting), x, "float32")


def random_chain(head, rng):
    """The case with its last result as the output, and with every result as one."""
    maker = Maker(rng, wild=False)
    x = maker.start(head, "float32")
    maker.case.inputs["in0"].constant = False
    links = [maker.call(head, x, "float32")]
    for _ in range(rng.randint(1, 4)):
        shape = maker.shape_of(links[-1])
        if np.prod(shape) > 200_000:
            break
        if rng.random() < 0.1 and maker.shape_of(earlier := rng.choice(links)) == shape:
            links.append(maker.case.call(rng.choice(["add", "mul"]), links[-1], earlier))
            continue
        links.append(any_link(maker, links[-1]))
    last = links[-1]["operand"]
    fused = dataclasses.replace(maker.case, outputs=[last])
    exposed = dataclasses.replace(maker.case, outputs=[link["operand"] for link in links])
    return fused, exposed


@pytest.mark.parametrize("head", HEADS)
@given(rng=st.randoms(use_true_random=True))
def test_chain(head, rng):
    fused, exposed = random_chain(head, rng)
    (last,) = fused.outputs
    note(fused.operators)
    note(
        {
            key: (each.data_type, each.values.shape, each.constant)
            for key, each in fused.inputs.items()
        }
    )
    expected = reference.evaluate(exposed)
    # Where large values shrink to a small result, float32 has fewer digits than are asked for.
    assume(
        max(np.abs(each).max() for each in expected.values()) < 10 * np.abs(expected[last]).max()
    )

    result = compute(fused)[last]
    assert_within(relative_distance, 1e-5, result, compute(exposed)[last])
    assert_within(relative_distance, 1e-4, result, expected[last])


@pytest.mark.parametrize("head", HEADS)
@given(rng=st.randoms(use_true_random=True))
def test_branches(head, rng):
    """A result that is read twice shows what is overwritten, or fused into only one reader."""
    maker = Maker(rng, wild=False)
    links = [maker.call(head, maker.start(head, "float32"), "float32")]
    for _ in range(rng.randint(2, 6)):
        if np.prod(maker.shape_of(source := rng.choice(links[-3:]))) < 50_000:
            links.append(any_link(maker, source))
    names = [link["operand"] for link in links]
    expected = reference.evaluate(dataclasses.replace(maker.case, outputs=names))
    largest = max(np.abs(each).max() for each in expected.values())
    maker.case.outputs = rng.sample(names, min(len(names), 3))
    note(maker.case)
    for name, result in compute(maker.case).items():
        assert_within(absolute_distance, 1e-4 * largest, result, expected[name], name)
