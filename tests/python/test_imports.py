"""The package's modules depend on each other one way."""

import ast
import graphlib
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import webnn

PACKAGE = Path(webnn.__file__).parent
FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for pattern in ("*.py", "*.pyi")
    for path in PACKAGE.rglob(pattern)
}


def imported_by(module):
    """Wherever the statement stands: in a function, or under TYPE_CHECKING."""
    path = FILES[module]
    package = module if path.stem == "__init__" else module.rpartition(".")[0]
    names = set()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            members = (f"{source}.{alias.name}" for alias in node.names)
            names |= {member if member in FILES else source for member in members}
    return names & FILES.keys()


def test_no_modules_import_each_other_in_a_ring():
    imports = {module: imported_by(module) for module in FILES}
    assert {"webnn._native", "webnn._picture", "webnn._tensor"} <= imports["webnn._context"]
    graphlib.TopologicalSorter(imports).prepare()


def test_what_is_slow_to_import_waits_for_its_first_use():
    code = "import sys, webnn; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"asyncio", "concurrent.futures", "onnx"} & set(loaded)
