"""The walk over a model's graph, its branches and its functions."""

import contextlib
import functools
from collections import ChainMap
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import onnx

from .._errors import NotSupportedError
from .._importing.data_types import UnsupportedError, webnn_type
from .._importing.dimensions import OpenDimensionError
from .._importing.emitter import Emitter
from .._importing.tensor import Tensor, depends_on_data
from . import _schemas
from ._branches import either
from ._data_types import numpy_type
from ._operators import CONVERTERS, DATA_DEPENDENT
from ._registry import Memo, Node, Unavailable, require, varies
from ._schedule import inputs_behind, schedule

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from .._arrays import Array
    from .._builder import MLGraphBuilder
    from .._operand import MLOperand
    from ._inputs import InputShape
    from ._registry import Value
    from ._schedule import Readers
    from ._weights import Weights

_DEEPEST_NESTING = 64
# What a converter raises when a node's inputs or attributes make no sense.
_INVALID_NODE = (TypeError, ValueError, LookupError, ArithmeticError, AttributeError)
# Their results follow from their inputs' shapes alone.
_SHAPE_READERS = ("Shape", "Size", "EyeLike", "SequenceLength", "OptionalHasElement")


class _LocatedError(TypeError):
    """An invalid node, which the message already names."""


@dataclass
class _Scope:
    values: ChainMap[str, Value | Unavailable | None]
    opsets: Mapping[str, int]
    # In a function: the attributes of its call, and the node that errors and labels name.
    attributes: Mapping[str, onnx.AttributeProto] = field(default_factory=dict)
    caller: onnx.NodeProto | None = None
    depth: int = 0

    def nested(self) -> _Scope:
        return replace(self, values=self.values.new_child(), depth=self.depth + 1)


def _label(node: onnx.NodeProto) -> str:
    return str(node.name or next(filter(None, node.output), ""))


def _describe(node: onnx.NodeProto, caller: onnx.NodeProto | None) -> str:
    if caller:
        return f"{_describe(caller, None)}, at its {node.op_type}"
    domain = _schemas.domain_name(node.domain)
    return f"{domain}{'.' if domain else ''}{node.op_type} {_label(node)!r}"


def _bind_attributes(node: onnx.NodeProto, scope: _Scope) -> onnx.NodeProto:
    """The node, with the values of the attributes that refer to its function's."""
    if not any(attribute.ref_attr_name for attribute in node.attribute):
        return node
    bound = onnx.NodeProto()
    bound.CopyFrom(node)
    del bound.attribute[:]
    for attribute in node.attribute:
        source = attribute.ref_attr_name
        if not source or source in scope.attributes:
            bound.attribute.append(scope.attributes[source] if source else attribute)
            bound.attribute[-1].name = attribute.name
    return bound


def _explained(reason: UnsupportedError, inputs: Sequence[Any]) -> UnsupportedError:
    """With fixed dimensions, a node that reads no data would have been folded."""
    following = [value.follows for value in inputs if isinstance(value, Tensor) and value.follows]
    if isinstance(reason, OpenDimensionError) or not following or varies(list(inputs)):
        return reason
    need = f"{reason}; it would be computed at import"
    return OpenDimensionError(frozenset().union(*following), need)


