"""Writes files so that no input is lost and no reader sees half of one."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from .. import _native
from ._models import Model


def check_target(target: Path, model: Model, inputs: Iterable[Path] = ()) -> None:
    """Fails before the work, rather than after it."""
    if not target.parent.is_dir():
        raise ValueError(f'cannot write "{target}": there is no folder "{target.parent}"')
    if not target.exists():
        return
    if not target.is_file():
        raise ValueError(f'cannot write "{target}": it is not a regular file')
    if any(path.exists() and target.samefile(path) for path in [*inputs, *model.files()]):
        raise ValueError(f'"{target}" is an input of this command: name another file to write')


def replace_file(target: Path, write: Callable[[BinaryIO], object]) -> None:
    """Lets `write` fill a file that takes the place of `target` once it is complete."""

    def fill(descriptor: int) -> None:
        with open(descriptor, "wb", closefd=False) as file:
            write(file)

    _native.write_atomically(os.fsencode(target.resolve()), fill)
