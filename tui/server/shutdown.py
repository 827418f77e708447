"""Server shutdown, either immediate or after a countdown that is broadcast to every client."""

import logging
import math
from collections.abc import Callable

from engine.clock import Timer
from engine.text import format_duration
from tui.rooms.room_service import RoomService

_REMINDER_SECONDS = (600, 300, 60, 10)  # times before shutdown at which clients are reminded

log = logging.getLogger("stinker")


class ShutdownScheduler:
    """Runs the shutdown countdown, and calls `on_stop` when it ends."""

    def __init__(self, room_service: RoomService, on_stop: Callable[[], object]) -> None:
        self._room_service, self._on_stop = room_service, on_stop
        self._deadline: float | None = None
        self._timer: Timer | None = None

    @property
    def remaining_seconds(self) -> int | None:
        """The time until shutdown, or None if none is scheduled."""
        return (
            None
            if self._deadline is None
            else math.ceil(self._deadline - self._room_service.clock.time())
        )

    def schedule_shutdown(self, delay_seconds: int) -> str:
        """Block new games and stop the server in `delay_seconds`, replacing any earlier countdown.

        Return a confirmation message.
        """
        self._deadline = self._room_service.clock.time() + delay_seconds
        self._room_service.block_new_games()
        self._advance_countdown(delay_seconds)
        log.info("The operator is stopping the server in %s", format_duration(delay_seconds))
        return (
            f"The server stops in {format_duration(delay_seconds)}."
            if delay_seconds
            else "The server is stopping."
        )

    def prepare_shutdown(self) -> str:
        """Cancel the countdown, block new games and flush pending writes.

        Return the message for clients, which says whether everything was saved.
        """
        if self._timer:
            self._timer.cancel()
        self._room_service.block_new_games()
        self._room_service.write_retry_queue.flush_pending()
        if self._room_service.write_retry_queue.unsaved_summary:
            return "The server is stopping. It cannot write to its disk, so recent play is lost."
        return "The server is stopping. Every game is saved."

    def _advance_countdown(self, remaining_seconds: int) -> None:
        """Call `on_stop` if `remaining_seconds` is 0.

        Otherwise warn every client and schedule the next reminder.
        """
        if self._timer:
            self._timer.cancel()
        if not remaining_seconds:
            self._on_stop()
            return
        self._room_service.broadcast_message(
            f"The server stops in {format_duration(remaining_seconds)}. No new game can start."
        )
        next_reminder_seconds = next(
            (seconds for seconds in _REMINDER_SECONDS if seconds <= remaining_seconds / 2), 0
        )
        self._timer = self._room_service.clock.call_later(
            remaining_seconds - next_reminder_seconds,
            lambda: self._advance_countdown(next_reminder_seconds),
        )
