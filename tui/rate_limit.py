"""A sliding-window rate limit, counted separately for each key."""

from engine.clock import Clock


class RateLimit:
    def __init__(self, clock: Clock, max_uses: int, window_seconds: float) -> None:
        self._clock, self._max_uses, self._window_seconds = clock, max_uses, window_seconds
        self._use_times: dict[str, list[float]] = {}  # least recently used key first

    def is_exhausted(self, key: str) -> bool:
        """Return whether `key` has reached `max_uses` within the window."""
        return len(self._get_recent_uses(key)) >= self._max_uses

    def record_use(self, key: str) -> None:
        """Record one use by `key` now, and discard the keys that have no use within the window."""
        use_times = [*self._get_recent_uses(key), self._clock.time()]
        self._use_times.pop(key, None)
        self._use_times[key] = use_times
        while not self._get_recent_uses(oldest_key := next(iter(self._use_times))):
            del self._use_times[oldest_key]

    def _get_recent_uses(self, key: str) -> list[float]:
        """Return the clock times of the uses by `key` that are within the window."""
        window_start = self._clock.time() - self._window_seconds
        return [time for time in self._use_times.get(key, ()) if time > window_start]
