"""Reading a replay, once or while it is being written. Every event is checked against the rules."""

from collections import Counter
from itertools import islice
from pathlib import Path

from engine.errors import FileError, StinkerError
from engine.events import LogEntry
from engine.text import format_count, join_names
from replays.codec import InvalidJsonError, LineEnvelope, decode_header, decode_line
from replays.file_reader import MAX_LINE_BYTES, read_numbered_lines
from replays.replay import Replay

_MAX_UNKNOWN_TYPES_LISTED = 3

type _Fingerprint = tuple[int, int, int]


def read_replay(path: Path) -> Replay:
    """Return the game up to its first invalid line, whose error is stored in `Replay.failure`.

    Raise `FileError` only if the file is unreadable or has no valid header.
    """
    lines = read_numbered_lines(path)
    line_number, line = next(lines, (1, b""))
    if not line:
        raise FileError("the file is empty", line_number)
    try:
        envelope, header = decode_header(line)
        _check_order(envelope, seq=0, min_time_ms=0)
        replay = Replay(header)
    except StinkerError as error:
        raise FileError(str(error), line_number) from error

    unknown: Counter[str] = Counter()
    for seq, (line_number, line) in enumerate(lines, start=1):
        try:
            min_time_ms = envelope.t
            envelope, event = decode_line(line)
            _check_order(envelope, seq, min_time_ms)
            if event is None:
                unknown[envelope.type[:30]] += 1
            else:
                replay.append_entry(LogEntry(envelope.seq, envelope.t, event))
        except StinkerError as error:
            if next(lines, None) is None and _is_truncated_line(line, error):
                replay.warnings.append(f"line {line_number} was cut short, and is left out")
            else:
                replay.failure = FileError(str(error), line_number)
            break
    if unknown:
        types = join_names([repr(name) for name in islice(unknown, _MAX_UNKNOWN_TYPES_LISTED)])
        replay.warnings.append(
            f"skipped {format_count(unknown.total(), 'line')} of unknown type: {types}"
        )
    return replay


def _check_order(envelope: LineEnvelope, seq: int, min_time_ms: int) -> None:
    """Raise `FileError` unless the line has sequence number `seq` and a time of at least
    `min_time_ms`.
    """
    if envelope.seq != seq:
        raise FileError(f"`seq` should be {seq}: a line is missing, doubled or out of order")
    if envelope.t < min_time_ms:
        raise FileError(f"`t` falls from {min_time_ms} to {envelope.t}")


def _is_truncated_line(last_line: bytes, error: StinkerError) -> bool:
    """Return whether `error` indicates that writing `last_line` was interrupted."""
    return isinstance(error, InvalidJsonError) and (
        error.is_truncated or not last_line.endswith(b"\n")
    )


class ReplayFollower:
    """Rereads the whole file on each change, so it may also shrink, be replaced, or be
    recreated.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._last_fingerprint: _Fingerprint | None = None

    def has_changed(self) -> bool:
        """Return whether the file has changed since it was last read. It costs one `stat`."""
        return self._read_fingerprint() != self._last_fingerprint

    def read_latest(self) -> Replay | None:
        """Return the game so far, or None until its first line is complete.

        Raise `FileError` if invalid.
        """
        # Taken first, so that a line written during the read counts as a change.
        self._last_fingerprint = self._read_fingerprint()
        is_header_incomplete = self._is_header_incomplete()
        try:
            return read_replay(self._path)
        except FileError:
            if is_header_incomplete:
                return None
            raise

    def _read_fingerprint(self) -> _Fingerprint | None:
        """Return the file's inode, size and modification time, or None if `stat` fails."""
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _is_header_incomplete(self) -> bool:
        """Return whether the file is empty, or holds only the start of its first JSON line."""
        try:
            with self._path.open("rb") as file:
                start = file.read(MAX_LINE_BYTES)
        except OSError:
            return False
        return len(start) < MAX_LINE_BYTES and b"\n" not in start and start[:1] in (b"", b"{")
