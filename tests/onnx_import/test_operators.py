"""What ONNX's node tests leave out, against ONNX Runtime: old opsets, rare forms, fusions."""

import ml_dtypes
import numpy as np
import onnx
import pytest
from onnx import helper

import webnn
from tests.onnx_import.models import (
    assert_close,
    assert_matches_reference,
    floats,
    integers,
    run,
    run_reference,
    single_node,
    with_open_inputs,
)

f32, i32, i64, u8, i8 = np.float32, np.int32, np.int64, np.uint8, np.int8
IMAGE = floats(2, 4, 7, 6)
HIDDEN = floats(2, 5, 32)
BYTES = integers(u8, 0, 256, 2, 4, 7, 6)
QUANTIZED = (BYTES, f32(0.0213), u8(120))
REQUANTIZED = (f32(0.0371), u8(101))
ANGLES = (np.cos(floats(16, 8)), np.sin(floats(16, 8)))
PADDING = i32([[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]])
CASES = []


def case(op_type, *inputs, **options):
    op_type = op_type.replace("ms.", "com.microsoft.")
    CASES.append(pytest.param(*single_node(op_type, *inputs, **options), id=op_type))


def hidden(seed):
    return floats(2, 5, 32, seed=seed)


# Old opsets
case("Softmax", IMAGE, opset=11)
case("LogSoftmax", IMAGE, opset=7, axis=2)
case("Hardmax", IMAGE, opset=11, axis=-2)
case("Clip", IMAGE, opset=7, min=-0.5, max=0.25)
case("Pad", IMAGE, opset=7, pads=[0, 0, 1, -2, 0, 0, 2, 1], value=1.5)
case("Slice", IMAGE, opset=9, starts=[1, -3], ends=[1000, -1], axes=[1, 3])
case("Split", IMAGE, opset=11, outputs=2, axis=2, split=[3, 4])
case("Unsqueeze", IMAGE, opset=11, axes=[-1, 0])
case("Squeeze", floats(1, 3, 1), opset=7, axes=[2])
case("ReduceSum", IMAGE, opset=7, axes=[1, 3], keepdims=0)
case("TopK", IMAGE, opset=9, outputs=2, k=3)
case("Dropout", IMAGE, opset=7, ratio=0.3)
case("Upsample", IMAGE, opset=7, scales=[1.0, 1.0, 2.0, 3.0])
case("Upsample", IMAGE, f32([1, 1, 2, 1.5]), opset=9, mode="linear")
case("Resize", IMAGE, f32([1, 1, 0.6, 1.7]), opset=10)
case(
    "BatchNormalization",
    IMAGE,
    *[abs(floats(4, 7, 6, seed=i)) for i in range(4)],
    opset=7,
    spatial=0,
)
case("GroupNormalization", IMAGE, floats(4), floats(4, seed=1), num_groups=2)

# Rare forms
for mode in ("nearest", "linear", "cubic"):
    for transformation in ("half_pixel", "pytorch_half_pixel", "asymmetric", "align_corners"):
        for sizes in ([2, 4, 14, 18], [2, 4, 3, 11]):
            case(
                "Resize",
                IMAGE,
                None,
                None,
                i64(sizes),
                mode=mode,
                coordinate_transformation_mode=transformation,
            )
for counts_padding in (0, 1):
    case(
        "AveragePool",
        IMAGE,
        kernel_shape=[3, 3],
        strides=[2, 2],
        pads=[1, 1, 1, 1],
        ceil_mode=1,
        count_include_pad=counts_padding,
    )
