"""Settles a context's reads in the order of their calls.

The core copies data in that order, but different threads report the copies, and a caller's array is
filled only later, when the read is handed over.
"""

import threading
from collections import deque
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from . import _futures

if TYPE_CHECKING:
    import asyncio
    from collections.abc import Callable

    from ._arrays import Array


class _Read:
    def __init__(self, finish: Callable[[Array], Array]) -> None:
        self._finish = finish
        self._is_cancelled = False
        self.has_ended = False
        self.error: BaseException | None = None
        self.array: Any = None

    def cancel(self) -> bool:
        self._is_cancelled = True
        return True

    def settle(self) -> None:
        if self.error is None and not self._is_cancelled:
            try:
                self.array = self._finish(self.array)
            except Exception as error:
                self.error = error


class ReadQueue:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._reported = threading.Condition(self._lock)
        self._start_count = 0
        self._unreported: deque[tuple[_Read, _futures.Done]] = deque()
        # The number of each read that has an array to fill. One that nobody can await drops out.
        self._unfilled: WeakKeyDictionary[_Read, int] = WeakKeyDictionary()

    def start(
        self,
        begin: Callable[[_futures.Done], None],
        finish: Callable[[Array], Array],
        *,
        fills_array: bool,
    ) -> asyncio.Future[Array]:
        """Like `_futures.start`."""
        read = _Read(finish)

        def end(error: BaseException | None, array: Array) -> None:
            with self._lock:
                read.error, read.array, read.has_ended = error, array, True
                self._report_ended()

        def enqueue(done: _futures.Done) -> _Read:
            begin(end)
            with self._lock:
                self._start_count += 1
                self._unreported.append((read, done))
                if fills_array:
                    self._unfilled[read] = self._start_count
                self._report_ended()
            return read

        def hand_over(_: object) -> Array:
            if fills_array:
                self._fill_array_of(read)
            else:
                read.settle()
            if read.error is not None:
                raise read.error
            array: Array = read.array
            return array

        return _futures.start(enqueue, hand_over)

    def count_if_pending(self) -> int:
        """How many reads have started, or 0 if none has an array left to fill."""
        return self._start_count if self._unfilled else 0

    def fill_arrays(self, count: int) -> None:
        """Waits for the first `count` reads, and fills their arrays in order."""
        with self._lock:
            self._reported.wait_for(lambda: self._start_count - len(self._unreported) >= count)
            while (read := next(iter(self._unfilled), None)) and self._unfilled[read] <= count:
                del self._unfilled[read]
                read.settle()

    def _fill_array_of(self, read: _Read) -> None:
        with self._lock:
            number = self._unfilled.pop(read, None)
            if number is None:  # A later read has done it.
                return
            if self._unfilled:
                self.fill_arrays(number)
            read.settle()

    def _report_ended(self) -> None:
        while self._unreported and self._unreported[0][0].has_ended:
            _, done = self._unreported.popleft()
            done(None, None)
            self._reported.notify_all()
