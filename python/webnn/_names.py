"""From the standard's names to Python's. The generator uses this too."""

import functools
import re


@functools.lru_cache(maxsize=512)
def snake_case(name: str) -> str:
    """`convTranspose2d` is `conv_transpose2d`, `gatherND` `gather_nd`, and `isNaN` `is_nan`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=To)(?=2d)", "_", name.replace("NaN", "Nan")).lower()
