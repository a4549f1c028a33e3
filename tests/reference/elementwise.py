import numpy as np
from scipy import special


def _exactly(function, *arrays):
    """Applies `function` to Python's integers, and wraps the results."""
    dtype = arrays[0].dtype
    wrapped = np.frompyfunc(lambda *values: function(*values) % 2**64, len(arrays), 1)
    return np.array(wrapped(*(array.astype(object) for array in arrays)), np.uint64).astype(dtype)


def _truncated_quotient(x, y):
    return y and abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def div(a, b):
    if a.dtype.kind == "f":
        return a / b
    return _exactly(_truncated_quotient, a, b)


def modulus(quotient, real):
    def remainder(a, b):
        return (
            real(a, b)
            if a.dtype.kind == "f"
            else _exactly(lambda x, y: x - quotient(x, y) * y, a, b)
        )

    return remainder


def power(a, b):
    if a.dtype.kind == "f":
        # NumPy takes a root for a lone exponent of 0.5, which differs from pow at -0 and -infinity.
        return np.power(*(np.array(each, order="C") for each in np.broadcast_arrays(a, b)))
    return _exactly(lambda x, y: pow(x, abs(y), 2**64) if y >= 0 or abs(x) == 1 else 0, a, b)


def clamp(x, minValue=None, maxValue=None):
    x = x if minValue is None else np.where(x < minValue, x.dtype.type(minValue), x)
    return x if maxValue is None else np.where(x > maxValue, x.dtype.type(maxValue), x)


def _saturate(x, dtype, least=None, greatest=None):
    least, greatest = (
        (np.iinfo(dtype).min, np.iinfo(dtype).max) if least is None else (least, greatest)
    )
    return np.clip(np.where(np.isnan(x), 0, x).astype(np.longdouble), least, greatest).astype(dtype)


def cast(x, data_type):
    if data_type.startswith("float"):
        return x.astype(data_type).astype(np.float64)
    return _saturate(x, data_type) if x.dtype.kind == "f" else x.astype(data_type)


def _blocks(parameter, shape):
    for axis, size in enumerate(shape):
        parameter = np.repeat(parameter, size // max(parameter.shape[axis], 1), axis)
    return parameter.astype(np.float64)


def quantize(x, scale, zero_point, packed):
    steps = np.rint((x / _blocks(scale, x.shape)).astype(np.float32))
    levels = np.where(np.isnan(steps), 0, steps) + _blocks(zero_point, x.shape)
    bounds = ((-8, 7) if zero_point.dtype == np.int8 else (0, 15)) if packed else ()
    return _saturate(levels, zero_point.dtype, *bounds)


def _flags(function):
    return lambda *arrays: function(*arrays).astype(np.uint8)


OPERATORS = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": div,
    "modulusFloor": modulus(lambda x, y: y and x // y, np.mod),
    "modulusTruncate": modulus(_truncated_quotient, np.fmod),
    "max": np.maximum,
    "min": np.minimum,
    "pow": power,
    "equal": _flags(np.equal),
    "notEqual": _flags(np.not_equal),
    "greater": _flags(np.greater),
    "greaterOrEqual": _flags(np.greater_equal),
    "lesser": _flags(np.less),
    "lesserOrEqual": _flags(np.less_equal),
    "logicalAnd": _flags(np.logical_and),
    "logicalOr": _flags(np.logical_or),
    "logicalXor": _flags(np.logical_xor),
    "logicalNot": _flags(np.logical_not),
    "isNaN": _flags(np.isnan),
    "isInfinite": _flags(np.isinf),
    "where": np.where,
    "abs": np.abs,
    "neg": np.negative,
    "sign": np.sign,
    "relu": lambda x: clamp(x, 0),
    "ceil": np.ceil,
    "floor": np.floor,
    "roundEven": np.rint,
    "sqrt": np.sqrt,
    "reciprocal": np.reciprocal,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "erf": special.erf,
    "tanh": np.tanh,
    "sigmoid": special.expit,
    "gelu": lambda x: x * special.ndtr(x),
    "hardSwish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
    "softplus": lambda x: np.logaddexp(x, 0),
    "softsign": lambda x: x / (1 + np.abs(x)),
    "clamp": clamp,
    "elu": lambda x, alpha=1: np.where(x > 0, x, alpha * np.expm1(x)),
    "hardSigmoid": lambda x, alpha, beta=0.5: np.clip(alpha * x + beta, 0, 1),
    "leakyRelu": lambda x, alpha: np.where(x < 0, alpha * x, x),
    "linear": lambda x, alpha=1, beta=0: alpha * x + beta,
    "prelu": lambda x, slope: np.where(x < 0, slope * x, x),
    "cast": cast,
    "quantizeLinear": quantize,
    "dequantizeLinear": lambda x, scale, zero_point: (
        (x - _blocks(zero_point, x.shape)) * _blocks(scale, x.shape)
    ),
}
