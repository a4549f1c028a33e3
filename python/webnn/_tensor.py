"""Tensors that stay in a context between dispatches."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import _native


class MLTensor:
    """Made by `MLContext.create_tensor` or `create_constant_tensor`."""

    __slots__ = (
        "__weakref__",
        "_native_tensor",
        "constant",
        "data_type",
        "readable",
        "shape",
        "writable",
    )

    def __init__(
        self, native: _native.Tensor, *, readable: bool, writable: bool, constant: bool
    ) -> None:
        self._native_tensor = native
        self.data_type, self.shape = native.descriptor
        self.readable = readable
        self.writable = writable
        self.constant = constant

    def __repr__(self) -> str:
        return f"<MLTensor {self.data_type}{list(self.shape)}>"

    def destroy(self) -> None:
        """Frees the memory once queued work is done with it. Pending reads fail."""
        self._native_tensor.destroy()
