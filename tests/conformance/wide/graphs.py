"""A random graph of mid-sized layers for each seed, and its listing."""

import numpy as np

from tests.conformance.wide import arithmetic, blocks, images, moves, products
from tests.conformance.wide.tracer import Tracer

# How often each layer is drawn. One that does not suit a value gives None.
LAYERS = {
    blocks.product: 14,
    blocks.residual: 6,
    blocks.branches: 6,
    blocks.parts: 6,
    blocks.quantized: 9,
    products.batched_matmul: 3,
    products.gram: 1,
    arithmetic.activation: 6,
    arithmetic.broadcast: 3,
    arithmetic.reunion: 4,
    arithmetic.selection: 1,
    arithmetic.batch_norm: 2,
    arithmetic.layer_norm: 2,
    arithmetic.norm_in_pieces: 1,
    arithmetic.softmax: 2,
    arithmetic.reduction: 3,
    arithmetic.running_sum: 0.5,
    moves.concat: 4,
    moves.pad: 3,
    moves.slice_: 2,
    moves.transpose: 2,
    moves.reshape: 3,
    moves.rearrangement: 2,
}
IMAGE_LAYERS = LAYERS | {
    blocks.downsampling: 4,
    images.transposed_convolution: 4,
    images.pool: 7,
    images.resample: 3,
    images.instance_norm: 2,
    images.other_layout: 5,
    images.excitation: 1,
    images.shuffle: 1,
}
TOKEN_LAYERS = LAYERS | {products.attention: 9, products.gated_perceptron: 3}
MOST_ELEMENTS = 2 * images.ROOM
# A longer axis could become both sides of a filter.
LONGEST_AXIS = 640


def _first_input(t):
    layout = t.pick("nchw", "nhwc")
    if t.chance(0.7):
        height = t.pick(7, 8, 12, 13, 14, 16, 16, 20)
        sizes = {"n": t.pick(1, 1, 1, 2), "h": height, "w": t.pick(height, t.rng.randint(5, 22))}
        sizes["c"] = images.width(t, sizes["n"] * height * sizes["w"])
        shape = [sizes[axis] for axis in layout]
    else:
        rows = t.pick([1], [5], [67], [160], [1, 1], [1, 37], [1, 64], [1, 100], [2, 24], [3, 17])
        shape = [*rows, t.pick(24, 32, 50, 64, 96, 128, 256)]
    values = t.normal(shape)
    if t.chance(0.2):
        for _ in range(t.pick(1, 1, 3)):
            values.flat[t.rng.randrange(values.size)] = t.pick(np.nan, np.nan, np.inf, -np.inf)
    return t.tensor(values, layout=layout)


def _is_usable(x):
    """Whether more layers can stand on it, and would still show a wrong result."""
    if x is None or x.data.size > MOST_ELEMENTS or max(x.shape) > LONGEST_AXIS:
        return False
    finite = x.finite
    return finite.size > 0 and np.abs(finite).max() < 200 and x.channels <= 256


def _names_read(value):
    if isinstance(value, list):
        return [name for item in value for name in _names_read(item)]
    return [value["operand"]] if isinstance(value, dict) else []


def _reads(operator):
    return _names_read([*operator["arguments"], *operator["options"].values()])


def results_of(operator):
    names = operator["outputs"]
    return [names] if isinstance(names, str) else names


def _drop_unused(case):
    needed, kept = set(case.outputs), []
    for operator in reversed(case.operators):
        if needed.intersection(results_of(operator)):
            needed.update(_reads(operator))
            kept.append(operator)
    case.operators = kept[::-1]
    case.inputs = {name: tensor for name, tensor in case.inputs.items() if name in needed}


def random_graph(seed):
    """The case, and the float64 data of each of its operands."""
    t = Tracer(seed)
    t.earlier.append(x := _first_input(t))
    ends, remaining = [], t.rng.randint(2, 6)
    while remaining:
        source = t.pick(*t.earlier) if t.chance(0.2) else x
        layers = IMAGE_LAYERS if source.rank == 4 else TOKEN_LAYERS
        (layer,) = t.rng.choices(list(layers), layers.values())
        known = len(t.earlier)
        y = layer(t, source) if _is_usable(source) else None
        # A result that is NaN all over ends a branch now and then.
        if y is not None and not y.finite.size and t.chance(0.3):
            ends.append(y)
        if not _is_usable(y):
            del t.earlier[known:]
            continue
        ends += [x] if source is not x else []
        t.earlier.append(x := y)
        remaining -= 1
    ends += [x, *(each for each in t.earlier if t.chance(0.08))]
    t.case.outputs = [*dict.fromkeys(each.name for each in ends if each.name not in t.case.inputs)]
    _drop_unused(t.case)
    return t.case, t.data


def _text(value):
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    return value["operand"] if isinstance(value, dict) else repr(value)


def listing(case, data):
    lines = []
    for name, tensor in case.inputs.items():
        values, kind = tensor.values, "constant" if tensor.constant else "input"
        line = f"{name} = {kind} {tensor.data_type} {list(values.shape)}"
        if values.size == 1:
            line += f" of {values.item():.9g}"
        elif not tensor.constant:
            for place in np.argwhere(~np.isfinite(values))[:3].tolist():
                line += f", {values[tuple(place)]} at {place}"
        lines.append(line)
    for operator in case.operators:
        arguments = [_text(value) for _, value in operator["arguments"]]
        arguments += [f"{key}={_text(value)}" for key, value in operator["options"].items()]
        names = results_of(operator)
        shapes = ", ".join(str(list(data[name].shape)) for name in names)
        lines.append(f"{', '.join(names)} = {operator['name']}({', '.join(arguments)})  # {shapes}")
    return "\n".join([*lines, f"outputs: {', '.join(case.outputs)}"])
