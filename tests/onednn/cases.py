"""Graphs of one op that cover each kind, with and without its optional attributes."""

import itertools

from tests.onednn.documents import UNKNOWN, document, op, tensor

X = [2, 4, 3, 5]
CASES = []


def case(kind, *inputs, to=("f32",), **attributes):
    """An input is a shape, or a type and a shape. Shapes of results are left to be inferred."""
    typed = (given if isinstance(given, tuple) else ("f32", given) for given in inputs)
    sources = [tensor(id, shape, dtype) for id, (dtype, shape) in enumerate(typed)]
    results = [tensor(id, [UNKNOWN], dtype) for id, dtype in enumerate(to, 10)]
    CASES.append(document(op(kind, sources, results, **attributes)))


def image(data_format, channels, sizes):
    return [2, channels, *sizes] if data_format == "NCX" else [2, *sizes, channels]


def elementwise():
    for kind in ("Abs", "Exp", "GELU", "HardSwish", "Log", "Mish", "Reciprocal", "ReLU", "Reorder"):
        case(kind, X)
    for kind in ("Round", "Sigmoid", "SoftPlus", "Sqrt", "Square", "Tanh"):
        case(kind, X)
    for kind in (
        "Add",
        "Divide",
        "Maximum",
        "Minimum",
        "Multiply",
        "SquaredDifference",
        "Subtract",
    ):
        case(kind, [2, 1, 3, 5], [4, 1, 5])
        case(kind, ("f16", X), X, to=["f16"], auto_broadcast="none")
    case("Subtract", ("s32", X), ("s32", []), to=["s32"])
    case("Divide", ("s32", X), [5])
    case("Multiply", ("u8", X), ("u8", X))
    case("Clamp", ("u8", X), min=0.5, max=99.5)
    case("Interpolate", ("u8", X), mode="linear", scales=[2.0, 2.0])
    case("GreaterEqual", X, [5], to=["boolean"])
    case("GreaterEqual", ("s32", X), ("s32", X), to=["boolean"])
    case("Select", ("boolean", [3, 1]), X, [])
    case("Select", ("boolean", X), ("f16", X), X, auto_broadcast="none")
    case("BiasAdd", X, [5])
    case("BiasAdd", X, [4], data_format="NCX")
    case("Clamp", X, min=-0.5, max=1.0)
    case("Clamp", X, min=1.0, max=-0.5)
    case("Elu", X, alpha=0.7)
    case("GELU", X, mode="gelu_tanh")
    case("GELU", ("f16", X), to=["f16"], mode="gelu_tanh")
    case("HardSigmoid", X, alpha=0.4, beta=0.3)
    case("LeakyReLU", X, alpha=0.2)
    case("Pow", X, beta=-1.5)
    case("SoftPlus", X, beta=-2.5)
    case("PReLU", X, [5])
    case("PReLU", [2, 4, 4], [4], data_format="NCX")
    case("PReLU", [2, 4, 4], [4], data_format="NCX", per_channel_broadcast=False)
    case("PReLU", X, [4, 1, 5])


def layout():
    case("TypeCast", X, to=["f16"])
    case("TypeCast", ("f16", X))
    case("Concat", X, axis=0)
    case("Concat", X, [2, 4, 1, 5], X, axis=-2)
    case("GenIndex", X, to=["s32"], axis=-2)
    case("StaticReshape", X, shape=[0, -1, 0], special_zero=True)
    case("StaticReshape", X, shape=[10, 12], special_zero=False)
    case("StaticTranspose", ("s8", X), to=["s8"], order=[-1, 0, 2, 1])


def reductions():
    for name in ("L1", "L2", "Max", "Mean", "Min", "Prod", "Sum"):
        case(f"Reduce{name}", X, axes=[-1, 1])
        case(f"Reduce{name}", X, axes=[0], keep_dims=True)
        case(f"Reduce{name}", X)
    case("SoftMax", X)
    case("SoftMax", X, to=["f16", "f32"], axis=-1, mode="inf_as_zero")
    case("LogSoftmax", X)
    case("LogSoftmax", X, axis=1)
    case("MatMul", X, [5, 6], [6])
    case("MatMul", X, [4, 6, 3], [1, 1, 5, 6], transpose_a=True, transpose_b=True)
    case("MatMul", [3], X, transpose_a=True)
    case("MatMul", X, [5], transpose_b=True)
    case("MatMul", [5], [5], accumulation_mode="strict")
    case("MatMul", ("f16", X), ("f16", [5, 2]))