case("MaxPool", IMAGE - 9, kernel_shape=[2, 3], strides=[2, 2], pads=[1, 0, 1, 0], ceil_mode=1)
case(
    "Conv", floats(2, 4, 9), floats(6, 2, 3), floats(6), group=2, strides=[2], auto_pad="SAME_LOWER"
)
case(
    "Conv",
    floats(2, 4, 5, 6, 7),
    floats(6, 2, 2, 3, 3),
    floats(6),
    group=2,
    strides=[2, 1, 2],
    dilations=[2, 1, 1],
    pads=[1, 0, 1, 2, 1, 0],
)
case(
    "ConvTranspose",
    IMAGE,
    floats(4, 3, 3, 3),
    floats(6),
    group=2,
    strides=[2, 2],
    auto_pad="SAME_LOWER",
)
case("ConvTranspose", floats(1, 4, 9), floats(4, 2, 4), floats(2), strides=[2], pads=[1, 1])
case(
    "Resize",
    floats(1, 1, 40, 70),
    None,
    f32([1, 1, 0.1, 0.3]),
    coordinate_transformation_mode="asymmetric",
    nearest_mode="floor",
)
for padding_mode in ("zeros", "border", "reflection"):
    case("GridSample", IMAGE, floats(2, 3, 5, 2) * 2, padding_mode=padding_mode, fed=(0, 1))
for padding_mode in ("zeros", "border", "reflection"):
    ties = integers(f32, -16, 17, 1, 9, 9, 2) / 4
    case("GridSample", floats(1, 1, 4, 4), ties, mode="nearest", padding_mode=padding_mode)
case("GridSample", f32([[[[np.inf, 1], [2, 3]]]]), f32([[[[-3, -3], [0.7, 0.7]]]]))
for size in ([1, 1, 3, 4], [2, 1, 1, 4], [1, 1, 2, 3, 1]):
    for align_corners in (0, 1):
        theta = floats(size[0], len(size) - 2, len(size) - 1)
        case("AffineGrid", theta, i64(size), align_corners=align_corners)
for nearest_mode in ("round_prefer_ceil", "ceil"):
    case(
        "Resize",
        IMAGE,
        f32([]),
        f32([1, 1, 1, 2]),
        opset=11,
        coordinate_transformation_mode="tf_half_pixel_for_nn",
        nearest_mode=nearest_mode,
    )
case(
    "ConvTranspose",
    floats(2, 4, 3, 2, 3),
    floats(4, 3, 2, 3, 2),
    floats(6),
    group=2,
    strides=[3, 1, 2],
    dilations=[2, 1, 1],
    pads=[1, 0, 1, 0, 1, 0],
    output_padding=[2, 0, 1],
)
EXTREMES = f32([[1, 5, np.nan, 5, -np.inf, np.inf], [np.inf, np.nan, -np.inf, np.nan, 0, np.inf]])
for largest in (0, 1):
    for k in (1, 3, 6):
        case("TopK", EXTREMES, i64([k]), largest=largest, outputs=2)
    case("TopK", i32([2**31 - 1, -(2**31), 0] * 2), i64([6]), largest=largest, outputs=2)
