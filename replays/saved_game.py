"""Opening an unfinished replay as a saved game: locking it, reading it, and preparing to append."""

import codecs
import os
import shutil
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from engine.errors import FileError
from replays.catalog import ReplayCatalog
from replays.codec import LineEnvelope, decode_header, decode_line
from replays.file_reader import read_lines
from replays.locks import WriteLock, is_being_played
from replays.reader import read_replay
from replays.recorder import OnFailure, ReplayRecorder
from replays.replay import Replay
from replays.summary import GameSummary


@dataclass(frozen=True)
class SavedGame:
    replay: Replay
    recorder: ReplayRecorder  # locks the file until it is closed


def find_latest_saved_game(catalog: ReplayCatalog) -> GameSummary | None:
    """Return the last played unfinished local game that no other process is playing, or None."""
    return next(
        (g for g in catalog.list_resumable_games("local") if not is_being_played(g.path)), None
    )


def open_saved_game(path: Path, on_failure: OnFailure) -> SavedGame:
    """Lock and read the replay at `path`, drop any truncated last line, and attach a recorder.

    Raise `FileError`, with the file unchanged, if the game cannot be resumed.
    """
    try:
        with ExitStack() as cleanup:
            lock = WriteLock(path)
            cleanup.callback(lock.release)
            replay = read_replay(path)
            if replay.failure:
                raise replay.failure
            if replay.states[-1].is_over:
                raise FileError("that game is over")
            contents, last_envelope = _read_complete_lines(path)
            if not _truncate_to_contents(path, contents):
                replace_file_contents(path, contents, lock)  # gzip and UTF-16 cannot be appended to
                return open_saved_game(path, on_failure)
            recorder = ReplayRecorder.from_existing_file(path, on_failure, lock, last_envelope)
            cleanup.pop_all()
    except OSError as error:
        raise FileError(error.strerror or "it cannot be written") from error
    return SavedGame(replay, recorder)


def _read_complete_lines(path: Path) -> tuple[bytes, LineEnvelope]:
    """Return a valid replay's bytes up to the end of its last complete line, and that line's
    envelope.
    """
    lines = list(read_lines(path))
    while len(lines) > 1:
        try:
            return b"".join(lines), decode_line(lines[-1])[0]
        except FileError:
            lines.pop()  # truncated
    return b"".join(lines), decode_header(lines[-1])[0]


def _truncate_to_contents(path: Path, contents: bytes) -> bool:
    """Truncate the file to `contents`, keeping any BOM and ensuring a final newline.

    Return False, with the file unchanged, if it does not start with `contents` as plain UTF-8.
    """
    with path.open("r+b") as file:
        start = file.read(len(codecs.BOM_UTF8) + len(contents))
        prefix = codecs.BOM_UTF8 + contents if start.startswith(codecs.BOM_UTF8) else contents
        if not start.startswith(prefix):
            return False
        file.truncate(len(prefix))
        if not contents.endswith(b"\n"):
            file.seek(0, os.SEEK_END)
            file.write(b"\n")
    return True


def replace_file_contents(path: Path, contents: bytes, lock: WriteLock) -> None:
    """Replace the file atomically with `contents`, keeping its mode.

    On Windows, release `lock` first.
    """
    temporary_path = path.with_name(f".{path.name}.plain")
    try:
        with temporary_path.open("wb") as file:
            shutil.copymode(path, temporary_path)
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        if sys.platform == "win32":
            lock.release()  # Windows cannot replace an open file
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
