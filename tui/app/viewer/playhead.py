"""The viewer's position in a replay, which advances with the clock during playback."""

from bisect import bisect_right
from collections.abc import Sequence

from engine.clock import Clock

SPEEDS = (0.5, 1, 2, 4, 8, 16)


class Playhead:
    """A playback position. Times are milliseconds at normal speed.

    A slow screen skips events instead of lagging.
    """

    def __init__(self, event_times_ms: Sequence[int], clock: Clock) -> None:
        self._event_times_ms, self._clock = event_times_ms, clock
        self.index = 0
        self.speed: float = 1
        self._position_ms = 0.0
        self._last_update_time: float | None = None

    @property
    def is_playing(self) -> bool:
        return self._last_update_time is not None

    @property
    def last_index(self) -> int:
        return len(self._event_times_ms) - 1

    @property
    def event_elapsed_ms(self) -> int:
        """The playback time since the current event appeared."""
        return round(self._position_ms) - self._event_times_ms[self.index]

    @property
    def next_event_delay_ms(self) -> float:
        """The real time until the next event at the current speed. Valid only during playback."""
        return (self._event_times_ms[self.index + 1] - self._position_ms) / self.speed

    def seek_to(self, index: int) -> None:
        """Move to event `index`, clamped to the replay, and pause."""
        self.index = max(0, min(index, self.last_index))
        self._position_ms, self._last_update_time = self._event_times_ms[self.index], None

    def start_playback(self) -> None:
        """Play from the next event, because the current one has been seen, or restart if at the
        end.
        """
        self.seek_to(self.index + 1 if self.index < self.last_index else 0)
        if self.index < self.last_index:
            self._last_update_time = self._clock.time()

    def change_speed(self, steps: int) -> None:
        """Move `steps` positions along `SPEEDS`, stopping at either end."""
        self.sync_with_clock()
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + steps, len(SPEEDS) - 1))]

    def set_event_times(self, event_times_ms: Sequence[int]) -> None:
        """Replace the event times after the replay has grown or been truncated."""
        self._event_times_ms = event_times_ms
        if not self.is_playing or self.index >= self.last_index:
            self.seek_to(self.index)

    def sync_with_clock(self) -> None:
        """During playback, advance by the time since the last update, and pause at the last
        event.
        """
        if self._last_update_time is None:
            return
        now = self._clock.time()
        self._position_ms += (now - self._last_update_time) * 1000 * self.speed
        self._last_update_time = now
        self.index = bisect_right(self._event_times_ms, round(self._position_ms)) - 1
        if self.index == self.last_index:
            self.seek_to(self.last_index)
