"""Writes oneDNN graphs for the tests."""

import json

import webnn

_ATTRIBUTE_TYPES = {bool: "bool", int: "s64", float: "f32", str: "string"}
UNKNOWN = -(2**63)


def tensor(id, shape, dtype="f32"):
    return {"id": id, "dtype": dtype, "shape": list(shape)}


def _attribute(value):
    if isinstance(value, list):
        return {"type": _ATTRIBUTE_TYPES[type(value[0]) if value else int] + "[]", "value": value}
    stored = int(value) if isinstance(value, bool) else value
    return {"type": _ATTRIBUTE_TYPES[type(value)], "value": stored}


def op(kind, inputs, outputs, **attributes):
    attrs = {name: _attribute(value) for name, value in attributes.items()}
    return {"kind": kind, "attrs": attrs, "inputs": inputs, "outputs": outputs}


def document(*ops, **members):
    return {"version": "3.9.0", "graph": [{"id": i} | op for i, op in enumerate(ops)], **members}


def load(builder, folder, content):
    """Loads a document, or the bytes of a file."""
    path = folder / "graph.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return webnn.onednn.load(builder, path)
