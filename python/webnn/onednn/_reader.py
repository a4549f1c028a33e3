"""From the bytes of a file to operators in an order in which they can run."""

import graphlib
import json
import reprlib
from typing import Any, NamedTuple

_INT64 = range(-(2**63), 2**63)
_UNKNOWN_RANK = (-(2**63),)
_UNKNOWN_SIZES = (-1, -(2**63))
_JSON_NAMES = {dict: "an object", list: "a list", str: "a string", int: "a whole number"}


class LogicalTensor(NamedTuple):
    id: int
    dtype: str
    # None stands for an unknown rank, or an unknown size.
    shape: tuple[int | None, ...] | None

    def admits(self, shape: tuple[int, ...]) -> bool:
        if self.shape is None:
            return True
        return len(self.shape) == len(shape) and all(
            ours in (None, theirs) for ours, theirs in zip(self.shape, shape, strict=True)
        )


class Op(NamedTuple):
    id: int
    name: str
    kind: str
    attributes: dict[str, object]
    inputs: list[LogicalTensor]
    outputs: list[LogicalTensor]

    def __str__(self) -> str:
        return f"op {self.id} ({self.kind})"


class Graph(NamedTuple):
    ops: list[Op]
    inputs: list[LogicalTensor]
    output_ids: list[int]


def is_int64(value: object) -> bool:
    return type(value) is int and value in _INT64


def read(data: bytes) -> Graph:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise TypeError(f"it is not valid JSON: {error}") from None
    records = _member(_expect(document, dict, "the top level"), "graph", list, "the top level")
    ops = [_op(record, index) for index, record in enumerate(records)]
    producers = _producers(ops)
    inputs = _inputs(ops, producers)
    ports = _expect(document.get("output_ports", []), list, '"output_ports"')
    return Graph(_ordered(ops, producers), inputs, _output_ids(ops, ports, producers))


def _expect[T](value: object, expected: type[T], what: str) -> T:
    if type(value) is not expected:
        raise TypeError(f"{what} must be {_JSON_NAMES[expected]}; found {reprlib.repr(value)}")
    return value


def _member[T](record: dict[str, Any], key: str, expected: type[T], where: str) -> T:
    if key not in record:
        raise TypeError(f'{where} has no "{key}"')
    return _expect(record[key], expected, f'"{key}" of {where}')


def _op(value: object, index: int) -> Op:
    where = f"graph[{index}]"
    defaults = {"id": index, "name": "", "attrs": {}, "inputs": [], "outputs": []}
    record = defaults | _expect(value, dict, where)
    attributes = {}
    for name, attribute in _member(record, "attrs", dict, where).items():
        if not isinstance(attribute, dict) or "value" not in attribute:
            raise TypeError(f'attribute {name!r} of {where} must be an object with a "value"')
        attributes[name] = attribute["value"]
    inputs, outputs = (
        [
            _tensor(tensor, f"{where}.{side}[{position}]")
            for position, tensor in enumerate(_member(record, side, list, where))
        ]
        for side in ("inputs", "outputs")
    )
    name, kind = (_member(record, key, str, where) for key in ("name", "kind"))
    return Op(_member(record, "id", int, where), name, kind, attributes, inputs, outputs)


def _tensor(value: object, where: str) -> LogicalTensor:
    record = _expect(value, dict, where)
    sizes = tuple(_member(record, "shape", list, where))
    for size in sizes:
        if not is_int64(size) or (size < 0 and size not in _UNKNOWN_SIZES):
            raise TypeError(f'"shape" of {where} must list sizes; found {reprlib.repr(size)}')
    shape = None if sizes == _UNKNOWN_RANK else tuple(None if n < 0 else n for n in sizes)
    return LogicalTensor(
        _member(record, "id", int, where), _member(record, "dtype", str, where), shape
    )


def _producers(ops: list[Op]) -> dict[int, int]:
    """The position of the op that yields each tensor."""
    producers: dict[int, int] = {}
    for position, op in enumerate(ops):
        for tensor in op.outputs:
            if tensor.id in producers:
                first = ops[producers[tensor.id]]
                raise TypeError(f"tensor {tensor.id} is an output of both {first} and {op}")
            producers[tensor.id] = position
    return producers


def _inputs(ops: list[Op], producers: dict[int, int]) -> list[LogicalTensor]:
    inputs: dict[int, LogicalTensor] = {}
    for tensor in (tensor for op in ops for tensor in op.inputs if tensor.id not in producers):
        inputs.setdefault(tensor.id, tensor)
    return list(inputs.values())


def _ordered(ops: list[Op], producers: dict[int, int]) -> list[Op]:
    sources = {
        position: [producers[tensor.id] for tensor in op.inputs if tensor.id in producers]
        for position, op in enumerate(ops)
    }
    try:
        return [ops[position] for position in graphlib.TopologicalSorter(sources).static_order()]
    except graphlib.CycleError as error:
        raise TypeError(f"{ops[error.args[1][0]]} is part of a cycle") from None


def _output_ids(ops: list[Op], ports: list[object], producers: dict[int, int]) -> list[int]:
    ids = [_expect(port, int, 'each of "output_ports"') for port in ports]
    for port in ids:
        if port not in producers:
            raise TypeError(f'"output_ports" names tensor {port}, which no op yields')
    if not ids:
        consumed = {tensor.id for op in ops for tensor in op.inputs}
        ids = [tensor_id for tensor_id in producers if tensor_id not in consumed]
    ids += [tensor.id for op in ops if op.kind.lower() == "end" for tensor in op.inputs]
    if not ids:
        raise TypeError("the graph has no outputs")
    return list(dict.fromkeys(ids))
