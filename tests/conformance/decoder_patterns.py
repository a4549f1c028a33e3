"""What decoders are made of. The options make each pattern's variants, and its near misses."""

import numpy as np


def integers(b, values, data_type="int64"):
    return b.case.add_input(np.asarray(values, data_type))


def rms_norm(b, spelling="div", axis=2, same=True, scale=(6,), power=-0.5):
    x = b.input(2, 6, 6)
    mean = b.reduceMean(b.mul(x, x if same else b.abs(x)), axes=[axis], keepDimensions=True)
    square = b.add(mean if same else b.abs(mean), b.constant(1e-3))
    y = {
        "div": lambda: b.div(x, b.sqrt(square)),
        "one over": lambda: b.mul(x, b.div(b.constant(1), b.sqrt(square))),
        "reciprocal": lambda: b.mul(b.reciprocal(b.sqrt(square)), x),
        "pow": lambda: b.mul(x, b.pow(square, b.constant(power))),
    }[spelling]()
    return b.mul(b.weights(*scale), y)


def rotary(b, by_halves=False, rest=0, swapped=False, tables=(1, 5), sine_tables=None):
    x = b.transpose(b.input(2, 5, 3, 12 + rest), permutation=[0, 2, 1, 3])
    sizes = [6, 6, rest] if rest else [6, 6]
    first, second, *others = b.split(x, sizes, axis=3, results=len(sizes))
    width = 6 if by_halves else 12
    cos, sin = b.input(*tables, width), b.input(*(sine_tables or tables), width)
    if by_halves:
        real = b.sub(b.mul(first, cos), b.mul(sin, second))
        imaginary = b.add(b.mul(second, sin if swapped else cos), b.mul(first, sin))
        return b.concat([real, imaginary, *others], 3)
    turned = [b.neg(first), second] if swapped else [b.neg(second), first]
    return b.add(b.mul(b.concat(turned, 3), sin), b.mul(x, cos))


def append(b, starts=(4, 2), other_starts=False, fill=0, first_place=0, length=7):
    def per_batch():
        return b.reshape(integers(b, starts, "int32"), [2, 1, 1])

    given = per_batch()
    is_past = b.lesser(b.constant(np.arange(4)[:, None], "int32"), given)
    past = b.pad(b.where(is_past, b.input(2, 4, 3), b.constant(fill)), [0] * 3, [0, length - 4, 0])
    offsets = b.cast(per_batch() if other_starts else given, "int64")
    places = b.add(b.constant(first_place + np.arange(2)[:, None], "int64"), offsets)
    return b.scatterElements(past, b.expand(places, [2, 2, 3]), b.input(2, 2, 3), axis=1)


def attend(b, query, key, value, mask=None):
    scores = b.mul(b.matmul(query, b.transpose(key, permutation=[0, 1, 3, 2])), b.constant(0.2))
    return b.matmul(b.softmax(b.add(scores, mask) if mask else scores, 3), value)


def grouped_attention(b, rows=1, length=300, group=3, depth=16, axis=2, value_axis=2):
    def repeated(at):
        shape = [2, 2, length, depth]
        heads = b.reshape(b.input(*shape), [*shape[:at], 1, *shape[at:]])
        wide = b.expand(heads, [*shape[:at], group, *shape[at:]])
        return b.reshape(wide, [2, 2 * group, length, depth])

    mask = b.input(2, 2 * group, rows, length)
    return attend(b, b.input(2, 2 * group, rows, depth), repeated(axis), repeated(value_axis), mask)


def masked_attention(b, spelling="causal", rows=70, length=200, window=50, hidden=-1e38, step=1):
    def count(size, delta=1):
        bounds = (0, size * delta, delta)
        return b.range(*(b.constant(each, "int64") for each in bounds))

    keys = count(length, step)
    own = b.add(b.reshape(count(rows), [rows, 1]), integers(b, [[[length - rows]], [[0]]]))
    is_kept = b.case.add_input(np.uint8(b.numbers.random((2, 1, length)) < 0.8))
    size = b.constant(window, "int64")
    is_seen = {
        "causal": lambda: b.lesserOrEqual(keys, own),
        "strict": lambda: b.logicalNot(b.lesser(own, keys)),
        "sliding": lambda: b.logicalAnd(
            b.greaterOrEqual(own, keys), b.greater(keys, b.sub(own, size))
        ),
        "distance": lambda: b.logicalAnd(b.lesser(b.sub(own, keys), size), b.lesser(keys, own)),
        "triangle": lambda: b.triangular(
            b.expand(is_kept, [2, rows, length]), upper=False, diagonal=window
        ),
        "data": lambda: b.case.add_input(np.uint8(b.numbers.random((2, rows, length)) < 0.8)),
    }[spelling]()
    mask = b.where(b.logicalAnd(is_seen, is_kept), b.input(length), b.constant(hidden))
    query, key, value = (b.input(2, 3, size, 24) for size in (rows, length, length))
    return attend(b, query, key, value, b.reshape(mask, [2, 1, rows, length]))


def last_position(b, by="slice", shared=False, bias=(30,)):
    logits = b.tanh(b.add(b.matmul(b.input(2, 5, 8), b.weights(8, 30)), b.weights(*bias)))
    last = {
        "slice": lambda: b.slice(logits, [0, 4, 0], [2, 1, 30]),
        "gather": lambda: b.gather(logits, b.constant(-1, "int32"), axis=1),
        "columns": lambda: b.slice(logits, [0, 4, 1], [2, 1, 29]),
    }[by]()
    return [last, logits] if shared else last


def duplicates(b, alpha=2):
    x = b.input(5)
    return b.div(b.exp(b.linear(x, alpha=2)), b.sigmoid(b.linear(x, alpha=alpha)))


def projections(b, rows=3, columns=(70, 20, 130), gated=False, same=True):
    x = b.input(1, rows, 40)
    first, *others = (
        b.add(b.matmul(x if same else b.input(1, rows, 40), b.weights(40, each)), b.weights(each))
        for each in columns
    )
    return b.mul(others[0], b.gelu(first)) if gated else [b.relu(first), *others]


def tied_table(b, tied="transpose", bits=32, rows=300):
    values = b.numbers.standard_normal((rows, 70), np.float32)
    values = (
        np.float16(values)
        if bits == 11
        else (values.view(np.uint32) >> 32 - bits << 32 - bits).view("f")
    )
    table = b.constant(values)
    x = b.gather(table, integers(b, [[0, rows - 1, -2, 65, 10 * rows]]))
    weights = {
        "transpose": lambda: b.transpose(table),
        "copy": lambda: b.constant(values.T.copy()),
        "": lambda: b.weights(70, 8),
    }[tied]()
    return [x, b.matmul(x, weights)]


def quantized_table(b, data_type, groups):
    def levels(*shape):
        values = b.numbers.integers(16, size=shape) - 8 * data_type.startswith("int")
        return b.case.add_input(
            values.astype(data_type.replace("4", "8")), data_type, constant=True
        )

    table = b.dequantizeLinear(levels(150, 64), b.positive(150, groups), levels(150, groups))
    return b.gather(table, integers(b, [149, 0, -70, 64], "int32"))
