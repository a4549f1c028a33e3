"""Writes files so that no input is lost and no reader sees half of one."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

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


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `target` once it is complete."""
    target = target.resolve()
    with tempfile.TemporaryDirectory(prefix=".webnn-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        with draft.open("wb") as file:
            yield file
        draft.replace(target)
