"""Each operator as a builder call, as an ONNX node, and in NumPy where that has it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import special

Array = np.ndarray[Any, Any]


@dataclass
class Call:
    method: str
    inputs: list[Array]
    onnx_type: str | None
    numpy: Callable[..., Any] | None = None
    # The builder's arguments after the inputs, where an array stands for a constant.
    arguments: tuple[Any, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)
    # The node's constant inputs, if they are not the arrays among `arguments`.
    onnx_constants: list[Any] | None = None
    attributes: dict[str, Any] = field(default_factory=dict)


class Data:
    def __init__(self, data_type: str) -> None:
        self.type = data_type
        self.rng = np.random.default_rng(0)

    def signed(self, *shape: int) -> Array:
        return (self.rng.standard_normal(shape) * (1 if "float" in self.type else 50)).astype(
            self.type
        )

    def positive(self, *shape: int) -> Array:
        return self.rng.uniform(1, 4, shape).astype(self.type)

    def flags(self, *shape: int) -> Array:
        return self.rng.random(shape) < 0.5

    def indices(self, size: int, *shape: int) -> Array:
        return self.rng.permuted(np.broadcast_to(np.arange(size), shape), axis=-1).copy()


def elementwise(data: Data, n: int) -> Iterator[Call]:
    x, y, positive = data.signed(n, n), data.signed(n, n), data.positive(n, n)
    divide = np.divide if "float" in data.type else None
    for method, kind, function in (
        ("add", "Add", np.add), ("sub", "Sub", np.subtract), ("mul", "Mul", np.multiply),
        ("max", "Max", np.maximum), ("min", "Min", np.minimum), ("equal", "Equal", np.equal),
        ("not_equal", None, np.not_equal), ("greater", "Greater", np.greater),
        ("greater_or_equal", "GreaterOrEqual", np.greater_equal), ("lesser", "Less", np.less),
        ("lesser_or_equal", "LessOrEqual", np.less_equal), ("prelu", "PRelu", None),
    ):  # fmt: skip
        yield Call(method, [x, y], kind, function)
    yield Call("div", [x, positive], "Div", divide)
    yield Call("pow", [positive, data.positive(n, n)], "Pow", np.power)
    yield Call("where", [data.flags(n, n), x, y], "Where", np.where)
    for kind in ("And", "Or", "Xor", "Not"):
        method = f"logical_{kind.lower()}"
        yield Call(
            method,
            [data.flags(n, n) for _ in range(1 + (kind != "Not"))],
            kind,
            getattr(np, method),
        )
    unary: dict[str, tuple[str, Any]] = {
        "is_nan": ("IsNaN", np.isnan), "is_infinite": ("IsInf", np.isinf), "abs": ("Abs", np.abs),
        "neg": ("Neg", np.negative), "sign": ("Sign", np.sign), "ceil": ("Ceil", np.ceil),
        "relu": ("Relu", lambda x: np.maximum(x, 0)), "floor": ("Floor", np.floor),
        "round_even": ("Round", np.rint), "exp": ("Exp", np.exp), "sin": ("Sin", np.sin),
        "cos": ("Cos", np.cos), "tan": ("Tan", np.tan), "erf": ("Erf", special.erf),
        "tanh": ("Tanh", np.tanh), "sigmoid": ("Sigmoid", special.expit), "gelu": ("Gelu", None),
        "hard_swish": ("HardSwish", None), "softplus": ("Softplus", None), "elu": ("Elu", None),
        "softsign": ("Softsign", None), "hard_sigmoid": ("HardSigmoid", None),
        "leaky_relu": ("LeakyRelu", None), "identity": ("Identity", np.copy),
    }  # fmt: skip
    for method, (kind, function) in unary.items():
        yield Call(method, [x], kind, function)
    for method in ("sqrt", "log", "reciprocal"):
        yield Call(method, [positive], method.title(), getattr(np, method))
    low, high = np.array([-1, 1], data.type)
    yield Call(
        "clamp",
        [x],
        "Clip",
        lambda x: x.clip(low, high),
        (),
        {"min_value": -1, "max_value": 1},
        [low, high],
    )
    yield Call("linear", [x], None, lambda x: 2 * x + 1, (), {"alpha": 2, "beta": 1})
    target = "float16" if data.type == "float32" else "float32"
    yield Call(
        "cast",
        [x],
        "Cast",
        lambda x: x.astype(target),
        (target,),
        attributes={"to": 10 if target == "float16" else 1},
    )
    if "float" in data.type:
        scale, zero = np.full((1, 1), 1 / 32, data.type), np.full((1, 1), 3, np.int8)
        levels = data.rng.integers(-128, 128, (n, n), np.int8)
        scalars = [scale[0, 0], zero[0, 0]]
        yield Call("quantize_linear", [x], "QuantizeLinear", None, (scale, zero), {}, scalars)
        yield Call(
            "dequantize_linear", [levels], "DequantizeLinear", None, (scale, zero), {}, scalars
        )


def layout(data: Data, n: int) -> Iterator[Call]:
    x, half = data.signed(n, n), n // 2
    yield Call("reshape", [x], "Reshape", lambda x: x.flatten(), ([n * n],), {}, [[n * n]])
    yield Call("expand", [x[:1]], "Expand", lambda x: np.repeat(x, n, 0), ([n, n],), {}, [[n, n]])
    yield Call("transpose", [x], "Transpose", lambda x: x.T.copy())
    yield Call(
        "concat", [x, x], "Concat", lambda *xs: np.concatenate(xs, 1), (1,), attributes={"axis": 1}
    )
    yield Call(
        "split",
        [x],
        "Split",
        lambda x: [x[:, :half].copy(), x[:, half:].copy()][0],
        (2,),
        {"axis": 1},
        [[half, half]],
        {"axis": 1},
    )
    yield Call(
        "slice",
        [x],
        "Slice",
        lambda x: x[1:, 1:].copy(),
        ([1, 1], [n - 1, n - 1]),
        {},
        [[1, 1], [n, n]],
    )
    yield Call("pad", [x], "Pad", lambda x: np.pad(x, 1), ([1, 1], [1, 1]), {}, [[1] * 4])
    yield Call("reverse", [x], None, lambda x: x[::-1, ::-1].copy())
    yield Call("tile", [x[:half]], "Tile", lambda x: np.tile(x, (1, 2)), ([1, 2],), {}, [[1, 2]])
    yield Call("triangular", [x], "Trilu", np.triu)
    rows, places = data.indices(n, n), data.indices(n, n, n)
    yield Call("gather", [x, rows], "Gather", lambda x, i: x.take(i, 0))
    yield Call("gather_nd", [x, rows[:, None]], "GatherND")
    yield Call("scatter_nd", [x, rows[:, None], x], "ScatterND")
    yield Call(
        "gather_elements", [x, places], "GatherElements", None, (), {"axis": 1}, None, {"axis": 1}
    )
    yield Call(
        "scatter_elements",
        [x, places, x],
        "ScatterElements",
        None,
        (),
        {"axis": 1},
        None,
        {"axis": 1},
    )


def reductions(data: Data, n: int) -> Iterator[Call]:
    x = data.signed(n, n)
    inputs = {"Prod": np.sign(x) + (x == 0), "LogSum": data.positive(n, n)}
    kinds: dict[str, tuple[str, Any]] = {
        "sum": ("Sum", np.sum), "l1": ("L1", None), "sum_square": ("SumSquare", None),
        "product": ("Prod", np.prod), "mean": ("Mean", np.mean), "l2": ("L2", np.linalg.norm),
        "log_sum": ("LogSum", None), "log_sum_exp": ("LogSumExp", None), "max": ("Max", np.max),
        "min": ("Min", np.min),
    }  # fmt: skip
    for method, (kind, function) in kinds.items():
        along_rows = function and (lambda x, function=function: function(x, axis=1))
        yield Call(
            f"reduce_{method}",
            [inputs.get(kind, x)],
            f"Reduce{kind}",
            along_rows,
            (),
            {"axes": [1]},
            [[1]],
        )
    yield Call("arg_max", [x], "ArgMax", lambda x: x.argmax(1), (1,), attributes={"axis": 1})
    yield Call("arg_min", [x], "ArgMin", lambda x: x.argmin(1), (1,), attributes={"axis": 1})
    yield Call("cumulative_sum", [x], "CumSum", lambda x: x.cumsum(1), (1,), {}, [1])
    yield Call("softmax", [x], "Softmax", None, (1,))


def layers(data: Data, n: int) -> Iterator[Call]:
    channels, side = max(n // 16, 2), max(n // 8, 4)
    image, x = data.signed(1, channels, side, side), data.signed(n, n)
    ones, mean, variance = (
        np.ones(channels, data.type),
        data.signed(channels),
        data.positive(channels),
    )
    yield Call(
        "batch_normalization",
        [image],
        "BatchNormalization",
        None,
        (mean, variance),
        {},
        [ones, 0 * ones, mean, variance],
    )
    yield Call(
        "instance_normalization", [image], "InstanceNormalization", None, (), {}, [ones, 0 * ones]
    )
    yield Call(
        "layer_normalization", [x], "LayerNormalization", None, (), {}, [np.ones(n, data.type)]
    )
    a, b = data.signed(side * 2, side * 2), data.signed(side * 2, side * 2)
    yield Call("matmul", [a, b], "MatMul", np.matmul)
    yield Call("gemm", [a], "Gemm", lambda a: a @ b, (b,))
    kernel = data.signed(channels, channels, 3, 3)
    yield Call("conv2d", [image], "Conv", None, (kernel,))
    yield Call("conv_transpose2d", [image], "ConvTranspose", None, (kernel,))
    for method, kind in (("average", "AveragePool"), ("l2", "LpPool"), ("max", "MaxPool")):
        window = {"window_dimensions": [3, 3], "strides": [2, 2]}
        yield Call(
            f"{method}_pool2d",
            [image],
            kind,
            None,
            (),
            window,
            None,
            {"kernel_shape": [3, 3], "strides": [2, 2]},
        )
    scales = [np.empty(0, np.float32), np.array([1, 1, 2, 2], np.float32)]
    yield Call(
        "resample2d",
        [image],
        "Resize",
        None,
        (),
        {"scales": [2, 2], "mode": "linear"},
        scales,
        {"mode": "linear"},
    )
    batch, size = max(n // 128, 1), side
    for method, gates in (("gru", 3), ("lstm", 4)):
        weights = [data.signed(1, gates * size, size) / size for _ in range(2)]
        attributes = {"hidden_size": size} | ({"linear_before_reset": 1} if gates == 3 else {})
        states = [np.zeros((batch, size), data.type)] * (gates - 2)
        yield Call(
            method,
            [data.signed(channels, batch, size)],
            method.upper(),
            None,
            (*weights, channels, size),
            {},
            None,
            attributes,
        )
        yield Call(
            f"{method}_cell",
            [data.signed(batch, size)],
            method.upper(),
            None,
            (*(each[0] for each in weights), *states, size),
            {},
            weights,
            attributes,
        )


def all_calls(data_type: str, n: int) -> Iterator[Call]:
    """On about n * n elements."""
    for family in (elementwise, layout, reductions, layers):
        yield from family(Data(data_type), n)
