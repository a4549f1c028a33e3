"""The converters, by operator family. Importing a family registers its converters."""

from .._registry import CONVERTERS
from . import (  # noqa: F401
    attention,
    constants,
    convolution,
    elementwise,
    fourier,
    fused,
    fused_attention,
    indexing,
    layout,
    normalization,
    products,
    quantization,
    recurrent,
    reduction,
    resize,
    sampling,
    sequences,
    transcendental,
)
from .indexing import DATA_DEPENDENT

__all__ = ["CONVERTERS", "DATA_DEPENDENT"]
