"""Writing a game to its replay file as it happens."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.errors import FileError
from engine.events import GameEnded, GameStarted, GameStopped, LogEntry
from engine.files import create_private_file
from replays.codec import LineEnvelope, encode_entry
from replays.locks import WriteLock

type OnFailure = Callable[[OSError], object]


def build_replay_file_name(header: GameStarted[Any]) -> str:
    """Return a file name made of the game's start time, type and id."""
    return f"{header.started_at:%Y-%m-%d-%H%M%S}-{header.game}-{header.id}.jsonl"


def parse_recorded_game_id(file_name: str) -> str | None:
    """Return the game id in a name from `build_replay_file_name`, or None for any other name."""
    match = re.fullmatch(r"\d{4}-\d\d-\d\d-\d{6}-[a-z]+-(\w+)\.jsonl(?:\.gz)?", file_name, re.ASCII)
    return match[1] if match else None


def sync_to_disk(path: Path) -> None:
    """Call `fsync` on the file and its directory, so that both survive a power failure.

    It is slow, and may raise `OSError`.
    """
    with path.open("r+b") as file:
        os.fsync(file.fileno())
    if sys.platform != "win32":
        directory_descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(directory_descriptor)
        finally:
            os.close(directory_descriptor)


class ReplayRecorder:
    """Appends each entry to a file, which it locks until the game ends or it is closed.

    Lines that cannot be written stay in `pending_bytes` and are retried with the next entry.
    `on_failure` is called for the first of each run of failures.
    """

    def __init__(self, path: Path, on_failure: OnFailure) -> None:
        """Create a recorder for a file that does not exist yet."""
        self.path = path
        self.file_size = 0
        self.pending_bytes = bytearray()
        self._on_failure = on_failure
        self._lock: WriteLock | None = None
        self._is_closed = self._is_failing = False
        self._next_seq = self._min_time_ms = 0

    @classmethod
    def from_existing_file(
        cls, path: Path, on_failure: OnFailure, lock: WriteLock, last_envelope: LineEnvelope
    ) -> ReplayRecorder:
        """Return a recorder that appends to `path` and takes ownership of `lock`.

        `last_envelope` is that of the file's last line, even if readers skip that line.
        """
        recorder = cls(path, on_failure)
        recorder._lock, recorder._next_seq, recorder._min_time_ms = (
            lock,
            last_envelope.seq + 1,
            last_envelope.t,
        )
        recorder.file_size = path.stat().st_size
        return recorder

    @property
    def is_saved(self) -> bool:
        """Whether the last write succeeded.

        If not, and no bytes are pending, the file was removed.
        """
        return not self._is_failing

    def __call__(self, entry: LogEntry) -> None:
        """Append `entry` to the file unless closed, and close the recorder if it ends the game."""
        if self._is_closed:
            return
        self.pending_bytes += encode_entry(
            LogEntry(self._next_seq, max(self._min_time_ms, entry.time_ms), entry.event)
        )
        self._next_seq += 1
        if isinstance(entry.event, GameEnded | GameStopped):
            self.close()
        else:
            self.flush_pending()

    def flush_pending(self) -> None:
        """Try to write `pending_bytes`, even after `close`.

        Errors go to `on_failure` and are not raised.
        """
        try:
            if self.pending_bytes:
                self._write_pending()
                self._is_failing = False
        except (OSError, FileError) as error:
            if self.file_size and isinstance(error, FileNotFoundError):
                # The remaining lines would be invalid without the header.
                self._is_closed = True
                self.pending_bytes.clear()
            was_failing, self._is_failing = self._is_failing, True
            if not was_failing:
                self._on_failure(error if isinstance(error, OSError) else OSError(str(error)))
        if self._is_closed:
            self._release_lock()

    def close(self) -> None:
        self._is_closed = True
        self.flush_pending()

    def _write_pending(self) -> None:
        """Append all of `pending_bytes`, or roll back and raise, leaving no partial line or empty
        file.
        """
        if not self.file_size:
            create_private_file(self.path, exist_ok=False)
        try:
            self._lock = self._lock or WriteLock(self.path)
            # Reopened by path each time, to detect that the file was removed.
            with self.path.open("r+b") as file:
                file.seek(self.file_size)
                file.write(self.pending_bytes)
        except OSError, FileError:
            with suppress(OSError):
                if self.file_size:
                    os.truncate(self.path, self.file_size)
                else:
                    self._release_lock()
                    self.path.unlink()
            raise
        self.file_size += len(self.pending_bytes)
        self.pending_bytes.clear()

    def _release_lock(self) -> None:
        if self._lock:
            self._lock.release()
            self._lock = None
