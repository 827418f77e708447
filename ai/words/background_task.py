"""Runs a bot's slow work off the event loop, which all of a server's clients share."""

from collections.abc import Callable, Hashable
from typing import Any

from engine.bot import BotNotReadyError
from engine.clock import Clock, FutureLike


class BackgroundTask:
    """Holds one keyed job at a time. A job with a new key replaces the previous one."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._current: tuple[Hashable, FutureLike[Any]] | None = None

    def ensure_started[T](self, key: Hashable, work: Callable[[], T]) -> FutureLike[T]:
        """Run `work` in the clock's executor unless the current job has `key`, and return its
        future.
        """
        if self._current is None or self._current[0] != key:
            self._current = key, self._clock.run_in_executor(None, work)
        return self._current[1]

    def poll_result[T](self, key: Hashable, work: Callable[[], T]) -> T:
        """Return the result of the job for `key`, starting `work` if needed.

        Raise `BotNotReadyError` until it is done, so that the table retries.
        """
        if not (future := self.ensure_started(key, work)).done():
            raise BotNotReadyError
        return future.result()
