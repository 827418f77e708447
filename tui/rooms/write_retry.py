"""Retrying the replay and database writes that failed, for example on a full disk."""

import logging

from engine.clock import Clock, Timer
from engine.text import format_count, join_names
from replays.recorder import ReplayRecorder
from tui.rooms.replay_store import ReplayStore
from tui.storage.database import Database

RETRY_INTERVAL_SECONDS = 5
MAX_PENDING_REPLAYS = 1000  # of games that have ended

log = logging.getLogger("stinker")


class WriteRetryQueue:
    """Tracks the recorders and the database, and retries their pending writes until they
    succeed.
    """

    def __init__(self, clock: Clock, database: Database, replay_store: ReplayStore) -> None:
        self._clock, self._database, self._replay_store = clock, database, replay_store
        self._active_recorders: set[ReplayRecorder] = set()
        self._pending_recorders: list[
            ReplayRecorder
        ] = []  # closed, but with unwritten data; oldest first
        self._lost_game_count = 0
        self._timer: Timer | None = None
        database.on_failure = self.schedule_retry

    @property
    def unsaved_summary(self) -> str:
        """A short description of the data that is not on disk, or "" if everything is saved."""
        game_count = self._lost_game_count + sum(
            not recorder.is_saved
            for recorder in (*self._active_recorders, *self._pending_recorders)
        )
        parts = [format_count(game_count, "game")] if game_count else []
        return join_names(parts if self._database.is_saved else [*parts, "changes to the accounts"])

    @property
    def has_pending_writes(self) -> bool:
        return not self._database.is_saved or any(
            recorder.pending_bytes for recorder in self.recorders
        )

    @property
    def recorders(self) -> list[ReplayRecorder]:
        return [*self._active_recorders, *self._pending_recorders]

    def register_recorder(self, recorder: ReplayRecorder) -> None:
        self._active_recorders.add(recorder)

    def close_recorder(self, recorder: ReplayRecorder) -> None:
        """Close the recorder of an ended or evicted game, then index its replay, or queue it if
        data is unwritten.
        """
        self._active_recorders.discard(recorder)
        recorder.close()
        if not recorder.pending_bytes:
            self._replay_store.index_replay(recorder.path)
            return
        self._pending_recorders.append(recorder)
        if len(self._pending_recorders) > MAX_PENDING_REPLAYS:
            self._lost_game_count += 1
            log.error(
                "%s is given up: too many games wait for room",
                self._pending_recorders.pop(0).path.name,
            )

    def schedule_retry(self) -> None:
        self._timer = self._timer or self._clock.call_later(
            RETRY_INTERVAL_SECONDS, self._retry_writes
        )

    def flush_pending(self) -> None:
        """Try once to write all pending replay data and database changes to disk."""
        for recorder in self._active_recorders:
            recorder.flush_pending()
        pending_recorders, self._pending_recorders = self._pending_recorders, []
        for recorder in pending_recorders:
            self.close_recorder(recorder)
        self._database.flush_pending()

    def close(self) -> None:
        """Make a final attempt at the pending writes, stop retrying, and log anything that is
        unsaved.
        """
        self.flush_pending()
        if self._timer:
            self._timer.cancel()
        if unsaved_summary := self.unsaved_summary:
            log.error("Stopped with %s that could not be saved", unsaved_summary)

    def _retry_writes(self) -> None:
        """Flush the pending writes, and schedule another retry if any remain."""
        self._timer = None
        self.flush_pending()
        if self.has_pending_writes:
            self.schedule_retry()
        elif not self.unsaved_summary:
            log.info("Everything is saved again")
