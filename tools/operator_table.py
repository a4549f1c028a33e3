"""Reads native/operators.toml into a model that templates can render."""

import runpy
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
MAX_RANK = 8
# Run as a script: the package cannot be imported before it is generated and built.
snake_case: Callable[[str], str] = runpy.run_path(str(ROOT / "python/webnn/_names.py"))[
    "snake_case"
]


def pascal_case(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in name.split("-"))


@dataclass(frozen=True)
class Parameter:
    """An argument, an option or a result."""

    name: str
    is_option: bool
    kind: str
    enum: str
    default: Any
    wraps: bool
    is_open: bool
    takes_names: bool
    types: list[str]
    same_type_as: str
    ranks: tuple[int, int]

    @property
    def may_be_absent(self) -> bool:
        return self.is_option and self.default is None


@dataclass(frozen=True)
class Signature:
    name: str
    operators: dict[str, str]
    arguments: list[Parameter]
    options: list[Parameter]
    outputs: list[Parameter]
    returns_list: bool
    internal: bool
    shorthand: bool
    proposed: bool

    @property
    def parameters(self) -> list[Parameter]:
        return self.arguments + self.options


@dataclass(frozen=True)
class Table:
    enums: dict[str, list[str]]
    signatures: list[Signature]

    @property
    def public(self) -> list[Signature]:
        return [signature for signature in self.signatures if not signature.internal]


def _signature(name: str, entry: dict[str, Any], type_sets: dict[str, list[str]]) -> Signature:
    known_types = dict(type_sets)

    def section(key: str) -> list[Parameter]:
        parameters = []
        for member, fields in entry.get(key, {}).items():
            types = fields.get("types", "")
            rank = fields.get("rank", [0, MAX_RANK])
            known_types[member] = known_types[types] if types else []
            parameters.append(
                Parameter(
                    name=member,
                    is_option=key == "options",
                    kind=fields.get("kind", "operand"),
                    enum=fields.get("enum", ""),
                    default=fields.get("default"),
                    wraps=fields.get("wraps", False),
                    is_open=fields.get("open", False),
                    takes_names=fields.get("named", False),
                    types=known_types[member],
                    same_type_as="" if types in type_sets else types,
                    ranks=(rank, rank) if isinstance(rank, int) else (rank[0], rank[1]),
                )
            )
        return parameters

    return Signature(
        name=name,
        operators=entry["operators"],
        arguments=section("arguments"),
        options=section("options"),
        outputs=section("outputs"),
        returns_list=entry.get("returns_list", False),
        internal=entry.get("internal", False),
        shorthand=entry.get("shorthand", False),
        proposed=entry.get("proposed", False),
    )


def read_table() -> Table:
    table = tomllib.loads((ROOT / "native/operators.toml").read_text(encoding="utf-8"))
    signatures = [
        _signature(name, entry, table["types"]) for name, entry in table["signatures"].items()
    ]
    return Table(table["enums"], signatures)