def normalizations():
    three, five = ["f32"] * 3, ["f32"] * 5
    for channels, layout in ([5], {}), ([4], {"data_format": "NCX"}):
        case("BatchNormInference", X, *[channels] * 4, epsilon=0.1, **layout)
        case("BatchNormForwardTraining", X, *[channels] * 2, to=five, epsilon=0.1, **layout)
    case("BatchNormForwardTraining", X, *[[5]] * 4, to=five, epsilon=0.1, momentum=0.9)
    case("LayerNorm", X, [5], [5], to=three)
    case("LayerNorm", X, [15], [15], to=three, begin_norm_axis=2, epsilon=0.5)
    case("LayerNorm", X, use_affine=False, keep_stats=False)
    case("LayerNorm", ("f16", X), [5], [5], to=["f16", "f32", "f32"])
    case("GroupNorm", [2, 3, 5, 6], [6], [6], to=three, groups=3)
    case("GroupNorm", X, [4], [4], to=three, groups=2, data_format="NCX", epsilon=0.5)
    case("GroupNorm", [3, 8], groups=2, use_affine=False, keep_stats=False)
    case("RMSNorm", X)
    case("RMSNorm", X, [3, 5], begin_norm_axis=-2, epsilon=0.5)


def quantization():
    scales = [0.5, 0.25, 0.0078125, 2.0]
    for dtype in ("s8", "u8"):
        case("Quantize", X, to=[dtype], scales=[0.0078125])
        case("Quantize", X, to=[dtype], scales=scales, zps=[1, -3, 200, 7], qtype="per_channel")
        case("Dequantize", (dtype, X), scales=[0.1], zps=[128])
        case("Dequantize", (dtype, X), scales=scales[:3], qtype="per_channel", axis=-2)
        case("DynamicQuantize", X, [1], (dtype, [1]), to=[dtype])
        case("DynamicQuantize", X, [5], ("s32", [5]), to=[dtype], qtype="per_channel", axis=3)
        case("DynamicDequantize", (dtype, X), [1])
        case("DynamicDequantize", (dtype, X), [4], ("s32", [4]), qtype="per_channel")
    for dtype in ("s4", "u4", "s8"):
        inputs = (dtype, [3, 6, 4]), ("f16", [3, 2, 1]), (dtype, [3, 2, 1])
        case("DynamicDequantize", *inputs, to=["f16"], qtype="per_group", group_shape=[1, 3, 4])


def windows(rank, data_format):
    sizes, kernel = [7, 6, 5][:rank], [3, 2, 2][:rank]
    layout = {"data_format": "NCX"} if data_format == "NCX" else {}
    src = image(data_format, 4, sizes)
    moves = {"strides": [2, 3, 1][:rank], "pads_begin": [1, 0, 1][:rank], **layout}
    moves["pads_end"] = [2, 1, 0][:rank]
    dilated = {"dilations": [2, 1, 2][:rank], **moves}
    for auto_pad in ("None", "SAME_UPPER", "SAME_LOWER", "VALID"):
        padded = {"auto_pad": auto_pad}
        case("Convolution", src, [*kernel, 4, 3], **dilated, **padded)
        case("ConvTranspose", src, [*kernel, 3, 4], **dilated, **padded)
        case("MaxPool", src, kernel=kernel, **dilated, **padded)
        case("AvgPool", src, kernel=kernel, exclude_pad=True, **moves, **padded)
    case("Convolution", src, [6, 2, *kernel], [6], groups=2, weights_format="OIX", **dilated)
    for extra in ([0] * 12, [1, 2, 3][:rank], [5] * rank):
        grouped = {"groups": 2, "weights_format": "IOX", "output_padding": extra}
        case("ConvTranspose", src, [4, 3, *kernel], [6], **grouped, **dilated)
    for rounding in ("floor", "ceil"):
        case("MaxPool", src, kernel=kernel, rounding_type=rounding, dilations=[1] * 12, **moves)
        case("AvgPool", src, kernel=kernel, rounding_type=rounding, exclude_pad=False, **moves)
    tight = moves | {"pads_end": [0] * rank, "strides": [2] * rank}
    case("AvgPool", src, kernel=kernel, rounding_type="ceil", exclude_pad=True, **tight)
    linear = ["linear", "bilinear", "trilinear"][rank - 1]
    for mode in ("nearest", linear):
        case("Interpolate", src, mode=mode, scales=[2.0, 0.5, 1.5][:rank], **layout)
        aligned = {"coordinate_transformation_mode": "align_corners", **layout}
        case("Interpolate", src, mode=mode, sizes=[13, 4, 1][:rank], **aligned)


for family in (elementwise, layout, reductions, normalizations, quantization):
    family()
for arguments in itertools.product((1, 2, 3), ("NXC", "NCX")):
    windows(*arguments)
