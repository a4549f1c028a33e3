"""Work of the core as asyncio futures."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    import asyncio

T = TypeVar("T")
# Called once, on any thread, with an exception or a value.
Done = Callable[[BaseException | None, Any], None]


def start(begin: Callable[[Done], None], finish: Callable[[Any], T]) -> asyncio.Future[T]:
    """Starts work now. On the awaiting loop's thread, `finish` makes the result of its value."""
    import asyncio  # A tenth of the time that importing webnn takes, and not everyone needs it.

    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        return cast("asyncio.Future[T]", _start_without_loop(begin, finish))
    future: asyncio.Future[T] = loop.create_future()

    def settle(error: BaseException | None, value: Any) -> None:
        if future.done():
            return
        if error is not None:
            future.set_exception(error)
            return
        try:
            future.set_result(finish(value))
        except Exception as failure:
            future.set_exception(failure)

    def done(error: BaseException | None, value: Any) -> None:
        try:
            loop.call_soon_threadsafe(settle, error, value)
        except RuntimeError:  # The loop is closed.
            with contextlib.suppress(RuntimeError):
                future.cancel()

    _begin(begin, done)
    return future


def _begin(begin: Callable[[Done], None], done: Done) -> None:
    try:
        begin(done)
    except Exception as error:
        done(error, None)


def _start_without_loop(begin: Callable[[Done], None], finish: Callable[[Any], T]) -> Any:
    """A coroutine, since no future exists without a loop: `asyncio.run(...)` takes it."""
    import concurrent.futures

    outcome: concurrent.futures.Future[tuple[Any, Any]] = concurrent.futures.Future()
    _begin(begin, lambda error, value: outcome.set_result((error, value)))

    async def result() -> T:
        return await start(
            lambda done: outcome.add_done_callback(lambda _: done(*outcome.result())), finish
        )

    return result()
