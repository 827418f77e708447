"""Access to solved tables: from memory, from the disk cache, or by solving."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from ai.dice import cache
from ai.dice.odds import Odds
from engine.dice.events import Faces
from engine.dice.game import DICE
from engine.dice.rules import check_faces
from engine.errors import StinkerError

RETRY_SECONDS = 60


class SolverError(StinkerError):
    """A background solve failed, for example from lack of memory."""


@dataclass
class _SolveRequest:
    """A table requested from the background thread, and the failure, if any."""

    fetch: Callable[[], Odds]
    cause: str = ""
    failed_at: float = 0

    def record_failure(self, error: Exception) -> None:
        self.failed_at = time.monotonic()
        self.cause = type(error).__name__

    @property
    def is_retry_due(self) -> bool:
        return bool(self.cause) and time.monotonic() - self.failed_at >= RETRY_SECONDS


class _SolverThread:
    """One thread for all requests.

    Unlike an executor's, it is a daemon, so it does not delay exit.
    """

    def __init__(self) -> None:
        self._queue: SimpleQueue[_SolveRequest] = SimpleQueue()
        self._thread: threading.Thread | None = None

    def submit_request(self, request: _SolveRequest) -> None:
        """Queue `request`, starting the thread if needed.

        If it cannot start, mark `request` failed.
        """
        if not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(
                target=self._process_requests, name="solver", daemon=True
            )
            try:
                self._thread.start()
            except RuntimeError as error:
                request.record_failure(error)
                return
        self._queue.put(request)

    def _process_requests(self) -> None:
        """Run queued requests forever, recording any exception on its request."""
        while request := self._queue.get():
            try:
                request.fetch()
            except Exception as error:
                request.record_failure(error)


# A table depends only on its key, so all `Solver` instances in a process share these.
_tables: dict[tuple[int, Faces], Odds] = {}
_requests: dict[tuple[int, Faces], _SolveRequest] = {}
_solver_thread = _SolverThread()
_solve_lock = threading.Lock()


@dataclass(frozen=True)
class Solver:
    """Provides solved tables. With `cache_directory` None, it uses no disk cache."""

    cache_directory: Path | None

    def get_odds(self, player_count: int, faces: Faces) -> Odds:
        """Return the odds from memory or disk, or else block while they are solved."""
        key = player_count, faces
        if key not in _tables:
            _check_parameters(player_count, faces)
            if self.cache_directory and (
                cached := cache.load_odds(self.cache_directory, player_count, faces)
            ):
                return _tables.setdefault(key, cached)
            with _solve_lock:
                if key not in _tables:
                    _tables[key] = self._solve_and_cache(player_count, faces)
        return _tables[key]

    def poll_odds(self, player_count: int, faces: Faces) -> Odds | None:
        """Return the odds if they are in memory.

        Otherwise fetch them in the background and return None.

        Raise `SolverError` if the background fetch failed; it is retried after `RETRY_SECONDS`.
        """
        key = player_count, faces
        if key in _tables:
            return _tables[key]
        if key not in _requests or _requests[key].is_retry_due:
            _check_parameters(player_count, faces)
            _requests[key] = _SolveRequest(partial(self.get_odds, player_count, faces))
            _solver_thread.submit_request(_requests[key])
        if cause := _requests[key].cause:
            raise SolverError(f"The win chances could not be worked out ({cause}).")
        return None

    def _solve_and_cache(self, player_count: int, faces: Faces) -> Odds:
        # Imports numpy, which a cached table does not need.
        from ai.dice.value_iteration import solve_odds

        odds = solve_odds(player_count, faces)
        if self.cache_directory:
            cache.save_odds(self.cache_directory, odds)
        return odds


def _check_parameters(player_count: int, faces: Faces) -> None:
    """Raise an error if `player_count` or `faces` is invalid for the dice game."""
    DICE.check_player_count(player_count)
    check_faces(faces)
