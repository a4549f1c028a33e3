"""For each signature: random arguments and options that fit a first operand `x`. `m` is a Maker."""

import math

import numpy as np
from operator_table import read_table

from tests.reference.networks import window_counts
from webnn._arrays import PACKED

TABLE = read_table()
SIGNATURES = {name: signature for signature in TABLE.public for name in signature.operators}


def _binary(m, x, shape, data_type, name):
    other = m.operand(m.peer_shape(shape), data_type)
    return [x, other] if name == "prelu" or m.flag() else [other, x], {}


def _where(m, x, shape, data_type, name):
    other = m.operand(m.peer_shape(shape), data_type)
    return [m.operand(m.peer_shape(shape), "uint8", lambda values: values & 0x82), x, other], {}


def _clamp(m, x, shape, data_type, name):
    bounds = sorted(
        (m.number(data_type) for _ in range(2)),
        key=lambda n: int(n["bigint"]) if isinstance(n, dict) else float(n),
    )
    return [x], m.maybe(minValue=lambda: bounds[0], maxValue=lambda: bounds[1])


def _quantize(m, x, shape, data_type, name):
    blocks = [m.rng.choice([d for d in range(1, size + 1) if size % d == 0]) for size in shape]
    other = m.rng.choice(SIGNATURES[name].arguments[2 if name == "quantizeLinear" else 1].types)
    float_type, integer_type = (
        (data_type, other) if name == "quantizeLinear" else (other, data_type)
    )
    return [x, m.operand(blocks, float_type), m.operand(blocks, integer_type)], {}


def _reshape(m, x, shape, data_type, name):
    cut = m.rng.randint(0, len(shape))
    mixed = m.rng.sample(shape, len(shape))
    return [x, [math.prod(mixed[:cut]), *mixed[cut:]][:8] if cut else mixed], {}


def _expand(m, x, shape, data_type, name):
    return [
        x,
        ([2] * m.flag() + [size if size > 1 else m.rng.randint(1, 2) for size in shape])[-8:],
    ], {}


def _concat(m, x, shape, data_type, name):
    axis = m.rng.randrange(len(shape))
    others = [
        m.operand([*shape[:axis], size, *shape[axis + 1 :]], data_type)
        for size in m.pair(1, 4, m.rng.randint(0, 3))
    ]
    return [m.rng.sample([x, *others], len(others) + 1), axis], {}


def _split(m, x, shape, data_type, name):
    axis = m.rng.randrange(len(shape))
    size = shape[axis]
    cuts = sorted({0, size, *m.pair(0, size)})
    equal = m.rng.choice([d for d in range(1, 5) if size % d == 0])
    return [x, equal if m.flag() else np.diff(cuts).tolist()], {"axis": axis}


def _slice(m, x, shape, data_type, name):
    starts = [m.rng.randrange(size) for size in shape]
    sizes = [m.rng.randint(1, size - start) for size, start in zip(shape, starts, strict=True)]
    return [x, starts, sizes], m.maybe(strides=lambda: m.pair(1, 3, len(shape)))


def _pad(m, x, shape, data_type, name):
    mode = m.rng.choice(TABLE.enums["PaddingMode"])
    padded = m.axes(len(shape), min(len(shape), 3))
    widths = [
        [
            m.rng.randint(0, min(size - 1, 3) if mode == "reflection" else 3) * (axis in padded)
            for axis, size in enumerate(shape)
        ]
        for _ in range(2)
    ]
    return [x, *widths], {"mode": mode} | m.maybe(value=lambda: m.number(data_type))


def _tile(m, x, shape, data_type, name):
    repeated = m.axes(len(shape), min(len(shape), 2))
    return [x, [m.rng.randint(1, 3) if axis in repeated else 1 for axis in range(len(shape))]], {}


def _gather(m, x, shape, data_type, name):
    axis = m.rng.randrange(len(shape))
    return [x, m.indices(m.shape(0, min(9 - len(shape), 3), 8), shape[axis])], {"axis": axis}


