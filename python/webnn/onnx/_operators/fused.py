"""The fused operators that ONNX Runtime's optimisers and quantizers write, other than attention."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..._importing import windows
from ..._importing.dimensions import fixed
from ..._importing.formulas import matrix_product
from ..._importing.tensor import Tensor, concat
from .._registry import CONVERTERS, MICROSOFT, Node, Outputs, converts, require, require_choice
from .convolution import conv
from .elementwise import gelu, swish
from .indexing import look_up
from .normalization import normalize_layer, rms_normalization
from .products import gemm
from .quantization import centred, dequantize, dynamic_quantize, quantize
from .recurrent import recurrent

# Any opset from that of the present Softmax on would do.
_FUSED_OPSET = 13


def _standard(
    node: Node,
    op_type: str,
    inputs: Sequence[Tensor],
    opset: int = _FUSED_OPSET,
    **attributes: Any,
) -> Tensor:
    """The result of one of ONNX's own operators."""
    require(("", op_type) in CONVERTERS, f"the fused {op_type} is not supported")
    inner = replace(node, op_type=op_type, opset=opset)
    (result,) = CONVERTERS["", op_type](inner, inputs, attributes)
    assert isinstance(result, Tensor)
    return result


@converts("BiasGelu", "FastGelu", domain=MICROSOFT)
def bias_gelu(node: Node, x: Tensor, bias: Tensor | None = None) -> Tensor:
    return gelu(node, x.plus(bias), approximate="tanh" if node.op_type == "FastGelu" else "none")


@converts("QuickGelu", domain=MICROSOFT)
def quick_gelu(node: Node, x: Tensor, *, alpha: float = 1.702) -> Tensor:
    return swish(node, x, alpha=alpha)


@converts("SkipLayerNormalization", domain=MICROSOFT)
def skip_layer_normalization(
    node: Node,
    x: Tensor,
    skip: Tensor,
    gamma: Tensor,
    beta: Tensor | None = None,
    bias: Tensor | None = None,
    *,
    epsilon: float = 1e-12,
) -> Outputs:
    total = x.plus(bias) + skip
    return normalize_layer(total, gamma, beta, -1, epsilon), None, None, total


@converts("SkipSimplifiedLayerNormalization", domain=MICROSOFT)
def skip_rms_normalization(
    node: Node,
    x: Tensor,
    skip: Tensor,
    gamma: Tensor,
    bias: Tensor | None = None,
    *,
    epsilon: float = 1e-12,
) -> Outputs:
    total = x.plus(bias) + skip
    return rms_normalization(node, total, gamma, epsilon=epsilon), None, None, total


@converts("EmbedLayerNormalization", domain=MICROSOFT)
def embed_layer_normalization(
    node: Node,
    tokens: Tensor,
    segments: Tensor | None = None,
    token_table: Tensor | None = None,
    position_table: Tensor | None = None,
    segment_table: Tensor | None = None,
    gamma: Tensor | None = None,
    beta: Tensor | None = None,
    mask: Tensor | None = None,
    positions: Tensor | None = None,
    *,
    epsilon: float = 1e-12,
    mask_index_type: int = 1,
) -> Outputs:
    if not (token_table and position_table and gamma):
        raise TypeError("an embedding table or gamma is missing")
    batch, length = tokens.shape
    total = look_up(token_table, tokens)
    total = total + look_up(position_table, positions or node.positions(length))
    if segments and segment_table:
        total = total + look_up(segment_table, segments)
    is_token = mask.equals(1) if mask else node.filled([batch, 1], False, "bool")
    ends = is_token.cast("int32").reduce("sum", [1], keep=False)
    return normalize_layer(total, gamma, beta, -1, epsilon), ends, total


