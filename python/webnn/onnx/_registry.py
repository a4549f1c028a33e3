"""The table of converters.

A converter takes the node, then its inputs, then its attributes as keywords in snake_case. A node
with an input or attribute that the converter does not name is refused, so none is ever ignored.

Where the shape of an input is unknown, a converter runs only as far as its first use of that input.
So it starts with the refusals that depend on attributes alone.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .._importing.data_types import UnsupportedError
from .._importing.tensor import Tensor, depends_on_data
from .._names import snake_case

if TYPE_CHECKING:
    from collections.abc import Sequence

    import onnx

    from .._importing.data_types import DType
    from .._importing.dimensions import Size
    from .._importing.emitter import Emitter

# A list is one of ONNX's sequences; a tuple is several outputs.
type Value = Tensor | list[Tensor]
type Outputs = tuple[Value | None, ...]
type _Convert = Callable[..., Value | Outputs]


@dataclass
class Memo:
    """What converters leave for those of later nodes."""

    # Weights that several nodes share are unpacked once.
    unpacked: dict[tuple[object, ...], Tensor] = field(default_factory=dict)
    # The input, axes and keepdims of each ReduceSum, for a Log of it to start from.
    summands: dict[Tensor, tuple[Tensor, Sequence[int], bool]] = field(default_factory=dict)


@dataclass
class Node:
    emitter: Emitter
    memo: Memo
    op_type: str
    opset: int
    # For each output, the nodes that read it. None stands for the graph's caller.
    readers: Sequence[Sequence[onnx.NodeProto | None]]

    def wants(self, output: int) -> bool:
        return output < len(self.readers) and bool(self.readers[output])

    def constant(self, value: object, dtype: DType | str | None = None) -> Tensor:
        return self.emitter.constant(value, dtype)

    def positions(self, count: Size, dtype: DType | str = "int32") -> Tensor:
        return self.emitter.positions(count, dtype)

    def filled(self, shape: Sequence[Size], value: object, dtype: DType | str) -> Tensor:
        return self.constant(value, dtype).expand(shape)


@dataclass(frozen=True)
class Unavailable:
    """A value that follows from a refused node, of which not even the shape is known."""

    depends_on_data: bool


def varies(value: object) -> bool:
    """Whether the value depends on the data of the graph's inputs."""
    if isinstance(value, list):
        return any(map(varies, value))
    if isinstance(value, Unavailable):
        return value.depends_on_data
    return isinstance(value, Tensor) and value.is_data


class Converter:
    def __init__(self, function: _Convert, known: Sequence[str], attributes_of: _Convert) -> None:
        self._function = function
        spec = inspect.getfullargspec(function)
        self._inputs = spec.args[1:]
        self._known = {self._inputs.index(name): name.removesuffix("_input") for name in known}
        self._required_inputs = len(self._inputs) - len(spec.defaults or ())
        self._is_variadic = spec.varargs is not None
        named = inspect.getfullargspec(attributes_of)
        self._attributes = None if named.varkw else set(named.kwonlyargs)

    def __call__(
        self, node: Node, inputs: Sequence[Value | None], attributes: dict[str, Any]
    ) -> Outputs:
        if len(inputs) > len(self._inputs) and not self._is_variadic:
            raise UnsupportedError(f"its input {len(inputs) - 1} is not supported")
        for index, name in enumerate(self._inputs[: self._required_inputs]):
            if index >= len(inputs) or inputs[index] is None:
                raise TypeError(f"its input {name} is missing")
        for name in attributes:
            if self._attributes is not None and snake_case(name) not in self._attributes:
                raise UnsupportedError(f"its attribute {name} is not supported")
        for index, role in self._known.items():
            require(index >= len(inputs) or not varies(inputs[index]), depends_on_data(role))
        keywords = {snake_case(name): value for name, value in attributes.items()}
        result = self._function(node, *inputs, **keywords)
        return result if isinstance(result, tuple) else (result,)


CONVERTERS: dict[tuple[str, str], Converter] = {}
MICROSOFT = "com.microsoft"


def converts[Function: _Convert](
    *op_types: str,
    domain: str = "",
    known: Sequence[str] = (),
    attributes_of: _Convert | None = None,
) -> Callable[[Function], Function]:
    """`known` names the inputs whose values are needed at import, as numbers or as symbols.

    `attributes_of` is the function that names the attributes, if the converter only passes them on.
    """

    def register(function: Function) -> Function:
        converter = Converter(function, known, attributes_of or function)
        CONVERTERS.update({(domain, op_type): converter for op_type in op_types})
        return function

    return register


def require(condition: object, reason: str) -> None:
    if not condition:
        raise UnsupportedError(reason)


def require_choice(name: str, value: str, *choices: str) -> None:
    if value not in choices:
        raise TypeError(f"{name} must be one of {', '.join(choices)}; found {value!r}")


def sizes(value: Tensor | Sequence[int] | None, role: str) -> list[Size]:
    """Like `integers`, but they may be open."""
    return value.sizes(role) if isinstance(value, Tensor) else list(value or ())


def integers(value: Tensor | Sequence[int] | None, role: str) -> list[int]:
    """A list that is an attribute in old opsets, and an input in new ones."""
    return value.integers(role) if isinstance(value, Tensor) else list(value or ())