case("Clip", f32([np.inf]), f32(0))
case("Clip", f32([-np.inf]), opset=7, max=0.0)
case("Celu", IMAGE, alpha=-2.0)
case("Shrink", i32([-3, 3, 1, 2]), lambd=1.5, bias=0.5)
case("Pow", f32([-1, -1, -2]), i64([2**24 + 1, 2**24 + 2, -3]), fed=(0, 1))
case("Mod", f32([3e38, -3e38, np.inf, 5.3]), f32(0.25), fmod=1)
case("TensorScatter", *floats(2, 1, 3, 2), i64([2**33]), opset=24, mode="circular", fed=(0, 2))
case("LRN", IMAGE, size=3, alpha=0.5)
case("Slice", IMAGE, i64([-1, 2**62]), i64([-(2**63), 1]), i64([2, 3]), i64([-2, -3]))
case("Pad", IMAGE, i64([0, 0, 8, 1, 0, 0, 2, 7]), mode="wrap")
case("GatherElements", IMAGE, integers(i64, -7, 7, 1, 3, 9, 2), axis=2, fed=(0, 1))
case("ScatterElements", floats(4, 5), i64([[0, -1], [2, 1]]), floats(2, 2), fed=(0, 1, 2))
case("Mod", integers(i64, -(2**60), 2**60, 20), integers(i64, 1, 9, 1) * -7, fed=(0, 1))
case("Mod", IMAGE * 100, f32(0.5), fmod=1)
case("MatMul", integers(i32, -9999, 9999, 2, 3, 4), integers(i32, -9999, 9999, 4))
case("Cast", IMAGE.round(), to=9)
case("Einsum", IMAGE, floats(2, 4, 5, 6), equation="bhqd,bhkd->bhqk")
case("Einsum", IMAGE, floats(6, 3), floats(3), equation="...ij, jk, k")
case("Einsum", floats(3, 4, 4), equation="bii->ib")
for op_type, gates in (("RNN", 1), ("GRU", 3), ("LSTM", 4)):
    layer = (
        floats(4, 2, 5),
        floats(2, gates * 3, 5),
        floats(2, gates * 3, 3),
        floats(2, gates * 6),
        None,
        floats(2, 2, 3),
    )
    case(op_type, *layer, outputs=2, hidden_size=3, direction="bidirectional")
case(
    "LSTM",
    *layer,
    floats(2, 2, 3, seed=1),
    floats(2, 9),
    outputs=3,
    hidden_size=3,
    direction="bidirectional",
)

# Quantization. The sums of the first two are past 2^24.
case(
    "MatMulInteger",
    integers(u8, 200, 256, 3, 1500),
    integers(u8, 200, 256, 1500, 4),
    u8(1),
    u8([0, 1, 2, 3]),
)
case(
    "ConvInteger",
    integers(u8, 200, 256, 1, 200, 4, 4),
    integers(u8, 200, 256, 4, 100, 3, 3),
    u8(3),
    u8(1),
    group=2,
    pads=[1, 1, 1, 1],
)
case(
    "DequantizeLinear",
    integers(i8, -99, 99, 3, 10),
    abs(floats(3, 3)),
    integers(i8, -9, 9, 3, 3),
    block_size=4,
)
case(
    "QLinearConv",
    *QUANTIZED,
    integers(i8, -60, 60, 3, 4, 3, 3),
    f32([0.0011, 0.0023, 0.0007]),
    i8([0, 0, 0]),
    *REQUANTIZED,
    i32([500, -7000, 0]),
)
case("ms.QLinearAdd", *QUANTIZED, BYTES[0, 0], f32(0.0137), u8(99), *REQUANTIZED)
case("ms.QLinearMul", *QUANTIZED, BYTES[0, 0], f32(0.0137), u8(99), *REQUANTIZED)
case("ms.QLinearSigmoid", *QUANTIZED, f32(1 / 256), u8(0))
case("ms.QLinearSoftmax", *QUANTIZED, f32(1 / 256), u8(0))
CASES[-1].values[0].graph.node[0].attribute.append(helper.make_attribute("opset", 11))
case("ms.QLinearLeakyRelu", *QUANTIZED, *REQUANTIZED, alpha=0.2)
case("ms.QLinearGlobalAveragePool", *QUANTIZED, *REQUANTIZED, channels_last=1)
case("ms.QLinearAveragePool", *QUANTIZED, *REQUANTIZED, kernel_shape=[2, 2])
case("ms.QLinearConcat", *REQUANTIZED, *QUANTIZED, BYTES, f32(0.0137), u8(99), axis=1, fed=(2,))
case(
    "ms.QGemm",
    BYTES[0, 0],
    *QUANTIZED[1:],
    integers(i8, -60, 60, 3, 6),
    f32([0.01, 0.02, 0.03]),
    i8([0, 0, 0]),
    i32([5, -700, 0]),
    transB=1,
    alpha=0.5,
)
case(
    "ms.DynamicQuantizeMatMul",
    HIDDEN,
    integers(i8, -60, 60, 32, 3),
    f32([0.1, 0.2, 0.3]),
    i8([0, 1, 2]),
    floats(3),
)
case(
    "ms.MatMulIntegerToFloat",
    BYTES,
    integers(i8, -60, 60, 6, 3),
    f32(0.3),
    f32(0.2),
    u8(7),
    i8(0),
    floats(3),
)
for bits, zero_points in ((4, None), (4, integers(u8, 0, 256, 6, 2)), (4, floats(6, 3)), (8, None)):
    case(
        "ms.MatMulNBits",
        floats(2, 40),
        integers(u8, 0, 256, 6, 3, 2 * bits),
        floats(6, 3),
        zero_points,
        None,
        floats(6),
        K=40,
        N=6,
        bits=bits,
        block_size=16,
    )