class Importer:
    def __init__(self, builder: MLGraphBuilder, model: onnx.ModelProto, weights: Weights) -> None:
        self._emitter = Emitter(builder)
        self._memo = Memo()
        self._model = model
        self._weights = weights
        self._functions = {
            (each.domain, each.name, each.overload): each for each in model.functions
        }
        # A dict keeps the order, and lists once what several steps of a function have in common.
        self._refusals: dict[str, None] = {}
        self._stand_ins = 0

    def run(
        self, shapes: Mapping[str, InputShape], values: Mapping[str, Array]
    ) -> dict[str, MLOperand]:
        graph = self._model.graph
        scope = _Scope(ChainMap(), _schemas.opset_versions(self._model.opset_import))
        initialized = {tensor.name for tensor in graph.initializer}
        types = {port.name: port.type.tensor_type.elem_type for port in graph.input}
        ports = {name: (numpy_type(types[name]), shape) for name, shape in shapes.items()}
        scope.values.update(self._emitter.inputs(ports))
        scope.values.update({name: self._emitter.constant(each) for name, each in values.items()})
        for port in graph.input:
            if port.name not in scope.values and port.name not in initialized:
                self._refusals[f"input {port.name!r}: WebNN's inputs are tensors"] = None
                scope.values[port.name] = Unavailable(depends_on_data=True)
        outputs = {}
        for port, value in zip(graph.output, self._run_graph(graph, scope), strict=True):
            try:
                if isinstance(value, Tensor):
                    self._emitter.label = port.name
                    outputs[port.name] = self._emitter.output(value)
                else:
                    require(isinstance(value, Unavailable), "WebNN's outputs are tensors")
            except UnsupportedError as reason:
                self._refusals[f"output {port.name!r}: {reason}"] = None
        if self._refusals:
            lines = "".join(f"\n  {refusal}" for refusal in self._refusals)
            raise NotSupportedError(f"onnx.load: WebNN cannot express these parts:{lines}")
        return outputs

    def _stored(self, tensor: onnx.TensorProto) -> Tensor:
        read = functools.partial(self._weights.read, tensor)
        return Tensor(self._emitter, numpy_type(tensor.data_type), tuple(tensor.dims), read=read)

    def _run_graph(self, graph: onnx.GraphProto, scope: _Scope) -> list[Any]:
        for tensor in graph.initializer:
            scope.values[tensor.name] = self._stored(tensor)
        for sparse in graph.sparse_initializer:
            dense = self._weights.read_sparse(sparse)
            scope.values[sparse.values.name] = self._emitter.constant(dense)
        return self._run_nodes(graph.node, [port.name for port in graph.output], scope)

    def _run_nodes(
        self, nodes: Sequence[onnx.NodeProto], outputs: Sequence[str], scope: _Scope
    ) -> list[Any]:
        if scope.depth > _DEEPEST_NESTING:
            raise TypeError(f"functions and branches are nested over {_DEEPEST_NESTING} deep")
        order, readers = schedule(nodes, outputs)
        for node in order:
            self._run_node(_bind_attributes(node, scope), scope, readers)
        return [self._look_up(name, scope) for name in outputs]

    @staticmethod
    def _look_up(name: str, scope: _Scope) -> Any:
        try:
            return scope.values[name] if name else None
        except KeyError:
            raise _LocatedError(f"onnx.load: nothing in the model defines {name!r}") from None

    def _run_node(self, node: onnx.NodeProto, scope: _Scope, readers: Readers) -> None:
        inputs = [self._look_up(name, scope) for name in node.input]
        while inputs and inputs[-1] is None:
            inputs.pop()
        results: Sequence[Value | Unavailable | None]
        try:
            results = self._convert(node, inputs, scope, readers)
            for index, name in enumerate(node.output):
                is_made = index < len(results) and results[index] is not None
                require(is_made or not readers.get(name), f"its output {index} is not supported")
        except UnsupportedError as reason:
            self._refusals[f"{_describe(node, scope.caller)}: {_explained(reason, inputs)}"] = None
            self._judge_subgraphs(node, scope)
            results = self._stand_in(node, inputs, scope)
        except _LocatedError:
            raise
        except _INVALID_NODE as error:
            message = f"onnx.load: {_describe(node, scope.caller)} is invalid: {error}"
            raise _LocatedError(message) from error
        scope.values.update(zip(node.output, results, strict=False))

    def _judge_subgraphs(self, node: onnx.NodeProto, scope: _Scope) -> None:
        """Lists what is refused in the branches or the body of a refused node."""
        for attribute in node.attribute:
            if attribute.type == onnx.AttributeProto.GRAPH:
                inner = scope.nested()
                inner.values.update(
                    {port.name: Unavailable(depends_on_data=True) for port in attribute.g.input}
                )
                # A branch need not be valid for sizes at which it is not taken.
                with contextlib.suppress(_LocatedError):
                    self._run_graph(attribute.g, inner)

    def _stand_in(
        self, node: onnx.NodeProto, inputs: Sequence[Any], scope: _Scope
    ) -> list[Tensor | Unavailable]:
        """Inputs in place of a refused node's results, so that later nodes are judged too."""
        domain = _schemas.domain_name(node.domain)
        schema = _schemas.find_schema(domain, node.op_type, scope.opsets.get(domain, 0))
        inferred = _schemas.infer_outputs(schema, node, inputs) if schema else {}
        results: list[Tensor | Unavailable] = []
        for name in node.output:
            self._stand_ins += 1
            if name in inferred:
                unique_name = f"refused {id(self)} {self._stand_ins}"
                results += self._emitter.inputs({unique_name: inferred[name]}).values()
            else:
                results.append(Unavailable(depends_on_data=True))
        return results

    def _convert(
        self, node: onnx.NodeProto, inputs: list[Any], scope: _Scope, readers: Readers
    ) -> Sequence[Value | Unavailable | None]:
        if function := self._functions.get((node.domain, node.op_type, node.overload)):
            return self._call(function, node, inputs, scope, readers)
        domain = _schemas.domain_name(node.domain)
        opset = scope.opsets.get(domain, 0)
        if not domain:
            _schemas.require_known_opset(node.op_type, opset)
        converter = CONVERTERS.get((domain, node.op_type))
        schema = _schemas.find_schema(domain, node.op_type, opset)
        is_branch = (domain, node.op_type) == ("", "If")
        if not (converter or is_branch or (schema and _schemas.has_body(schema))):
            is_loop = node.op_type in ("Loop", "Scan")
            raise UnsupportedError("WebNN has no loops" if is_loop else "no WebNN form is known")

        def convert() -> Sequence[Value | Unavailable | None]:
            if converter:
                self._emitter.label = _label(scope.caller or node)
                uses = [readers.get(name, ()) for name in node.output]
                attributes = {each.name: self._attribute_value(each) for each in node.attribute}
                context = Node(self._emitter, self._memo, node.op_type, opset, uses)
                return converter(context, inputs, attributes)
            if schema and not is_branch:
                body = _schemas.function_body(schema, opset, node, inputs)
                return self._call(body, node, inputs, scope, readers)
            return self._branch(node, inputs[0], scope)

        if not any(isinstance(value, Unavailable) for value in inputs):
            return convert()
        self._judge_without_shapes(node, inputs)
        with contextlib.suppress(*_INVALID_NODE):
            convert()
        result = Unavailable(node.op_type not in _SHAPE_READERS and varies(inputs))
        return [result] * len(node.output)

    def _branch(self, node: onnx.NodeProto, condition: Tensor, scope: _Scope) -> list[Any]:
        branches = {each.name: each.g for each in node.attribute}
        if varies(condition):
            raise UnsupportedError(self._data_condition(node, scope))
        if condition.is_known:
            taken = "then_branch" if condition.item("condition") else "else_branch"
            return self._run_graph(branches[taken], scope.nested())
        # It differs from size to size, so each call computes both branches.
        try:
            results = [
                self._run_graph(branches[name], scope.nested())
                for name in ("then_branch", "else_branch")
            ]
        except _LocatedError:
            need = "a branch is invalid, so its condition must be known at import"
            raise OpenDimensionError(condition.follows, need) from None
        self._emitter.label = _label(scope.caller or node)
        return [either(condition, *pair) for pair in zip(*results, strict=True)]

    def _data_condition(self, node: onnx.NodeProto, scope: _Scope) -> str:
        names = [] if scope.caller else inputs_behind(self._model.graph, node.input[0])
        if not names:
            return depends_on_data("condition")
        example = ", ".join(f'"{name}": ...' for name in names)
        return (
            f"{depends_on_data('condition')}; give {', '.join(map(repr, names))} a value, "
            f"as in constants={{{example}}}"
        )

    @staticmethod
    def _judge_without_shapes(node: onnx.NodeProto, inputs: Sequence[Any]) -> None:
        if node.op_type in DATA_DEPENDENT:
            decisive = inputs[DATA_DEPENDENT[node.op_type]]
            require(isinstance(decisive, Tensor), "the shape of its result depends on data")
        for value in inputs:
            if isinstance(value, Tensor) and value.is_data:
                webnn_type(value.dtype)
        if node.op_type == "Cast" and varies(inputs[0]):
            for attribute in node.attribute:
                if attribute.name == "to":
                    webnn_type(numpy_type(attribute.i))

    def _call(
        self,
        function: onnx.FunctionProto,
        node: onnx.NodeProto,
        inputs: Sequence[Any],
        scope: _Scope,
        readers: Readers,
    ) -> list[Any]:
        arguments = dict.fromkeys(function.input) | dict(zip(function.input, inputs, strict=False))
        inner = _Scope(
            ChainMap(arguments),
            {**scope.opsets, **_schemas.opset_versions(function.opset_import)},
            {each.name: each for each in (*function.attribute_proto, *node.attribute)},
            scope.caller or node,
            scope.depth + 1,
        )
        pairs = zip(function.output, node.output, strict=False)
        wanted = [formal if readers.get(actual) else "" for formal, actual in pairs]
        return self._run_nodes(function.node, wanted, inner)

    def _attribute_value(self, attribute: onnx.AttributeProto) -> Any:
        match attribute.type:
            case onnx.AttributeProto.TENSOR:
                return self._stored(attribute.t)
            case onnx.AttributeProto.SPARSE_TENSOR:
                return self._emitter.constant(self._weights.read_sparse(attribute.sparse_tensor))
            case onnx.AttributeProto.STRING:
                return attribute.s.decode()
            case onnx.AttributeProto.STRINGS:
                return [text.decode() for text in attribute.strings]
        return onnx.helper.get_attribute_value(attribute)
