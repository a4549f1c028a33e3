"""Layers in the arrangements that invite fusing and working in place."""

from tests.conformance.wide import arithmetic, images, moves, products
from tests.conformance.wide.parameters import grid, pair


def with_tail(t, x):
    """Some of the steps that can be fused behind a product."""
    steps = (arithmetic.batch_norm, arithmetic.broadcast, arithmetic.reunion)
    for step in t.rng.sample([*steps, *[arithmetic.activation] * 3], t.pick(0, 1, 1, 2, 3)):
        if t.chance(0.1):
            t.earlier.append(x)
        x = step(t, x)
    return x


def _any_product(t, x, quantized=False):
    if x.rank == 4 and t.chance(0.9):
        return images.convolution(t, x, quantized)
    return t.pick(products.dense, products.dense, products.gemm)(t, x, quantized)


def _same_product(t, x, quantized=False):
    if x.rank == 4 and t.chance(0.9):
        return images.same_convolution(t, x, quantized)
    return products.dense(t, x, quantized, columns=x.shape[-1])


def product(t, x):
    return with_tail(t, _any_product(t, x, quantized=t.chance(0.05)))


def residual(t, x):
    y = x
    for _ in range(t.pick(1, 1, 2)):
        y = with_tail(t, _same_product(t, y))
    y = t.add(*t.pick((x, y), (y, x))).read_as(x.layout)
    return arithmetic.activation(t, y) if t.chance(0.5) else y


def downsampling(t, x):
    """Strided 1 x 1 convolutions, whose strides invite being moved to what stands before them."""
    x = t.pick(arithmetic.reunion, arithmetic.activation, parts, lambda _, x: x)(t, x)
    options = {"strides": t.pick([2, 2], [2, 2], [1, 2], [3, 3])}
    outputs = images.width(t, x.data.size // x.channels)
    y = images.convolve(t, x, outputs, [1, 1], **options)
    if t.chance(0.4):
        size = t.pick(1, 3)
        options["padding"] = [size // 2] * 4
        y = t.add(y, images.convolve(t, x, outputs, [size] * 2, **options))
    return y


def branches(t, x):
    """Products of `x`, joined with each other and mostly with `x` itself."""
    values = [with_tail(t, _same_product(t, x)) for _ in range(t.pick(1, 1, 2))]
    values += [x] if len(values) == 1 or t.chance(0.5) else []
    t.earlier += values
    t.rng.shuffle(values)
    if x.rank == 4 and t.chance(0.3):
        first = x.image_axes[0]
        shape = [*x.shape[:first], x.shape[first] * x.shape[first + 1], *x.shape[first + 2 :]]
        values = [t.reshape(each, shape) for each in values]
    return t.concat(values, moves.any_axis(t, values[0]))


def parts(t, x):
    """Splits `x`, and then combines the parts, rejoins them, or goes on with one."""
    axis = moves.any_axis(t, x)
    values = moves.split(t, x, axis, equal=t.chance(0.7))
    t.earlier += values
    if len(values) > 1 and values[0].shape == values[1].shape and t.chance(0.5):
        return arithmetic.combine(t, *values[:2])
    if t.chance(0.4):
        return t.pick(*values)
    changed = t.pick(_same_product, arithmetic.activation)(t, values.pop())
    return t.concat(t.rng.sample([*values, changed], len(values) + 1), axis)


def quantized(t, x):
    """A run of operators with a quantized pair before, between and mostly after them."""
    on = grid(t, x)
    x = pair(t, x, on)
    for _ in range(t.pick(1, 1, 2, 3)):
        kind = t.pick("product", "product", "residual", "add", "pool" if x.rank == 4 else "product")
        if t.chance(0.2):
            t.earlier.append(x)
        if kind == "product":
            x = _any_product(t, x, quantized=True)
        elif kind == "residual":
            x = t.add(pair(t, _same_product(t, x, quantized=True)), x)
        elif kind == "add":
            x = t.add(x, pair(t, t.input(t.pick(x.shape, arithmetic.by_channel(x)))))
        elif t.chance(0.5):
            x = pair(t, images.pool(t, x, "maxPool2d"), on)
            continue
        else:
            x = images.pool(t, x, "averagePool2d")
        x = arithmetic.activation(t, x) if t.chance(0.4) else x
        if t.chance(0.15):
            break
        on = grid(t, x)
        x = pair(t, x, on)
    return arithmetic.clamp(t, x) if t.chance(0.25) else x
