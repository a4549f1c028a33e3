"""Renders the operator table. With --check, fails if a generated file is out of date."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

import jinja2
from operator_table import ROOT, Parameter, Table, pascal_case, read_table, snake_case

TARGETS = {
    "enums.h": "native/graph/enums.gen.h",
    "operators.h": "native/graph/operators.gen.h",
    "schema.cpp": "native/graph/schema.gen.cpp",
    "enums.py": "python/webnn/_enums.py",
    "operators.py": "python/webnn/_operators.py",
    "operators.js": "node/lib/operators.js",
    "operators.md": "docs/operators.md",
}
FORMATTERS = {
    ".h": ["clang-format", "--assume-filename"],
    ".cpp": ["clang-format", "--assume-filename"],
    ".py": ["ruff", "format", "--stdin-filename"],
}
# A kind of parameter as a type of C++, Python and JSDoc; {} stands for its enum.
KINDS = {
    "operand": ("Argument", "MLOperand", "MLOperand"),
    "operands": ("std::vector<Argument>", "Sequence[MLOperand]", "Iterable<MLOperand>"),
    "bool": ("bool", "bool", "boolean"),
    "uint": ("std::int64_t", "int", "number"),
    "int": ("std::int64_t", "int", "number"),
    "uints": ("Integers", "Sequence[int]", "Iterable<number>"),
    "uint_or_uints": ("CountOrSizes", "int | Sequence[int]", "number | Iterable<number>"),
    "double": ("double", "float", "number"),
    "floats": ("std::vector<double>", "Sequence[float]", "Iterable<number>"),
    "number": ("Number", "float", "number | bigint"),
    "enum": ("{}", "{}", "{}"),
    "enums": ("std::vector<{}>", "Sequence[{}]", "Iterable<{}>"),
}
# The C++ type of a kind whose sizes may be symbols.
OPEN_KINDS = {"uint": "Size", "uints": "Sizes", "uint_or_uints": "CountOrSizes"}


def idl_enum(name: str) -> str:
    return "MLOperandDataType" if name == "DataType" else f"ML{name}"


def snake_words(text: str) -> str:
    return re.sub(r"\b[a-z]+[A-Z]\w*", lambda word: snake_case(word[0]), text)


def cpp_type(parameter: Parameter) -> str:
    name = KINDS[parameter.kind][0].format(parameter.enum)
    name = OPEN_KINDS[parameter.kind] if parameter.is_open else name
    return f"std::optional<{name}>" if parameter.may_be_absent else name


def python_type(parameter: Parameter) -> str:
    enum = "DataTypeLike" if parameter.enum == "DataType" else idl_enum(parameter.enum)
    name = KINDS[parameter.kind][1].format(enum)
    name = name.replace("int", "int | str") if parameter.takes_names else name
    return f"{name} | None" if parameter.may_be_absent else name


def js_type(parameter: Parameter) -> str:
    name = KINDS[parameter.kind][2].format(idl_enum(parameter.enum))
    return name.replace("number", "MLDimension") if parameter.takes_names else name


def python_default(parameter: Parameter) -> str:
    default = parameter.default
    return repr(tuple(default) if isinstance(default, list) else default)


def cpp_default(parameter: Parameter, table: Table) -> str:
    default = parameter.default
    if default is None:
        return "{}"
    items = default if isinstance(default, list) else [default]
    if parameter.enum:
        items = [table.enums[parameter.enum].index(item) for item in items]
    stored_as = {"enum": "uint", "enums": "uints"}.get(parameter.kind, parameter.kind)
    literals = [json.dumps(float(item) if stored_as == "number" else item) for item in items]
    return f"{KINDS[stored_as][0]}{{{', '.join(literals)}}}"


def render(template: str, path: str, table: Table) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ROOT / "tools/templates"),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        snake=snake_case,
        snake_words=snake_words,
        pascal=pascal_case,
        idl_enum=idl_enum,
        cpp_type=cpp_type,
        python_type=python_type,
        js_type=js_type,
        python_default=python_default,
        cpp_default=cpp_default,
    )
    notice = "Generated from native/operators.toml by tools/generate.py. Do not edit."
    text = environment.get_template(f"{template}.jinja").render(table=table, notice=notice)
    if formatter := FORMATTERS.get(Path(path).suffix):
        command = [str(Path(sys.executable).with_name(formatter[0])), *formatter[1:], path]
        text = subprocess.check_output(command, input=text, encoding="utf-8", cwd=ROOT)
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    table = read_table()
    for template, path in TARGETS.items():
        text, target = render(template, path, table), ROOT / path
        if target.exists() and target.read_text(encoding="utf-8") == text:
            continue
        if check:
            sys.exit(f"{path} is out of date: run tools/generate.py")
        target.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
