"""Inputs from, and outputs to, .npy and .npz files."""

import zipfile
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from .._arrays import Array
from .._context import MLGraph
from ._files import replace_file


class Source(NamedTuple):
    """An argument: FILE, or NAME=FILE."""

    name: str | None
    path: Path


def parse_source(argument: str) -> Source:
    """Names and paths may both hold "=", so the split is where a file's path begins."""
    if "=" not in argument or Path(argument).exists():
        return Source(None, Path(argument))
    splits = [
        Source(argument[:at], Path(argument[at + 1 :]).expanduser())
        for at, character in enumerate(argument)
        if character == "="
    ]
    return next((source for source in splits if source.path.exists()), splits[0])


def read_inputs(sources: list[Source], graph: MLGraph) -> dict[str, Array]:
    """The arrays that the files hold for the inputs that the graph needs."""
    unneeded = graph._native.unneeded_inputs
    inputs: dict[str, Array] = {}
    for source in sources:
        arrays = _read(source.path)
        names = arrays.keys() if source.name is None else [source.name]
        if names and all(name in unneeded for name in names):
            continue
        for name, array in _matched(source, arrays, graph.inputs).items():
            if name in inputs:
                raise ValueError(f'the input "{name}" is given twice')
            inputs[name] = array
    return inputs


def _matched(source: Source, arrays: dict[str, Array], names: Collection[str]) -> dict[str, Array]:
    if source.name is not None and source.name not in names:
        raise ValueError(f'the model has no input "{source.name}"; its inputs are {list(names)}')
    wanted = names if source.name is None else [source.name]
    # Other arrays are left alone: tokenizers and data sets hold more than a model reads.
    if by_name := {name: arrays[name] for name in wanted if name in arrays}:
        return by_name
    if len(arrays) == len(wanted) == 1:
        return dict(zip(wanted, arrays.values(), strict=True))
    raise ValueError(
        f'"{source.path}" holds {list(arrays)}, and nothing says which is for which of '
        f"{list(wanted)}: name the arrays after the inputs, or pass NAME=FILE.npy"
    )


def _read(path: Path) -> dict[str, Array]:
    """A .npy file's array is called as the file is."""
    with path.open("rb") as file:
        try:
            loaded = np.load(file, allow_pickle=False)
            return {path.stem: loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
        # NumPy lets through whatever its parsers and decompressors raise.
        except Exception as error:
            cause = "pickles are refused" if "pickle" in str(error) else error
            raise ValueError(f'"{path}" is not a .npy or .npz file of numbers: {cause}') from None


def check_outputs(target: Path, names: Collection[str]) -> None:
    if _is_npy(target):
        if len(names) > 1:
            raise ValueError(f"a .npy file holds one array; write {list(names)} to a .npz file")
        return
    for name in names:
        if "\0" in name or (name.endswith(".npy") and f"{name}.npy" in names):
            raise ValueError(f'a .npz file cannot hold an array called "{name}" here')


def write_outputs(target: Path, outputs: Mapping[str, Array]) -> None:
    def write(file: BinaryIO) -> None:
        if _is_npy(target):
            np.save(file, next(iter(outputs.values())))
            return
        # np.savez takes names as keywords, and so mistakes "file" for its own argument.
        with zipfile.ZipFile(file, "w") as archive:
            for name, array in outputs.items():
                # NumPy would answer "a.npy" with the member for "a". It reads bare names too.
                member = name if f"{name}.npy" in outputs else f"{name}.npy"
                with archive.open(member, "w", force_zip64=True) as stream:
                    np.save(stream, array)

    replace_file(target, write)


def _is_npy(path: Path) -> bool:
    return path.suffix.lower() == ".npy"
