"""Functions that WebNN lacks, from those it has, to float32's precision."""

import math
from collections.abc import Callable, Sequence

from ..._importing.tensor import Tensor
from .._registry import Node, converts

# Past this, x * x + 1 is x * x in float32.
_LARGE = 1e4


def _polynomial(x: Tensor, coefficients: Sequence[float]) -> Tensor:
    """The lowest power comes first."""
    result = x.like(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        result = result * x + coefficient
    return result


def _odd_series(x: Tensor, sign: int) -> Tensor:
    """atanh for a sign of 1 and atan for -1, up to 0.2."""
    return x * _polynomial(x * x, [sign**term / (2 * term + 1) for term in range(6)])


def expm1(x: Tensor) -> Tensor:
    series = x * _polynomial(x, [1 / math.factorial(term) for term in range(1, 9)])
    return (abs(x) < 0.4).choose(series, x.apply("exp") - 1)


def _log1p(x: Tensor) -> Tensor:
    series = _odd_series(x / (x + 2), 1) * 2
    return (abs(x) < 1e-8).choose(x, (abs(x) < 0.3).choose(series, (x + 1).apply("log")))


def _cosh(x: Tensor) -> Tensor:
    # Halving before squaring keeps the greatest results finite.
    root = (abs(x) * 0.5).apply("exp")
    return root * 0.5 * root + (-abs(x)).apply("exp") * 0.5


def _sinh(x: Tensor) -> Tensor:
    return (abs(x) < 10).choose((expm1(x) - expm1(-x)) * 0.5, _cosh(x) * x.apply("sign"))


def _hypotenuse(x: Tensor) -> Tensor:
    return (x * x + 1).apply("sqrt")


def _asinh(x: Tensor) -> Tensor:
    size = abs(x)
    near = _log1p(size + size * size / (_hypotenuse(size) + 1))
    return (size > _LARGE).choose(size.apply("log") + math.log(2), near) * x.apply("sign")


def _acosh(x: Tensor) -> Tensor:
    near = _log1p(x - 1 + (x - 1).apply("sqrt") * (x + 1).apply("sqrt"))
    return (x > _LARGE).choose(x.apply("log") + math.log(2), near)


def _atanh(x: Tensor) -> Tensor:
    return (_log1p(x) - _log1p(-x)) * 0.5


def _atan(x: Tensor) -> Tensor:
    is_steep = abs(x) > 1
    tangent = is_steep.choose(x.apply("reciprocal"), x)
    for _ in range(2):
        tangent = tangent / (_hypotenuse(tangent) + 1)  # That of half the angle.
    angle = _odd_series(tangent, -1) * 4
    return is_steep.choose(x.apply("sign") * (math.pi / 2) - angle, angle)


def _asin(x: Tensor) -> Tensor:
    return _atan(x / ((1 - x) * (x + 1)).apply("sqrt"))


def _acos(x: Tensor) -> Tensor:
    return _atan(((1 - x) / (x + 1)).apply("sqrt")) * 2


_FORMULAS: dict[str, Callable[[Tensor], Tensor]] = {
    "Expm1": expm1,
    "Log1p": _log1p,
    "Sinh": _sinh,
    "Cosh": _cosh,
    "Asinh": _asinh,
    "Acosh": _acosh,
    "Atanh": _atanh,
    "Atan": _atan,
    "Asin": _asin,
    "Acos": _acos,
}


@converts(*_FORMULAS)
def formula(node: Node, x: Tensor) -> Tensor:
    return _FORMULAS[node.op_type](x.widened()).cast(x.dtype)
