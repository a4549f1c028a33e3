"""Writes to the terminal. Users' text is never read as markup, and holds no escape codes."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Column, Table

from .._arrays import Array
from .._display import printable

type Report = dict[str, Any]

_UNLIMITED_WIDTH = 1_000_000


def _console(*, stderr: bool = False) -> Console:
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr,
        force_terminal=is_terminal,
        width=None if is_terminal else _UNLIMITED_WIDTH,
        markup=False,
        emoji=False,
        highlight=False,
    )


def print_report(report: Report, as_json: bool, show: Callable[[Report], None]) -> None:
    if as_json:
        print(json.dumps(report, indent=2, allow_nan=False, default=_nested_lists))
    else:
        show(report)


def _nested_lists(array: Array) -> object:
    """JSON has no numbers that are not finite, so those are the strings that JavaScript reads."""
    values = array.astype(object)
    values[np.isnan(array)] = "NaN"
    values[array == np.inf] = "Infinity"
    values[array == -np.inf] = "-Infinity"
    return values.tolist()


def print_line(text: str) -> None:
    print(printable(text))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A header that starts with ">" aligns its column to the right."""
    columns = (
        Column(h.removeprefix(">"), justify="right" if h[0] == ">" else "left", overflow="fold")
        for h in headers
    )
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    _console().print(table, "")


def print_error(message: str) -> None:
    print("webnn:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)


@contextmanager
def progress(activity: str) -> Iterator[Callable[[float], None]]:
    """Shows a bar, which pulses until the function is called with the fraction that is done."""
    console = _console(stderr=True)
    columns = TextColumn(activity), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(
        *columns,
        console=console,
        disable=not console.is_terminal,
        transient=True,
        # Drawing competes with a benchmark for the interpreter.
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task(activity, total=None)
        yield lambda fraction: bar.update(task, total=1, completed=fraction)
