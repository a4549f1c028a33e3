"""Cases: a graph with its inputs, written once for both languages.

Operators have the form of the corpus: {"name", "arguments": [[name, value]], "options", "outputs"},
where {"operand": name} is an input or an earlier result.
"""

import json
from dataclasses import dataclass, field

import numpy as np

from webnn._arrays import numpy_type

SPECIAL_NUMBERS = ("NaN", "Infinity", "-Infinity", "-0")


@dataclass
class Tensor:
    data_type: str
    values: np.ndarray
    constant: bool = False


@dataclass
class Case:
    name: str
    inputs: dict[str, Tensor] = field(default_factory=dict)
    operators: list[dict] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)

    def add_input(self, values, data_type=None, constant=False):
        name = f"in{len(self.inputs)}"
        self.inputs[name] = Tensor(data_type or values.dtype.name, values, constant)
        return {"operand": name}

    def call(self, name, *arguments, results=None, **options):
        """Adds an operator, and returns its operand, or a list of that many `results`."""
        stem = f"{name}{len(self.operators)}"
        outputs = stem if results is None else [f"{stem}.{i}" for i in range(results)]
        arguments = [["", value] for value in arguments]
        self.operators.append(
            {"name": name, "arguments": arguments, "options": options, "outputs": outputs}
        )
        self.outputs = [stem] if results is None else outputs
        return {"operand": stem} if results is None else [{"operand": each} for each in outputs]


def decode(value, operands):
    if isinstance(value, list):
        return [decode(item, operands) for item in value]
    if isinstance(value, dict):
        if "operand" in value:
            return operands[value["operand"]]
        if "bigint" in value:
            return int(value["bigint"])
    return float(value) if value in SPECIAL_NUMBERS else value


def apply_operators(operators, operands, call):
    """Adds each operator's results to `operands`; `call(name, arguments, options)` makes them."""
    for operator in operators:
        arguments = [decode(value, operands) for _, value in operator["arguments"]]
        options = {
            key: decode(value, operands) for key, value in operator.get("options", {}).items()
        }
        results = call(operator["name"], arguments, options)
        names = operator["outputs"]
        operands.update(
            {names: results} if isinstance(names, str) else zip(names, results, strict=False)
        )
    return operands


def read_tensor(entry, dtype=None):
    dtype = dtype or numpy_type(entry["dataType"])
    with np.errstate(over="ignore"):
        values = np.array(decode(entry["data"], {}), dtype)
    shape = entry["shape"]
    values = values.reshape(shape) if values.ndim else np.full(shape, values)
    return Tensor(entry["dataType"], values, entry.get("constant", False))


def read_corpus(path):
    """Each case of a file, with its expected outputs and its tolerance."""
    for entry in json.loads(path.read_text()):
        inputs = {name: read_tensor(tensor) for name, tensor in entry["inputs"].items()}
        as_written = np.float64 if entry["tolerance"]["metric"] == "ATOL" else None
        expected = {
            name: read_tensor(tensor, as_written) for name, tensor in entry["outputs"].items()
        }
        yield (
            Case(entry["name"], inputs, entry["operators"], list(expected)),
            expected,
            entry["tolerance"],
        )
