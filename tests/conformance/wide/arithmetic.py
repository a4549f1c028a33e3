"""Layers of activations, broadcasts, normalisations and reductions, for values of any rank."""

from tests.conformance.wide.parameters import parameter

PLAIN_ACTIVATIONS = (
    *["relu"] * 5,
    *("sigmoid", "tanh", "gelu", "hardSwish", "softplus", "softsign", "elu", "abs", "neg", "erf"),
)
REDUCTIONS = ("Mean", "Mean", "Mean", "Sum", "Max", "Min", "L1", "L2", "SumSquare", "LogSumExp")


def by_channel(x):
    return [x.channels, *[1] * (x.rank - 1 - x.channel_axis)]


def clamp(t, x):
    low, high = t.pick((0, 6), (-1, 0.75), (-0.3125, 1.1875), (0, None), (None, 0.40625))
    return t.clamp(x, minValue=low, maxValue=high)


def activation(t, x):
    if t.chance(0.6):
        return getattr(t, t.pick(*PLAIN_ACTIVATIONS))(x)

    def gelu_in_pieces():
        gate = t.add(t.erf(t.div(x, t.constant(2**0.5))), t.constant(1))
        return t.mul(t.mul(x, gate), t.constant(0.5))

    return t.pick(
        *[lambda: clamp(t, x)] * 3,
        lambda: t.leakyRelu(x, alpha=t.pick(0.125, 1.5, -0.25)),
        lambda: t.hardSigmoid(x, alpha=0.25, beta=t.pick(0.5, 0.375)),
        lambda: t.linear(x, alpha=t.pick(0.75, -1.5), beta=t.pick(0, 0.25)),
        lambda: t.prelu(x, parameter(t, by_channel(x), 0.5)),
        lambda: t.mul(x, t.sigmoid(x)),
        gelu_in_pieces,
    )()


def combine(t, x, other):
    name = t.pick("add", "add", "add", "mul", "mul", "sub", "max", "min")
    return getattr(t, name)(*t.pick((x, other), (other, x))).read_as(x.layout)


def broadcast(t, x):
    anyhow = [t.pick(n, 1) for n in x.shape]
    shape = t.pick(by_channel(x), by_channel(x), x.shape[-1:], [], anyhow)
    if t.chance(0.1):
        return t.div(x, t.positive(shape))
    return combine(t, x, parameter(t, shape))


def reunion(t, x):
    """Joins `x` with an earlier value of its shape, or else with a new input."""
    alike = [each for each in t.earlier if each.shape == x.shape and each.name != x.name]
    return combine(t, x, t.pick(*alike) if alike else t.input(x.shape))


def selection(t, x):
    shape = t.pick(x.shape, x.shape[-1:], by_channel(x))
    condition = t.tensor(t.numbers.integers(0, 2, shape, "uint8"), constant=t.chance(0.5))
    return t.where(condition, x, parameter(t, t.pick([], x.shape))).read_as(x.layout)


def batch_norm(t, x):
    axis = x.channel_axis if t.chance(0.9) else t.rng.randrange(x.rank)
    shape = [x.shape[axis]]
    scale, bias = (parameter(t, shape) if t.chance(0.8) else None for _ in range(2))
    mean, variance = parameter(t, shape, 0.5), t.positive(shape)
    return t.batchNormalization(x, mean, variance, scale=scale, bias=bias, axis=axis)


def _some_axes(t, x):
    return sorted(t.rng.sample(range(x.rank), t.rng.randint(1, max(x.rank - 1, 1))))


def layer_norm(t, x):
    axes = t.pick([x.rank - 1], [x.rank - 1], [x.channel_axis], _some_axes(t, x))
    if x.is_flat(axes):
        return None
    shape = [x.shape[axis] for axis in axes]
    scale, bias = (parameter(t, shape) if t.chance(0.7) else None for _ in range(2))
    return t.layerNormalization(x, axes=axes, scale=scale, bias=bias)


def norm_in_pieces(t, x):
    """A layer norm, or without the centring an RMS norm, as exporters write them."""
    along = {"axes": [t.pick(x.rank - 1, x.channel_axis)], "keepDimensions": True}
    if x.is_flat(along["axes"]):
        return None
    x = t.sub(x, t.reduceMean(x, **along)) if t.chance(0.5) else x
    variance = t.reduceMean(t.pow(x, t.constant(2)), **along)
    y = t.div(x, t.sqrt(t.add(variance, t.constant(1e-5))))
    return t.mul(y, parameter(t, x.shape[-1:]))


def softmax(t, x):
    return t.softmax(x, t.pick(x.rank - 1, t.rng.randrange(x.rank)))


def reduction(t, x):
    axes = x.image_axes if x.rank == 4 and t.chance(0.4) else _some_axes(t, x)
    keep = len(axes) > x.rank - 2 or t.chance(0.7)
    y = getattr(t, f"reduce{t.pick(*REDUCTIONS)}")(x, axes=axes, keepDimensions=keep)
    y = t.mul(y, t.constant(1 / y.magnitude)) if y.magnitude > 4 else y
    return combine(t, x, y) if keep and t.chance(0.6) else y


def running_sum(t, x):
    axis = t.rng.randrange(x.rank)
    y = t.cumulativeSum(x, axis, exclusive=t.chance(0.3), reversed=t.chance(0.3))
    return t.mul(y, t.constant(1 / y.magnitude))
