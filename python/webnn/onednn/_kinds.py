"""The table of kinds.

A kind is a function. After the scope, its positional parameters are the op's inputs and its
keyword-only parameters the attributes, whose annotations and defaults are the specification's.
"""

import inspect
import reprlib
import sys
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeAliasType, get_args, get_origin

from .._importing.tensor import Tensor
from ._reader import is_int64
from ._scope import Scope, as_float32

type Ints = Sequence[int]
type Floats = Sequence[float]
type DataFormat = Literal["NXC", "NCX"]
type Lowering = Callable[..., Tensor | list[Tensor]]

# These say where and how loosely oneDNN may compute an op, not what it means.
_HINTS = {"backend", "accumulation_mode", "fpmath_mode"}
_TYPE_NAMES = {bool: "0 or 1", int: "a 64-bit integer", float: "a number"}


class Kind(NamedTuple):
    lower: Lowering
    signature: inspect.Signature
    attributes: dict[str, inspect.Parameter]
    # Whether inputs arrive as declared. Otherwise they are float32, if any tensor is a float.
    keeps_types: bool
    # What a second input would set, if WebNN needs that before the graph runs.
    fixed_second_input: str

    def unknown_attributes(self, given: dict[str, object]) -> list[str]:
        return [name for name in given if name not in self.attributes and name not in _HINTS]

    def apply(self, scope: Scope, inputs: list[Tensor], given: dict[str, object]) -> list[Tensor]:
        attributes = {
            name: _convert(given[name], parameter.annotation, f"attribute {name}")
            for name, parameter in self.attributes.items()
            if name in given
        }
        try:
            self.signature.bind(scope, *inputs, **attributes)
        except TypeError as error:
            raise TypeError(f"with {len(inputs)} inputs and these attributes: {error}") from None
        has_floats = scope.result_type.startswith("float") or any(x.is_float for x in inputs)
        if has_floats and not self.keeps_types:
            inputs = [as_float32(x) for x in inputs]
        results = self.lower(scope, *inputs, **attributes)
        return results if isinstance(results, list) else [results]


# By lower-case name, as writers differ: there are "TypeCast" and "Typecast".
KINDS: dict[str, Kind] = {}


def kind[SomeLowering: Lowering](
    name: str, *, keeps_types: bool = False, fixed_second_input: str = ""
) -> Callable[[SomeLowering], SomeLowering]:
    def register(lower: SomeLowering) -> SomeLowering:
        signature = inspect.signature(lower)
        attributes = {p.name: p for p in signature.parameters.values() if p.kind == p.KEYWORD_ONLY}
        KINDS[name.lower()] = Kind(lower, signature, attributes, keeps_types, fixed_second_input)
        return lower

    return register


def _convert(value: Any, annotation: Any, what: str) -> object:
    if isinstance(annotation, TypeAliasType):
        annotation = annotation.__value__
    if get_origin(annotation) is Literal:
        for choice in get_args(annotation):
            if isinstance(value, str) and value.lower() == choice.lower():
                return choice
        expected = "one of " + ", ".join(get_args(annotation))
    elif get_origin(annotation) is Sequence:
        if isinstance(value, list):
            return [_convert(item, get_args(annotation)[0], f"each of {what}") for item in value]
        expected = "a list"
    elif _is_scalar(value, annotation):
        return annotation(value)
    else:
        expected = _TYPE_NAMES[annotation]
    raise TypeError(f"{what} must be {expected}; found {reprlib.repr(value)}")


def _is_scalar(value: Any, annotation: type) -> bool:
    if annotation is float:
        return type(value) is float or (type(value) is int and abs(value) <= sys.float_info.max)
    return value in (0, 1) if annotation is bool else is_int64(value)
