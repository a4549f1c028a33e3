"""Fourier transforms, as products with the matrix of the transform."""

import numpy as np

from ..._importing.dimensions import Size, fixed
from ..._importing.tensor import Tensor
from .._registry import Node, converts, require

# The matrix for this length takes 256 MB.
_LONGEST_TRANSFORM = 4096


def _transform(x: Tensor, onesided: int) -> Tensor:
    """Along the last axis but one. The last holds a real part, and perhaps an imaginary one."""
    length, parts = fixed(x.shape[-2]), fixed(x.shape[-1])
    require(length <= _LONGEST_TRANSFORM, f"its length must be at most {_LONGEST_TRANSFORM}")
    bins = length // 2 + 1 if onesided else length
    turns = np.outer(np.arange(length), np.arange(bins)) % length / length
    waves = np.exp(-2j * np.pi * turns)
    rows = np.stack([waves, 1j * waves][:parts], 1).reshape(length * parts, bins)
    signals = x.widened().reshape([-1, length * parts])
    spectra = signals @ signals.like(rows.view(np.float64))
    return spectra.reshape([*x.shape[:-2], bins, 2]).cast(x.dtype)


@converts("DFT", known=["dft_length", "axis_input"])
def discrete_fourier_transform(
    node: Node,
    x: Tensor,
    dft_length: Tensor | None = None,
    axis_input: Tensor | None = None,
    *,
    axis: int | None = None,
    inverse: int = 0,
    onesided: int = 0,
) -> Tensor:
    require(not inverse, "the inverse transform is not supported")
    default = -2 if node.opset >= 20 else 1
    along = x.axis(axis_input.item("axis") if axis_input else default if axis is None else axis)
    if dft_length:
        x = x.pad_end(along, dft_length.item("dft_length"))
    return _transform(x.swap_axes(along, -2), onesided).swap_axes(along, -2)


@converts("STFT", known=["frame_step", "frame_length"])
def short_time_fourier_transform(
    node: Node,
    x: Tensor,
    frame_step: Tensor,
    window: Tensor | None = None,
    frame_length: Tensor | None = None,
    *,
    onesided: int = 1,
) -> Tensor:
    # PyTorch leaves out the last axis of a real signal.
    x = x.unsqueeze(2) if x.rank == 2 else x
    step: int = frame_step.item("frame_step")
    length: Size = window.shape[0] if window else x.shape[1]
    if frame_length:
        length = frame_length.item("frame_length")
    starts = node.positions((x.shape[1] - length) // step + 1) * step
    frames = x.gather(starts.unsqueeze(1) + node.positions(length), 1)
    return _transform(frames * window.reshape([length, 1]) if window else frames, onesided)