@converts("QEmbedLayerNormalization", domain=MICROSOFT)
def quantized_embed_layer_normalization(
    node: Node, tokens: Tensor, *others: Any, epsilon: float = 1e-12
) -> Outputs:
    """The three tables, gamma and beta come with five scales, and then five zero points."""
    segments, stored, mask = others[0], others[1:6], others[6]
    triples = zip(stored, others[7:12], others[12:17], strict=True)
    words, places, kinds, gamma, beta = (each[0] and dequantize(node, *each) for each in triples)
    return embed_layer_normalization(
        node, tokens, segments, words, places, kinds, gamma, beta, mask, epsilon=epsilon
    )


@converts("FusedMatMul", domain=MICROSOFT)
def fused_matmul(
    node: Node,
    a: Tensor,
    b: Tensor,
    *,
    alpha: float = 1.0,
    trans_a: int = 0,
    trans_b: int = 0,
    trans_batch_a: int = 0,
    trans_batch_b: int = 0,
) -> Tensor:
    def arranged(x: Tensor, batch_is_inside: int) -> Tensor:
        x = x.widened_for(alpha)
        return x.transpose(*range(1, x.rank - 1), 0, x.rank - 1) if batch_is_inside else x

    left, right = arranged(a, trans_batch_a), arranged(b, trans_batch_b)
    return matrix_product(left, right, bool(trans_a), bool(trans_b)).scaled(alpha).cast(a.dtype)


@converts("FusedGemm", domain=MICROSOFT)
def fused_gemm(
    node: Node,
    a: Tensor,
    b: Tensor,
    c: Tensor | None = None,
    *,
    activation: str = "",
    **attributes: Any,
) -> Tensor:
    names = [name for name in ("activation_alpha", "activation_beta") if name in attributes]
    options = {name.removeprefix("activation_"): attributes.pop(name) for name in names}
    y = _standard(node, "Gemm", [a, b, c] if c else [a, b], **attributes)
    return _standard(node, activation, [y], **options) if activation else y


@converts("FusedConv", domain=MICROSOFT)
def fused_conv(
    node: Node,
    x: Tensor,
    kernel: Tensor,
    bias: Tensor | None = None,
    addend: Tensor | None = None,
    *,
    activation: str = "",
    activation_params: Sequence[float] = (),
    **attributes: Any,
) -> Tensor:
    y = conv(node, x, kernel, bias, **attributes).plus(addend)
    names = ("min", "max") if activation == "Clip" else ("alpha", "beta")
    options: dict[str, Any] = dict(zip(names, activation_params, strict=False))
    return _standard(node, activation, [y], **options) if activation else y


@converts("CausalConvWithState", domain=MICROSOFT)
def causal_conv_with_state(
    node: Node,
    x: Tensor,
    kernel: Tensor,
    bias: Tensor | None = None,
    past: Tensor | None = None,
    *,
    activation: str = "none",
    dilation: int = 1,
    ndim: int = 1,
    state_window: int = 0,
) -> Outputs:
    require(ndim == 1 and not state_window, "only one axis and one state are supported")
    require_choice("activation", activation, "none", "silu", "swish")
    history = (kernel.shape[2] - 1) * dilation
    whole = concat([past, x], 2) if past else x.pad([0, 0, history], [0, 0, 0])
    y = conv(node, whole, kernel, bias, group=fixed(kernel.shape[0]), dilations=[dilation])
    state = whole.part(2, x.shape[2], x.shape[2] + history)
    return y if activation == "none" else swish(node, y), state


@converts("MatMulIntegerToFloat", domain=MICROSOFT)
def matmul_integer_to_float(
    node: Node,
    a: Tensor,
    b: Tensor,
    a_scale: Tensor,
    b_scale: Tensor,
    a_zero: Tensor | None = None,
    b_zero: Tensor | None = None,
    bias: Tensor | None = None,
) -> Tensor:
    product = matrix_product(centred(node, a, a_zero, -2), centred(node, b, b_zero, -1))
    scale = a_scale.widened() * b_scale.widened()
    return (product.cast("int32").cast("float32") * scale).cast(a_scale.dtype).plus(bias)