def _by_elements(m, x, shape, data_type, name):
    axis = m.rng.randrange(len(shape))
    picked = [*shape[:axis], m.rng.randint(1, 5), *shape[axis + 1 :]]
    updates = [m.operand(picked, data_type)] if name.startswith("scatter") else []
    return [x, m.indices(picked, shape[axis]), *updates], {"axis": axis}


def _by_coordinates(m, x, shape, data_type, name):
    depth = m.rng.randint(1, len(shape))
    batch = m.shape(0, min(8 - len(shape) + depth, 3), 8)
    updates = [m.operand(batch + shape[depth:], data_type)] if name.startswith("scatter") else []
    return [x, m.indices([*batch, depth], max(shape[:depth])), *updates], {}


def _along_axes(m, x, shape, data_type, name):
    return [x], m.maybe(axes=lambda: m.axes(len(shape)))


def _along_axis(m, x, shape, data_type, name):
    options = m.maybe(outputDataType=lambda: "int64") if name.startswith("arg") else {}
    return [x, m.rng.randrange(len(shape))], options


def _normalization(m, x, shape, data_type, name):
    arguments = [x]
    if name == "layerNormalization":
        options = m.maybe(axes=lambda: m.axes(len(shape)))
        axes = options.get("axes", range(1, len(shape)))
    elif name == "instanceNormalization":
        options = {"layout": m.rng.choice(["nchw", "nhwc"])}
        axes = [options["layout"].index("c")]
    else:
        axes = m.axes(len(shape), 1)
        options = {"axis": axes[0]}
        arguments += [
            m.operand([shape[axes[0]]], data_type),
            m.operand([shape[axes[0]]], data_type, np.abs),
        ]

    def parameter():
        return m.operand([shape[axis] for axis in axes], data_type)

    return arguments, options | m.maybe(scale=parameter, bias=parameter)


