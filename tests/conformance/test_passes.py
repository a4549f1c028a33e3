"""Each pass on and off, and on near misses."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webnn
from tests import reference
from tests.conformance import decoder_patterns, patterns
from tests.conformance.distance import assert_within, relative_distance
from tests.conformance.runners import checked_steps, compute
from tests.conformance.writer import written

# Each pass's pattern, the options that it must match, and those that it must not.
PASSES = {
    "merge-views": (
        patterns.transposes,
        [{}, {"back": (1, 0, 2)}],
        [{"back": (1, 0, 2), "shared": True}],
    ),
    "fold-padding": (
        patterns.padded_convolution,
        [{}],
        [{"value": 1}, {"mode": "edge"}, {"before": (0, 1, 1, 1)}],
    ),
    "fold-constants": (patterns.constant_formula, [{}], [{"constant": False}]),
    "expand-powers": (
        patterns.power,
        [{}, {"exponent": 3}],
        [{"exponent": 2.001}, {"exponent": [2, 2, 2, 2, 3]}],
    ),
    "fuse-gelu": (
        patterns.gelu,
        [{}, {"power": 3}],
        [
            {"root": 1.414},
            {"one": 1.001},
            {"half": 0.501},
            {"same": False},
            {"power": 2},
            {"power": 3, "same": False},
        ],
    ),
    "fuse-silu": (
        patterns.silu,
        [{}, {"gain": 1.702}],
        [{"same": False}, {"gain": 2, "shift": 0.1}],
    ),
    "fuse-hard-swish": (
        patterns.hard_swish,
        [{}],
        [{"shift": 3.001}, {"cap": 5.999}, {"divisor": 6.001}],
    ),
    "fuse-layer-norm": (
        patterns.layer_norm,
        [{}, {"scale": (6, 1)}],
        [{"axis": 1, "variance_axis": 1}, {"variance_axis": 1}, {"exponent": 4}],
    ),
    "fuse-attention": (
        patterns.attention,
        [
            {},
            {"mask": None},
            {"mask": (2, 3, 19)},
            {"rows": 1, "length": 300},
            {"guard": 0},
            {"cap": 1.5},
            {"bias": (3, 19, 37)},
        ],
        [{"axis": 2}, {"shared": True}, {"guard": 0.5}],
    ),
    "fuse-rms-norm": (
        decoder_patterns.rms_norm,
        [
            {},
            {"scale": (6, 1)},
            *({"spelling": each} for each in ("one over", "reciprocal", "pow")),
        ],
        [{"axis": 1}, {"same": False}, {"spelling": "pow", "power": -0.501}],
    ),
    "fuse-rotary": (
        decoder_patterns.rotary,
        [{}, {"tables": (2, 1, 5)}, {"by_halves": True}, {"by_halves": True, "rest": 4}],
        [{"swapped": True}, {"swapped": True, "by_halves": True}, {"sine_tables": (3, 1)}],
    ),
    "fuse-append": (
        decoder_patterns.append,
        [{}],
        [{"other_starts": True}, {"fill": 1}, {"first_place": 1}],
    ),
    "share-heads": (
        decoder_patterns.grouped_attention,
        [{}, {"rows": 30}],
        [{"axis": 1, "value_axis": 1}, {"value_axis": 1}, {"axis": 3, "value_axis": 3}],
    ),
    "compact-masks": (
        decoder_patterns.masked_attention,
        [{"spelling": each} for each in ("causal", "strict", "sliding", "distance", "triangle")],
        [{"spelling": "data"}, {"step": 2}],
    ),
    "slice-early": (
        decoder_patterns.last_position,
        [{}, {"by": "gather"}],
        [{"by": "columns"}, {"shared": True}, {"bias": (5, 30)}],
    ),
    "merge-duplicates": (decoder_patterns.duplicates, [{}], [{"alpha": 2.001}]),
    "join-matmuls": (
        decoder_patterns.projections,
        [{}, {"columns": (70, 70), "gated": True}],
        [{"same": False}, {"columns": (70, 70), "gated": True, "same": False}],
    ),
    "tied-tables": (
        decoder_patterns.tied_table,
        [{}, {"bits": 16}, {"bits": 11, "tied": "copy"}],
        [{"tied": ""}],
    ),
    "fuse-epilogues": (patterns.reshaped_gemm, [{}], [{"shared": True}]),
    "channels-last": (patterns.image_block, [{}], [{"layout": "nhwc"}]),
    "winograd": (
        patterns.wide_convolution,
        [{}, {"channels": 40, "tail": "norm residual relu"}, {"tail": "relu shift twice tanh"}],
        [{"size": 5}, {"strides": [1, 2]}, {"dilations": [2, 1]}, {"groups": 2}],
    ),
    "integer-matmuls": (
        patterns.integer_matmul,
        [{}, {"types": ("int8", "uint8"), "zero_point": 120}, {"by_column": False}],
        [{"by_row": True}],
    ),
    "integer-convolutions": (
        patterns.integer_convolution,
        [{}, {"data_type": "int8"}, {"zero_point": 1}],
        [{"scale_axis": 1}],
    ),
}


@pytest.mark.parametrize("name", PASSES)
def test_a_pass_rewrites_its_pattern_and_keeps_the_result(name):
    formula, matches, _ = PASSES[name]
    engine = "native" if name in ("join-matmuls", "tied-tables") else "auto"
    for options in matches:
        case = written(formula, **options)
        assert checked_steps(case, "", engine) != checked_steps(case, name, engine), case.name


@pytest.mark.parametrize("name", PASSES)
def test_a_pass_leaves_near_misses_alone(name):
    formula, _, misses = PASSES[name]
    for options in misses:
        case = written(formula, **options)
        assert checked_steps(case) == checked_steps(case, name), case.name


def test_a_transpose_is_undone_though_something_else_reads_it():
    assert sorted(checked_steps(written(patterns.transposes, shared=True))) == ["exp", "transpose"]


def test_layouts_change_only_at_the_edges():
    steps = checked_steps(written(patterns.image_block))
    assert steps == ["transpose", "convolution", "convolution", "maxPool2d", "transpose"]


@pytest.mark.parametrize("formula", [patterns.image_as_tokens, patterns.sound_block])
def test_reshapes_do_not_bring_layout_changes_back(formula):
    assert "transpose" not in checked_steps(written(formula))[1:-1]


@given(st.randoms(use_true_random=True))
def test_a_reshape_between_transposes(rng):
    def shuffled(shape):
        order = rng.sample(range(len(shape)), len(shape))
        return order, [shape[axis] for axis in order]

    def formula(b):
        shape = rng.choices([1, 2, 2, 3], k=rng.randint(2, 5))
        first, sizes = shuffled(shape)
        # Neighbours are joined, and sometimes all are dealt anew.
        i = rng.randrange(len(sizes) - 1)
        sizes[i : i + 2] = [sizes[i] * sizes[i + 1], *[1] * rng.randint(0, 1)]
        sizes = shuffled(sizes)[1] if rng.random() < 0.3 else sizes
        x = b.reshape(b.transpose(b.input(*shape), permutation=first), sizes)
        return b.neg(b.transpose(x, permutation=shuffled(sizes)[0]))

    for _ in range(20):
        checked_steps(written(formula))


@given(st.randoms(use_true_random=True))
def test_winograd_at_any_size(rng):
    image = (rng.randint(1, 3), rng.randint(32, 70), rng.randint(12, 25), rng.randint(12, 25))
    options = {"channels": rng.randint(32, 140), "padding": rng.choices(range(4), k=4)}
    steps = ["norm", "shift", "twice", "clamp", "relu", "leakyRelu", "gelu"]
    if rng.random() < 0.4:
        options, steps = {"channels": image[1]}, [*steps, "residual", "residual"]
    tail = " ".join(rng.choices(steps, k=rng.randint(0, 4)))
    case = written(patterns.wide_convolution, rng.randrange(999), image=image, tail=tail, **options)
    assert "winograd" in checked_steps(case)


@pytest.mark.parametrize("value", [np.inf, np.nan, 3e38, 1e12])
def test_winograd_keeps_an_extreme_pixel_to_its_windows(value):
    case = written(patterns.wide_convolution)
    (output,) = case.outputs
    plain = compute(case)[output]
    case.inputs["in0"].values[0, 3, 6, 7] = value
    result = compute(case)[output]
    assert_within(relative_distance, 1e-5, result, reference.evaluate(case)[output])
    result[..., 5:8, 6:9] = plain[..., 5:8, 6:9]
    assert_within(relative_distance, 1e-5, result, plain)


@given(st.randoms(use_true_random=True))
def test_attention_at_any_size(rng):
    rows, length, depth = (rng.randint(2, rng.choice([5, 40, 130])) for _ in range(3))
    mask = rng.choice([None, (1,), (rows,), (2, 1, rows)])
    case = written(patterns.attention, rows=rows, length=length, depth=depth, mask=mask)
    assert "attention" in checked_steps(case)


@pytest.mark.parametrize("data_type", ["int4", "uint4", "int8", "uint8"])
@given(rng=st.randoms(use_true_random=True))
def test_packed_weights(data_type, rng):
    case = written(
        patterns.packed_matmul,
        data_type=data_type,
        groups=rng.choice([1, 2, 8, 16, 32]),
        zero_point=rng.choice([None, 0, 1, 7, -3 if data_type[0] == "i" else 8]),
        rows=rng.choice([1, 2, 3, 4, 5, 70]),
        columns=rng.randint(2, 130),
        columns_first=rng.random() < 0.5,
    )
    assert checked_steps(case) == ["matmul by blocks"]


@pytest.mark.parametrize("formula", [patterns.integer_matmul, patterns.wide_convolution])
def test_medium_precision_keeps_two_digits(formula):
    case = written(formula)
    (result,) = compute(case, webnn.create_context(precision="medium")).values()
    assert_within(relative_distance, 1e-2, result, *reference.evaluate(case).values())


def test_medium_precision_leaves_masks_and_integers_whole():
    def masked(b):
        positions = b.case.add_input(np.arange(300, dtype=np.int32))
        counted = b.add(b.cast(positions, "float32"), b.constant(1))
        hidden = b.case.add_input(np.float32(np.arange(300) % 2))
        mask = b.mul(hidden, b.constant(np.finfo(np.float32).min))
        scores = b.matmul(b.input(64, 64), b.weights(64, 300, scale=0.1))
        return [b.cast(counted, "int32"), b.softmax(b.add(scores, mask), 1)]

    case = written(masked)
    counted, weights = compute(case, webnn.create_context(precision="medium")).values()
    assert counted.tolist() == list(range(1, 301))
    assert_within(relative_distance, 3e-2, weights, reference.evaluate(case)[case.outputs[1]])
