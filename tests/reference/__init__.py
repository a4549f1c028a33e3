"""Every operator in NumPy, written for clarity. Floats are computed as float64."""

import numpy as np

from tests.conformance.cases import apply_operators
from tests.reference import elementwise, layout, networks, reduction

OPERATORS = elementwise.OPERATORS | layout.OPERATORS | reduction.OPERATORS | networks.OPERATORS
OPERATORS |= {
    f"{name}Dynamic": layout.with_sizes_as_lists(OPERATORS[name])
    for name in ("reshape", "expand", "slice", "pad", "split", "resample2d", "tile")
}
# The standard casts these to the type of the operand.
_CAST_OPTIONS = ("alpha", "beta", "epsilon", "minValue", "maxValue", "value")
_DEFAULTS = {"hardSigmoid": {"alpha": 0.2}, "leakyRelu": {"alpha": 0.01}}


def _cast_option(value, dtype):
    if dtype.kind == "f":
        return float(dtype.type(value))
    limits = np.iinfo(dtype)
    return round(min(max(value, limits.min), limits.max))


def evaluate(case):
    """The case's outputs by name. Every float operand must have one type, apart from casts."""
    floats = [
        tensor.values.dtype for tensor in case.inputs.values() if tensor.values.dtype.kind == "f"
    ]

    def call(name, arguments, options):
        options = _DEFAULTS.get(name, {}) | options
        for key in options.keys() & _CAST_OPTIONS:
            dtype = arguments[0].dtype
            options[key] = _cast_option(options[key], floats[0] if dtype.kind == "f" else dtype)
        if name == "quantizeLinear":
            options["packed"] = any(
                tensor.data_type.endswith("int4") for tensor in case.inputs.values()
            )
        results = OPERATORS[name](*arguments, **options)
        return results if isinstance(results, list) else np.asarray(results)

    with np.errstate(all="ignore"):
        operands = {
            name: each.values.astype(np.float64) if each.values.dtype.kind == "f" else each.values
            for name, each in case.inputs.items()
        }
        apply_operators(case.operators, operands, call)
    return {name: operands[name] for name in case.outputs}