def _weights(m, shape, data_type):
    """Plain, or quantized as models have them."""
    if m.rng.randint(0, 2) > 0:
        return m.operand(shape, data_type)
    stored = m.rng.choice(["int8", "uint8", "int4", "uint4"])
    blocks = [m.rng.choice([1, size, size // 2 if size % 2 == 0 else 1]) for size in shape]
    scale = (m.numbers.uniform(0.5, 1, blocks) / (8 if stored in PACKED else 128)).astype(data_type)
    parts = [
        (m.values(shape, stored), stored),
        (scale, data_type),
        (m.values(blocks, stored), stored),
    ]
    return m.case.call(
        "dequantizeLinear", *(m.case.add_input(*part, constant=True) for part in parts)
    )


def _matmul(m, x, shape, data_type, name):
    return [
        x,
        _weights(
            m, [*m.peer_shape(shape[:-2]), shape[-1], m.rng.choice([1, 3, 16, 37])], data_type
        ),
    ], {}


def _gemm(m, x, shape, data_type, name):
    options = {"aTranspose": m.flag(), "bTranspose": m.flag()}
    rows, depth = shape[:: -1 if options["aTranspose"] else 1]
    columns = m.rng.choice([1, 3, 16, 37])
    b = _weights(m, [depth, columns][:: -1 if options["bTranspose"] else 1], data_type)
    bias_shapes = [[], [columns], [rows, 1], [1, columns], [rows, columns]]
    return [x, b], options | m.maybe(c=lambda: m.operand(m.rng.choice(bias_shapes), data_type))


def _windows(m, sizes):
    """A window with options under which it fits."""
    window, dilations, padding = (
        m.pair(1, 3),
        m.rng.choice([[1, 1], m.pair(1, 2)]),
        m.rng.choice([[0] * 4, m.pair(0, 3, 4)]),
    )
    for i in range(2):
        padding[2 * i] += max(
            (window[i] - 1) * dilations[i] + 1 - sizes[i] - sum(padding[2 * i : 2 * i + 2]), 0
        )
    return window, {"padding": padding, "strides": m.pair(1, 3), "dilations": dilations}


def _convolution(m, x, shape, data_type, name):
    layout = m.rng.choice(["nchw", "nhwc"])
    image = dict(zip(layout, shape, strict=True))
    groups = m.rng.choice([d for d in range(1, image["c"] + 1) if image["c"] % d == 0])
    per_group = m.rng.choice([1, 2, 5, 16] if groups < 8 else [1, 2])
    (height, width), options = _windows(m, [image["h"], image["w"]])
    if name == "conv2d":
        sizes = {"o": per_group * groups, "i": image["c"] // groups, "h": height, "w": width}
    else:
        sizes = {"o": per_group, "i": image["c"], "h": height, "w": width}
        full = [
            (image[axis] - 1) * options["strides"][i]
            + (sizes[axis] - 1) * options["dilations"][i]
            + 1
            for i, axis in enumerate("hw")
        ]
        options["padding"] = [
            min(each, (full[i // 2] - 1) // 2) for i, each in enumerate(options["padding"])
        ]
        extra = [m.rng.randrange(stride) for stride in options["strides"]]
        sized = [full[i] - sum(options["padding"][2 * i : 2 * i + 2]) + extra[i] for i in range(2)]
        options |= m.rng.choice([{}, {"outputPadding": extra}, {"outputSizes": sized}])
    order = m.rng.choice(TABLE.enums[f"{SIGNATURES[name].name}FilterOperandLayout"])
    options |= {"groups": groups, "inputLayout": layout, "filterLayout": order}
    options |= m.maybe(bias=lambda: m.operand([per_group * groups], data_type))
    return [x, _weights(m, [sizes[axis] for axis in order], data_type)], options


def _pool(m, x, shape, data_type, name):
    layout = m.rng.choice(["nchw", "nhwc"])
    if m.rng.randint(0, 5) == 5:
        return [x], {"layout": layout}
    sizes = [shape[layout.index(axis)] for axis in "hw"]
    window, options = _windows(m, sizes)
    rounding = m.rng.choice(["floor", "ceil"])
    counts = window_counts(sizes, window, **options, rounding=getattr(math, rounding))
    options |= m.rng.choice([{"outputShapeRounding": rounding}, {"outputSizes": counts}])
    return [x], options | {"layout": layout, "windowDimensions": window}


def _resample(m, x, shape, data_type, name):
    size = m.rng.choice(
        [{"sizes": m.pair(1, 12)}, {"scales": [m.rng.choice([1, 1.5, 2, 2.7]) for _ in range(2)]}]
    )
    return [x], size | {"mode": m.rng.choice(TABLE.enums["InterpolationMode"])} | m.maybe(
        axes=lambda: m.axes(4, 2)
    )


def _recurrent(m, x, shape, data_type, name):
    is_lstm, is_cell = name.startswith("lstm"), name.endswith("Cell")
    size = m.rng.choice([1, 3, 16, 37])
    width = (4 if is_lstm else 3) * size
    options = {"layout": m.rng.choice(["iofg", "ifgo"] if is_lstm else ["zrn", "rzn"])}
    if not is_cell:
        options["direction"] = m.rng.choice(["forward", "backward", "both"])
    ways = [] if is_cell else [1 + (options["direction"] == "both")]

    # Small weights keep a long sequence from magnifying rounding errors.
    def maker(*dimensions, gain=0.2):
        return lambda: m.operand([*ways, *dimensions], data_type, lambda values: values * gain)

    weights = [maker(width, depth, gain=0.2 / math.sqrt(depth))() for depth in (shape[-1], size)]
    options |= m.maybe(bias=maker(width), recurrentBias=maker(width))
    options |= m.maybe(peepholeWeight=maker(3 * size, gain=0.05)) if is_lstm else {}
    state = maker(shape[-2], size)
    if is_cell:
        return [x, *weights, *(state() for _ in range(1 + is_lstm)), size], options
    options |= m.maybe(initialHiddenState=state) | (
        m.maybe(initialCellState=state) if is_lstm else {}
    )
    return [x, *weights, shape[0], size], options


def _with_rank(recipe):
    """A list of no sizes would be an empty operand, which cannot be a constant or a tensor."""

    def ranked(m, x, shape, data_type, name):
        if not shape:
            x, shape = m.operand([3], data_type), [3]
        return recipe(m, x, shape, data_type, name)

    return ranked


def _dynamic(recipe):
    def dynamic(m, x, shape, data_type, name):
        def operand(sizes):
            size_type = m.rng.choice(["int32", "uint32", "int64", "uint64"])
            sizes = [shape[options["axis"]] // sizes] * sizes if isinstance(sizes, int) else sizes
            return m.case.add_input(np.array(sizes, size_type), constant=True)

        (x, *lists), options = recipe(m, x, shape, data_type, name)
        if "sizes" in options:
            options["sizes"] = operand(options["sizes"])
        return [x, *map(operand, lists)], options

    return _with_rank(dynamic)


def _range(m, x, shape, data_type, name):
    delta = m.rng.choice([1, 2, 7] + [-1, -3] * (data_type[0] != "u") + [0.25] * ("f" in data_type))
    start = m.rng.randint(0 if data_type[0] == "u" else -9, 9)
    limit = start + delta * m.rng.randint(1, 300) + m.rng.choice([0, 1 if delta > 0 else -1])
    return [
        m.case.add_input(np.full([1] * m.flag(), each, data_type), constant=True)
        for each in (start, limit, delta)
    ], {}


def _squeeze(m, x, shape, data_type, name):
    return [x], m.maybe(axes=lambda: [i for i, size in enumerate(shape) if size == 1 and m.flag()])


def _unsqueeze(m, x, shape, data_type, name):
    count = m.rng.randint(0, min(8 - len(shape), 3))
    return [x, m.axes(len(shape) + count, count)], {}


RECIPES = {
    **dict.fromkeys(["Arithmetic", "Comparison", "Logical", "Prelu", "Modulus"], _binary),
    **dict.fromkeys(["QuantizeLinear", "DequantizeLinear"], _quantize),
    **dict.fromkeys(["GatherElements", "ScatterElements"], _by_elements),
    **dict.fromkeys(["GatherND", "ScatterND"], _by_coordinates),
    **dict.fromkeys(
        ["SummingReduction", "FloatReduction", "ExtremeReduction", "Reverse"], _along_axes
    ),
    **dict.fromkeys(["ArgMinMax", "CumulativeSum", "Softmax"], _along_axis),
    **dict.fromkeys(
        ["BatchNormalization", "InstanceNormalization", "LayerNormalization"], _normalization
    ),
    **dict.fromkeys(["Conv2d", "ConvTranspose2d"], _convolution),
    **dict.fromkeys(["FloatPool2d", "MaxPool2d"], _pool),
    **dict.fromkeys(["Gru", "GruCell", "Lstm", "LstmCell"], _recurrent),
    "Cast": lambda m, x, *_: ([x, m.rng.choice(SIGNATURES["cast"].outputs[0].types)], {}),
    "Transpose": lambda m, x, shape, *_: (
        [x],
        m.maybe(permutation=lambda: m.axes(len(shape), len(shape))),
    ),
    "Triangular": lambda m, x, *_: ([x], m.maybe(diagonal=lambda: m.rng.randint(-5, 5))),
    "Where": _where,
    "Clamp": _clamp,
    "Reshape": _reshape,
    "Expand": _expand,
    "Concat": _concat,
    "Split": _split,
    "Slice": _slice,
    "Pad": _pad,
    "Tile": _tile,
    "Gather": _gather,
    "Matmul": _matmul,
    "Gemm": _gemm,
    "Resample2d": _resample,
    "ShapeOf": _with_rank(lambda m, x, *_: ([x], {})),
    "Range": _range,
    "Squeeze": _squeeze,
    "Unsqueeze": _unsqueeze,
    "ReshapeTo2d": lambda m, x, shape, *_: ([x], {"axis": m.rng.randint(0, len(shape))}),
}
RECIPES |= {
    f"{name}Dynamic": _dynamic(RECIPES[name])
    for name in ("Reshape", "Expand", "Slice", "Pad", "Split", "Resample2d", "Tile")
}
