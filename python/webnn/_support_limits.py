"""The core's support limits, under Python's names."""

import json
from typing import Any

from . import _native
from ._names import snake_case


def support_limits() -> dict[str, Any]:
    limits: dict[str, Any] = json.loads(
        _native.support_limits_json(),
        object_pairs_hook=lambda pairs: {snake_case(key): value for key, value in pairs},
    )
    return limits