@converts("DynamicQuantizeMatMul", domain=MICROSOFT)
def dynamic_quantize_matmul(
    node: Node,
    a: Tensor,
    b: Tensor,
    b_scale: Tensor,
    b_zero: Tensor | None = None,
    bias: Tensor | None = None,
) -> Tensor:
    quantized, a_scale, a_zero = dynamic_quantize(node, a)
    return matmul_integer_to_float(node, quantized, b, a_scale, b_scale, a_zero, b_zero, bias)


@converts("DynamicQuantizeLSTM", domain=MICROSOFT, known=["lengths"], attributes_of=recurrent)
def dynamic_quantize_lstm(
    node: Node,
    x: Tensor,
    weight: Tensor,
    recurrence: Tensor,
    biases: Tensor | None = None,
    lengths: Tensor | None = None,
    hidden: Tensor | None = None,
    cell: Tensor | None = None,
    peepholes: Tensor | None = None,
    *parameters: Tensor,
    **attributes: Any,
) -> Outputs:
    """WebNN's cells cannot round their states, so only the weights are quantized."""

    def restored(stored: Tensor, scale: Tensor, zero_point: Tensor) -> Tensor:
        scale, zero_point = (each.reshape([stored.shape[0], 1, -1]) for each in (scale, zero_point))
        return dequantize(node, stored, scale, zero_point).swap_axes(1, 2)

    return recurrent(
        replace(node, op_type="LSTM"),
        x,
        restored(weight, *parameters[:2]),
        restored(recurrence, *parameters[2:]),
        biases,
        lengths,
        hidden,
        cell,
        peepholes,
        **attributes,
    )


@converts("QGemm", domain=MICROSOFT)
def quantized_gemm(
    node: Node,
    a: Tensor,
    a_scale: Tensor,
    a_zero: Tensor,
    b: Tensor,
    b_scale: Tensor,
    b_zero: Tensor,
    c: Tensor | None = None,
    y_scale: Tensor | None = None,
    y_zero: Tensor | None = None,
    *,
    alpha: float = 1.0,
    trans_a: int = 0,
    trans_b: int = 0,
) -> Tensor:
    y = gemm(
        node,
        dequantize(node, a, a_scale, a_zero),
        dequantize(node, b, b_scale, b_zero, axis=0 if trans_b else 1),
        c and dequantize(node, c, a_scale * b_scale, axis=-1),
        alpha=alpha,
        beta=alpha,
        trans_a=trans_a,
        trans_b=trans_b,
    )
    return quantize(node, y, y_scale, y_zero) if y_scale else y


def _dequantize_triples(node: Node, inputs: Sequence[Any]) -> list[Tensor]:
    """Each tensor comes with its scale and zero point."""
    return [dequantize(node, *inputs[start : start + 3]) for start in range(0, len(inputs), 3)]


@converts("QLinearAdd", "QLinearMul", "QLinearSigmoid", "QLinearLeakyRelu", domain=MICROSOFT)
@converts("QLinearSoftmax", "QLinearAveragePool", "QLinearGlobalAveragePool", domain=MICROSOFT)
def quantized_operator(
    node: Node, first: Tensor, *others: Any, channels_last: int = 0, **attributes: Any
) -> Tensor:
    op_type, inputs = node.op_type.removeprefix("QLinear"), [first, *others]
    if op_type == "Softmax":
        attributes.setdefault("axis", -1)
    end = 6 if op_type in ("Add", "Mul") else 3
    operands = _dequantize_triples(node, inputs[:end])
    if channels_last:
        operands = [windows.channels_first(operands[0])]
    y = _standard(node, op_type, operands, **attributes)
    if channels_last:
        y = windows.channels_last(y)
    return quantize(node, y, inputs[end], inputs[end + 1] if inputs[end + 1 :] else first.like(0))


@converts("QLinearConcat", domain=MICROSOFT)
def quantized_concat(
    node: Node, y_scale: Tensor, y_zero: Tensor, *inputs: Tensor, axis: int
) -> Tensor:
    return quantize(node, concat(_dequantize_triples(node, inputs), axis), y_scale, y_zero)
