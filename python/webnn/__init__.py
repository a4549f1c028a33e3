"""The W3C WebNN API on OpenVINO."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from . import _runtime  # noqa: F401  It loads what the native module links to, so it comes first.

# isort: split
from . import _pickling  # noqa: F401  It makes contexts and graphs pickle.
from ._builder import MLGraphBuilder
from ._context import MLContext, MLContextLostInfo, MLGraph, create_context
from ._errors import InvalidStateError, NotSupportedError, OperationError, UnknownError
from ._graph_file import load
from ._operand import MLOperand, MLOperandDescriptor
from ._state import MLState
from ._tensor import MLTensor

if TYPE_CHECKING:
    from . import onednn as onednn
    from . import onnx as onnx

__all__ = [
    "InvalidStateError",
    "MLContext",
    "MLContextLostInfo",
    "MLGraph",
    "MLGraphBuilder",
    "MLOperand",
    "MLOperandDescriptor",
    "MLState",
    "MLTensor",
    "NotSupportedError",
    "OperationError",
    "UnknownError",
    "create_context",
    "load",
]


def __getattr__(name: str) -> ModuleType | str:
    """What is slow to import is imported at its first use."""
    if name in ("onnx", "onednn"):
        return importlib.import_module(f".{name}", __name__)
    if name == "__version__":
        return str(importlib.import_module("importlib.metadata").version("webnn-openvino"))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
