"""The rooms' timeouts.

One that can outlast a room's clients is a row with a wall-clock deadline, so it fires whether the
room is in memory, evicted or restarted. The rematch countdown needs a seated client, so it is not
stored.
"""

import math
import time
from collections.abc import Callable, Collection

from engine.clock import Clock, Timer
from tui.storage.accounts import DAY_SECONDS
from tui.storage.timeouts import Timeout, TimeoutKind, TimeoutRepository

TIMEOUT_SECONDS = {TimeoutKind.HOST_CLAIM: 10 * 60, TimeoutKind.EMPTY_TABLE: 10 * 60}
REMATCH_COUNTDOWN_SECONDS = 30

# A longer downtime cannot be distinguished from a wrong clock, so neither counts as elapsed time.
_MAX_CLOCK_GAP_SECONDS = DAY_SECONDS


class TimeoutScheduler:
    """Calls `on_timeout` for each stored timeout at its deadline, with one timer for all rooms."""

    def __init__(
        self, clock: Clock, repository: TimeoutRepository, on_timeout: Callable[[Timeout], object]
    ) -> None:
        self._clock, self._repository, self._on_timeout = clock, repository, on_timeout
        # Unix time minus `clock.time()`, which unlike the wall clock cannot jump.
        self._clock_offset: float | None = None
        self._timer: Timer | None = None

    def synchronize_clock(self, is_party: bool) -> None:
        """Compare the wall clock with its expected value, and exclude a long gap from stored times.

        Call it first, and before deleting expired rows. A party is expected to be stopped for
        weeks, so there only unfinished games are protected.
        """
        now = time.time()
        is_starting = self._clock_offset is None
        expected_time = (self._repository.load_server_time() or now) if is_starting else self._now
        is_jump = abs(gap_seconds := now - expected_time) > _MAX_CLOCK_GAP_SECONDS
        self._repository.save_server_time(now, gap_seconds * is_jump, only_games=is_party)
        if is_starting or is_jump:
            self._clock_offset = now - self._clock.time()

    def start_timeout(self, timeout: Timeout) -> None:
        """Start `timeout`, unless it is running. Its room must be stored."""
        self._repository.add_timeout(timeout, self._now + TIMEOUT_SECONDS[timeout.kind])
        self._schedule_timer()

    def cancel_timeout(self, timeout: Timeout) -> None:
        if timeout.user_id in self.list_user_ids(timeout.room_code, timeout.kind):
            self._repository.delete_timeout(timeout)
            self._schedule_timer()

    def list_user_ids(self, room_code: str, kind: TimeoutKind) -> list[str]:
        """Return the `user_id` of each of the room's timeouts of `kind`, oldest first."""
        return self._repository.list_user_ids(room_code, kind)

    def run_due_timeouts(self) -> None:
        """Fire the timeouts whose deadline has passed, and set the timer for the next."""
        fired: set[Timeout] = set()  # a failed delete must not cause an endless loop
        while (earliest := self._repository.find_earliest()) and earliest[0] not in fired:
            timeout, deadline = earliest
            if round(deadline - self._now, 3) > 0:
                break
            fired.add(timeout)
            self._repository.delete_timeout(timeout)
            self._on_timeout(timeout)
        self._schedule_timer()

    def close(self) -> None:
        """Cancel the timer. The timeouts stay stored."""
        if self._timer:
            self._timer.cancel()
            self._timer = None

    @property
    def _now(self) -> float:
        assert self._clock_offset is not None, "synchronize_clock has not been called"
        return self._clock.time() + self._clock_offset

    def _schedule_timer(self) -> None:
        self.close()
        if earliest := self._repository.find_earliest():
            delay = max(round(earliest[1] - self._now, 3), 0.001)
            self._timer = self._clock.call_later(delay, self.run_due_timeouts)


class HostClaims:
    """The former hosts who can take one table back, since leaving may have been a mistake."""

    def __init__(self, scheduler: TimeoutScheduler, room_code: str) -> None:
        self._scheduler, self._room_code = scheduler, room_code

    @property
    def user_ids(self) -> list[str]:
        """The claim holders, oldest first."""
        return self._scheduler.list_user_ids(self._room_code, TimeoutKind.HOST_CLAIM)

    def add_claim(self, user_id: str) -> None:
        self._scheduler.start_timeout(Timeout(self._room_code, TimeoutKind.HOST_CLAIM, user_id))

    def revoke_claim(self, user_id: str) -> None:
        self._scheduler.cancel_timeout(Timeout(self._room_code, TimeoutKind.HOST_CLAIM, user_id))

    def redeem_claim(self, user_id: str) -> bool:
        """Return whether `user_id` has a claim, consuming it and those of their successors."""
        if user_id not in (user_ids := self.user_ids):
            return False
        for holder_id in user_ids[user_ids.index(user_id) :]:
            self.revoke_claim(holder_id)
        return True


class RematchCountdown:
    def __init__(self, clock: Clock, on_tick: Callable[[], object]) -> None:
        self.ready_user_ids: set[str] = set()
        self._clock, self._on_tick = clock, on_tick
        self._deadline = 0.0
        self._timer: Timer | None = None

    @property
    def seconds_left(self) -> int:
        return math.ceil(self._remaining_seconds)

    def mark_ready(self, user_id: str) -> None:
        """Record that `user_id` wants a rematch. The first request starts the countdown."""
        if not self.ready_user_ids:
            self._deadline = self._clock.time() + REMATCH_COUNTDOWN_SECONDS
        self.ready_user_ids.add(user_id)

    def poll_due(self, seated_user_ids: Collection[str]) -> bool:
        """Return whether the rematch should start now: all of `seated_user_ids` are ready, or the
        countdown expired.

        Requests from unseated users are dropped. While the countdown runs, the next `on_tick` is
        scheduled.
        """
        self._cancel_timer()
        self.ready_user_ids.intersection_update(seated_user_ids)
        if not self.ready_user_ids:
            return False
        if self._remaining_seconds <= 0 or len(self.ready_user_ids) == len(seated_user_ids):
            return True
        self._timer = self._clock.call_later(self._remaining_seconds % 1 or 1, self._on_tick)
        return False

    def restart_countdown(self) -> None:
        """Restart the countdown if any user is ready, with the next tick in one second."""
        self._cancel_timer()
        if self.ready_user_ids:
            self._deadline = self._clock.time() + REMATCH_COUNTDOWN_SECONDS
            self._timer = self._clock.call_later(1, self._on_tick)

    def cancel_countdown(self) -> None:
        self.ready_user_ids.clear()
        self._cancel_timer()

    @property
    def _remaining_seconds(self) -> float:
        return round(self._deadline - self._clock.time(), 3)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