case(
    "ms.GatherBlockQuantized",
    integers(u8, 0, 256, 9, 16),
    i64([[1, 8]]),
    floats(9, 2),
    block_size=16,
    fed=(1,),
)
case(
    "ms.GatherBlockQuantized",
    integers(ml_dtypes.int4, -8, 8, 9, 32),
    i64([[1, 8]]),
    floats(9, 2),
    block_size=16,
    fed=(1,),
)

# Fused operators
case("ms.Gelu", HIDDEN)
case("ms.QuickGelu", HIDDEN)
case("ms.BiasGelu", HIDDEN, floats(32))
case("ms.FastGelu", HIDDEN, floats(32))
case("SimplifiedLayerNormalization", HIDDEN, floats(32), epsilon=1e-3, axis=-1)
case("ms.SkipLayerNormalization", HIDDEN, hidden(1), *floats(3, 32), outputs=["y", "", "", "sum"])
case(
    "ms.SkipSimplifiedLayerNormalization",
    HIDDEN,
    hidden(1),
    floats(32),
    outputs=["y", "", "", "sum"],
    epsilon=1e-5,
)
case(
    "ms.EmbedLayerNormalization",
    integers(i32, 0, 9, 2, 5),
    PADDING,
    floats(9, 8),
    floats(7, 8),
    floats(2, 8),
    floats(8),
    floats(8, seed=1),
    PADDING * i32([1, 2, 1, 1, 1]),
    outputs=2,
    fed=(0, 1, 7),
)
case("ms.FusedMatMul", floats(5, 2, 3), floats(2, 4, 3), alpha=0.3, transB=1, transBatchA=1)
case(
    "ms.FusedGemm",
    floats(5, 3),
    floats(4, 3),
    floats(4),
    transB=1,
    activation="LeakyRelu",
    activation_alpha=0.3,
)
case(
    "ms.FusedConv",
    IMAGE,
    floats(3, 4, 3, 3),
    floats(3),
    activation="Clip",
    activation_params=[0.0, 6.0],
)

# Attention
for mask in (None, PADDING, i32([5, 3]), i32([5, 4, 0, 1]), i32([[1], [0]]), i32([[0]])):
    case("ms.Attention", HIDDEN, floats(32, 96) / 6, floats(96), mask, num_heads=2)
