"""What a graph remembers from call to call."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import _native


class MLState:
    """Made by `MLContext.create_state`, and given to `compute_sync` or `compute` as `state`.

    All that is done to a state takes effect in the order of the calls, so `copy`, `truncate` and
    `reset` wait for the computes before them. Leaving a `with` block destroys it.
    """

    def __init__(self, native: _native.State) -> None:
        self._native = native

    def copy(self) -> MLState:
        """Another state of the same graph, which goes on from here on its own."""
        return MLState(self._native.copy())

    def truncate(self, length: int) -> None:
        """Keeps the first `length` rows of each pair, along the axis on which it grows."""
        self._native.truncate(length)

    def reset(self) -> None:
        """Makes it as it was when new, and frees what it held."""
        self._native.reset()

    def destroy(self) -> None:
        """Frees the state once work in flight is done with it."""
        self._native.destroy()

    def __copy__(self) -> MLState:
        return self.copy()

    def __deepcopy__(self, _: object) -> MLState:
        return self.copy()

    def __enter__(self) -> MLState:
        return self

    def __exit__(self, *_: object) -> None:
        self.destroy()
