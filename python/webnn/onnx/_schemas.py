"""What the onnx package knows about operators: their versions, bodies and result types."""

import functools
from typing import TYPE_CHECKING, Any

import onnx
from onnx import defs, helper

from .._importing.data_types import UnsupportedError
from .._importing.dimensions import OpenDimensionError, sources_of
from .._importing.tensor import Tensor
from ._data_types import numpy_type
from ._registry import Unavailable, require

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .._importing.data_types import DType
    from ._registry import Value

_OLDEST_OPSET = 7


def domain_name(domain: str) -> str:
    return "" if domain == "ai.onnx" else domain


def opset_versions(imports: Iterable[onnx.OperatorSetIdProto]) -> dict[str, int]:
    return {domain_name(entry.domain): entry.version for entry in imports}


@functools.lru_cache(maxsize=1024)
def find_schema(domain: str, op_type: str, opset: int) -> defs.OpSchema | None:
    try:
        return defs.get_schema(op_type, opset, domain)
    except defs.SchemaError, TypeError:
        return None


def require_known_opset(op_type: str, opset: int) -> None:
    newest = defs.onnx_opset_version()
    require(opset <= newest, f"opset {opset} is newer than the onnx package's, {newest}")
    if opset < _OLDEST_OPSET:
        schema = find_schema("", op_type, _OLDEST_OPSET)
        is_unchanged = schema and schema.since_version <= opset
        require(is_unchanged, f"its form before opset {_OLDEST_OPSET} is not supported")


def _type_of(value: Value | None) -> onnx.TypeProto:
    if not isinstance(value, Tensor):
        return onnx.TypeProto()
    shape = [size if isinstance(size, int) else size.name for size in value.shape]
    return helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(value.dtype), shape)


# The stubs of OpSchema lack what concerns functions.
def has_body(schema: Any) -> bool:
    return bool(schema.has_function or schema.has_context_dependent_function)


def function_body(
    schema: Any, opset: int, node: onnx.NodeProto, inputs: Sequence[Value | None]
) -> onnx.FunctionProto:
    """The standard's definition of a node by other operators, with its default attributes."""
    is_fixed = schema.has_function
    versions = (
        schema.function_opset_versions
        if is_fixed
        else schema.context_dependent_function_opset_versions
    )
    version = max((each for each in versions if each <= opset), default=min(versions))
    if is_fixed:
        body = schema.get_function_with_opset_version(version)
    else:
        types = [_type_of(value).SerializeToString() for value in inputs]
        body = schema.get_context_dependent_function_with_opset_version(
            version, node.SerializeToString(), types
        )
    function: onnx.FunctionProto = onnx.FunctionProto.FromString(body)
    if not function.node and not any(isinstance(value, Unavailable) for value in inputs):
        reason = "ONNX gives no definition of it for these inputs"
        sizes = [size for value in inputs if isinstance(value, Tensor) for size in value.shape]
        if names := sources_of(sizes):
            raise OpenDimensionError(names, f"{reason}; it may for fixed sizes")
        raise UnsupportedError(reason)
    defaults = (attribute.default_value for attribute in schema.attributes.values())
    function.attribute_proto.extend(default for default in defaults if default.name)
    return function


def infer_outputs(
    schema: defs.OpSchema, node: onnx.NodeProto, inputs: Sequence[Value | None]
) -> dict[str, tuple[DType, tuple[int, ...]]]:
    """The type and shape of those outputs for which ONNX can tell both."""
    types = {name: _type_of(value) for name, value in zip(node.input, inputs, strict=False)}
    try:
        inferred = onnx.shape_inference.infer_node_outputs(schema, node, types)
    except (
        onnx.shape_inference.InferenceError,
        onnx.checker.ValidationError,
        ValueError,
        KeyError,
    ):
        return {}
    tensors = {name: each.tensor_type for name, each in inferred.items()}
    return {
        name: (numpy_type(tensor.elem_type), tuple(dim.dim_value for dim in tensor.shape.dim))
        for name, tensor in tensors.items()
        if tensor.elem_type
        and tensor.HasField("shape")
        and all(dim.dim_value > 0 for dim in tensor.shape.dim)
    }
