"""The core's folders depend on each other in one direction."""

import re

from tests.support.nodes import ROOT

FOLDERS = ["base", "graph", "passes", "kernels", "program", "openvino", "runtime"]
SOURCES = [path for path in (ROOT / "native").glob("*/**/*") if path.suffix in (".h", ".cpp")]


def folder_of(path):
    return path.relative_to(ROOT / "native").parts[0]


def test_a_folder_includes_only_those_before_it():
    assert {folder_of(path) for path in SOURCES} == set(FOLDERS)
    backwards = [
        f"{path.name} includes {included}/"
        for path in SOURCES
        for included in re.findall(r'#include "(\w+)/', path.read_text())
        if FOLDERS.index(included) > FOLDERS.index(folder_of(path))
    ]
    assert backwards == []


def test_only_its_own_folder_sees_openvino():
    seeing = [path for path in SOURCES if re.search("<(openvino|oneapi)/", path.read_text())]
    assert {folder_of(path) for path in seeing} == {"openvino"}
