"""Kept apart from `_futures`, which must not import asyncio until a future is wanted."""

import asyncio
from collections.abc import Callable
from typing import Any


class CancellingFuture[T](asyncio.Future[T]):
    """Drops its work within `cancel`. A done callback would wait for the loop's next turn."""

    cancel_work: Callable[[], bool] | None = None

    def cancel(self, msg: Any = None) -> bool:
        if self.cancel_work is not None and not self.done() and not self.cancel_work():
            return False
        return super().cancel(msg)