case(
    "ms.Attention",
    HIDDEN,
    floats(32, 96) / 6,
    floats(96),
    None,
    floats(2, 2, 2, 3, 16),
    num_heads=2,
    unidirectional=1,
    outputs=2,
)
case(
    "ms.MultiHeadAttention",
    HIDDEN,
    hidden(1),
    hidden(2),
    floats(96),
    PADDING,
    floats(1, 2, 5, 5),
    num_heads=2,
    scale=0.3,
    fed=(0, 4),
)
case(
    "ms.MultiHeadAttention",
    HIDDEN,
    hidden(1),
    hidden(2),
    None,
    None,
    None,
    *floats(2, 2, 2, 3, 16),
    num_heads=2,
    unidirectional=1,
    outputs=3,
)
case("ms.MultiHeadAttention", HIDDEN, *floats(2, 2, 7, 32), num_heads=2, unidirectional=1)
case(
    "ms.MultiHeadAttention",
    *floats(3, 2, 5, 32),
    None,
    PADDING[:, ::-1],
    num_heads=2,
    unidirectional=1,
    mask_filter_value=float(np.finfo(f32).min),
)
case("ms.RotaryEmbedding", HIDDEN, integers(i64, 0, 16, 2, 5), *ANGLES, interleaved=1, fed=(0, 1))
case("ms.RotaryEmbedding", floats(2, 2, 5, 16), i64([3]), *ANGLES, fed=(0, 1))
case("ms.RotaryEmbedding", HIDDEN, i64([2]), *ANGLES, rotary_embedding_dim=8, num_heads=2)
for queries, past, total in ((5, 0, 5), (1, 4, 5), (3, 4, 7), (1, 9, 5)):
    for extras in ({}, {"do_rotary": 1, "local_window_size": 3, "softcap": 2.0}):
        case(
            "ms.GroupQueryAttention",
            floats(1, queries, 64),
            *floats(2, 1, queries, 32),
            *np.where(
                np.arange(past)[:, None] < total - queries, floats(2, 1, 2, past, 16), np.nan
            ),
            i32([total - 1]),
            i32(total),
            *(ANGLES if extras else ()),
            num_heads=4,
            kv_num_heads=2,
            outputs=["y", "key", "value"],
            fed=(0, 1, 2, 3, 4, 5),
            **extras,
        )
# A first prompt, in which the second sequence is padded.
for window in (-1, 2):
    case(
        "ms.GroupQueryAttention",
        floats(2, 5, 64),
        *floats(2, 2, 5, 32),
        *floats(2, 2, 2, 7, 16),
        i32([4, 1]),
        i32(5),
        *ANGLES,
        i64([[2, 2, 3, 9, 0], [7, 1, 1, 1, 1]]),
        num_heads=4,
        kv_num_heads=2,
        do_rotary=1,
        local_window_size=window,
        outputs=3,
        fed=(0, 5, 9),
    )
for sink, smooth in (([floats(4)], 0), ([], 1)):
    case(
        "ms.GroupQueryAttention",
        floats(1, 3, 64),
        *floats(2, 1, 3, 32),
        *floats(2, 1, 2, 4, 16),
        i32([6]),
        i32(7),
        *([None] * 4 + sink if sink else []),
        num_heads=4,
        kv_num_heads=2,
        smooth_softmax=smooth,
        outputs=3,
        fed=(0, 1, 2, 3, 4, 5),
    )

# What the dynamic quantizer makes of fused models. Unsigned weights keep ONNX Runtime's sums exact.
for scale, zero_point in (
    (f32(0.002), u8(125)),
    (abs(floats(96)) / 500, integers(u8, 99, 150, 96)),
):
    case(
        "ms.QAttention",
        integers(u8, 0, 256, 2, 5, 32),
        integers(u8, 0, 256, 32, 96),
        floats(96),
        f32(0.01),
        scale,
        PADDING,
        u8(120),
        zero_point,
        num_heads=4,
        fed=(0, 3, 5, 6),
    )
for has_segments in (True, False):
    stored = [integers(u8, 0, 256, *shape) for shape in ((9, 8), (6, 8), (2, 8), (8,), (8,))]
    columns = [stored, abs(floats(5)) / 100, integers(u8, 99, 150, 5)]
    tables, scales, zero_points = (
        [each if has_segments or index != 2 else None for index, each in enumerate(column)]
        for column in columns
    )
    case(
        "ms.QEmbedLayerNormalization",
        integers(i32, 0, 9, 2, 5),
        PADDING if has_segments else None,
        *tables,
        PADDING,
        *scales,
        *zero_points,
        outputs=2,
        fed=(0, 7),
    )

