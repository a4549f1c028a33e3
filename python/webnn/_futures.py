"""Work of the core as asyncio futures."""

import contextlib
import functools
from collections.abc import Callable
from threading import get_ident
from typing import TYPE_CHECKING, Any, Protocol, cast

if TYPE_CHECKING:
    import asyncio

    from ._cancelling import CancellingFuture

# Called once, on any thread, with an exception or a value.
Done = Callable[[BaseException | None, Any], None]


class Work(Protocol):
    def cancel(self) -> bool:
        """False if it is too late, and the result must be delivered."""


# Starts work that reports to the Done, and returns it if it can be cancelled.
Begin = Callable[[Done], Work | None]


@functools.cache
def _future_type() -> type[CancellingFuture[Any]]:
    """An import statement would cost each call as much as a tiny compute."""
    from ._cancelling import CancellingFuture

    return CancellingFuture


def start[T](
    begin: Begin, finish: Callable[[Any], T], *, keeps_order: bool = True
) -> asyncio.Future[T]:
    """Starts work now. On the awaiting loop's thread, `finish` makes the result of its value.

    Unless it `keeps_order` with other futures, work that ends within the call is settled at once.
    """
    import asyncio  # A tenth of the time that importing webnn takes, and not everyone needs it.

    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        return cast("asyncio.Future[T]", _start_without_loop(begin, finish))
    future: CancellingFuture[T] = _future_type()(loop=loop)

    def settle(error: BaseException | None, value: Any) -> None:
        if future.done():
            return
        if error is not None:
            future.set_exception(error)
            return
        try:
            future.set_result(finish(value))
        except Exception as failure:
            # A call that fails must not have changed a state.
            if future.cancel_work is not None:
                future.cancel_work()
            future.set_exception(failure)

    def done(error: BaseException | None, value: Any) -> None:
        if is_beginning and error is None and get_ident() == caller:
            settle(error, value)
            return
        try:
            loop.call_soon_threadsafe(settle, error, value)
        except RuntimeError:  # The loop is closed.
            with contextlib.suppress(RuntimeError):
                future.cancel()

    caller, is_beginning = get_ident(), not keeps_order
    work = _begin(begin, done)
    is_beginning = False
    if work is not None:
        future.cancel_work = work.cancel
    return future


def _begin(begin: Begin, done: Done) -> Work | None:
    try:
        return begin(done)
    except Exception as error:
        done(error, None)
        return None


def _start_without_loop[T](begin: Begin, finish: Callable[[Any], T]) -> Any:
    """A coroutine, since no future exists without a loop: `asyncio.run(...)` takes it."""
    import concurrent.futures

    outcome: concurrent.futures.Future[tuple[Any, Any]] = concurrent.futures.Future()
    work = _begin(begin, lambda error, value: outcome.set_result((error, value)))

    def follow(done: Done) -> Work | None:
        outcome.add_done_callback(lambda _: done(*outcome.result()))
        return work

    async def result() -> T:
        return await start(follow, finish)

    return result()
