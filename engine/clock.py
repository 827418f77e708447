"""Injectable time sources: an asyncio loop for live play, a manual clock for tests and
simulations.
"""

import heapq
import itertools
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Protocol


class Timer(Protocol):
    """A handle to a scheduled callback, such as `asyncio.TimerHandle`."""

    def cancel(self) -> None: ...


class FutureLike[T](Protocol):
    """The part of a future that is needed to poll for its result."""

    def done(self) -> bool: ...

    def result(self) -> T: ...


class Clock(Protocol):
    """The part of an asyncio event loop that a table needs. Times are in seconds."""

    def time(self) -> float:
        """Return the monotonic time in seconds."""
        ...

    def call_later(self, delay: float, callback: Callable[[], object], /) -> Timer:
        """Schedule `callback` to run after `delay` seconds."""
        ...

    def run_in_executor[T](self, executor: None, function: Callable[[], T], /) -> FutureLike[T]:
        """Run `function` in the default executor and return a future for its result."""
        ...


@dataclass(order=True)
class _ManualTimer:
    due_time: float
    sequence_number: int
    callback: Callable[[], object] | None = field(compare=False)

    def cancel(self) -> None:
        self.callback = None


class ManualClock:
    """A `Clock` whose time advances only on request."""

    def __init__(self) -> None:
        self._now = 0.0
        self._timers: list[_ManualTimer] = []
        self._sequence_numbers = itertools.count()

    def time(self) -> float:
        """Return the simulated time in seconds."""
        return self._now

    def call_later(self, delay: float, callback: Callable[[], object], /) -> Timer:
        """Schedule `callback` to run once the time has been advanced by `delay` seconds."""
        timer = _ManualTimer(self._now + delay, next(self._sequence_numbers), callback)
        heapq.heappush(self._timers, timer)
        return timer

    def run_in_executor[T](self, executor: None, function: Callable[[], T], /) -> FutureLike[T]:
        """Call `function` synchronously, since no time passes by itself, and return a completed
        future.
        """
        future: Future[T] = Future()
        future.set_result(function())
        return future

    def advance_time(self, seconds: float) -> None:
        """Move the time forward by `seconds`, running the timers that become due."""
        end_time = self._now + seconds
        self._run_timers_until(end_time)
        self._now = end_time

    def run_all_timers(self) -> None:
        """Advance the time until no timer is left."""
        self._run_timers_until(float("inf"))

    def _run_timers_until(self, end_time: float) -> None:
        """Run, in order, every timer due by `end_time`, setting the time to each one's due time."""
        while self._timers and self._timers[0].due_time <= end_time:
            timer = heapq.heappop(self._timers)
            if timer.callback:
                self._now = timer.due_time
                timer.callback()


class Stopwatch:
    """Measures play time in whole milliseconds. It does not count while stopped."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._accumulated_seconds = 0.0
        self._running_since: float | None = None

    @property
    def is_running(self) -> bool:
        return self._running_since is not None

    def get_elapsed_ms(self) -> int:
        return round(self._get_elapsed_seconds() * 1000)

    def set_elapsed_ms(self, elapsed_ms: int) -> None:
        """Stop the stopwatch and set its elapsed time."""
        self._accumulated_seconds, self._running_since = elapsed_ms / 1000, None

    def start(self) -> None:
        """Start or resume counting, keeping the elapsed time."""
        self._accumulated_seconds, self._running_since = (
            self._get_elapsed_seconds(),
            self._clock.time(),
        )

    def stop(self) -> None:
        """Stop counting, keeping the elapsed time."""
        self._accumulated_seconds, self._running_since = self._get_elapsed_seconds(), None

    def _get_elapsed_seconds(self) -> float:
        if self._running_since is None:
            return self._accumulated_seconds
        return self._accumulated_seconds + self._clock.time() - self._running_since