# Signals
case("ms.CausalConvWithState", floats(2, 4, 5), floats(4, 1, 3), outputs=2, dilation=2)
case(
    "ms.CausalConvWithState",
    floats(2, 4, 1),
    floats(4, 1, 4),
    floats(4),
    floats(2, 4, 3),
    activation="silu",
    outputs=2,
    fed=(0, 3),
)
case("STFT", floats(2, 70), i64(8), floats(16), i64(16))
case("STFT", floats(2, 40, 2), i64(5), None, i64(12), onesided=0)
case("DFT", floats(2, 7, 3, 1), i64(10), opset=17, onesided=1)
case("DFT", floats(2, 3, 9, 2), i64(8))


@pytest.mark.parametrize(("model", "feeds"), CASES)
def test_operator(model, feeds):
    assert_matches_reference(model, feeds)


@pytest.mark.parametrize("parameters", [(2,), (2, 24)])
def test_a_quantized_lstm_differs_only_by_its_unrounded_states(parameters):
    scale, zero_point = abs(floats(*parameters)) / 500, np.full(parameters, 128, u8)
    weights = [integers(u8, 0, 256, 2, depth, 24) for depth in (5, 6)]
    x, biases, options = floats(4, 3, 5), floats(2, 48), {"direction": "bidirectional"}
    options |= {"hidden_size": 6, "outputs": 3}
    inputs = x, *weights, biases, *[None] * 4, *[scale, zero_point] * 2
    model, feeds = single_node("com.microsoft.DynamicQuantizeLSTM", *inputs, **options)
    restored = [((each - f32(128)) * scale.reshape(2, 1, -1)).swapaxes(1, 2) for each in weights]
    found = run(with_open_inputs(model, feeds), feeds)
    assert_close(found, run_reference(*single_node("LSTM", x, *restored, biases, **options)))
    assert_close(found, run_reference(model, feeds), 5e-2)


@pytest.mark.parametrize("capacity", [3, 5])
@pytest.mark.parametrize(("queries", "totals"), [(2, [2]), (9, [9]), (1, [3, 6, 7, 12]), (4, [13])])
def test_a_windowed_cache(capacity, queries, totals):
    batch, window = len(totals), 3
    model, feeds = single_node(
        "com.microsoft.GroupQueryAttention",
        floats(batch, queries, 64),
        *floats(2, batch, queries, 32),
        *floats(2, batch, 2, capacity, 16),
        i32(totals) - 1,
        i32(max(totals)),
        *ANGLES,
        num_heads=4,
        kv_num_heads=2,
        do_rotary=1,
        local_window_size=window,
        sliding_window_cache=1,
        outputs=3,
        fed=range(6),
    )

    def specified(results):
        """Without the padded queries, and the rows of the cache that hold no token."""
        parts = {}
        for index, total in enumerate(totals):
            held = total
            while held > capacity:
                held -= capacity - window + 1
            parts[f"result {index}"] = results["out0"][index, :total]
            parts[f"cache {index}"] = np.stack([results["out1"], results["out2"]])[
                :, index, :, :held
            ]
        return parts

    for each in (model, with_open_inputs(model, feeds)):
        assert_close(specified(run(each, feeds)), specified(run_reference(model, feeds)))


def test_operators_take_open_dimensions_or_name_them():
    refused = []
    for each in CASES:
        model, feeds = each.values
        try:
            assert_matches_reference(with_open_inputs(model, feeds), feeds)
        except webnn.NotSupportedError as refusal:
            assert "dims=" in str(refusal)
            refused.append(each.id)
        except Exception as error:
            error.add_note(onnx.printer.to_text(model.graph.node[0]))
            raise
    # They are unrolled step by step, or have a matrix for each length.
    assert refused == ["RNN", "LSTM", "STFT", "DFT", "DFT"]
